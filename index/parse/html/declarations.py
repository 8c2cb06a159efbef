"""Works out what a member is from its row: the text on each side of its name, and its labels.

The *prefix* is the text before the name, such as `static int`. The *suffix* is the text after it.
"""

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
    prefix: str,
    suffix: str,
    labels: tuple[str, ...] | None,
    is_callable: bool | None,
) -> Declaration | None:
    """Declares a row, or returns None if it is inherited. Its block gives the last two values."""
    prefix, label_set = tidy(prefix), set(labels or ())
    if "inherited" in label_set:
        return None
    is_friend = (
        prefix.startswith("friend ")
        or "friend" in label_set
        or (section.kind == "friend" and labels is None)
    )
    is_related = "related" in label_set or (section.kind == "related" and labels is None)
    prefix = prefix.removeprefix("friend ")
    outsider = "related" if is_related else "friend" if is_friend else None
    section_kind = None if outsider or section.kind in OUTSIDER_KINDS else section.kind
    kind = _kind(section_kind, prefix, suffix.strip(), None if is_friend else is_callable)
    member_type, args, rest = _type_and_args(kind, prefix, suffix)
    # An author's group with no heading runs on in the table before it, so labels outrank sections.
    if labels is not None:
        section = SummarySection(kind, protection_from(labels), "static" in labels)
    width = _BIT_WIDTH.match(rest) if kind == "variable" else None
    value = rest[width.end() :].strip() if width else rest
    specifiers = _row_specifiers(kind, prefix, tidy(suffix))
    if width:
        specifiers.append(f": {width[1].strip()}")
    if outsider and kind in ("typedef", "define", "enum"):
        specifiers.append(kind.replace("define", "#define"))
    if labels and "noexcept" not in specifiers and "noexcept" in suffix:  # `noexcept(false)`
        labels = tuple(label for label in labels if label != "noexcept")
    return Declaration(
        kind=outsider or kind,
        protection=None if outsider else section.protection,
        is_static=section.is_static or "static" in prefix.split(),
        virtualness=virtualness_from(labels, prefix, args or "")
        if kind in CALLABLE_KINDS and not outsider
        else None,
        type=member_type,
        args=args,
        value=(value if kind == "define" else value.removeprefix("=").strip()) or None,
        specifiers=specifiers_from(labels, specifiers),
    )


def _row_specifiers(kind: str, prefix: str, suffix: str) -> list[str]:
    """Returns the specifiers that the row itself shows."""
    leading = prefix.split()
    specifiers = [word for word in leading if word in _SPECIFIERS]
    if kind in CALLABLE_KINDS and (not suffix.endswith(")") or "noexcept" in suffix):
        specifiers += marks_after(suffix)
    if kind == "property" and (accessors := _ACCESSORS.search(suffix)):
        specifiers += re.findall(r"\w[\w ]*", accessors[0])
    if leading[:1] == ["using"]:
        specifiers.append("using")
    if kind == "enum" and len(leading) > 1:
        specifiers.append("scoped")
    return specifiers


def mixes_sections(section: SummarySection, rows: list[tuple[str, str]]) -> bool:
    """Tells whether some rows belie their section, as those of a group with no heading do."""
    if not rows or section.kind not in ("function", "variable"):
        return False
    statics = {prefix.lstrip().startswith("static") for prefix, _ in rows}
    callables = {_looks_callable(prefix.strip(), suffix.lstrip()) for prefix, suffix in rows}
    # Python writes no `static`, and Fortran and Objective-C not always a bracket.
    if section.protection and True in statics and (False in statics or not section.is_static):
        return True
    if section.kind == "variable":
        return True in callables
    return len(callables) == 2 and not any("subroutine" in prefix for prefix, _ in rows)


def _looks_callable(prefix: str, suffix: str) -> bool:
    return suffix.startswith("(") and not _FUNCTION_POINTER.search(prefix)


def _kind(section_kind: str | None, prefix: str, suffix: str, is_callable: bool | None) -> str:
    words = prefix.split()[:2]
    if "#define" in words:
        return "define"
    if "typedef" in words or "using" in words:
        return "typedef"
    if prefix in ("enum", "enum class", "enum struct") and suffix[:1] in ("", "{", ":"):
        return "enum"
    if section_kind and (is_callable is None or section_kind in _KNOWN_BY_SECTION):
        return section_kind
    is_callable = _looks_callable(prefix, suffix) if is_callable is None else is_callable
    return "function" if is_callable else "variable"


def _type_and_args(kind: str, prefix: str, suffix: str) -> tuple[str | None, str | None, str]:
    """Returns the type, the args, and what remains: a bit width or a value.

    `suffix` still has its no-break spaces, which set a macro's value off.
    """
    keywords = _LEADING_WORDS.match(prefix)
    member_type = prefix[keywords.end() :] if keywords else prefix
    member_type = member_type.replace("const typedef ", "const ")  # as 1.8.17 writes it
    if kind == "define":
        args, _, value = suffix.partition("\xa0")
        return None, tidy(args) or None, tidy(value)
    suffix = tidy(suffix)
    if kind == "enum":
        return suffix.partition("{")[0].strip(": ") or None, None, ""
    if kind == "typedef" and suffix.startswith("="):
        return suffix[1:].strip() or None, None, ""
    if kind == "typedef" or kind in CALLABLE_KINDS:
        return member_type or None, suffix or None, ""
    suffix = suffix if kind == "variable" else _ACCESSORS.sub("", suffix)
    args, value = split_value(suffix)
    return member_type or None, args or None, value
