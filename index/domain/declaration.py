"""Defines a member's declaration, and reads its parts from keywords and Doxygen's labels."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

PURE, VIRTUAL, NOT_VIRTUAL = "pure virtual", "virtual", "non-virtual"
CALLABLE_KINDS = ("function", "slot", "signal")
# These stand in a class's page, but are not its members in the language's sense.
OUTSIDER_KINDS = ("friend", "related")
ENUM_KINDS = ("enum", "anonymous enum")
PROTECTIONS = ("public", "protected", "private", "package")
_HELD_ELSEWHERE = {
    *PROTECTIONS,
    PURE,
    VIRTUAL,
    "static",
    "friend",
    "related",
    "inherited",
    "slot",
    "signal",
}
_SPELLINGS = {"delete": "= delete", "default": "= default", "strong": "scoped"}
_AFTER_PARAMETERS = re.compile(r"\)[^()]*(?:\b(?:noexcept|throw) ?\(.*\)[^()]*)?$")


class Parameter(Struct, frozen=True, gc=False):
    name: str | None = None
    type: str | None = None
    default_value: str | None = None


class Declaration(Struct, frozen=True, gc=False):
    """Holds what the source says of a member. schema.sql explains the fields, under `members`."""

    kind: str
    protection: str | None = None
    is_static: bool | None = False
    virtualness: str | None = None
    type: str | None = None
    args: str | None = None
    value: str | None = None
    template_parameters: str | None = None
    requires: str | None = None
    specifiers: str | None = None
    parameters: tuple[Parameter, ...] = ()  # in a table of their own, and empty when read back

    @property
    def marks(self) -> list[str]:
        """Returns the specifiers, one by one."""
        return self.specifiers.split(", ") if self.specifiers else []

    @property
    def is_callable(self) -> bool:
        return self.kind in CALLABLE_KINDS


def specifiers_from(labels: Sequence[str] | None, words: Iterable[str]) -> str | None:
    """Joins a member's labels and the keywords in its row. None if neither says anything."""
    specifiers = {_SPELLINGS.get(label, label) for label in labels or ()} - _HELD_ELSEWHERE
    specifiers.update(words)
    return ", ".join(sorted(specifiers)) if specifiers or labels is not None else None


def protection_from(labels: Sequence[str]) -> str:
    return next((word for word in PROTECTIONS if word in labels), "public")


def virtualness_from(labels: Sequence[str] | None, before_name: str, after_name: str) -> str | None:
    """Reads a method's virtualness from its labels and the text on each side of its name.

    None when it has no labels and no keyword: an override needs neither.
    """
    ending = _AFTER_PARAMETERS.search(after_name) if after_name[-1:] != ")" else None
    last_words = re.findall(r"\w+", ending[0]) if ending else []
    words = {*(labels or ()), *before_name.split(), *last_words}
    if PURE in words or "abstract" in words or (ending and re.search(r"= ?0$", ending[0])):
        return PURE
    if "virtual" in words or "override" in words or "final" in last_words:
        return VIRTUAL
    return NOT_VIRTUAL if labels is not None or "static" in words else None


def doxygen_kind(declared: Declaration) -> str:
    """Returns the kind that Doxygen gives a member. It has fewer kinds than we do."""
    if declared.kind not in ("related", "using"):
        return "enum" if declared.kind in ENUM_KINDS else declared.kind
    if "#define" in declared.marks:
        return "define"
    if "typedef" in declared.marks or "using" in declared.marks:
        return "typedef"
    return "function" if (declared.args or "").startswith("(") else "variable"
