"""Suggests what took the place of something that is gone or deprecated."""

import re
from difflib import get_close_matches

from index.analysis.compare.compat.library import Library, Member
from index.domain.model import ClassRow
from index.domain.names import bare_name, squeeze
from index.domain.parameters import parameter_types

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
    declared = member.declared
    typed = parameter_types(declared.args) or (squeeze(declared.type or ""), declared.args)
    return member.kind, typed, declared.value if member.kind in ("define", "enumvalue") else None


def successor_of(old: Library, new: Library, was: Member) -> str | None:
    if name := advised(was.row.description.deprecated):
        return name

    def is_new_with_its_shape(member: Member) -> bool:
        earlier = old.named(member.scope, member.row.name)
        return _shape(member) == shape and shape not in map(_shape, earlier)

    shape, name = _shape(was), squeeze(was.row.name)
    siblings = new.scopes.get(was.scope, {})
    fresh = {
        m.row.name: m
        for other, found in siblings.items()
        if other != name
        for m in found
        if is_new_with_its_shape(m)
    }
    is_telling = len(parameter_types(was.declared.args) or ()) > 2  # its parameters are
    if near := get_close_matches(was.row.name, fresh, 1, 0.6 if is_telling else 0.85):
        return fresh[near[0]].row.qualified_name
    moved = [
        m for m in new.anywhere(name) if m.in_class == was.in_class and is_new_with_its_shape(m)
    ]
    candidates = moved or list(fresh.values()) * (is_telling or was.in_class)
    return candidates[0].row.qualified_name if len(candidates) == 1 else None


def successor_of_class(old: Library, new: Library, key: str, was: ClassRow[int]) -> str | None:
    if name := advised(was.description.deprecated):
        return name

    def names(library: Library, scope: str) -> set[str]:
        return {
            name for name in library.scopes.get(scope, {}) if name.lstrip("~") != bare_name(scope)
        }

    fresh = new.classes.keys() - old.classes.keys()
    moved = [other for other in fresh if bare_name(other) == bare_name(key)]
    own = names(old, key)
    found = moved or [other for other in fresh if len(own) > 1 and names(new, other) == own]
    return new.classes[found[0]].name if len(found) == 1 else None
