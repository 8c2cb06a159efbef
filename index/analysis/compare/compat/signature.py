"""A function's declaration, taken apart."""

import re
from functools import cached_property

from index.analysis.compare.compat.library import Library, Member
from index.analysis.compare.compat.spelling import Type, read_type
from index.domain.declaration import NOT_VIRTUAL, Parameter
from index.domain.languages import Language
from index.domain.names import bare_name
from index.domain.parameters import parameter_from, split_list

_UNTYPED = (Language.PYTHON, Language.PHP, Language.FORTRAN)
_TRAILING_TYPE = re.compile(r"->(.+?)(?:\b(?:override|final)\b|=|$)")
_ENDINGS = {
    "= delete": r"= ?delete",
    "= default": r"= ?default",
    "noexcept": r"\bnoexcept\b(?! ?\( ?false)|\bthrow ?\( ?\)",
    "final": r"\bfinal\b",
    "override": r"\boverride\b",
}


class Signature:
    def __init__(self, library: Library, member: Member) -> None:
        self.library, self.member, self.declared = library, member, member.declared
        self.language = library.site.language_in(member.row.file_id)
        args = self.declared.args or "()"
        items, end = split_list(args, 1)
        self._ending = args[end + 1 :]
        found = (
            parameter_from(args[start:equals], args[equals + 1 : stop].strip() or None)
            for start, equals, stop in items
        )
        self.parameters = [
            parameter for parameter in found if parameter.type != "void" or parameter.name
        ]
        if self.language in _UNTYPED:
            self.parameters = list(map(_by_name, self.parameters))
        self.qualifiers = set(re.findall(r"\bconst\b|&&?", re.split(r"->|\(|=", self._ending)[0]))
        self.marks = {mark for mark in self.declared.marks if mark != "noexcept"}
        self.marks |= {mark for mark, text in _ENDINGS.items() if re.search(text, self._ending)}
        self.marks |= {"constexpr", "explicit"}.intersection((self.declared.type or "").split())

    def _types(self, resolves: bool) -> tuple[Type, ...]:
        lookup = self.library.lookup(self.member, resolves)
        return tuple(read_type(p.type, lookup).as_parameter for p in self.parameters)

    @cached_property
    def types(self) -> tuple[Type, ...]:
        return self._types(resolves=True)

    def key(self, resolves: bool) -> object:
        """What makes it one overload."""
        return self.types if resolves else self._types(resolves), frozenset(self.qualifiers)

    def result(self, resolves: bool = True) -> Type:
        trailing = _TRAILING_TYPE.search(self._ending)
        text = trailing[1] if trailing else self.declared.type
        found = read_type(text, self.library.lookup(self.member, resolves))
        # A constructor's row can hold a macro where the type would be.
        return Type("") if self.is_constructor or self.is_destructor else found.as_parameter

    @property
    def required(self) -> int:
        optional = (p.default_value or "..." in (p.type or "") for p in self.parameters)
        return next((place for place, is_so in enumerate(optional) if is_so), len(self.parameters))

    @property
    def is_constructor(self) -> bool:
        return self.member.in_class and self.member.row.name == bare_name(self.member.scope)

    @property
    def is_destructor(self) -> bool:
        return self.member.row.name.startswith("~")

    @property
    def copies(self) -> str | None:
        """`&` if it copies an object of its class, and `&&` if it moves one."""
        if not (self.is_constructor or self.member.row.name == "operator=") or self.required != 1:
            return None
        source = self.types[0]
        is_own = bare_name(source.name) == bare_name(self.member.scope) and not source.value.suffix
        return (source.reference or "&") if is_own else None

    @cached_property
    def overridden(self) -> list["Signature"]:
        """The virtual methods of the bases that it overrides."""
        library, name = self.library, self.member.row.name
        above = [
            Signature(library, member)
            for base in library.ancestors(self.member.scope)
            for member in library.named(base, f"~{bare_name(base)}" if self.is_destructor else name)
            if member.declared.virtualness not in (None, NOT_VIRTUAL)
        ]
        return [s for s in above if any(s.key(way) == self.key(way) for way in (False, True))]

    @property
    def is_virtual(self) -> bool:
        return self.declared.virtualness not in (None, NOT_VIRTUAL) or bool(self.overridden)

    @property
    def takes_a_slot(self) -> bool:
        return self.is_virtual and not self.overridden and "override" not in self.marks

    @property
    def can_be_overridden(self) -> bool:
        owner = self.library.classes.get(self.member.scope)
        marks = {*self.marks, *((owner and owner.specifiers) or "").split(", ")}
        is_open = self.language == Language.JAVA and not self.declared.is_static
        is_open &= not self.is_constructor and self.declared.protection != "private"
        return (self.is_virtual or is_open) and marks.isdisjoint(("final", "sealed"))


def _by_name(parameter: Parameter) -> Parameter:
    """In a language with no overloads by type. A rest parameter is optional."""
    words = re.findall(r"\w+", f"{parameter.type or ''} {parameter.name or ''}")
    is_rest = (parameter.type or "").startswith("*")
    return Parameter(
        name=words[-1] if words else "*",
        type="..." * is_rest or "any",
        default_value=parameter.default_value,
    )
