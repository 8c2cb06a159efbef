"""Models a member: a function, variable, typedef, enum, enumerator or macro."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from ...domain import model
from ...domain.declaration import ENUM_KINDS, NOT_VIRTUAL, OUTSIDER_KINDS, doxygen_kind
from ...domain.names import plain
from ...domain.signatures.signature import Signature, signature_of
from .entity import Entity

if TYPE_CHECKING:
    from .classes import Class
    from .containers import File

MACROS = "#"  # the scope of every macro


class Member(Entity):
    table, record = "members", model.MemberRow[int]
    row: model.MemberRow[int]
    kind: str
    signature: str

    def _read_row(self, row: model.MemberRow[int]) -> None:
        self.declared = declared = row.declaration
        self.name, self.short_name, self.kind = row.qualified_name, row.name, declared.kind
        self.signature, self.protection = row.signature, declared.protection
        self.value, self.template_parameters = declared.value, declared.template_parameters
        self.file_id, self.line = row.file_id, row.line

    @cached_property
    def category(self) -> str:
        """Returns its kind in the language: slots, friends and related ones are functions."""
        kind = doxygen_kind(self.declared)
        return "function" if kind in ("friend", "slot", "signal") else kind

    @property
    def noun(self) -> str:
        is_field = self.kind == "variable" and self.row.class_id and self.site.stored.is_c
        return "field" if is_field else "macro" if self.kind == "define" else self.kind

    @property
    def callable_name(self) -> str:
        r"""Returns the name that code calls it by.

        `\memberof` puts a C function on a struct's page, but C has no methods.
        """
        is_moved = self.row.class_id and self.category == "function" and self.site.stored.is_c
        return self.short_name if is_moved else self.name

    @property
    def include_line(self) -> str | None:
        return None if self.row.class_id else super().include_line

    @property
    def parsed(self) -> Signature:
        """Returns its signature, split into parameters, qualifiers and result."""
        return signature_of(self.declared, self.language)

    @property
    def in_class(self) -> bool:
        """Tells whether it belongs to a class. A friend is only shown on the class's page."""
        return bool(self.row.class_id) and self.kind not in OUTSIDER_KINDS

    @property
    def is_field(self) -> bool:
        return self.in_class and self.category == "variable" and not self.declared.is_static

    @property
    def is_declared_virtual(self) -> bool:
        return self.declared.virtualness not in (None, NOT_VIRTUAL)

    @property
    def class_(self) -> "Class | None":
        return self.site.classes.get(self.row.class_id)

    @property
    def owner(self) -> Entity | None:
        """Returns its class, else its namespace, else the first file that declares it."""
        scope = self.class_ or self.site.namespaces.get(self.row.namespace_id)
        return scope or self.file or next(iter(self.files), None)

    @cached_property
    def scope(self) -> str:
        """Returns where the language looks it up, as a `plain` name. A friend's is a namespace."""
        if self.category == "define":
            return MACROS
        class_ = self.class_
        if class_ and self.in_class:
            return class_.key
        namespace = self.site.namespaces.get((class_ or self).row.namespace_id)
        return plain(namespace.name) if namespace else ""

    @property
    def files(self) -> "list[File]":
        if self.row.class_id:
            return super().files
        declarers = self.site.stored.where(model.MemberFileRow[int], member_id=self.id).values()
        ids = {self.file_id, *(row.file_id for row in declarers)}
        return [self.site.files[file_id] for file_id in sorted(filter(None, ids))]

    @property
    def defined_in(self) -> "File | None":
        return self.site.files.get(self.row.definition_file_id)

    @property
    def enum(self) -> "Member | None":
        """Returns the enum that holds it, if it is an enumerator."""
        return self.site.members.get(self.row.enum_id)

    @property
    def members(self) -> "list[Member]":
        is_enum = self.kind in ENUM_KINDS
        return in_source_order(self.site.members.where(enum_id=self.id)) if is_enum else []

    @property
    def original(self) -> "Member | None":
        return self.site.members.get(self.row.original_id)

    @property
    def overloads(self) -> "list[Member]":
        """Lists the other members that have its qualified name."""
        alike = self.site.members.where(name=self.short_name) if self.short_name else []
        return in_source_order(m for m in alike if m.name == self.name and m != self)

    @property
    def parameters(self) -> list[model.ParameterRow[int]]:
        rows = self.site.stored.where(model.ParameterRow[int], member_id=self.id).values()
        return sorted(rows, key=lambda row: row.position)

    @property
    def heading(self) -> model.HeadingRow[int] | None:
        """Returns the heading that its author grouped it under."""
        headings = self.site.stored.where(model.HeadingRow[int], member_id=self.id)
        return next(iter(headings.values()), None)

    @property
    def overrides(self) -> "list[Member]":
        rows = self.site.stored.where(model.OverrideRow[int], member_id=self.id).values()
        return self.site.members.among(row.overridden_id for row in rows)

    @property
    def overridden_by(self) -> "list[Member]":
        rows = self.site.stored.where(model.OverrideRow[int], overridden_id=self.id).values()
        return self.site.members.among(row.member_id for row in rows)

    @property
    def references(self) -> "list[Member]":
        rows = self.site.stored.where(model.ReferenceRow[int], member_id=self.id).values()
        return self.site.members.among(row.referenced_id for row in rows)

    @property
    def referenced_by(self) -> "list[Member]":
        rows = self.site.stored.where(model.ReferenceRow[int], referenced_id=self.id).values()
        return self.site.members.among(row.member_id for row in rows)


def in_source_order(members: Iterable[Member]) -> list[Member]:
    return sorted(members, key=lambda m: (m.row.position is None, m.row.position or 0, m.name))
