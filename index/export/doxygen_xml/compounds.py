"""Writes each compound: what it holds, what it is related to, and its description."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from index.analysis.manual.lists import GROUPED
from index.analysis.manual.pages import blocks_of
from index.analysis.manual.things import Thing, things
from index.domain import model
from index.domain.declaration import DEFINITION
from index.domain.names import CLASS_KEYWORDS, scoped, split_scope, unescaped
from index.export.doxygen_xml.ids import Ids, member_id
from index.export.doxygen_xml.members import Members, add_location, add_template
from index.export.doxygen_xml.prose import Prose
from index.export.xml import Node, add, new
from index.store.read import StoredSite

_KINDS = {"directories": "dir", "guides": "page"}
_CLASS_KINDS = set(CLASS_KEYWORDS) - {"enum", "service", "singleton"}
# In the schema's order.
_INNER = {
    "modules": "innermodule",
    "directories": "innerdir",
    "files": "innerfile",
    "classes": "innerclass",
    "concepts": "innerconcept",
    "namespaces": "innernamespace",
    "guides": "innerpage",
    "groups": "innergroup",
}
_HOLDERS = {
    "directory_id": "directories",
    "file_id": "files",
    "namespace_id": "namespaces",
    "module_id": "modules",
}


def _kind(thing: Thing) -> str:
    if thing.table == "classes":
        return thing.row.kind if thing.row.kind in _CLASS_KINDS else "class"
    return "example" if thing.kind == "example" else _KINDS.get(thing.table, thing.table[:-1])


def _name(thing: Thing) -> str:
    match thing.table:
        case "files":
            return str(thing.row.name)
        case "groups":
            return unescaped(thing.row.refid, "group__")
        case "guides" if thing.kind != "example":
            return unescaped(thing.row.refid)
        case "classes" | "namespaces" | "concepts":
            return scoped(thing.name)
    return thing.name


class Compounds:
    def __init__(self, site: StoredSite, ids: Ids) -> None:
        self._site, self._ids, self._prose = site, ids, Prose(ids)
        self._members = Members(site, ids, self._prose)
        self._inner: dict[str | None, dict[str, None]] = defaultdict(dict)
        self._definitions: dict[str, list[Thing]] = defaultdict(list)
        for member in things(site, "members", kind=DEFINITION):
            self._definitions[member.row.page].append(member)
        classes = {t.name: refid for refid, t in ids.things.items() if t.table == "classes"}
        for refid, thing in ids.things.items():
            holders = [
                ids.of(t, getattr(thing.row, column, None)) for column, t in _HOLDERS.items()
            ]
            if thing.table == "classes":
                holders.append(classes.get(split_scope(thing.name)[0]))
            elif thing.table != "groups":
                holders.append(ids.of(thing.table, getattr(thing.row, "parent_id", None)))
            for holder in holders:
                self._inner[holder][refid] = None
        for item in site.group_items.values():
            for column, table in GROUPED.items():
                if inner := ids.of(table, getattr(item, column)):
                    self._inner[ids.of("groups", item.group_id)][inner] = None

    def write(self, refid: str, thing: Thing) -> Node:
        row, table = thing.row, thing.table
        node = new("compounddef", id=refid, kind=_kind(thing))
        add(node, "compoundname", _name(thing))
        if node.get("kind") in ("group", "page"):
            add(node, "title", thing.name)
        if table == "classes":
            self._class_head(node, thing)
        elif table == "files":
            self._includes(node, thing)
        members = self._members_of(thing)
        self._add_inner(node, refid, thing)
        add_template(node, getattr(row, "template_parameters", None))
        self._members.write(node, members, in_class=table == "classes")
        if table == "concepts":
            add(node, "initializer", row.signature)
        self._prose.describe(node, blocks_of(thing), row.description.brief, refid)
        if table != "groups":
            add_location(node, thing, getattr(row, "file_id", None))
        if table == "classes":
            _list_members(add(node, "listofallmembers"), thing, members)
        return node

    def _members_of(self, thing: Thing) -> list[Thing]:
        site = self._site
        match thing.table:
            case "classes":
                return (
                    things(site, "members", class_id=thing.id) + self._definitions[thing.row.refid]
                )
            case "namespaces":
                return things(site, "members", namespace_id=thing.id, class_id=None)
            case "files":
                listed = site.where(model.MemberFileRow, file_id=thing.id).values()
                own = site.where(model.MemberRow, file_id=thing.id, class_id=None)
                ids = {*own, *(row.member_id for row in listed)}
            case "groups":
                items = site.where(model.GroupItemRow, group_id=thing.id).values()
                ids = {item.member_id for item in items if item.member_id}
            case _:
                return []
        ids.update(site.where(model.MemberRow, enum_id=ids))
        found = things(site, "members", id=ids)
        if thing.table == "groups":
            return found
        return [m for m in found if not m.row.namespace_id and m.kind != DEFINITION]

    def _add_inner(self, node: Node, refid: str, thing: Thing) -> None:
        inner = dict(self._inner[refid])
        if thing.table == "files":
            declared = self._site.where(model.MemberRow, file_id=thing.id, class_id=None).values()
            rows: list[Any] = [*declared, *(self._ids.things[refid].row for refid in inner)]
            scopes = (
                self._ids.of("namespaces", getattr(row, "namespace_id", None)) for row in rows
            )
            inner |= dict.fromkeys(filter(None, scopes))
        for table, tag in _INNER.items():
            for held in (held for held in inner if self._ids.things[held].table == table):
                part = self._ids.things[held]
                name = part.name if table in ("groups", "guides") else _name(part)
                add(node, tag, name, refid=held, prot="public" if table == "classes" else None)

    def _class_head(self, node: Node, class_: Thing) -> None:
        site, marks = self._site, (class_.row.specifiers or "").split(", ")
        node.attrib.update({"language": class_.language.value, "prot": "public"})
        node.attrib.update({m: "yes" for m in ("final", "sealed", "abstract") if m in marks})
        instances = [class_.id, *site.where(model.ClassRow, template_id=class_.id)]
        for tag, end, edges in (
            ("basecompoundref", "base_id", site.where(model.InheritanceRow, derived_id=class_.id)),
            (
                "derivedcompoundref",
                "derived_id",
                site.where(model.InheritanceRow, base_id=instances),
            ),
        ):
            for edge in sorted(edges.values(), key=lambda edge: edge.position or 0):
                other = site.classes[other_id := getattr(edge, end)]
                if tag == "basecompoundref" or other.origin == "site":
                    add(
                        node,
                        tag,
                        other.name,
                        refid=self._ids.of("classes", other.template_id or other_id),
                        prot=edge.protection or "public",
                        virt="virtual" if edge.is_virtual else "non-virtual",
                    )
        if include := class_.row.include:
            file = self._ids.of("files", class_.row.file_id)
            add(node, "includes", include[1:-1], refid=file, local=_yes(include[0] == '"'))

    def _includes(self, node: Node, file: Thing) -> None:
        site = self._site
        for row in site.where(model.IncludeRow, file_id=file.id).values():
            name = row.spelling or site.file_labels.get(row.included_id or 0)
            refid = None if row.inferred else self._ids.of("files", row.included_id)
            add(node, "includes", name, refid=refid, local="no")
        for row in site.where(model.IncludeRow, included_id=file.id, inferred=0).values():
            refid = self._ids.of("files", row.file_id)
            add(node, "includedby", site.file_labels[row.file_id], refid=refid, local="no")


def _yes(condition: bool) -> str:
    return "yes" if condition else "no"


def _list_members(listed: Node, class_: Thing, members: Iterable[Thing]) -> None:
    scope = scoped(class_.name)
    for row in (member.row for member in members if member.row.anchor):
        virtualness = (row.declaration.virtualness or "non-virtual").replace(" ", "-")
        protection = row.declaration.protection or "public"
        entry = add(listed, "member", refid=member_id(row), prot=protection, virt=virtualness)
        add(entry, "scope", scope)
        add(entry, "name", row.name)
