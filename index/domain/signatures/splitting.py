"""Takes names and lists apart, at the separators that lie outside all brackets."""

import re
from functools import lru_cache
from typing import NamedTuple

from .tokens import tokenize

_TEMPLATE = re.compile(r"template\s*<")
_PLAINLY_SCOPED = re.compile(r"(\w++(?:::\w++)*)::(~?\w++)")
_PHP_SCOPED = re.compile(r"(\w++(?:\\\w++)*)\\(\w++)")
_NAMED_AFTER_FILE = re.compile(r"__[\w-]+\.[fF]\w*__")  # a Fortran program with no name of its own


class ListItem(NamedTuple):
    """Holds the offsets of one item of a comma-separated list."""

    start: int
    equals: int  # of its `=`; without one, its end
    end: int


def split_list(text: str, start: int = 0) -> tuple[list[ListItem], int]:
    """Splits from `start` to the bracket that closes the list, and returns that one's place too."""
    tokens = tokenize(text[start:])
    marks = [(token, start + tokens.starts[number]) for number, token in tokens.outermost()]
    items, begin, equals = [], start, None
    for token, place in (*marks, (")", len(text))):
        if token == "=" and equals is None:
            equals = place
        elif token in (",", ")", "]", "}"):
            if text[begin:place].strip():
                items.append(ListItem(begin, place if equals is None else equals, place))
            if token != ",":
                break
            begin, equals = place + 1, None
    return items, place


def split_declared(text: str) -> list[tuple[str, str | None]]:
    """Splits `int a, int b = 2` into `("int a", None)` and `("int b", "2")`."""
    return [
        (text[start:equals].strip(), text[equals + 1 : end].strip() or None)
        for start, equals, end in split_list(text)[0]
    ]


def split_value(text: str) -> tuple[str, str]:
    """Splits `[4] = {0}` into `[4]` and `= {0}`. A bit-field's width counts as a value."""
    tokens = tokenize(text)
    starts = (tokens.starts[number] for number, token in tokens.outermost() if token in "={:")
    place = next(starts, len(text))
    return text[:place].rstrip(), text[place:].strip()


def split_template(text: str) -> tuple[str | None, str | None]:
    """Returns the parameters of the last `template<…>`, and its `requires` clause."""
    text, parameters = " ".join(text.split()), None
    while opening := _TEMPLATE.match(text):
        tokens = tokenize(text)
        end = tokens.starts[tokens.closers[1]] if 1 in tokens.closers else text.rfind(">")
        parameters = text[opening.end() : end].strip()
        text = text[max(end, opening.end()) + 1 :].strip()
    clause = text.removeprefix("requires")
    return parameters, clause.strip() if clause != text else None


def split_arguments(name: str) -> tuple[str, str]:
    """Splits `a::Box< int >` into `a::Box` and `< int >`. `Box< T >::Slot` has no arguments."""
    if not name.endswith(">"):
        return name, ""
    tokens = tokenize(name)
    last = len(tokens.texts) - 1
    openers = (tokens.starts[first] for first, end in tokens.closers.items() if end == last)
    place = next(openers, None)
    if place is None or "<" in name[:place].rpartition(">")[2]:  # a comparison unbalanced them
        place = name.find("<") if "<" in name else len(name)
    return name[:place].rstrip(), name[place:]


def split_scope(name: str) -> tuple[str, str]:
    """Splits `a::b< c::d >` into `a` and `b< c::d >`. Java's dot and PHP's backslash count too."""
    if "\\" in name and (in_php := _PHP_SCOPED.fullmatch(name)):
        return in_php[1], in_php[2]
    if ":" not in name and ("." not in name or _NAMED_AFTER_FILE.fullmatch(name)):
        return "", name
    plain = "operator" not in name and _PLAINLY_SCOPED.fullmatch(name)
    return (plain[1], plain[2]) if plain else _split_scope(name)


@lru_cache(maxsize=4096)
def _split_scope(name: str) -> tuple[str, str]:
    tokens, scope_end, name_start = tokenize(name), 0, 0
    for number, token in tokens.outermost():
        if re.match(r"operator\b", token) or (token == "<" and number not in tokens.closers):
            break
        # Doxygen calls an anonymous union `[union].__unnamed0__`.
        if token == "::" or (token == "." and tokens.texts[number - 1] not in ("]", ".")):
            scope_end = tokens.starts[number]
            name_start = scope_end + len(token)
    return name[:scope_end], name[name_start:]


def bare_name(name: str) -> str:
    """Drops a name's scope and template arguments: `std::vector< int >` gives `vector`."""
    return split_arguments(split_scope(name)[1])[0]


def arguments_in_title(title: str) -> str:
    """Returns the template arguments in a title, which has translated words on either side."""
    name, bracket, rest = title.rpartition(">")
    return "" if rest.startswith(("::", ".")) else split_arguments(name + bracket)[1]


def without_arguments(name: str) -> str:
    """Turns `Box<char>::get<0>` into `Box::get`."""
    scope, last = split_scope(name)
    return (f"{without_arguments(scope)}::" if scope else "") + split_arguments(last)[0]
