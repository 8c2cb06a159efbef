"""A Doxygen tag file, with which another project can link into the site."""

from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element

from sqlite_utils import Database

from index.export.xml import add, serialise
from index.store.sites import Site

Row = dict[str, Any]
_VIRTUALNESS = {"virtual": "virtual", "pure virtual": "pure"}


class TagFile:
    def __init__(self, db: Database, site: Site) -> None:
        self._db, self._site = db, site
        self._extension = site["page_extension"] or ".html"
        self._root = Element("tagfile")
        self._members: dict[tuple[str, int], list[Row]] = defaultdict(list)
        for member in self._rows("members where 1"):
            owner = next((key for key in ("class_id", "namespace_id") if member[key]), "file_id")
            self._members[owner, member[owner]].append(member)

    def _rows(self, source: str) -> list[Row]:
        return list(
            self._db.query(
                f"select * from {source} and site_id = ? order by id", [self._site["id"]]
            )
        )

    def write(self) -> str:
        for row in self._rows("files where refid is not null"):
            page = row["refid"] if row["has_page"] else f"{row['refid']}_source"
            compound = self._compound("file", row["name"], page)
            add(compound, "path", (row["path"] or "").removesuffix(row["name"]))
            self._add_members(compound, "file_id", row)
        self._add_classes()
        for row in self._rows("namespaces where refid is not null"):
            compound = self._compound("namespace", _scoped(row["name"]), row["refid"])
            self._add_members(compound, "namespace_id", row)
        for row in self._rows("groups where 1"):
            name = row["refid"].rpartition("/")[2].removeprefix("group__").replace("__", "_")
            add(self._compound("group", name, row["refid"]), "title", row["name"])
        return serialise(self._root)

    def _add_classes(self) -> None:
        classes = {row["id"]: row for row in self._rows("classes where 1")}
        bases = defaultdict(list)
        for edge in self._rows("inheritance where not doubtful"):
            bases[edge["derived_id"]].append(edge)
        for row in classes.values():
            if not row["refid"]:
                continue
            compound = self._compound(row["kind"] or "class", _scoped(row["name"]), row["refid"])
            if row["anchor"]:
                add(compound, "anchor", row["anchor"])
            for edge in bases[row["id"]]:
                virtualness = "virtual" if edge["is_virtual"] else None
                name = _scoped(classes[edge["base_id"]]["name"])
                add(compound, "base", name, protection=edge["protection"], virtualness=virtualness)
            self._add_members(compound, "class_id", row)

    def _compound(self, kind: str, name: str, page: str) -> Element:
        compound = add(self._root, "compound", kind=kind)
        add(compound, "name", name)
        add(compound, "filename", page + self._extension)
        return compound

    def _add_members(self, compound: Element, column: str, owner: Row) -> None:
        for row in self._members[column, owner["id"]]:
            member = add(
                compound,
                "member",
                kind="enumeration" if row["kind"] == "enum" else row["kind"],
                protection=row["protection"],
                virtualness=_VIRTUALNESS.get(row["virtualness"]),
                static="yes" if row["is_static"] else None,
            )
            add(member, "type", "#define" if row["kind"] == "define" else row["type"])
            add(member, "name", row["name"])
            add(member, "anchorfile", row["page"] + self._extension)
            add(member, "anchor", row["anchor"])
            add(member, "arglist", row["args"])


def _scoped(name: str) -> str:
    """Tag files use `::` in every language."""
    return name if "::" in name or "<" in name or "[" in name else name.replace(".", "::")
