"""Writes a Doxygen tag file, with which another project can link into the site."""

from ..analysis.model import Class, Entity, Site
from ..domain.declaration import doxygen_kind
from ..domain.languages import Language
from ..domain.names import scoped, unescaped
from .xml import XmlElement, add, new, serialise

_VIRTUALNESS: dict[str | None, str] = {"virtual": "virtual", "pure virtual": "pure"}


class TagFile:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._extension = site.about.page_extension or ".html"
        self._root = new("tagfile")

    def write(self) -> str:
        for file in (file for file in self._site.files if file.refid):
            page = file.refid if file.row.has_page else f"{file.refid}_source"
            compound = self._compound("file", file.row.name, page)
            add(compound, "path", (file.row.path or "").removesuffix(file.row.name))
            self._add_members(compound, file)
        for class_ in (class_ for class_ in self._site.classes if class_.refid):
            self._add_class(class_)
        for concept in self._site.concepts:
            compound = self._compound("concept", scoped(concept.name), concept.refid)
            self._add_anchors(compound, concept, concept.refid)
        for namespace in self._site.namespaces:
            # Doxygen wants a page for each. One that documents its members stands in.
            if page := namespace.refid or next((m.row.page for m in namespace.members), None):
                compound = self._compound("namespace", scoped(namespace.name), page)
                self._add_members(compound, namespace)
        for group in self._site.groups:
            name = unescaped(group.row.refid, "group__")
            add(compound := self._compound("group", name, group.refid), "title", group.name)
            self._add_anchors(compound, group, group.refid)
        for guide in (guide for guide in self._site.guides if guide.kind != "example"):
            compound = self._compound("page", unescaped(guide.row.refid), guide.refid)
            add(compound, "title", guide.name)
            self._add_anchors(compound, guide, guide.refid)
        return serialise(self._root)

    def _add_class(self, class_: Class) -> None:
        kind = class_.kind if class_.kind and class_.kind != "module" else "class"
        name = scoped(class_.name)
        if kind == "protocol":  # as Doxygen tells it from a class of the same name
            name = name.strip("<> ").removesuffix("-p") + "-p"
        compound = self._compound(kind, name, class_.refid)
        if class_.language == Language.OBJECTIVE_C or kind in ("protocol", "category"):
            compound.set("objc", "yes")
        if class_.row.anchor:
            add(compound, "anchor", class_.row.anchor)
        for _, base, edge in (link for link in class_.bases if not link.edge.doubtful):
            virtual = "virtual" if edge.is_virtual else None
            add(
                compound, "base", scoped(base.name), protection=edge.protection, virtualness=virtual
            )
        self._add_members(compound, class_)

    def _compound(self, kind: str, name: str, page: str | None) -> XmlElement:
        compound = add(self._root, "compound", kind=kind)
        add(compound, "name", name)
        add(compound, "filename", f"{page}{self._extension}")
        return compound

    def _add_members(self, compound: XmlElement, owner: Entity) -> None:
        for member in owner.members:
            row, declared = member.row, member.declared
            if not (row.anchor and row.name) or member.kind == "using" or member.owner != owner:
                continue
            if member.enum and "scoped" in member.enum.declared.marks:
                continue  # it is inside its enum
            node = add(
                compound,
                "member",
                kind="enumeration" if member.kind == "enum" else doxygen_kind(declared),
                protection=declared.protection,
                virtualness=_VIRTUALNESS.get(declared.virtualness),
                static="yes" if declared.is_static else None,
            )
            add(node, "type", "#define" if member.kind == "define" else declared.type)
            add(node, "name", row.name)
            add(node, "anchorfile", row.page + self._extension)
            add(node, "anchor", row.anchor)
            add(node, "arglist", declared.args)
            for value in (value for value in member.members if "scoped" in declared.marks):
                file, anchor = value.row.page + self._extension, value.row.anchor or row.anchor
                add(node, "enumvalue", value.short_name, file=file, anchor=anchor)
            self._add_anchors(node, member, row.page if row.description.text else None)
        self._add_anchors(compound, owner, owner.refid)

    def _add_anchors(self, compound: XmlElement, owner: Entity, page: str | None) -> None:
        for place in (place for block in owner.blocks if page for place in block.anchors):
            file, title = f"{page}{self._extension}", place.text or None
            add(compound, "docanchor", place.anchor, file=file, title=title)
