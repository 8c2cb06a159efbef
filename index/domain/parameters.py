"""Splits the text of a parameter list, in which brackets and strings can hide commas."""

import re
from collections.abc import Iterator

from index.domain.declaration import Parameter

_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*"|(?<!\d)'(?:[^'\\]|\\.)*'|->|<<|<=|[=!]=|(?<=\w)<|[][(){}>,=]"""
)
_QUALIFIERS = frozenset(
    "const volatile struct class union enum typename final ref out in params register".split()
)
_TYPE_WORDS = _QUALIFIERS | frozenset(
    """void bool char short int long float double signed unsigned auto wchar_t restrict __restrict
    __restrict__""".split()
)
_LAST_WORD = re.compile(r"(.*?)(\$?\b[^\W\d]\w*)\s*((?:\[.*\])?)", re.S)
_POINTER_NAME = re.compile(
    r"(\([\w\s:]*[*&^]+\s*(?:const\s+)?)([^\W\d]\w*)(?=\s*(?:\[[^]]*\])?\s*\))"
)


def _top_level(text: str) -> Iterator[tuple[str, int]]:
    """Each comma, `=` and unmatched closing bracket that is outside all brackets, and its place."""
    opened: list[str] = []
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token in "([{" or (token == "<" and ">" in text[found.end() :]):
            opened.append(token)
        elif token == ">":
            if opened[-1:] == ["<"]:
                opened.pop()
        elif token in ")]}":
            while opened[-1:] == ["<"]:  # it was a comparison
                opened.pop()
            if opened:
                opened.pop()
            else:
                yield token, found.start()
        elif token in ",=" and not opened:
            yield token, found.start()


def split_list(text: str, start: int = 0) -> tuple[list[tuple[int, int, int]], int]:
    """Splits from `start` to the bracket that closes the list, and returns that one's place too.

    Each item is where it starts, where its `=` is (or else its end), and where it ends.
    """
    items, begin, equals = [], start, None
    for token, place in (*_top_level(text[start:]), (")", len(text) - start)):
        place += start
        if token == "=":
            equals = place if equals is None else equals
            continue
        if text[begin:place].strip():
            items.append((begin, place if equals is None else equals, place))
        if token != ",":
            return items, place
        begin, equals = place + 1, None
    return items, len(text)


def split_declared(text: str) -> list[tuple[str, str | None]]:
    """Each item of a list without brackets round it, and the value after its `=`."""
    return [
        (text[start:equals].strip(), text[equals + 1 : end].strip() or None)
        for start, equals, end in split_list(text)[0]
    ]


def parameter_from(declared: str, default: str | None) -> Parameter:
    """Tells the name from the type, as in `const char *text` or `void (*done)(int)`."""
    declared = declared.strip()
    if pointer := _POINTER_NAME.search(declared):
        if "<" not in declared[: pointer.start()] or ">" in declared[: pointer.start()]:
            rest = declared[: pointer.start(2)] + declared[pointer.end() :]
            return Parameter(name=pointer[2], type=rest, default_value=default)
    elif last := _LAST_WORD.fullmatch(declared):
        before, name, array = last[1].rstrip(), last[2], last[3]
        is_qualified = before.endswith(("::", ".")) and not before.endswith("...")
        has_type = not _QUALIFIERS.issuperset(before.split())
        if name[0] == "$" or (has_type and not is_qualified and name not in _TYPE_WORDS):
            return Parameter(name=name, type=before + array or None, default_value=default)
    return Parameter(type=declared, default_value=default)


def parameter_types(args: str | None) -> tuple[str, ...] | None:
    """What tells overloads apart: the types in `(int a, T *b = 0) const`, and the `const`."""
    if not args or not args.startswith("("):
        return None
    items, end = split_list(args, 1)
    types = (parameter_from(args[start:equals], None).type or "" for start, equals, _ in items)
    qualifiers = re.match(r"(?:\s*(?:const|volatile)\b|\s*&)*", args[end + 1 :])
    found = [*types, qualifiers[0] if qualifiers else ""]
    return tuple("".join(text.split()) for text in found if text != "void")
