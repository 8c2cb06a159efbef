"""Describes a function by what its library says of its types and of what it overrides."""

import re
from functools import cached_property, lru_cache

from ...domain.languages import Language
from ...domain.signatures.signature import OverloadKey
from ...domain.signatures.splitting import bare_name
from ...domain.signatures.types import Type, read_type
from ..model import Member
from .library import Library

_CONVERSION = re.compile(r"operator\s+(?!(?:new|delete|co_await)\b)[\w:]")


class Overload:
    """Holds one function of one release, with its parsed signature."""

    def __init__(self, library: Library, member: Member) -> None:
        self.library, self.member, self.declared = library, member, member.declared
        self.language, self._signature = member.language, member.parsed
        self.parameters, self.required = self._signature.parameters, self._signature.required
        self.qualifiers, self.marks = self._signature.qualifiers, self._signature.marks
        self.is_constructor = member.in_class and member.short_name == bare_name(member.scope)
        self.is_destructor = member.short_name.startswith("~")
        self.is_conversion = bool(_CONVERSION.match(member.short_name))
        self.is_operator = bool(re.match(r"operator\s*[^\w\s]", member.short_name))
        self.is_template = bool(member.template_parameters)
        self.has_object = member.in_class and not (self.declared.is_static or self.is_constructor)
        self.is_deleted, self.is_using = "= delete" in self.marks, self.declared.kind == "using"
        self._keys: dict[bool, OverloadKey] = {}

    def key(self, resolves: bool) -> OverloadKey:
        """Returns what tells it from other overloads. With `resolves`, typedefs are followed."""
        if resolves not in self._keys:
            lookup = self.library.types.lookup(self.member, resolves)
            self._keys[resolves] = self._signature.key_with(lookup)
        return self._keys[resolves]

    @property
    def types(self) -> tuple[Type, ...]:
        return self.key(resolves=True).types

    def result(self, resolves: bool = True) -> Type:
        if self.is_constructor or self.is_destructor:  # a macro can stand where the type would
            return Type("")
        if self.is_conversion:
            target = self.member.short_name.removeprefix("operator")
            return read_type(target, self.library.types.lookup(self.member, resolves))
        return self._signature.result(self.library.types.lookup(self.member, resolves))

    def has_result_of(self, other: "Overload") -> bool:
        is_spelled_alike = self._signature.result() == other.member.parsed.result()
        return is_spelled_alike or any(
            self.result(resolves) == other.result(resolves) for resolves in (False, True)
        )

    @property
    def copies(self) -> str | None:
        """Returns `&` if it copies an object of its class, `&&` if it moves one, and else None."""
        is_special = self.is_constructor or self.member.short_name == "operator="
        if not is_special or self.required != 1 or self.is_template:
            return None
        source, own = self.types[0], self.library.types.read("", self.member.scope)
        names = bare_name(self.member.scope), bare_name(own.name)
        is_own = bare_name(source.name) in names and not source.value.suffix
        return (source.reference or "&") if is_own else None

    @cached_property
    def overridden(self) -> list["Overload"]:
        """Lists the virtual methods of the bases that it overrides."""
        overridden = []
        for base in self.library.ancestors(self.member.scope):
            name = f"~{bare_name(base)}" if self.is_destructor else self.member.short_name
            virtuals = _virtuals(self.library, base, name)
            overridden += virtuals.get((False, self.key(False))) or virtuals.get(
                (True, self.key(True)), []
            )
        return overridden

    @property
    def is_virtual(self) -> bool:
        return self.member.is_declared_virtual or bool(self.overridden)

    @property
    def takes_a_slot(self) -> bool:
        """Tells whether it adds an entry to its class's virtual table."""
        return self.is_virtual and not self.overridden and "override" not in self.marks

    @property
    def can_be_overridden(self) -> bool:
        owner = self.member.class_
        marks = self.marks | (owner.marks if owner else set())
        is_open = self.language == Language.JAVA and not self.declared.is_static
        is_open &= not self.is_constructor and self.declared.protection != "private"
        return (self.is_virtual or is_open) and marks.isdisjoint(("final", "sealed"))


@lru_cache(maxsize=64)
def _virtuals(
    library: Library, scope: str, name: str
) -> dict[tuple[bool, OverloadKey], list[Overload]]:
    """Indexes a class's virtual methods of one name by their keys, as written and as resolved."""
    by_key: dict[tuple[bool, OverloadKey], list[Overload]] = {}
    virtuals = (member for member in library.named(scope, name) if member.is_declared_virtual)
    for overload in (Overload(library, member) for member in virtuals):
        for resolves in (False, True):
            by_key.setdefault((resolves, overload.key(resolves)), []).append(overload)
    return by_key
