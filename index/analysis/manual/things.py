"""A stored row of any sort that has a manual page."""

from typing import Any, NamedTuple

from index.domain import model
from index.domain.languages import Language
from index.domain.manual import Item
from index.store.bridges import absolute, across
from index.store.read import StoredSite

RECORDS: dict[str, Any] = {
    "classes": model.ClassRow,
    "concepts": model.ConceptRow,
    "namespaces": model.NamespaceRow,
    "modules": model.ModuleRow,
    "files": model.FileRow,
    "groups": model.GroupRow,
    "guides": model.GuideRow,
    "directories": model.DirectoryRow,
    "members": model.MemberRow,
}
_KINDS = {"directories": "directory", "classes": None}


class Thing(NamedTuple):
    site: StoredSite
    table: str
    id: int
    row: Any

    @property
    def name(self) -> str:
        row = self.row
        match self.table:
            case "members":
                return str(row.qualified_name)
            case "files" | "directories":
                return str(row.label)
        return str(row.title if self.table == "guides" else row.name)

    @property
    def kind(self) -> str | None:
        if self.table == "members":
            return str(self.row.declaration.kind)
        return getattr(self.row, "kind", None) or _KINDS.get(self.table, self.table[:-1])

    @property
    def language(self) -> Language:
        return self.site.language_in(getattr(self.row, "file_id", None))

    def item(self) -> Item:
        row = self.row
        outside = getattr(row, "external_url", None)
        return Item(
            site=self.site.name,
            table=self.table,
            id=self.id,
            kind=self.kind,
            name=self.name,
            signature=row.written if self.table == "members" else getattr(row, "signature", None),
            protection=row.declaration.protection if self.table == "members" else None,
            brief=row.description.brief,
            deprecated=row.description.deprecated,
            url=row.url or (outside and absolute(self.site.about, outside)),
        )

    def followed(self) -> "Thing":
        """The row that an external class or file has in another site, else itself."""
        is_linked = getattr(self.row, "external_url", None)
        found = is_linked and across(self.site, self.table, self.id)
        return things(found[0], self.table, id=found[1])[0] if found else self


def things(site: StoredSite, table: str, **wanted: Any) -> list[Thing]:
    found = site.where(RECORDS[table], **wanted) if wanted.get("id", True) else {}
    return [Thing(site, table, row_id, row) for row_id, row in found.items()]


def in_source_order(members: list[Thing]) -> list[Thing]:
    return sorted(members, key=lambda m: (m.row.position is None, m.row.position or 0, m.name))
