"""Suggests what took the place of something that is gone or deprecated."""

import re
from bisect import bisect
from collections import defaultdict
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import islice

from ....domain.names import split_words, squeeze
from ....domain.signatures.splitting import bare_name
from ...model import Class, Member
from ...model.members import MACROS
from ..library import Library

_NEAR = 8
_COMMON_WORDS = {"get", "set", "is", "operator", "m"}
_LINK = re.compile(r"\[`?([^]`]+)`?\]\([^)]*\)")
_ADVICE = re.compile(
    r"\b(?i:use|call|prefer|see|replaced? (?:by|with)|in favou?r of|superseded by|renamed to)"
    r" (?:the |a |an )?[`'\"]?([\w:.]*\w)([`'\"(]|(?<=[\w])(?= instead|[.,]?$))?"
)
_LOOKS_LIKE_CODE = re.compile(r"_|::|[a-z][A-Z]|\d")


def advised(deprecation: str | None) -> str | None:
    """Returns the name that a deprecation's text points to, as in "use `open` instead"."""
    text = _LINK.sub(r"`\1`", deprecation or "").replace("\\", "")
    for advice in _ADVICE.finditer(text):
        if advice[2] is not None or _LOOKS_LIKE_CODE.search(advice[1]):
            return advice[1]
    linked = _LINK.search(deprecation or "")
    return linked[1].replace("\\", "").removesuffix("()") if linked else None


def _shape(member: Member) -> object:
    """Returns what a renamed member would keep: its sort, its types and a constant's value."""
    typed = member.parsed.key if member.declared.args else squeeze(member.declared.type or "")
    value = member.value if member.category in ("define", "enumvalue") else None
    return member.category, typed, value


def _share_a_word(was: Member, now: Member) -> bool:
    old, new = (set(split_words(member.short_name)) - _COMMON_WORDS for member in (was, now))
    return 2 * len(old & new) >= max(len(old), 1)


