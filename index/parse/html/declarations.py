"""Works out what a member is from its row: the text on each side of its name, and its labels."""

import re
from typing import NamedTuple

from ...domain.declaration import (
    CALLABLE_KINDS,
    OUTSIDER_KINDS,
    PROTECTIONS,
    Declaration,
    protection_from,
    specifiers_from,
    virtualness_from,
)
from ...domain.names import tidy
from ...domain.signatures.signature import marks_after
from ...domain.signatures.splitting import split_value

_KNOWN_BY_SECTION = ("signal", "slot", "property", "event")
_SPECIFIERS = frozenset(
    """constexpr consteval constinit explicit mutable extern inline thread_local abstract final
    override sealed readonly async""".split()
)
_BIT_WIDTH = re.compile(r":([^={]+)")
_LEADING_WORDS = re.compile(r"(?:(?:virtual|static|typedef|using|#define)(?: |$))*")
_FUNCTION_POINTER = re.compile(r"\([\w: ]*[*&^] ?(?:const)?\)?$")
_ACCESSORS = re.compile(r"\[(?:get|set|read|write|add|remove|init|pr[io])\w*\b.*")


class SummarySection(NamedTuple):
    kind: str | None = None  # None where only the row can tell
    protection: str | None = None
    is_static: bool = False


SECTIONS = {
    f"{protection[:3]}-{'static-' if static else ''}{what}": SummarySection(
        kind, protection, static
    )
    for protection in PROTECTIONS
    for static in (False, True)
    for what, kind in (
        ("methods", "function"),
        ("attribs", "variable"),
        ("slots", "slot"),
        ("types", None),
    )
} | {
    "friends": SummarySection("friend"),
    "related": SummarySection("related"),
    "signals": SummarySection("signal", "public"),
    "properties": SummarySection("property"),
    "events": SummarySection("event"),
    "func-members": SummarySection("function"),
    "var-members": SummarySection("variable"),
    "typedef-members": SummarySection("typedef"),
    "enum-members": SummarySection("enum"),
    "define-members": SummarySection("define"),
}


def declare(
    section: SummarySection,
    left: str,
    right: str,
    labels: tuple[str, ...] | None,
    is_callable: bool | None,
) -> Declaration | None:
    """None for an inherited row. The last two come from its block, if it has one."""
    left, said = tidy(left), set(labels or ())
    if "inherited" in said:
        return None
    is_friend = (
        left.startswith("friend ")
        or "friend" in said
        or (section.kind == "friend" and labels is None)
    )
    is_related = "related" in said or (section.kind == "related" and labels is None)
    left = left.removeprefix("friend ")
    outsider = "related" if is_related else "friend" if is_friend else None
    of_section = None if outsider or section.kind in OUTSIDER_KINDS else section.kind
    kind = _kind(of_section, left, right.strip(), None if is_friend else is_callable)
    member_type, args, rest = _type_and_args(kind, left, right)
    # An author's group with no heading runs on in the table before it, so labels outrank sections.
    if labels is not None:
        section = SummarySection(kind, protection_from(labels), "static" in labels)
    width = _BIT_WIDTH.match(rest) if kind == "variable" else None
    value = rest[width.end() :].strip() if width else rest
    words = _keywords(kind, left, tidy(right)) + ([f": {width[1].strip()}"] if width else [])
    if outsider and kind in ("typedef", "define", "enum"):
        words.append(kind.replace("define", "#define"))
    if labels and "noexcept" not in words and "noexcept" in right:  # it is `noexcept(false)`
        labels = tuple(label for label in labels if label != "noexcept")
    return Declaration(
        kind=outsider or kind,
        protection=None if outsider else section.protection,
        is_static=section.is_static or "static" in left.split(),
        virtualness=virtualness_from(labels, left, args or "")
        if kind in CALLABLE_KINDS and not outsider
        else None,
        type=member_type,
        args=args,
        value=(value if kind == "define" else value.removeprefix("=").strip()) or None,
        specifiers=specifiers_from(labels, words),
    )


def _keywords(kind: str, left: str, right: str) -> list[str]:
    """The specifiers that the row itself shows."""
    before = left.split()
    words = [word for word in before if word in _SPECIFIERS]
    if kind in CALLABLE_KINDS and (not right.endswith(")") or "noexcept" in right):
        words += marks_after(right)
    if kind == "property" and (accessors := _ACCESSORS.search(right)):
        words += re.findall(r"\w[\w ]*", accessors[0])
    if before[:1] == ["using"]:
        words.append("using")
    if kind == "enum" and len(before) > 1:
        words.append("scoped")
    return words


def has_strangers(section: SummarySection, rows: list[tuple[str, str]]) -> bool:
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


def _type_and_args(kind: str, left: str, right: str) -> tuple[str | None, str | None, str]:
    """The type, what follows the name, and then a bit width or a value.

    `right` still has its no-break spaces, which set a macro's value off.
    """
    prefix = _LEADING_WORDS.match(left)
    member_type = left[prefix.end() :] if prefix else left
    member_type = member_type.replace("const typedef ", "const ")  # as 1.8.17 writes it
    if kind == "define":
        args, _, value = right.partition("\xa0")
        return None, tidy(args) or None, tidy(value)
    right = tidy(right)
    if kind == "enum":
        return right.partition("{")[0].strip(": ") or None, None, ""
    if kind == "typedef" and right.startswith("="):
        return right[1:].strip() or None, None, ""
    if kind == "typedef" or kind in CALLABLE_KINDS:
        return member_type or None, right or None, ""
    right = right if kind == "variable" else _ACCESSORS.sub("", right)
    args, value = split_value(right)
    return member_type or None, args or None, value
