"""Takes a function's declaration apart into its parameters, qualifiers and result."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..declaration import Declaration, Parameter
from ..languages import Language
from .parameters import parameter_from
from .splitting import split_declared, split_list
from .tokens import tokenize
from .types import Lookup, Type, as_written, read_type

_UNTYPED = (Language.PYTHON, Language.PHP, Language.FORTRAN)
_TRAILING_TYPE = re.compile(r"->(.+?)(?:\b(?:override|final)\b|=|$)")
_ENDINGS = {
    "= delete": r"= ?delete\b",
    "= default": r"= ?default\b",
    "noexcept": r"\b(?:noexcept|\w*NOEXCEPT)\b(?! ?\( ?false ?\))",
    "final": r"\bfinal\b",
    "override": r"\boverride\b",
}


class OverloadKey(NamedTuple):
    """Identifies an overload: two declarations of one name are the same if these are equal."""

    types: tuple[Type, ...]
    qualifiers: frozenset[str]


def marks_after(args: str) -> list[str]:
    """Returns the specifiers after the parameters: `() const noexcept` gives `noexcept`."""
    ending = args[split_list(args, 1)[1] :] if args.startswith("(") else ""
    return [mark for mark, pattern in _ENDINGS.items() if re.search(pattern, ending)]


class Signature:
    def __init__(self, declared: Declaration, language: Language = Language.CPP) -> None:
        args = declared.args if declared.args and declared.args.startswith("(") else "()"
        ending = args[split_list(args, 1)[1] + 1 :]
        parameters = (parameter_from(*item) for item in split_declared(args[1:]))
        self.parameters = [p for p in parameters if p.type != "void" or p.name]
        if language in _UNTYPED:
            self.parameters = list(map(_by_name, self.parameters))
        before_clauses = re.split(r"->|\(|=|\brequires\b", ending)[0]
        self.qualifiers = frozenset(re.findall(r"\b(?:const|volatile)\b|&&?", before_clauses))
        # Doxygen gives `noexcept(false)` the label too, so only the text can tell.
        self.marks = {*declared.marks} - {"noexcept"} | {*marks_after(args)}
        self.marks |= {"constexpr", "explicit"}.intersection((declared.type or "").split())
        if re.search(r"\bthrow ?\( ?\)", ending):
            self.marks.add("noexcept")
        tokens = tokenize(ending)
        arrows = (tokens.starts[number] for number, token in tokens.outermost() if token == "->")
        trailing = _TRAILING_TYPE.match(ending, next(arrows, len(ending)))
        self.written_result = trailing[1] if trailing else declared.type

    @cached_property
    def key(self) -> OverloadKey:
        return self.key_with(as_written)

    def key_with(self, lookup: Lookup) -> OverloadKey:
        types = tuple(read_type(p.type, lookup).as_parameter for p in self.parameters)
        return OverloadKey(types, self.qualifiers)

    def result(self, lookup: Lookup = as_written) -> Type:
        return read_type(self.written_result, lookup).as_parameter

    @cached_property
    def required(self) -> int:
        """Returns the least number of arguments that a call must give."""
        places = (place for place, p in enumerate(self.parameters, 1) if not _is_optional(p))
        return max(places, default=0)


signature_of = lru_cache(maxsize=8192)(Signature)  # a large API repeats itself


def _is_optional(parameter: Parameter) -> bool:
    is_pack = any(token == "..." for _, token in tokenize(parameter.type or "").outermost())
    return is_pack or bool(parameter.default_value)


def _by_name(parameter: Parameter) -> Parameter:
    """Keeps only a parameter's name and default, for a language with no overloads by type."""
    words = re.findall(r"\w+", f"{parameter.type or ''} {parameter.name or ''}")
    return Parameter(
        name=words[-1] if words else "*",
        type="..." if (parameter.type or "").startswith("*") else "any",
        default_value=parameter.default_value,
    )