class Successors:
    """Looks among what is fresh, which means new in this release, for a lost thing's successor."""

    def __init__(self, old: Library, new: Library) -> None:
        self._old, self._new = old, new
        self._fresh_in = cache(self._fresh_in_scope)
        self._moved = cache(self._fresh_named)
        self._old_shapes = cache(lambda scope, name: set(map(_shape, old.named(scope, name))))

    def _is_fresh(self, member: Member) -> bool:
        is_open = member.protection != "private" and "= delete" not in member.declared.marks
        return is_open and _shape(member) not in self._old_shapes(member.scope, member.short_name)

    def _fresh_in_scope(self, scope: str) -> dict[object, "_Names"]:
        by_shape: dict[object, dict[str, Member]] = defaultdict(dict)
        for member in filter(self._is_fresh, self._new.members_of(scope)):
            by_shape[_shape(member)][member.short_name] = member
        return {shape: _Names(members) for shape, members in by_shape.items()}

    def _fresh_named(self, name: str) -> dict[object, list[Member]]:
        by_shape: dict[object, list[Member]] = defaultdict(list)
        for member in filter(self._is_fresh, self._new.anywhere(name)):
            by_shape[member.in_class, _shape(member)].append(member)
        return by_shape

    def advised_by(self, entity: Member | Class) -> str | None:
        """Returns the name that a deprecation points to, if the new release has it."""
        if not (name := advised(entity.deprecated)):
            return None
        scope = entity.key if isinstance(entity, Class) else entity.scope
        for holder, last in ((MACROS, name), *self._new.visible(scope, name)):
            members = self._new.names_in(holder).get(last, [])
            class_ = self._new.classes.get(f"{holder}.{last}".removeprefix("."))
            targets = [*members[:1], *([class_] if class_ and entity.kind != "function" else ())]
            if targets and (targets[0].name != entity.name or entity.site is self._new.model):
                return targets[0].name
        elsewhere = {member.name for member in self._new.anywhere(name)} - {entity.name}
        if len(elsewhere) == 1:
            return elsewhere.pop()
        return name if name.startswith("std::") and entity.kind != "function" else None

    def _of_typedef(self, was: Member) -> str | None:
        """Suggests `std::uint8_t` for `Uint8`, or else the class or enum that it stood for."""
        meant = self._old.types.type_of(was)
        if sized := re.search(r"u?int(?:8|16|32|64)(?=_t$|$)", was.short_name.lower()):
            prefix = "" if self._new.site.is_c else "std::"
            return f"{prefix}{sized[0]}_t" if meant.is_number else None
        class_ = self._new.classes.get(meant.name) or self._new.enum_named(meant.name)
        return class_.name if class_ and not meant.suffix else None

    def _with_another_verb(self, was: Member) -> str | None:
        """Finds a new method with another first word, as `openFromFile` for `loadFromFile`."""
        ending = split_words(was.short_name)[1:]
        if not (was.in_class and was.category == "function" and ending[1:]):
            return None
        names = {
            member.name
            for member in self._new.members_of(was.scope)
            if not self._old.named(was.scope, member.short_name)
            and member.protection == was.protection
            and len(member.parsed.parameters) == len(was.parsed.parameters)
            and split_words(member.short_name)[1:] == ending
        }
        return names.pop() if len(names) == 1 else None

    def of_member(self, was: Member) -> str | None:
        if name := self.advised_by(was) or self._with_another_verb(was):
            return name
        if was.category == "typedef" and (name := self._of_typedef(was)):
            return name
        fresh = self._fresh_in(was.scope).get(_shape(was), _Names({}))
        is_telling = len(was.parsed.parameters) > 1  # its parameters are
        if closest := fresh.closest(was.short_name, 0.6 if is_telling else 0.85):
            return closest.name
        candidates = self._moved(squeeze(was.short_name)).get((was.in_class, _shape(was)), [])
        # A method of one name in an unrelated class is no successor.
        candidates = [
            m for m in candidates if not m.in_class or self._are_related(was.scope, m.scope)
        ]
        if not candidates and (is_telling or was.in_class):
            candidates = list(islice(fresh.members.values(), 2))
            if len(candidates) == 1 and not _share_a_word(was, candidates[0]):
                return None
        return (
            candidates[0].name if len(candidates) == 1 and candidates[0].name != was.name else None
        )

    def _are_related(self, old: str, new: str) -> bool:
        is_nested = f"{old}.".startswith(f"{new}.") or new.startswith(f"{old}.")
        return is_nested or new in self._new.ancestors(old) or old in self._new.ancestors(new)

    def of_class(self, was: Class) -> str | None:
        if name := self.advised_by(was):
            return name
        own = _member_names(self._old, was.key)
        candidates = self._fresh_classes.get(bare_name(was.key), [])
        if not candidates and len(own) > 1:
            candidates = self._fresh_classes.get(own, [])
        return candidates[0].name if len(candidates) == 1 else None

    @cached_property
    def _fresh_classes(self) -> dict[object, list[Class]]:
        """Indexes the new classes by their bare names, and also by the names of their members."""
        index: dict[object, list[Class]] = defaultdict(list)
        for key in self._new.classes.keys() - self._old.classes.keys():
            for sign in (bare_name(key), _member_names(self._new, key)):
                index[sign].append(self._new.classes[key])
        return index


class _Names:
    """Holds members by name, sorted so that a similar name is found quickly."""

    def __init__(self, members: dict[str, Member]) -> None:
        self.members = members
        self._sorted = {way: sorted(name[::way] for name in members) for way in (1, -1)}

    def closest(self, name: str, cutoff: float) -> Member | None:
        """Finds the most similar name. Only those that start or end most like it are tried."""
        neighbours = set()
        for way, names in self._sorted.items():
            place = bisect(names, name[::way])
            neighbours |= {other[::way] for other in names[max(place - _NEAR, 0) : place + _NEAR]}
        matches = get_close_matches(name, neighbours, 1, cutoff)
        return self.members[matches[0]] if matches else None


def _member_names(library: Library, key: str) -> frozenset[str]:
    names = library.scopes.get(key, {})
    return frozenset(name for name in names if name.lstrip("~") != bare_name(key))
