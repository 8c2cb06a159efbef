"""One site's API by scope and name, as code that uses it sees it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from index.analysis.compare.compat.spelling import Lookup, Type, read_type
from index.analysis.compare.snapshot import Snapshot, plain
from index.domain.declaration import (
    DEFINITION,
    ENUM_KINDS,
    OUTSIDER_KINDS,
    Declaration,
    doxygen_kind,
)
from index.domain.graph import Digraph
from index.domain.model import ClassRow, MemberRow
from index.domain.names import is_c_source, split_arguments, split_scope, squeeze
from index.domain.parameters import parameter_from, split_declared
from index.domain.values import Value, value_of

_FEW = 50  # enumerators, of which none may happen to have a value
MACROS = "#"  # their scope


class Member(NamedTuple):
    id: int
    row: MemberRow[int]
    scope: str

    @property
    def declared(self) -> Declaration:
        return self.row.declaration

    @property
    def kind(self) -> str:
        kind = doxygen_kind(self.declared)
        return "function" if kind in ("friend", "slot", "signal") else kind

    @property
    def in_class(self) -> bool:
        return bool(self.row.class_id) and self.declared.kind not in OUTSIDER_KINDS


Names = dict[str, list[Member]]


def outer(scope: str) -> str:
    return split_scope(scope)[0]


def template_names(parameters: str | None) -> list[str | None]:
    found = (parameter_from(f"_ {text}", None).name for text, _ in split_declared(parameters or ""))
    return list(found)


def template_of(row: ClassRow[int] | None) -> str | None:
    """Its parameters. Where the page gives only their names, each has `…` for its sort."""
    named = re.match(r"template <(….*?)>", row.signature or "") if row else None
    return named[1] if named else row.template_parameters if row else None


class Library:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.site = snapshot, snapshot.site
        site = self.site
        self._private_files = {n for n, file in site.files.items() if is_c_source(file.name)}
        self.classes = {
            name: row
            for name, row in snapshot.classes.items()
            if row.file_id not in self._private_files and not row.original_id and "[" not in name
        }
        self.scopes: dict[str, Names] = defaultdict(lambda: defaultdict(list))
        self.enumerators: dict[int, list[Member]] = defaultdict(list)
        self._class_names = {n: plain(row.name) for n, row in site.classes.items()}
        self._namespace_names = {n: plain(row.name) for n, row in site.namespaces.items()}
        for row_id, row in site.members.items():
            if (scope := self._scope_of(row)) is not None:
                self._add(Member(row_id, row, scope))
        self.has_templates = True  # False if either of the two sites lacks them
        self._meanings: dict[tuple[str, str], Type | None] = {}
        self._values: dict[int, Value | None] = {}

    def _scope_of(self, row: MemberRow[int]) -> str | None:
        """None for what no user of the library can name."""
        declared = row.declaration
        is_concept = declared.type == "concept"  # as 1.9.1 shows one
        if declared.kind == DEFINITION or is_concept or row.file_id in self._private_files:
            return None
        if declared.kind == "define" or (
            declared.kind == "related" and "#define" in declared.marks
        ):
            return MACROS
        if not row.class_id:
            return self._namespace_names.get(row.namespace_id or 0, "")
        if declared.kind not in OUTSIDER_KINDS:
            return self._class_names[row.class_id]
        if (declared.kind == "friend" and not declared.args) or split_scope(row.name)[0]:
            return None  # a friend that is a class, or is declared elsewhere
        return self._namespace_names.get(self.site.classes[row.class_id].namespace_id or 0, "")

    def _add(self, member: Member) -> None:
        if member.row.enum_id:
            self.enumerators[member.row.enum_id].append(member)
        if member.row.name:
            self.scopes[member.scope][squeeze(member.row.name)].append(member)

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

    def headers_of(self, thing: Member | ClassRow[int]) -> set[str]:
        ids = self._headers.get(thing.id, []) if isinstance(thing, Member) else []
        own = (thing.row if isinstance(thing, Member) else thing).file_id
        return {self.snapshot.file(n) or "" for n in {own, *ids} - self._private_files if n}

    @cached_property
    def _headers(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for row in self.site.member_files.values():
            found[row.member_id].append(row.file_id)
        return found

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

    @cached_property
    def headings(self) -> dict[int, str]:
        return {row.member_id: row.title for row in self.site.headings.values()}

    def base_order(self, scope: str) -> list[str]:
        """The direct bases whose places the site shows."""
        placed = [(b.edge.position, name) for name, b in self.snapshot.bases.get(scope, {}).items()]
        return [name for _, name in sorted((n, name) for n, name in placed if n)]

    def ancestors(self, scope: str) -> list[str]:
        return self.snapshot.hierarchy.reached_from(scope)

    def inherited(self, scope: str, name: str) -> list[Member]:
        """From the nearest base that has the name."""
        found = (
            [m for m in self.named(base, name) if m.in_class] for base in self.ancestors(scope)
        )
        return next(filter(None, found), [])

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
        owner = self.site.classes.get(member.row.class_id or 0)
        places = {
            name: f"{sign}{place}"
            for sign, parameters in (
                ("$class", template_of(owner)),
                ("$", member.declared.template_parameters),
            )
            for place, name in enumerate(template_names(parameters if self.has_templates else None))
        }
        scope = self._class_names.get(member.row.class_id or 0, member.scope)

        def lookup(name: str) -> Type | None:
            first, sign, rest = name.partition("::")
            if first in places:
                return Type(places[first] + sign + rest)
            return self.meaning(scope, name) if resolves else None

        return lookup

    def meaning(self, scope: str, name: str) -> Type | None:
        if (scope, name) not in self._meanings:
            self._meanings[scope, name] = None  # ends a typedef that names itself
            self._meanings[scope, name] = self._meaning(scope, name)
        return self._meanings[scope, name]

    def _meaning(self, scope: str, name: str) -> Type | None:
        for holder, last in self.visible(scope, name):
            whole = f"{holder}.{last}".removeprefix(".")
            found = {member.kind: member for member in self.named(holder, last)}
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
        return next((m for m in self.named(*split_scope(name)) if m.kind in ENUM_KINDS), None)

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
        if member.id not in self._values:
            self._values[member.id] = None
            text = member.declared.value
            if text is not None:
                self._values[member.id] = self.evaluate(member.scope, text)
            elif member.row.enum_id and self._shows_enumerators:
                self._count_on(self.enumerators[member.row.enum_id])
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
