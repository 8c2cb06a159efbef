"""Tells a parameter's name from its type."""

import re
from functools import lru_cache

from ..declaration import Parameter
from .splitting import split_declared

_QUALIFIERS = frozenset("const volatile struct class union enum typename final register".split())
_CSHARP_MODIFIERS = frozenset(("ref", "out", "in", "params"))  # elsewhere, these are plain names
_TYPE_WORDS = _QUALIFIERS | frozenset(
    """void bool char short int long float double signed unsigned auto wchar_t restrict __restrict
    __restrict__""".split()
)
_LAST_WORD = re.compile(r"(.*?)(\$?\b[^\W\d]\w*)\s*((?:\[.*\])?)", re.S)
_POINTER_NAME = re.compile(
    r"(\([\w\s:]*[*&^]+\s*(?:const\s+)?)([^\W\d]\w*)(?=\s*(?:\[[^]]*\])?\s*\))"
)


@lru_cache(maxsize=4096)
def parameter_from(declared: str, default: str | None) -> Parameter:
    """Reads a parameter such as `const char *text` or `void (*done)(int)`."""
    declared = declared.strip()
    if pointer := _POINTER_NAME.search(declared):
        if "<" not in declared[: pointer.start()] or ">" in declared[: pointer.start()]:
            rest = declared[: pointer.start(2)] + declared[pointer.end() :]
            return Parameter(name=pointer[2], type=rest, default_value=default)
    elif last := _LAST_WORD.fullmatch(declared):
        before, name, array = last[1].rstrip(), last[2], last[3]
        is_qualified = before.endswith(("::", ".")) and not before.endswith("...")
        has_type = not (_QUALIFIERS | _CSHARP_MODIFIERS).issuperset(before.split())
        if name[0] == "$" or (has_type and not is_qualified and name not in _TYPE_WORDS):
            return Parameter(name=name, type=before + array or None, default_value=default)
    return Parameter(type=declared, default_value=default)


def template_names(parameters: str | None) -> list[str | None]:
    """Returns the names of a template's parameters: `class T, int N = 4` gives `T` and `N`."""
    return [parameter_from(f"_ {text}", None).name for text, _ in split_declared(parameters or "")]
