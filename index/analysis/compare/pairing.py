"""Pairs what the old site has with what the new one has, for `diff`, `compat` and `history`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...domain.coverage import Fact
from ...domain.names import squeeze
from ...domain.signatures.signature import OverloadKey
from ...domain.signatures.splitting import bare_name, split_scope
from ..model import File, Member, Site
from .library import Library
from .listings import read_listings
from .overloads import Overload
from .snapshot import Snapshot, align
from .succession import Loss, losses
from .visibility import Visibility

# The ways in which two overloads can be the same one, the surest first.
_KEYS: tuple[Callable[[Overload], OverloadKey], ...] = (
    lambda overload: overload.key(resolves=False),
    lambda overload: overload.key(resolves=True),
    lambda overload: overload.member.parsed.key,  # a site may not show template parameters
)


# Words that an author shows Doxygen in the place of a type.
_PLACEHOLDER = re.compile(
    r'^"|(implementation|platform|system)[ _-]?(defined|specific|dependent)|unspecified$'
    r"|see[ _]?below",
    re.I | re.M,
)


class Namesakes(NamedTuple):
    """Holds the old and the new members of one name in one scope."""

    name: str
    before: list[Member]
    after: list[Member]

    @property
    def are_written_alike(self) -> bool:
        return list(map(_comparison_key, self.before)) == list(map(_comparison_key, self.after))

    def functions(self) -> tuple[list[Member], list[Member]]:
        old, new = ([m for m in side if m.category == "function"] for side in self[1:])
        return old, new

    def data(self) -> tuple[list[Member], list[Member]]:
        old, new = ([m for m in side if m.category != "function"] for side in self[1:])
        return old, new


class Overloads(NamedTuple):
    """Holds the old and the new overloads of one name, and how they pair up."""

    old: list[Overload]
    new: list[Overload]
    same: list[tuple[Overload, Overload]]  # the pairs that have the same parameters
    lost: list[Loss]
    unshown: list[Overload]  # old ones that the new site may merely not show
    added: list[Overload]  # with the successors of the lost ones


class Pairing:
    """Holds two releases, and matches their scopes, names and overloads."""

    def __init__(self, old: Site, new: Site, public_only: bool, folder: Path | None = None) -> None:
        """Pairs the two. With a `folder` to work in, a compiler reads their headers."""
        before, after = Snapshot(old), Snapshot(new)
        align(before, after)
        if folder:
            read_listings(before, after, folder)
        self.old, self.new = Library(before, public_only), Library(after, public_only)
        self.old.types.successor = self.new.types
        self.visibility = Visibility(self.old, self.new)

    def both_show(self, fact: Fact) -> bool:
        return all(side.site.coverage_of(fact).is_shown for side in (self.old, self.new))

    def files_only_in(self, side: Library) -> Iterator[tuple[str, File, bool]]:
        """Yields each path and file that the other site lacks, and whether it would show it."""
        lacking = self.new if side is self.old else self.old
        for path, file in side.snapshot.files.items() if self.both_show(Fact.FILES) else ():
            if path not in lacking.snapshot.files:
                yield path, file, self.visibility.would_show_file(lacking, file)

    def shared_scopes(self) -> Iterator[str]:
        """Yields the namespaces of either site, and the classes that both have."""
        sides = self.old, self.new
        for scope in sorted(self.old.scopes.keys() | self.new.scopes.keys()):
            is_class = any(scope in side.snapshot.classes for side in sides)
            if not is_class or all(scope in side.classes for side in sides):
                yield scope

    def namesakes(self, old_scope: str, new_scope: str) -> Iterator[Namesakes]:
        """Yields each name in either scope. The two differ if a class was renamed."""
        old, new = self.old.names_in(old_scope), self.new.names_in(new_scope)
        if old_scope != new_scope:  # constructors take the class's name
            was, now = split_scope(old_scope)[1], split_scope(new_scope)[1]
            renamed = {now: was, f"~{now}": f"~{was}"}
            new = {renamed.get(name, name): members for name, members in new.items()}
        for name in sorted(old.keys() | new.keys()):
            yield Namesakes(name, old.get(name, []), new.get(name, []))

    def overloads(self, before: list[Member], after: list[Member], scope: str) -> Overloads:
        """Pairs the old overloads with the new ones, which are in `scope`."""
        old, new = _distinct(self.old, before), _distinct(self.new, after)
        same, gone, added = [], dict.fromkeys(old), dict.fromkeys(new)
        for key_of in _KEYS:
            if not (gone and added):
                break
            by_key = defaultdict(list)
            for now in added:
                by_key[key_of(now)].append(now)
            for was in list(gone):
                if alike := by_key.get(key_of(was)):
                    # Templates can be told apart only by their results or their constraints.
                    twin = min(
                        alike,
                        key=lambda o: (o.declared != was.declared, o.result() != was.result()),
                    )
                    alike.remove(twin)
                    del gone[was], added[twin]
                    same.append((was, twin))
        is_swap = len(gone) == len(added) == 1  # so the new site does show such a thing
        is_lost = {o: is_swap or self.visibility.would_show(self.new, o.member) for o in gone}
        lost = losses([was for was in gone if is_lost[was]], list(added), new, self.new, scope)
        return Overloads(old, new, same, list(lost), [o for o in gone if not is_lost[o]], [*added])

    def have_one_type(self, was: Member, now: Member) -> bool:
        """Tells whether two variables or typedefs have one type, or a page hides the real one."""
        old, new = was.declared.type, now.declared.type
        if (
            not (old and new)
            or old.endswith(f"{bare_name(was.scope)}::{was.short_name}")  # from an unknown base
            or _PLACEHOLDER.search(f"{old}\n{new}")
            or "@" in old + new  # a page's name for an anonymous type
            or f"{old}{new}".count("{") > (was.category != "typedef")
            or (old, was.declared.args) == (new, now.declared.args)
        ):
            return True
        pairs = (
            (self.old.types.type_of(was, resolves), self.new.types.type_of(now, resolves))
            for resolves in (False, True)
        )
        is_variable = was.category != "typedef"
        return any(
            a == b or (is_variable and (a.reference, a.value) == (b.reference, b.value))
            for a, b in pairs
        )


def counterpart(was: Member, after: list[Member]) -> Member | None:
    """Picks the new member that is most like an old one that is not a function.

    There can be a choice, as several files can define one name, and several enums too.
    """

    def distance(now: Member) -> tuple[bool, ...]:
        return (
            was.category != now.category,
            squeeze(was.name) != squeeze(now.name),
            was.value != now.value,
            was.declared != now.declared,
            was.row.page != now.row.page,
        )

    now = min(after, key=distance, default=None)
    old, new = was.enum, now.enum if now else None
    if now and old and new and old.short_name != new.short_name:
        is_beside = was.name == now.name  # as when `struct A { enum B {…} }` becomes `enum class A`
        return now if is_beside or "scoped" not in old.declared.marks + new.declared.marks else None
    return now


def _distinct(library: Library, members: list[Member]) -> list[Overload]:
    """Returns each function once, even if it is declared twice or is also a friend."""
    overloads = [Overload(library, member) for member in members]
    own = (
        {o.key(True) for o in overloads if o.member.kind == "function"} if overloads[1:] else set()
    )
    kept = (o for o in overloads if o.member.kind == "function" or o.key(True) not in own)
    return list(
        {(o.declared.type, o.declared.template_parameters, o.key(False)): o for o in kept}.values()
    )


def _comparison_key(member: Member) -> object:
    return member.declared, member.deprecated, member.row.class_id and member.row.position
