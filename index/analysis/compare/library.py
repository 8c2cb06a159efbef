"""Indexes one site's API by scope and name, as the code that uses it sees it.

A scope is a `plain` name, such as `sf.Texture`, and is also a class's key.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from ...domain.declaration import OUTSIDER_KINDS
from ...domain.graph import Digraph
from ...domain.names import is_c_source, is_header, plain, squeeze
from ...domain.signatures.splitting import split_scope
from ...domain.values import Value, value_of
from ..model import Class, Entity, File, Member
from ..model.members import MACROS
from .meanings import LONGEST_CHAIN, Meanings
from .snapshot import Snapshot

_FEW = 50  # enumerators, of which none may happen to have a value

Names = dict[str, list[Member]]


def outer(scope: str) -> str:
    """Returns the scope that holds a scope."""
    return split_scope(scope)[0]


class Library:
    """Looks up one release's members, headers, deprecations and constants."""

    def __init__(self, snapshot: Snapshot, public_only: bool) -> None:
        """Indexes a site. `public_only` leaves out what no user can name, as in a `.cpp` file."""
        self.snapshot, self.site, self.model = snapshot, snapshot.site, snapshot.model
        self.compiled = snapshot.compiled
        self._sources = {f.id for f in self.model.files if public_only and is_c_source(f.row.name)}
        self.classes = {
            key: class_
            for key, class_ in snapshot.classes.items()
            if not public_only
            or not (class_.file_id in self._sources or class_.row.original_id or "[" in key)
            and not self._is_private(key)
        }
        self.scopes: dict[str, Names] = defaultdict(lambda: defaultdict(list))
        self.enumerators: dict[int, list[Member]] = defaultdict(list)
        for member in filter(self._can_be_named, snapshot.members):
            if member.row.enum_id:
                self.enumerators[member.row.enum_id].append(member)
            if member.short_name:
                self.scopes[member.scope][squeeze(member.short_name)].append(member)
        self.types = Meanings(self)
        self._values: dict[int, Value | None] = {}
        self._depth = 0  # of constants that are being followed
        self.pulled_in = cache(lambda header: set(self._includes.reached_from(header)))
        self.ancestors = cache(snapshot.hierarchy.reached_from)

    def _is_private(self, key: str) -> bool:
        class_ = self.snapshot.classes.get(key)
        return class_ is not None and (
            class_.protection == "private" or self._is_private(outer(key))
        )

    def _can_be_named(self, member: Member) -> bool:
        is_concept = member.declared.type == "concept"  # as 1.9.1 shows one
        is_friend_class = member.kind == "friend" and not member.declared.args
        is_from_elsewhere = member.kind in OUTSIDER_KINDS and split_scope(member.short_name)[0]
        is_hidden = member.file_id in self._sources
        is_hidden |= member.row.from_listing and not self.compiled.is_used
        return not (is_concept or is_friend_class or is_from_elsewhere or is_hidden)

    def named(self, scope: str, name: str) -> list[Member]:
        """Returns the members of one name that a scope itself declares."""
        return self.scopes.get(scope, {}).get(squeeze(name), [])

    def names_in(self, scope: str) -> Names:
        """Returns a scope's members by name. An enum counts as the scope of its enumerators."""
        if scope not in self.scopes and (enum := self.enum_named(scope)):
            return {value.short_name: [value] for value in self.enumerators[enum.id]}
        return self.scopes.get(scope, {})

    def anywhere(self, name: str) -> list[Member]:
        """Returns the members of one name in all scopes."""
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> Names:
        by_name: Names = defaultdict(list)
        for names in self.scopes.values():
            for name, members in names.items():
                by_name[name] += members
        return by_name

    def members_of(self, scope: str) -> Iterator[Member]:
        return (member for members in self.scopes.get(scope, {}).values() for member in members)

    def headers_of(self, entity: Entity) -> set[str]:
        ids = {file.id for file in entity.files} - self._sources
        return {self.snapshot.file(file_id) or "" for file_id in ids}

    def brings_in(self, header: str, wanted: set[str]) -> bool:
        """Tells whether a header is one of `wanted`, or includes one, however indirectly."""
        return header in wanted or not wanted.isdisjoint(self.pulled_in(header))

    @cached_property
    def umbrellas(self) -> list[str]:
        """Lists the headers that include several others and that none includes, widest first."""
        included = {self.snapshot.file(row.included_id) for row in self.site.includes.values()}
        sizes = {path: len(self._includes.successors(path)) for path in self.snapshot.files}
        umbrellas = [
            p for p, size in sizes.items() if size > 1 and is_header(p) and p not in included
        ]
        return sorted(umbrellas, key=lambda path: (-sizes[path], path))

    @cached_property
    def namespaces(self) -> set[str]:
        scopes = {*self.scopes, *map(outer, self.classes)}
        documented = {plain(namespace.name) for namespace in self.model.namespaces}
        return (scopes | documented) - self.snapshot.classes.keys()

    @cached_property
    def _includes(self) -> Digraph[str | None]:
        file = self.snapshot.file
        rows = (row for row in self.site.includes.values() if row.included_id)
        return Digraph((), ((file(row.file_id), file(row.included_id)) for row in rows))

    def deprecation_of(self, entity: Entity) -> str | None:
        """Returns its authors' advice, which may be empty, or None if it is not deprecated."""
        if entity.deprecated is not None:
            return entity.deprecated
        if isinstance(entity, Member):
            words = f"{entity.declared.type} {entity.declared.specifiers}"
        else:
            words = " ".join(entity.marks) if isinstance(entity, Class) else ""
        if "deprecated" in words.lower():  # an attribute, or a macro that stands for one
            return ""
        file = entity if isinstance(entity, File) else entity.file
        if isinstance(entity, Member) and (entity.in_class or "deprecat" in entity.name.lower()):
            file = None
        if file and (file.deprecated is not None or "deprecated" in file.row.name.lower()):
            return f"Its header, {file.row.name}, is deprecated."
        return self._in_deprecated_groups.get(self.compiled.on_pages(entity))

    @cached_property
    def _in_deprecated_groups(self) -> dict[Entity | None, str]:
        return {
            item: f"Its group, {group.name}, is deprecated."
            for group in self.model.groups
            if group.deprecated is not None or "deprecated" in group.name.lower()
            for item in (*group.members, *group.parts)
        }

    def base_order(self, scope: str) -> list[str]:
        """Lists in order the direct bases whose places the site shows."""
        placed = [(b.edge.position, name) for name, b in self.snapshot.bases.get(scope, {}).items()]
        return [name for _, name in sorted((n, name) for n, name in placed if n)]

    def inherited(self, scope: str, name: str) -> list[Member]:
        """Returns what a class would inherit under a name, if it did not declare that itself."""
        class_ = self.snapshot.classes.get(scope)
        return class_.inherited.named(name, with_own_hiding=False) if class_ else []

    def visible(self, scope: str, name: str) -> Iterator[tuple[str, str]]:
        """Yields each scope and name that a name written in `scope` may mean, nearest first."""
        qualifier, last = split_scope(plain(name))
        while True:
            for holder in (scope, *self.ancestors(scope)):
                yield ".".join(filter(None, (holder, qualifier))), last
            if not scope:
                return
            scope = outer(scope)

    def fields(self, scope: str) -> dict[str, Member]:
        """Returns the data members of a class that are not static, by name."""
        variables = (m for m in self.members_of(scope) if m.declared.kind == "variable")
        return {member.short_name: member for member in variables if not member.declared.is_static}

    def enum_named(self, name: str) -> Member | None:
        return next((m for m in self.named(*split_scope(name)) if m.category == "enum"), None)

    def evaluate(self, scope: str, text: str) -> Value:
        """Works out a constant expression that is written in a scope, as far as it can."""

        def lookup(name: str) -> Value | None:
            homes = [(MACROS, name), *self.visible(scope, name)]
            constants = [member for home in homes for member in self.named(*home)]
            # An enumerator is filed beside its enum.
            constants = constants or [m for h, last in homes for m in self.named(outer(h), last)]
            return self.value_of(constants[0]) if constants else None

        return value_of(text, lookup)

    def value_of(self, member: Member) -> Value | None:
        """Returns the value of a constant, or None if the site does not show it."""
        if self._depth > LONGEST_CHAIN:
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
        """Gives each enumerator with no initialiser the value after the one before it."""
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
        """Tells whether the site shows all enumerators.

        ENUM_VALUES_PER_LINE=0 hides their values, and those that are undocumented.
        """
        rows = [member.row for members in self.enumerators.values() for member in members]
        return any(row.declaration.value or not row.anchor for row in rows) or len(rows) < _FEW
