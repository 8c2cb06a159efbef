"""Works out what a class inherits, by its language's rules for hiding and overriding.

A member is hidden by one in any class that derives from its own. Following each path down would
double the cost with every diamond. So each class gets one bit, and each ancestor has the bits of
all classes that derive from it.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...domain.languages import Language
from ...domain.names import plain
from ...domain.signatures.splitting import bare_name
from .members import Member, in_source_order

if TYPE_CHECKING:
    from .classes import Class

# The lower, the more code can reach it. Where it is unknown, it counts as public.
ACCESS = {None: 0, "public": 0, "package": 1, "protected": 2, "private": 3}
_HIDE_BY_NAME = (Language.CPP, Language.PYTHON, Language.PHP, Language.FORTRAN)
_ITSELF = 1  # the bit of the class that inherits


def narrower(first: str | None, second: str | None) -> str:
    """Returns the more closed of two protections."""
    return max(first or "public", second or "public", key=ACCESS.__getitem__)


@dataclass
class Ancestor:
    """Holds one direct or indirect base, with the access by which it is reached."""

    written: "Class"  # as a derived class names it, such as Box< int >
    access: str  # if there are several paths to it, the most open one's
    bit: int
    descendant_bits: int = 0


class Inheritance:
    """Holds the ancestors of one class, and finds the members that it gets from them."""

    def __init__(self, class_: "Class") -> None:
        self._class = class_
        self._ancestors: dict[Class, Ancestor] = {}  # by the class that has its members
        reached = {class_: ("public", _ITSELF)}
        waiting, is_waiting = deque([class_]), {class_}
        while waiting:
            is_waiting.remove(derived := waiting.popleft())
            access, below = reached[derived]
            for _, base, edge in derived.bases:
                if base.documented in (class_.documented, derived.documented):
                    continue  # a template that derives from one of its own instances
                new = Ancestor(base, "private", 2 << len(self._ancestors))
                ancestor = self._ancestors.setdefault(base.documented, new)
                was = reached.get(base, ("private", 0))
                widest = min(was[0], narrower(access, edge.protection), key=ACCESS.__getitem__)
                ancestor.access = min(ancestor.access, widest, key=ACCESS.__getitem__)
                ancestor.descendant_bits |= below & ~ancestor.bit
                reached[base] = widest, was[1] | below | ancestor.bit
                if reached[base] != was and base not in is_waiting:
                    waiting.append(base)
                    is_waiting.add(base)

    @property
    def ancestors(self) -> list[Ancestor]:
        """Lists the ancestors, nearest first."""
        return list(self._ancestors.values())

    def by_ancestor(self) -> list[tuple[Ancestor, list[Member]]]:
        """Lists each ancestor that is not private, with the members that the class gets from it."""
        by_bit: dict[int, list[Member]] = {a.bit: [] for a in self.ancestors}
        declared: dict[str, list[tuple[Ancestor, list[Member]]]] = {}
        for class_, ancestor in self._ancestors.items():
            for name, members in class_.members_by_name.items():
                declared.setdefault(name, []).append((ancestor, members))
        for name, above in declared.items():
            own = self._class.members_by_name.get(name, [])
            for ancestor, member in self._unhidden(above, own):
                by_bit[ancestor.bit].append(member)
        visible = (ancestor for ancestor in self.ancestors if ancestor.access != "private")
        return [(ancestor, in_source_order(by_bit[ancestor.bit])) for ancestor in visible]

    def named(self, name: str, with_own_hiding: bool = True) -> list[Member]:
        """Returns the inherited members of one name.

        Without `with_own_hiding`, they are those that it would inherit if it did not declare the
        name.
        """
        name = plain(name)
        above = [(a, class_.members_by_name.get(name, [])) for class_, a in self._ancestors.items()]
        own = self._class.members_by_name.get(name, []) if with_own_hiding else []
        return [member for _, member in self._unhidden(above, own)]

    def _unhidden(
        self, above: list[tuple[Ancestor, list[Member]]], own: list[Member]
    ) -> Iterator[tuple[Ancestor, Member]]:
        """Yields those of the ancestors' members of one name that no derived class hides."""
        hides_by_name = self._class.language in _HIDE_BY_NAME
        hiding_all = 0
        hiding: dict[object, int] = {}  # by signature
        for bit, members in [(_ITSELF, own), *((a.bit, members) for a, members in above)]:
            if members and hides_by_name and all(member.kind != "using" for member in members):
                hiding_all |= bit
                continue
            for member in members:
                hiding[member.parsed.key] = hiding.get(member.parsed.key, 0) | bit
        for ancestor, members in above:
            if ancestor.access == "private" or ancestor.descendant_bits & hiding_all:
                continue
            for member in filter(self._is_passed_on, members):
                if not (hiding and ancestor.descendant_bits & hiding.get(member.parsed.key, 0)):
                    yield ancestor, member

    def _is_passed_on(self, member: Member) -> bool:
        """Tells whether a member is inherited.

        Private ones, constructors, destructors and assignments are not.
        """
        name = plain(member.short_name)
        is_assignment = name == "operator=" and self._class.language == Language.CPP
        is_special = is_assignment or name.lstrip("~") == bare_name(member.scope)
        return not is_special and member.protection != "private"
