"""Suggests what took the place of something that is gone or deprecated."""

import re
from bisect import bisect
from collections import defaultdict
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import islice

from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.model import Class, Member
from doxygen_to_sqlite.domain.names import squeeze
from doxygen_to_sqlite.domain.signatures.splitting import bare_name

_NEAR = 8
_LINK = re.compile(r"\[`?([^]`]+)`?\]\([^)]*\)")
_ADVICE = re.compile(
    r"\b(?i:use|call|prefer|see|replaced? (?:by|with)|in favou?r of|superseded by|renamed to)"
    r" (?:the |a |an )?`?([\w:.]*\w)(`|\(|(?<=[\w])(?= instead|[.,]?$))?"
)
_LOOKS_LIKE_CODE = re.compile(r"_|::|[a-z][A-Z]|\d")


def advised(deprecation: str | None) -> str | None:
    """The name that the authors point to."""
    text = _LINK.sub(r"`\1`", deprecation or "").replace("\\", "")
    for found in _ADVICE.finditer(text):
        if found[2] is not None or _LOOKS_LIKE_CODE.search(found[1]):
            return found[1]
    linked = _LINK.search(deprecation or "")
    return linked[1].replace("\\", "").removesuffix("()") if linked else None


def _shape(member: Member) -> object:
    typed = member.parsed.key if member.declared.args else squeeze(member.declared.type or "")
    value = member.value if member.category in ("define", "enumvalue") else None
    return member.category, typed, value


class Successors:
    def __init__(self, old: Library, new: Library) -> None:
        self._old, self._new = old, new
        self._fresh_in = cache(self._fresh_in_scope)
        self._moved = cache(self._fresh_named)
        self._old_shapes = cache(lambda scope, name: set(map(_shape, old.named(scope, name))))

    def _is_fresh(self, member: Member) -> bool:
        return _shape(member) not in self._old_shapes(member.scope, member.short_name)

    def _fresh_in_scope(self, scope: str) -> dict[object, "_Names"]:
        by_shape: dict[object, dict[str, Member]] = defaultdict(dict)
        for member in filter(self._is_fresh, self._new.members_of(scope)):
            by_shape[_shape(member)][member.short_name] = member
        return {shape: _Names(members) for shape, members in by_shape.items()}

    def _fresh_named(self, name: str) -> dict[object, list[Member]]:
        found: dict[object, list[Member]] = defaultdict(list)
        for member in filter(self._is_fresh, self._new.anywhere(name)):
            found[member.in_class, _shape(member)].append(member)
        return found

    def of_member(self, was: Member) -> str | None:
        if name := advised(was.deprecated):
            return name
        fresh = self._fresh_in(was.scope).get(_shape(was), _Names({}))
        is_telling = len(was.parsed.parameters) > 1  # its parameters are
        if near := fresh.closest(was.short_name, 0.6 if is_telling else 0.85):
            return near.name
        found = self._moved(squeeze(was.short_name)).get((was.in_class, _shape(was)), [])
        if not found and (is_telling or was.in_class):
            found = list(islice(fresh.members.values(), 2))
        return found[0].name if len(found) == 1 else None

    def of_class(self, was: Class) -> str | None:
        if name := advised(was.deprecated):
            return name
        own = _member_names(self._old, was.key)
        found = self._fresh_classes.get(bare_name(was.key), [])
        if not found and len(own) > 1:
            found = self._fresh_classes.get(own, [])
        return found[0].name if len(found) == 1 else None

    @cached_property
    def _fresh_classes(self) -> dict[object, list[Class]]:
        """By bare name, and also by the names of their members."""
        found: dict[object, list[Class]] = defaultdict(list)
        for key in self._new.classes.keys() - self._old.classes.keys():
            for sign in (bare_name(key), _member_names(self._new, key)):
                found[sign].append(self._new.classes[key])
        return found


class _Names:
    def __init__(self, members: dict[str, Member]) -> None:
        self.members = members
        self._sorted = {way: sorted(name[::way] for name in members) for way in (1, -1)}

    def closest(self, name: str, cutoff: float) -> Member | None:
        """Among many, only those that start or end most like it are tried."""
        near = set()
        for way, names in self._sorted.items():
            place = bisect(names, name[::way])
            near |= {other[::way] for other in names[max(place - _NEAR, 0) : place + _NEAR]}
        found = get_close_matches(name, near, 1, cutoff)
        return self.members[found[0]] if found else None


def _member_names(library: Library, key: str) -> frozenset[str]:
    names = library.scopes.get(key, {})
    return frozenset(name for name in names if name.lstrip("~") != bare_name(key))
