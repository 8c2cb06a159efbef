"""Brings the spellings of one C++ type to one form.

Pages show types with their macros unexpanded, which parsers of C++ refuse, so this works on tokens.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from index.domain.parameters import parameter_from, split_declared, split_list

_TOKEN = re.compile(r"\.\.\.|(?:::\s*)?\w+(?:\s*(?:::|\.(?!\.))\s*\w+)*|&&|\S")
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b(?:__attribute__|__declspec|\w*DEPRECATED\w*) ?\(.*\)")
_NOISE = frozenset(
    """struct class union enum typename inline constexpr consteval constinit static virtual extern
    explicit friend register mutable typedef thread_local final abstract override def""".split()
)
_BUILT_IN = frozenset(
    """void bool char short int long float double signed unsigned wchar_t char16_t char32_t
    auto""".split()
)
_NUMBER = re.compile(r"(std::)?(s?size|ptrdiff|off|u?int(_\w+)?(\d+|ptr|max))_t|byte|boolean")
_RUN_ON = re.compile(r"\b(typename|const|unsigned)")  # 1.9.4 drops the space after them
_MACRO = re.compile(r"[A-Z_][A-Z\d_]{2,}")


class Type(NamedTuple):
    name: str
    is_const: bool = False
    suffix: tuple[str, ...] = ()  # what follows the name: *, &, const, brackets

    @property
    def is_number(self) -> bool:
        is_built_in = _BUILT_IN.issuperset(self.name.split()) and self.name not in (
            "void",
            "auto",
            "",
        )
        return not self.suffix and (is_built_in or bool(_NUMBER.fullmatch(self.name)))

    @property
    def reference(self) -> str:
        return self.suffix[-1] if self.suffix[-1:] in (("&",), ("&&",)) else ""

    @property
    def is_read_only(self) -> bool:
        """Of the object itself, or of what a reference refers to."""
        suffix = self.suffix[: -1 if self.reference else None]
        return suffix[-1] == "const" if suffix and suffix[0] != "[" else self.is_const

    @property
    def value(self) -> "Type":
        """Without a reference, or a const on the object itself."""
        suffix = self.suffix[: -1 if self.reference else None]
        if suffix[-1:] == ("const",) and "(" not in suffix:
            return self._replace(suffix=suffix[:-1])
        return self._replace(suffix=suffix, is_const=self.is_const and bool(suffix))

    @property
    def as_parameter(self) -> "Type":
        if self.suffix[:1] == ("[",):
            return self._replace(suffix=("*", *self.suffix[self.suffix.index("]") + 1 :]))
        return self if self.reference else self.value

    def __str__(self) -> str:
        return " ".join(["const"] * self.is_const + [self.name, *self.suffix])


Lookup = Callable[[str], Type | None]  # what a name stands for


@lru_cache(maxsize=8192)
def _tokens(text: str) -> tuple[str, ...]:
    found = _TOKEN.findall(_ATTRIBUTE.sub("", text))
    return tuple("".join(token.split()) for token in found if token not in _NOISE)


def read_type(text: str | None, lookup: Lookup) -> Type:
    tokens = list(_tokens(text or ""))
    names: list[str] = []
    is_const = False
    while tokens and tokens[0] not in ("*", "&", "&&", "(", "[", "^", "..."):
        token = tokens.pop(0)
        if token == "<" and names:
            arguments = split_declared(_RUN_ON.sub(r"\1 ", _until_closed(tokens)))
            names[-1] += f"<{','.join(str(read_type(part, lookup)) for part, _ in arguments)}>"
        elif token == "const":
            is_const = True
        elif token.startswith("::") and names and names[-1].endswith(">"):
            names[-1] += token
        else:
            names.append(token.removeprefix("::"))
    if len(names) > 1:  # a macro that exports it
        names = [name for name in names if not _MACRO.fullmatch(name)] or names[-1:]
    suffix = _suffix(tokens, lookup)
    if names and _BUILT_IN.issuperset(names):
        return Type(_built_in(names), is_const, suffix)
    head, bracket, rest = " ".join(names).partition("<")
    meant = lookup(head) or Type(head)
    if bracket:
        return Type(meant.name + bracket + rest, is_const, suffix)
    if meant.suffix:
        return meant._replace(suffix=meant.suffix + ("const",) * is_const + suffix)
    return Type(meant.name, is_const or meant.is_const, suffix)


def _until_closed(tokens: list[str]) -> str:
    inside, depth = [], 1
    while tokens and (depth := depth + (tokens[0] == "<") - (tokens[0] == ">")):
        inside.append(tokens.pop(0))
    del tokens[:1]
    # A space before a bracket would make it a comparison.
    return " ".join(inside).replace(" <", "<")


def _built_in(words: list[str]) -> str:
    kept = [word for word in words if word != "int" and (word != "signed" or "char" in words)]
    return " ".join(sorted(kept)) or "int"


def _suffix(tokens: list[str], lookup: Lookup) -> tuple[str, ...]:
    """The parameters of a pointer to a function lose their names."""
    text = " ".join(tokens).replace(" <", "<")
    if not (pointer := re.match(r"([^(]*\( [^()]*[*&^][^()]*\) )\(", text)):
        return tuple(tokens)
    items, end = split_list(text, pointer.end())
    types = (parameter_from(text[start:stop], None).type for start, stop, _ in items)
    inside = (str(read_type(type_, lookup).as_parameter) for type_ in types)
    return (*pointer[1].split(), "(", *(t for t in inside if t != "void"), *text[end:].split())
