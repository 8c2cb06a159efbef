"""Resolves the names of types through typedefs, alias templates and macros.

Two declarations can then be paired although they spell one type differently. `diff` needs this too,
and it runs no compiler.
"""

import re
from typing import TYPE_CHECKING

from ...domain.names import plain
from ...domain.signatures import standard
from ...domain.signatures.parameters import template_names
from ...domain.signatures.splitting import split_arguments, split_declared, split_scope
from ...domain.signatures.types import Lookup, Type, read_type
from ..model import Class, Member
from ..model.members import MACROS

if TYPE_CHECKING:
    from .library import Library

LONGEST_CHAIN = 20  # typedefs or constants that stand for one another
_LONGEST_TYPE = 2000  # characters. Each typedef in a chain can double a type's length


def template_of(class_: Class | None) -> str | None:
    """Returns a class's template parameters. If a page gives only names, each starts with `…`."""
    named = re.match(r"template <(….*?)>", class_.signature or "") if class_ else None
    return named[1] if named else class_.template_parameters if class_ else None


class Meanings:
    """Resolves the type names of one library, and remembers the answers."""

    def __init__(self, library: "Library") -> None:
        self._library = library
        # The next release's. Where it makes a class's name an alias, we mean the new class by it.
        self.successor: Meanings | None = None
        self._known: dict[tuple[str, str], Type | None] = {}
        self._depth = 0

    def lookup(self, member: Member, resolves: bool) -> Lookup:
        """Returns the function that resolves names in a member's declaration.

        Template parameters become their places, such as `$0`. With `resolves`, typedefs are
        followed.
        """
        owner = member.class_
        places = {
            name: f"{sign}{place}"
            for sign, parameters in (
                ("$class", template_of(owner)),
                ("$", member.template_parameters),
            )
            if parameters
            for place, name in enumerate(template_names(parameters))
        }
        scope = owner.key if owner else member.scope

        def lookup(name: str) -> Type | None:
            first, sign, rest = name.partition("::")
            if first in places:
                return Type(places[first] + sign + rest)
            return self.of(scope, name) if resolves else None

        return lookup

    def type_of(self, member: Member, resolves: bool = True) -> Type:
        """Returns the type of a variable, or what a typedef stands for."""
        # Some versions keep the brackets of `void (Name)(int)`.
        type_, args = member.declared.type or "", member.declared.args
        text = type_.removesuffix("()") + args if args else type_
        return read_type(text, self.lookup(member, resolves))

    def read(self, scope: str, text: str) -> Type:
        """Parses a type that is written in a scope, with its names resolved."""
        return read_type(text, lambda name: self.of(scope, name))

    def of(self, scope: str, name: str) -> Type | None:
        """Returns the type that a name stands for in a scope, or None if that is not known."""
        if self._depth > LONGEST_CHAIN:
            return None
        if (scope, name) not in self._known:
            self._known[scope, name] = None  # ends a typedef that names itself
            self._depth += 1
            meant = self._instance(name) if "<" in name else self._named(scope, name)
            self._depth -= 1
            if len(str(meant)) <= _LONGEST_TYPE:
                self._known[scope, name] = meant
        return self._known[scope, name]

    def _named(self, scope: str, name: str) -> Type | None:
        """Resolves a name that has no template arguments."""
        library = self._library
        if (known := standard.standard_name(name)) and known.is_number:
            return known  # a library may define these too, for other compilers
        for holder, last in library.visible(scope, name):
            whole = f"{holder}.{last}".removeprefix(".")
            by_kind = {
                m.kind if m.kind == "using" else m.category: m for m in library.named(holder, last)
            }
            if whole in library.snapshot.classes or "enum" in by_kind:
                return self._in_successor(whole)
            if "typedef" in by_kind:
                is_plain = by_kind["typedef"].declared.template_parameters is None
                meant = self.type_of(by_kind["typedef"]) if is_plain else Type(whole)
                return self._in_successor(whole) if meant == Type(last) else meant
            if "enumvalue" in by_kind and plain(by_kind["enumvalue"].name) == whole:
                return Type(whole)  # as a template's argument
            if "using" in by_kind and by_kind["using"].declared.type:
                return self.read(holder, f"{by_kind['using'].declared.type}::{last}")
        for macro in library.named(MACROS, name):
            if not macro.declared.args and macro.value:
                return self.read(scope, macro.value)
        qualifier, last = split_scope(name)
        holder_type = self.of(scope, qualifier) if qualifier else None
        if holder_type and library.enum_named(holder_type.name):
            return Type(f"{split_scope(holder_type.name)[0]}.{last}".removeprefix("."))
        if holder_type and holder_type.name != plain(qualifier):  # a typedef's member
            return self._member(holder_type.name, last)
        return known or (self.successor.of(scope, name) if self.successor else None)

    def _in_successor(self, name: str) -> Type:
        """Returns what the next release means by a class's name, or else the name itself."""
        return (self.successor and self.successor.of("", name)) or Type(name)

    def _member(self, holder: str, name: str) -> Type | None:
        """Resolves a member type, such as `Box<int>::value_type`."""
        template, arguments = _parts(holder)
        if template not in self._library.snapshot.classes:
            return standard.standard_member(holder, name) or Type(f"{holder}::{name}")
        member_type = self.of("", f"{template}.{name}")
        return member_type and _substituted(member_type, "class", arguments)

    def _instance(self, name: str) -> Type | None:
        """Resolves a template's instance, whose template and arguments are already resolved."""
        holder, last = split_scope(name)
        if "<" in holder:
            holder = (self.of("", holder) or Type(holder)).name
            return self._member(holder, last)
        template, arguments = _parts(name)
        for alias in self._library.named(*split_scope(template)):
            if alias.category == "typedef":
                defaults = self._defaults(alias.template_parameters, alias.scope)
                arguments += filter(None, defaults[len(arguments) :])
                meant = _substituted(self.type_of(alias), "", arguments)
                return meant._replace(name=(self.of("", meant.name) or meant).name)
        if not (class_ := self._library.snapshot.classes.get(template)):
            return standard.standard_instance(name)
        if arguments and arguments == [f"$class{place}" for place in range(len(arguments))]:
            return Type(template)  # as its own members may call it
        defaults = self._defaults(template_of(class_), template)
        while arguments and defaults[len(arguments) - 1 : len(arguments)] == arguments[-1:]:
            arguments.pop()
        return self._in_successor(f"{template}<{','.join(arguments)}>")

    def _defaults(self, parameters: str | None, scope: str) -> list[str | None]:
        declared = split_declared(parameters or "")
        return [default and str(self.read(scope, default)) for _, default in declared]


def _parts(name: str) -> tuple[str, list[str]]:
    return split_arguments(name)[0], standard.parts_of(name)[1]


def _substituted(type_: Type, sign: str, arguments: list[str]) -> Type:
    """Puts template arguments in the place of `$0` and so on, or of `$class0` with that `sign`."""

    def argument(place: re.Match[str]) -> str:
        return arguments[int(place[1])] if int(place[1]) < len(arguments) else place[0]

    named = Type.from_text(re.sub(rf"\${sign}(\d+)", argument, type_.name))
    return Type(named.name, named.is_const or type_.is_const, named.suffix + type_.suffix)
