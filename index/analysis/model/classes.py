"""Models a class, struct, union or interface, and its direct relatives."""

from functools import cached_property
from typing import NamedTuple

from ...domain.model import ClassRow, InheritanceRow
from ...domain.names import plain
from ...domain.signatures.splitting import split_scope
from ...store.bridges import absolute, across, linking_to
from .entity import Entity
from .inheritance import Inheritance
from .members import Member, in_source_order


class Base(NamedTuple):
    """Holds one edge of the class hierarchy."""

    derived: "Class"
    base: "Class"  # as the derived class names it, such as Box< int >
    edge: InheritanceRow[int]


class Class(Entity):
    """Stands for a class with a page, an instance of a template, or an external class."""

    table, record = "classes", ClassRow[int]
    row: ClassRow[int]

    def _read_row(self, row: ClassRow[int]) -> None:
        self.name, self.kind, self.refid, self.origin = row.name, row.kind, row.refid, row.origin
        self.signature, self.template_parameters = row.signature, row.template_parameters
        self.file_id, self.line, self.include = row.file_id, row.line, row.include
        self.key = plain(row.name)
        self.marks = set(row.specifiers.split(", ") if row.specifiers else ())

    @property
    def url(self) -> str | None:
        outside = self.row.external_url
        return self.row.url or (outside and absolute(self.site.about, outside))

    @cached_property
    def owner(self) -> Entity | None:
        """Returns the class that it is nested in, or else its namespace."""
        outer = self.site.classes.where(name=split_scope(self.name)[0], origin="site")
        return outer[0] if outer else self.site.namespaces.get(self.row.namespace_id)

    @property
    def members(self) -> list[Member]:
        return list(self._members)

    @cached_property
    def _members(self) -> list[Member]:
        """Keeps its members, as its page and each derived class's ask for them again."""
        return in_source_order(self.site.members.where(class_id=self.id))

    @property
    def parts(self) -> list[Entity]:
        return [*self.site.classes.among(self.site.stored.nested_classes(self.name))]

    @property
    def original(self) -> "Class | None":
        return self.site.classes.get(self.row.original_id)

    def followed(self) -> "Class":
        elsewhere = self.row.external_url and across(self.site.stored, self.table, self.id)
        return self.site.other(elsewhere[0]).classes[elsewhere[1]] if elsewhere else self

    @cached_property
    def documented(self) -> "Class":
        """Returns the class that has its members: its template, or the one in another site."""
        class_ = self.followed()
        template = class_.site.classes.get(class_.row.template_id)
        return template.followed() if template else class_

    @cached_property
    def bases(self) -> list[Base]:
        """Lists its direct bases in order. An instance with none of its own has its template's."""
        for holder in (self, self.documented):
            if edges := holder.site.stored.where(InheritanceRow[int], derived_id=holder.id):
                ordered = sorted(edges.values(), key=lambda edge: edge.position or 0)
                return [Base(holder, holder.site.classes[edge.base_id], edge) for edge in ordered]
        return []

    @property
    def derived(self) -> list[Base]:
        """Lists the edges from classes with a page to it or to its instances, in any site."""
        edges = []
        for site_id, class_id in [(self.site.id, self.id), *linking_to(self.site.stored, self.id)]:
            site = self.site.other(site_id)
            instances = site.classes.where(template_id=class_id)
            ids = [class_id, *(instance.id for instance in instances)]
            for edge in site.stored.where(InheritanceRow[int], base_id=ids).values():
                edges.append(Base(site.classes[edge.derived_id], site.classes[edge.base_id], edge))
        return [base for base in edges if base.derived.origin == "site"]

    @cached_property
    def inherited(self) -> Inheritance:
        return Inheritance(self)

    @cached_property
    def members_by_name(self) -> dict[str, list[Member]]:
        """Groups its own members by name, without its friends."""
        by_name: dict[str, list[Member]] = {}
        for member in self.members:
            if member.in_class:
                by_name.setdefault(plain(member.short_name), []).append(member)
        return by_name
