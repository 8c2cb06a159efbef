"""A Doxygen tag file, with which another project can link into the site."""

from collections import defaultdict

from index.domain.declaration import DEFINITION, doxygen_kind
from index.domain.model import MemberRow
from index.domain.names import scoped, unescaped
from index.export.xml import Node, add, new, serialise
from index.store.read import StoredSite

_VIRTUALNESS: dict[str | None, str] = {"virtual": "virtual", "pure virtual": "pure"}
_UNLINKED = ("using", DEFINITION)


class TagFile:
    def __init__(self, site: StoredSite) -> None:
        self._site = site
        self._extension = site.about.page_extension or ".html"
        self._root = new("tagfile")
        self._members: dict[tuple[str, int | None], list[MemberRow[int]]] = defaultdict(list)
        for member in site.members.values():
            if member.anchor and member.name and member.declaration.kind not in _UNLINKED:
                self._members[member.owner].append(member)

    def write(self) -> str:
        for id_, file in self._site.files.items():
            if file.refid:
                page = file.refid if file.has_page else f"{file.refid}_source"
                compound = self._compound("file", file.name, page)
                add(compound, "path", (file.path or "").removesuffix(file.name))
                self._add_members(compound, "files", id_)
        self._add_classes()
        for id_, namespace in self._site.namespaces.items():
            members = self._members["namespaces", id_]
            # Doxygen wants a page for each. One that documents its members stands in.
            if page := namespace.refid or next((member.page for member in members), ""):
                compound = self._compound("namespace", scoped(namespace.name), page)
                self._add_members(compound, "namespaces", id_)
        for group in self._site.groups.values():
            name = unescaped(group.refid, "group__")
            add(self._compound("group", name, group.refid), "title", group.name)
        for guide in self._site.guides.values():
            if guide.kind != "example":
                name = unescaped(guide.refid)
                compound = self._compound("page", name, guide.refid)
                add(compound, "title", guide.title)
        return serialise(self._root)

    def _add_classes(self) -> None:
        classes, bases = self._site.classes, defaultdict(list)
        for edge in self._site.inheritance.values():
            if not edge.doubtful:
                bases[edge.derived_id].append(edge)
        for id_, row in classes.items():
            if not row.refid:
                continue
            compound = self._compound(
                row.kind if row.kind and row.kind != "module" else "class",
                scoped(row.name),
                row.refid,
            )
            if row.anchor:
                add(compound, "anchor", row.anchor)
            for edge in bases[id_]:
                virtualness = "virtual" if edge.is_virtual else None
                name = scoped(classes[edge.base_id].name)
                add(compound, "base", name, protection=edge.protection, virtualness=virtualness)
            self._add_members(compound, "classes", id_)

    def _compound(self, kind: str, name: str, page: str) -> Node:
        compound = add(self._root, "compound", kind=kind)
        add(compound, "name", name)
        add(compound, "filename", page + self._extension)
        return compound

    def _add_members(self, compound: Node, table: str, owner_id: int) -> None:
        for row in self._members[table, owner_id]:
            declared = row.declaration
            member = add(
                compound,
                "member",
                kind="enumeration" if declared.kind == "enum" else doxygen_kind(declared),
                protection=declared.protection,
                virtualness=_VIRTUALNESS.get(declared.virtualness),
                static="yes" if declared.is_static else None,
            )
            add(member, "type", "#define" if declared.kind == "define" else declared.type)
            add(member, "name", row.name)
            add(member, "anchorfile", row.page + self._extension)
            add(member, "anchor", row.anchor)
            add(member, "arglist", declared.args)
