"""Models the entities that are neither a class nor a member, such as files and namespaces."""

from collections.abc import Iterable

from ...domain import model
from ...store.bridges import absolute, across
from .entity import Entity
from .members import Member, in_source_order


def _with_enumerators(holder: Entity, ids: Iterable[int | None]) -> list[Member]:
    members = holder.site.members.among(ids)
    values = holder.site.members.where(enum_id=[member.id for member in members])
    return in_source_order(dict.fromkeys([*members, *values]))


class Namespace(Entity):
    table, record, kind = "namespaces", model.NamespaceRow[int], "namespace"
    row: model.NamespaceRow[int]

    @property
    def owner(self) -> "Namespace | None":
        return self.site.namespaces.get(self.row.parent_id)

    @property
    def members(self) -> list[Member]:
        return in_source_order(
            self.site.members.where(namespace_id=self.id, class_id=None, from_listing=False)
        )

    @property
    def listed_members(self) -> list[Member]:
        return self.site.members.where(namespace_id=self.id, from_listing=True)

    @property
    def parts(self) -> list[Entity]:
        classes = self.site.classes.where(namespace_id=self.id, origin="site")
        return [
            *self.site.namespaces.where(parent_id=self.id),
            *(class_ for class_ in classes if class_.owner == self),
            *self.site.concepts.where(namespace_id=self.id),
        ]


class File(Entity):
    table, record, kind = "files", model.FileRow[int], "file"
    row: model.FileRow[int]

    def _read_row(self, row: model.FileRow[int]) -> None:
        self.name, self.refid, self.origin = row.label, row.refid, row.origin

    @property
    def url(self) -> str | None:
        outside = self.row.external_url
        return self.row.url or (outside and absolute(self.site.about, outside))

    @property
    def owner(self) -> "Directory | None":
        return self.site.directories.get(self.row.directory_id)

    @property
    def members(self) -> list[Member]:
        """Lists all that it declares outside classes, in any namespace."""
        also_declared = self.site.stored.where(model.MemberFileRow[int], file_id=self.id).values()
        own = self.site.members.where(file_id=self.id, class_id=None, from_listing=False)
        return _with_enumerators(
            self, {*(m.id for m in own), *(r.member_id for r in also_declared)}
        )

    @property
    def listed_members(self) -> list[Member]:
        return self.site.members.where(file_id=self.id, from_listing=True)

    @property
    def parts(self) -> list[Entity]:
        classes = self.site.classes.where(file_id=self.id, origin="site")
        return [*classes, *self.site.concepts.where(file_id=self.id)]

    @property
    def source(self) -> str | None:
        """Returns its text, if it is a header and the site has a listing of it."""
        rows = self.site.stored.where(model.SourceRow[int], file_id=self.id).values()
        return next((row.text for row in rows), None)

    @property
    def includes(self) -> list[model.IncludeRow[int]]:
        return list(self.site.stored.where(model.IncludeRow[int], file_id=self.id).values())

    @property
    def included_by(self) -> list[model.IncludeRow[int]]:
        return list(self.site.stored.where(model.IncludeRow[int], included_id=self.id).values())

    def followed(self) -> "File":
        elsewhere = self.row.external_url and across(self.site.stored, self.table, self.id)
        return self.site.other(elsewhere[0]).files[elsewhere[1]] if elsewhere else self


class Directory(Entity):
    table, record, kind = "directories", model.DirectoryRow[int], "directory"
    row: model.DirectoryRow[int]

    def _read_row(self, row: model.DirectoryRow[int]) -> None:
        self.name, self.refid = row.label, row.refid

    @property
    def owner(self) -> "Directory | None":
        return self.site.directories.get(self.row.parent_id)

    @property
    def parts(self) -> list[Entity]:
        below = self.site.directories.where(parent_id=self.id)
        return [*below, *self.site.files.where(directory_id=self.id)]


class Group(Entity):
    r"""Stands for a `\defgroup`, which Doxygen's pages call a module or a topic."""

    table, record, kind = "groups", model.GroupRow[int], "group"
    row: model.GroupRow[int]

    @property
    def owner(self) -> "Group | None":
        return self.site.groups.get(self.row.parent_id)

    @property
    def _items(self) -> list[model.GroupItemRow[int]]:
        return list(self.site.stored.where(model.GroupItemRow[int], group_id=self.id).values())

    @property
    def members(self) -> list[Member]:
        return _with_enumerators(self, (item.member_id for item in self._items))

    @property
    def parts(self) -> list[Entity]:
        site, items = self.site, self._items
        return [
            *site.groups.among(item.subgroup_id for item in items),
            *site.namespaces.among(item.namespace_id for item in items),
            *site.classes.among(item.class_id for item in items),
            *site.concepts.among(item.concept_id for item in items),
            *site.directories.among(item.directory_id for item in items),
            *site.files.among(item.file_id for item in items),
        ]


class Guide(Entity):
    r"""Stands for a page of prose, such as the main page, a `\page` or an example."""

    table, record = "guides", model.GuideRow[int]
    row: model.GuideRow[int]

    def _read_row(self, row: model.GuideRow[int]) -> None:
        self.name, self.kind, self.refid = row.title, row.kind, row.refid

    @property
    def owner(self) -> "Guide | None":
        return self.site.guides.get(self.row.parent_id)

    @property
    def parts(self) -> list[Entity]:
        return [*sorted(self.site.guides.where(parent_id=self.id), key=lambda g: g.row.position)]


class Concept(Entity):
    table, record, kind = "concepts", model.ConceptRow[int], "concept"
    row: model.ConceptRow[int]

    def _read_row(self, row: model.ConceptRow[int]) -> None:
        self.name, self.refid, self.file_id, self.line = row.name, row.refid, row.file_id, row.line
        self.signature, self.value = row.signature, row.value
        self.template_parameters = row.template_parameters

    @property
    def owner(self) -> Namespace | None:
        return self.site.namespaces.get(self.row.namespace_id)


class Module(Entity):
    """Stands for a module of C++20."""

    table, record, kind = "modules", model.ModuleRow, "module"
    row: model.ModuleRow

    @property
    def members(self) -> list[Member]:
        return in_source_order(self.site.members.where(module_id=self.id, class_id=None))

    @property
    def parts(self) -> list[Entity]:
        return [*self.site.classes.where(module_id=self.id, origin="site")]
