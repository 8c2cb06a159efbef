"""Brings the spellings of one type to one form: `unsigned const` is `const unsigned int`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .parameters import parameter_from
from .splitting import split_declared, split_list
from .tokens import tokenize

_DEEPEST = 40  # levels of template arguments. What lies deeper is compared as it is spelled
_DECLARATOR = ("*", "&", "&&", "(", "[", "^", "...")
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b(?:__attribute__|__declspec|\w*DEPRECATED\w*) ?(?=\()")
_NOISE = frozenset(
    """struct class union enum typename inline constexpr consteval constinit static virtual extern
    explicit friend register mutable typedef thread_local final abstract override def""".split()
)
_BUILT_IN = frozenset(
    """void bool char short int long float double signed unsigned wchar_t char8_t char16_t char32_t
    auto""".split()
)
_NUMBER = re.compile(r"(std::)?(s?size|ptrdiff|off|u?int(_\w+)?(\d+|ptr|max))_t|byte|boolean")
# Doxygen 1.9.4 drops the space after these keywords.
_RUN_ON = re.compile(r"\b(typename|const|unsigned)(?!_|ant|expr|ra|ru)")
_MACRO = re.compile(r"[A-Z_][A-Z\d_]{2,}|\w+_[A-Z]{3,}")
_ANNOTATION = re.compile(
    "API|EXPORT|IMPORT|EXTERN|CALL|DECL|INLINE|DEPRECATED|DLL|CONSTEXPR|DISCARD"
)


class Type(NamedTuple):
    name: str
    is_const: bool = False
    suffix: tuple[str, ...] = ()  # what follows the name: *, &, const, brackets

    @property
    def is_number(self) -> bool:
        words = set(self.name.split()) - {"void", "auto"}
        is_built_in = bool(words) and words <= _BUILT_IN
        return not self.suffix and (is_built_in or bool(_NUMBER.fullmatch(self.name)))

    @property
    def reference(self) -> str:
        return self.suffix[-1] if self.suffix[-1:] in (("&",), ("&&",)) else ""

    @property
    def is_read_only(self) -> bool:
        """Tells whether the object itself, or what a reference refers to, is const."""
        suffix = self.suffix[: -1 if self.reference else None]
        return suffix[-1] == "const" if suffix and suffix[0] != "[" else self.is_const

    @property
    def value(self) -> "Type":
        """Returns the type without a reference, or a const on the object itself."""
        suffix = self.suffix[: -1 if self.reference else None]
        if suffix[-1:] == ("const",) and "(" not in suffix:
            return self._replace(suffix=suffix[:-1])
        return self._replace(suffix=suffix, is_const=self.is_const and bool(suffix))

    @property
    def as_parameter(self) -> "Type":
        if self.suffix[:1] == ("[",):
            return self._replace(suffix=("*", *self.suffix[self.suffix.index("]") + 1 :]))
        return self if self.reference else self.value

    @classmethod
    def from_text(cls, text: str) -> "Type":
        """Undoes `str`, for a template's argument."""
        name = text.removeprefix("const ")
        ending = re.search(r"(?: (?:\*|&&?|const))+$| \( [^<>]*$", name)
        suffix = tuple(ending[0].split()) if ending else ()
        return cls(name[: ending.start()] if ending else name, name != text, suffix)

    def __str__(self) -> str:
        return ("const " if self.is_const else "") + " ".join([self.name, *self.suffix])


Lookup = Callable[[str], Type | None]  # what a name stands for


def as_written(name: str) -> None:
    """Serves as the `Lookup` that follows no typedef."""


