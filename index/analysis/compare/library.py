"""One site's API by scope and name, as code that uses it sees it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from doxygen_to_sqlite.analysis.compare.snapshot import Snapshot
from doxygen_to_sqlite.analysis.model import Class, Entity, Member
from doxygen_to_sqlite.analysis.model.members import MACROS
from doxygen_to_sqlite.domain.declaration import OUTSIDER_KINDS
from doxygen_to_sqlite.domain.graph import Digraph
from doxygen_to_sqlite.domain.names import is_c_source, plain, squeeze
from doxygen_to_sqlite.domain.signatures.parameters import template_names
from doxygen_to_sqlite.domain.signatures.splitting import split_arguments, split_scope
from doxygen_to_sqlite.domain.signatures.types import Lookup, Type, read_type
from doxygen_to_sqlite.domain.values import Value, value_of

_FEW = 50  # enumerators, of which none may happen to have a value
_LONGEST_CHAIN = 20  # typedefs or constants that stand for one another
_LONGEST_TYPE = 2000  # characters. Each typedef in a chain can double a type's length

Names = dict[str, list[Member]]


def outer(scope: str) -> str:
    return split_scope(scope)[0]


def template_of(class_: Class | None) -> str | None:
    """Its parameters. Where the page gives only their names, each has `…` for its sort."""
    named = re.match(r"template <(….*?)>", class_.signature or "") if class_ else None
    return named[1] if named else class_.template_parameters if class_ else None


class Library:
    def __init__(self, snapshot: Snapshot, public_only: bool) -> None:
        """`public_only` leaves out what no user can name, such as what a `.cpp` file declares."""
        self.snapshot, self.site, self.model = snapshot, snapshot.site, snapshot.model
        self._sources = {f.id for f in self.model.files if public_only and is_c_source(f.row.name)}
        self.classes = {
            key: class_
            for key, class_ in snapshot.classes.items()
            if not public_only
            or not (class_.file_id in self._sources or class_.row.original_id or "[" in key)
        }
        self.scopes: dict[str, Names] = defaultdict(lambda: defaultdict(list))
        self.enumerators: dict[int, list[Member]] = defaultdict(list)
        for member in filter(self._can_be_named, self.model.members):
            if member.row.enum_id:
                self.enumerators[member.row.enum_id].append(member)
            if member.short_name:
                self.scopes[member.scope][squeeze(member.short_name)].append(member)
        self._meanings: dict[tuple[str, str], Type | None] = {}
        self._values: dict[int, Value | None] = {}
        self._depth = 0  # of typedefs and constants that are being followed
        self.ancestors = cache(snapshot.hierarchy.reached_from)

    def _can_be_named(self, member: Member) -> bool:
        is_concept = member.declared.type == "concept"  # as 1.9.1 shows one
        is_friend_class = member.kind == "friend" and not member.declared.args
        is_from_elsewhere = member.kind in OUTSIDER_KINDS and split_scope(member.short_name)[0]
        is_hidden = member.file_id in self._sources or member.row.from_listing
        return not (is_concept or is_friend_class or is_from_elsewhere or is_hidden)

    def named(self, scope: str, name: str) -> list[Member]:
        return self.scopes.get(scope, {}).get(squeeze(name), [])

    def anywhere(self, name: str) -> list[Member]:
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> Names:
        found: Names = defaultdict(list)
        for names in self.scopes.values():
            for name, members in names.items():
                found[name] += members
        return found

    def members_of(self, scope: str) -> Iterator[Member]:
        return (member for found in self.scopes.get(scope, {}).values() for member in found)

    def headers_of(self, entity: Entity) -> set[str]:
        ids = {file.id for file in entity.files} - self._sources
        return {self.snapshot.file(file_id) or "" for file_id in ids}

    def pulled_in(self, header: str) -> list[str | None]:
        return self._includes.reached_from(header)

    @cached_property
    def _includes(self) -> Digraph[str | None]:
        file = self.snapshot.file
        return Digraph(
            (),
            (
                (file(r.file_id), file(r.included_id))
                for r in self.site.includes.values()
                if r.included_id
            ),
        )

    def base_order(self, scope: str) -> list[str]:
        """The direct bases whose places the site shows."""
        placed = [(b.edge.position, name) for name, b in self.snapshot.bases.get(scope, {}).items()]
        return [name for _, name in sorted((n, name) for n, name in placed if n)]

    def inherited(self, scope: str, name: str) -> list[Member]:
        """What the class would inherit under the name, if it did not declare that itself."""
        class_ = self.snapshot.classes.get(scope)
        return class_.inherited.named(name, with_own_hiding=False) if class_ else []

    def visible(self, scope: str, name: str) -> Iterator[tuple[str, str]]:
        """Where a name that is written in a scope may be declared, nearest first."""
        qualifier, last = split_scope(plain(name))
        while True:
            for holder in (scope, *self.ancestors(scope)):
                yield ".".join(filter(None, (holder, qualifier))), last
            if not scope:
                return
            scope = outer(scope)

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
            return self.meaning(scope, name) if resolves else None

        return lookup

    def meaning(self, scope: str, name: str) -> Type | None:
        if self._depth > _LONGEST_CHAIN:
            return None
        if (scope, name) not in self._meanings:
            self._meanings[scope, name] = None  # ends a typedef that names itself
            self._depth += 1
            found = self._meaning(scope, name)
            self._depth -= 1
            if len(str(found)) <= _LONGEST_TYPE:
                self._meanings[scope, name] = found
        return self._meanings[scope, name]

    def _meaning(self, scope: str, name: str) -> Type | None:
        for holder, last in self.visible(scope, name):
            whole = f"{holder}.{last}".removeprefix(".")
            found = {member.category: member for member in self.named(holder, last)}
            if whole in self.snapshot.classes or "enum" in found:
                return Type(whole)
            if "typedef" in found:
                is_plain = found["typedef"].declared.template_parameters is None
                return self.type_of(found["typedef"]) if is_plain else Type(whole)
        return None

    def type_of(self, member: Member, resolves: bool = True) -> Type:
        """Of a variable, or what a typedef stands for."""
        # Some versions keep the brackets of `void (Name)(int)`.
        text = (member.declared.type or "").removesuffix("()") + (member.declared.args or "")
        return read_type(text, self.lookup(member, resolves))

    def enum_named(self, name: str) -> Member | None:
        return next((m for m in self.named(*split_scope(name)) if m.category == "enum"), None)

    def is_derived(self, name: str, base: str) -> bool:
        return split_arguments(base)[0] in self.ancestors(split_arguments(name)[0])

    def evaluate(self, scope: str, text: str) -> Value:
        def lookup(name: str) -> Value | None:
            homes = [(MACROS, name), *self.visible(scope, name)]
            found = [member for home in homes for member in self.named(*home)]
            # An enumerator is filed beside its enum.
            found = found or [m for h, last in homes for m in self.named(outer(h), last)]
            return self.value_of(found[0]) if found else None

        return value_of(text, lookup)

    def value_of(self, member: Member) -> Value | None:
        """None if the site does not show it."""
        if self._depth > _LONGEST_CHAIN:
            return None
        if member.id not in self._values:
            self._values[member.id] = None
            self._depth += 1
            text = member.declared.value
            if text is not None:
                self._values[member.id] = self.evaluate(member.scope, text)
            elif member.row.enum_id and self._shows_enumerators:
                self._count_on(self.enumerators[member.row.enum_id])
            self._depth -= 1
        return self._values[member.id]

    def _count_on(self, enumerators: list[Member]) -> None:
        start: Value | None = 0
        steps = 0
        for member in sorted(enumerators, key=lambda m: m.row.position or 0):
            if member.declared.value is not None:
                start, steps = self.value_of(member), 0
            elif start is not None:
                known = not isinstance(start, str)
                self._values[member.id] = int(start) + steps if known else f"{start}+{steps}"
            steps += 1

    @cached_property
    def _shows_enumerators(self) -> bool:
        """With ENUM_VALUES_PER_LINE=0, neither their values nor the undocumented ones are."""
        found = [member.row for members in self.enumerators.values() for member in members]
        return any(row.declaration.value or not row.anchor for row in found) or len(found) < _FEW
