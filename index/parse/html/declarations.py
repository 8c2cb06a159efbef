"""Works out what a member is from its row: the text on each side of its name, and its labels."""

import re
from typing import NamedTuple

from index.domain.declaration import (
    CALLABLE_KINDS,
    PROTECTIONS,
    Declaration,
    protection_from,
    virtualness_from,
)
from index.domain.names import tidy

_KNOWN_BY_SECTION = ("signal", "slot", "property", "event")
_OUTSIDERS = frozenset(("friend", "related", "inherited"))
_LEADING_WORDS = re.compile(r"(?:(?:virtual|static|typedef|using|#define)(?: |$))*")
_FUNCTION_POINTER = re.compile(r"\([\w: ]*[*&^] ?(?:const)?\)?$")
_BRACKET_OR_VALUE = re.compile(r"[()[\]={]|(?<!:):(?!:)")
_ACCESSORS = re.compile(r"\[(?:get|set|read|write|add|remove|init|pr[io])\w*\b.*")


class Section(NamedTuple):
    kind: str | None = None  # None where only the row can tell
    protection: str | None = None
    is_static: bool = False


SECTIONS = {
    f"{protection[:3]}-{'static-' * static}{what}": Section(kind, protection, static)
    for protection in PROTECTIONS
    for static in (False, True)
    for what, kind in (
        ("methods", "function"),
        ("attribs", "variable"),
        ("slots", "slot"),
        ("types", None),
    )
} | {
    "signals": Section("signal", "public"),
    "properties": Section("property"),
    "events": Section("event"),
    "func-members": Section("function"),
    "var-members": Section("variable"),
    "typedef-members": Section("typedef"),
    "enum-members": Section("enum"),
    "define-members": Section("define"),
}


def declare(
    section: Section,
    left: str,
    right: str,
    labels: tuple[str, ...] | None,
    is_callable: bool | None,
) -> Declaration | None:
    """None for a row that is not a member. The last two come from its details, if it has any."""
    left = tidy(left)
    if left.startswith("friend ") or not _OUTSIDERS.isdisjoint(labels or ()):
        return None
    kind = _kind(section.kind, left, right.strip(), is_callable)
    member_type, args = _type_and_args(kind, left, right)
    # An author's group with no heading runs on in the table before it, so labels outrank sections.
    if labels is not None:
        section = Section(kind, protection_from(labels), "static" in labels)
    return Declaration(
        kind=kind,
        protection=section.protection,
        is_static=section.is_static or "static" in left.split(),
        virtualness=virtualness_from(labels, left, args or "") if kind in CALLABLE_KINDS else None,
        type=member_type,
        args=args,
    )


def has_strangers(section: Section, rows: list[tuple[str, str]]) -> bool:
    """Whether a row's text belies its section. A run-on group is last, and mixes sections."""
    if not rows or section.kind not in ("function", "variable"):
        return False
    statics = {left.lstrip().startswith("static") for left, _ in rows}
    callables = {_looks_callable(left.strip(), right.lstrip()) for left, right in rows}
    # Python writes no `static`, and Fortran and Objective-C not always a bracket.
    if section.protection and True in statics and (False in statics or not section.is_static):
        return True
    if section.kind == "variable":
        return True in callables
    return len(callables) == 2 and not any("subroutine" in left for left, _ in rows)


def _looks_callable(left: str, right: str) -> bool:
    return right.startswith("(") and not _FUNCTION_POINTER.search(left)


def _kind(of_section: str | None, left: str, right: str, is_callable: bool | None) -> str:
    words = left.split()[:2]
    if "#define" in words:
        return "define"
    if "typedef" in words or "using" in words:
        return "typedef"
    if left in ("enum", "enum class", "enum struct") and right[:1] in ("", "{", ":"):
        return "enum"
    if of_section and (is_callable is None or of_section in _KNOWN_BY_SECTION):
        return of_section
    is_callable = _looks_callable(left, right) if is_callable is None else is_callable
    return "function" if is_callable else "variable"


def _type_and_args(kind: str, left: str, right: str) -> tuple[str | None, str | None]:
    """`right` still has its no-break spaces, which set a macro's value off."""
    prefix = _LEADING_WORDS.match(left)
    member_type = left[prefix.end() :] if prefix else left
    member_type = member_type.replace("const typedef ", "const ")  # as 1.8.17 writes it
    if kind == "define":
        return None, tidy(right.partition("\xa0")[0]) or None
    right = tidy(right)
    if kind in CALLABLE_KINDS:
        return member_type or None, right or None
    if kind == "enum":
        return right.partition("{")[0].strip(": ") or None, None
    if kind == "typedef" and right.startswith("="):
        return right[1:].strip() or None, None
    if kind != "typedef":
        right = _without_value(right if kind == "variable" else _ACCESSORS.sub("", right))
    return member_type or None, right or None


def _without_value(right: str) -> str:
    """Drops an initial value or a bit-field's width. An array's bound can hold the same signs."""
    depth = 0
    for found in _BRACKET_OR_VALUE.finditer(right):
        if found[0] in "([":
            depth += 1
        elif found[0] in ")]":
            depth = max(depth - 1, 0)  # a function pointer's bracket opened before its name
        elif not depth:
            return right[: found.start()].rstrip()
    return right.rstrip()