def read_type(text: str | None, lookup: Lookup = as_written, depth: int = 0) -> Type:
    text = _without_attributes(text or "")
    if depth > _DEEPEST:
        return Type("".join(text.split()))
    tokens = tokenize(text)
    names: list[str] = []
    suffix: tuple[str, ...] = ()
    is_const, previous = False, ""
    for number, token in tokens.outermost():
        start = tokens.starts[number]
        if token in _DECLARATOR:
            holds_types = previous not in ("decltype", "sizeof", "typeof", "alignof", "noexcept")
            suffix = (
                _suffix(text[start:], lookup, depth + 1)
                if holds_types
                else tuple(tokens.texts[number:])
            )
            break
        if token == "<" and names and number in tokens.closers:
            inside = _RUN_ON.sub(r"\1 ", text[start + 1 : tokens.starts[tokens.closers[number]]])
            arguments = (read_type(part, lookup, depth + 1) for part, _ in split_declared(inside))
            names[-1] += f"<{','.join(map(str, arguments))}>"
        elif token in ("::", "."):
            token = token if names and previous not in (*_NOISE, "const") else ""  # else global
            names[-1:] = [name + token for name in names[-1:]]
        elif previous in ("::", "."):
            names[-1] += token
        elif token == "const":
            is_const = True
        elif token not in _NOISE and token[0] != '"':  # as in `extern "C"`
            names.append(token)
        previous = token
    return _resolved(names, is_const, suffix, lookup)


def _without_attributes(text: str) -> str:
    while attribute := _ATTRIBUTE.search(text):
        end = (
            attribute.end()
            if attribute[0].startswith("[")
            else split_list(text, attribute.end() + 1)[1] + 1
        )
        text = f"{text[: attribute.start()]} {text[end:]}"
    return text


def _without_macros(names: list[str]) -> list[str]:
    """Drops macros: `MY_API Box` is `Box`. In `HRESULT WINAPI`, only the wording tells which."""
    if len(names) < 2 or not all(name[0].isalpha() or name[0] == "_" for name in names):
        return names
    others = [name for name in names if not _MACRO.fullmatch(name)]
    return others or [name for name in names if not _ANNOTATION.search(name)] or names[-1:]


def _resolved(names: list[str], is_const: bool, suffix: tuple[str, ...], lookup: Lookup) -> Type:
    if "volatile" in names:
        unqualified = _resolved(
            [name for name in names if name != "volatile"], is_const, suffix, lookup
        )
        return unqualified._replace(name=f"volatile {unqualified.name}")
    names = _without_macros(names)
    if names and _BUILT_IN.issuperset(names):
        kept = [word for word in names if word != "int" and (word != "signed" or "char" in names)]
        return Type(" ".join(sorted(kept)) or "int", is_const, suffix)
    head, bracket, rest = " ".join(names).partition("<")
    meant = lookup(head) or Type(head)
    if bracket:
        meant = lookup(whole := meant.name + bracket + rest) or Type(whole)
    if "(" in meant.suffix and "*" not in meant.suffix[:2] and suffix[:1] == ("*",):
        return meant._replace(suffix=("(", "*", ")", *meant.suffix, *suffix[1:]))  # to a function
    if meant.suffix:
        constness = ("const",) if is_const else ()
        return meant._replace(suffix=meant.suffix + constness + suffix)
    return Type(meant.name, is_const or meant.is_const, suffix)


def _suffix(text: str, lookup: Lookup, depth: int) -> tuple[str, ...]:
    """Returns what follows a type's name. The parameters of a function type lose their names."""
    if not (pointer := re.match(r"([^(]*\([^()]*[*&^][^()]*\)|(?=\([^*&^]))\s*\(", text)):
        return _signs(text)
    items, end = split_list(text, pointer.end())
    types = (parameter_from(text[start:stop], None).type for start, stop, _ in items)
    inside = (str(read_type(type_, lookup, depth).as_parameter) for type_ in types)
    parameters = (type_ for type_ in inside if type_ != "void")
    return (*_signs(pointer[1]), "(", *parameters, *_signs(text[end:]))


def _signs(text: str) -> tuple[str, ...]:
    """Returns a declarator's tokens, without annotations such as `_Nonnull`."""
    texts, kept, depth = tokenize(text).texts, [], 0
    for token, following in zip(texts, [*texts[1:], ""], strict=False):
        depth += (token == "[") - (token == "]")
        is_annotation = token.isidentifier() and token not in ("const", "volatile", "noexcept")
        if depth or following == "::" or not is_annotation:
            kept.append(token)
    return tuple(kept)
