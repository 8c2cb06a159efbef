"""What the source says of a member, and the rules that read it from words and labels."""

import re
from collections.abc import Sequence

from msgspec import Struct

PURE, VIRTUAL, NOT_VIRTUAL = "pure virtual", "virtual", "non-virtual"
CALLABLE_KINDS = ("function", "slot", "signal")
PROTECTIONS = ("public", "protected", "private", "package")
_AFTER_PARAMETERS = re.compile(r"\)[^()]*(?:\b(?:noexcept|throw) ?\(.*\)[^()]*)?$")


class Declaration(Struct, frozen=True, kw_only=True):
    """A field named as a column of `members` is stored there; schema.sql explains it."""

    kind: str
    protection: str | None = None
    is_static: bool | None = False
    virtualness: str | None = None
    type: str | None = None
    args: str | None = None

    @property
    def is_callable(self) -> bool:
        return self.kind in CALLABLE_KINDS


def protection_from(labels: Sequence[str]) -> str:
    return next((word for word in PROTECTIONS if word in labels), "public")


def virtualness_from(labels: Sequence[str] | None, left: str, right: str) -> str | None:
    """Reads a method's labels, and the text on each side of its name.

    None when it has no labels and no keyword: an override needs neither.
    """
    found = _AFTER_PARAMETERS.search(right) if right[-1:] != ")" else None
    last_words = re.findall(r"\w+", found[0]) if found else []
    words = {*(labels or ()), *left.split(), *last_words}
    if PURE in words or "abstract" in words or (found and re.search(r"= ?0$", found[0])):
        return PURE
    if "virtual" in words or "override" in words or "final" in last_words:
        return VIRTUAL
    return NOT_VIRTUAL if labels is not None or "static" in words else None
