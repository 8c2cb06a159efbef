"""What the names of types stand for: through typedefs, alias templates and macros."""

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
    """Its parameters. Where the page gives only their names, each has `…` for its sort."""
    named = re.match(r"template <(….*?)>", class_.signature or "") if class_ else None
    return named[1] if named else class_.template_parameters if class_ else None


class Meanings:
    def __init__(self, library: "Library") -> None:
        self._library = library
        # The next release's. Where it makes a class's name an alias, we mean the new class by it.
        self.successor: Meanings | None = None
        self._known: dict[tuple[str, str], Type | None] = {}
        self._depth = 0

    def lookup(self, member: Member, resolves: bool) -> Lookup:
        """Template parameters go by their places. With `resolves`, typedefs are followed too."""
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
        """Of a variable, or what a typedef stands for."""
        # Some versions keep the brackets of `void (Name)(int)`.
        type_, args = member.declared.type or "", member.declared.args
        text = type_.removesuffix("()") + args if args else type_
        return read_type(text, self.lookup(member, resolves))

    def read(self, scope: str, text: str) -> Type:
        return read_type(text, lambda name: self.of(scope, name))

    def of(self, scope: str, name: str) -> Type | None:
        if self._depth > LONGEST_CHAIN:
            return None
        if (scope, name) not in self._known:
            self._known[scope, name] = None  # ends a typedef that names itself
            self._depth += 1
            found = self._instance(name) if "<" in name else self._named(scope, name)
            self._depth -= 1
            if len(str(found)) <= _LONGEST_TYPE:
                self._known[scope, name] = found
        return self._known[scope, name]

    def _named(self, scope: str, name: str) -> Type | None:
        library = self._library
        if (known := standard.standard_name(name)) and known.is_number:
            return known  # a library may define these too, for other compilers
        for holder, last in library.visible(scope, name):
            whole = f"{holder}.{last}".removeprefix(".")
            found = {
                m.kind if m.kind == "using" else m.category: m for m in library.named(holder, last)
            }
            if whole in library.snapshot.classes or "enum" in found:
                return self._in_successor(whole)
            if "typedef" in found:
                is_plain = found["typedef"].declared.template_parameters is None
                meant = self.type_of(found["typedef"]) if is_plain else Type(whole)
                return self._in_successor(whole) if meant == Type(last) else meant
            if "enumvalue" in found and plain(found["enumvalue"].name) == whole:
                return Type(whole)  # as a template's argument
            if "using" in found and found["using"].declared.type:
                return self.read(holder, f"{found['using'].declared.type}::{last}")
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
        return (self.successor and self.successor.of("", name)) or Type(name)

    def _member(self, holder: str, name: str) -> Type | None:
        template, arguments = _parts(holder)
        if template not in self._library.snapshot.classes:
            return standard.standard_member(holder, name) or Type(f"{holder}::{name}")
        found = self.of("", f"{template}.{name}")
        return found and _substituted(found, "class", arguments)

    def _instance(self, name: str) -> Type | None:
        """Its template and its arguments have been looked up already."""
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
        listed = split_declared(parameters or "")
        return [default and str(self.read(scope, default)) for _, default in listed]


def _parts(name: str) -> tuple[str, list[str]]:
    return split_arguments(name)[0], standard.parts_of(name)[1]


def _substituted(type_: Type, sign: str, arguments: list[str]) -> Type:
    def argument(found: re.Match[str]) -> str:
        return arguments[int(found[1])] if int(found[1]) < len(arguments) else found[0]

    named = Type.from_text(re.sub(rf"\${sign}(\d+)", argument, type_.name))
    return Type(named.name, named.is_const or type_.is_const, named.suffix + type_.suffix)
