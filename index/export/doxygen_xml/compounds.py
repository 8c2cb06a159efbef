"""Writes each compound: what it holds, what it is related to, and its description."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from xml.sax.saxutils import escape, quoteattr

from ...analysis.model import (
    Base,
    Class,
    Concept,
    Directory,
    Entity,
    File,
    Group,
    Guide,
    Member,
    Module,
    Namespace,
    Site,
)
from ...analysis.model.inheritance import narrower
from ...domain.known_includes import pages_list_includes
from ...domain.model import IncludeRow
from ...domain.names import CLASS_KEYWORDS, scoped, unescaped
from ..xml import XmlElement, add, legal, new
from .ids import Ids
from .members import MemberWriter, add_location, add_template
from .prose import Prose

_CLASS_KINDS = set(CLASS_KEYWORDS) - {"enum", "service", "singleton"}
# In the schema's order.
_KINDS: dict[type[Entity], str] = {
    Module: "module",
    Directory: "dir",
    File: "file",
    Class: "class",
    Concept: "concept",
    Namespace: "namespace",
    Guide: "page",
    Group: "group",
}


def _kind(compound: Entity) -> str:
    is_known = compound.kind in (*_CLASS_KINDS, "example")
    return compound.kind if compound.kind and is_known else _KINDS[type(compound)]


def _name(compound: Entity) -> str:
    match compound:
        case File():
            return compound.row.name
        case Group():
            return unescaped(compound.row.refid, "group__")
        case Guide() if compound.kind != "example":
            return unescaped(compound.row.refid)
        case Class() | Namespace() | Concept():
            return scoped(compound.name)
    return compound.name


def _inner(compound: Entity, members: list[Member]) -> Iterator[Entity]:
    """Yields a compound's parts, with a namespace's nested classes and a file's namespaces."""
    parts = compound.parts
    yield from parts
    if isinstance(compound, Namespace):
        yield from compound.site.classes.where(namespace_id=compound.id)
    if isinstance(compound, File):
        declared = [
            part for part in (*members, *parts) if isinstance(part, Member | Class | Concept)
        ]
        yield from compound.site.namespaces.among({part.row.namespace_id for part in declared})


class CompoundWriter:
    def __init__(self, site: Site, ids: Ids) -> None:
        self._site, self._ids, self._prose = site, ids, Prose(ids)
        self._members = MemberWriter(site, ids, self._prose)
        self._entry = lru_cache(maxsize=1 << 14)(self._entry_for)

    def write(self, compound: Entity) -> XmlElement:
        refid, members = self._ids.compounds[compound], compound.members
        node = new("compounddef", id=refid, kind=_kind(compound))
        if isinstance(compound, File | Namespace):
            file_id = compound.id if isinstance(compound, File) else None
            node.set("language", self._site.stored.language_in(file_id).value)
        add(node, "compoundname", _name(compound))
        if node.get("kind") in ("group", "page"):
            add(node, "title", compound.name)
        if isinstance(compound, Class):
            self._class_head(node, compound)
        elif isinstance(compound, File):
            self._includes(node, compound)
        self._add_inner(node, compound, members)
        add_template(node, compound.template_parameters)
        if isinstance(compound, File):  # a namespace's members are written with it
            members = [member for member in members if not member.row.namespace_id]
        if not isinstance(compound, Module):
            self._members.write(node, members, in_class=isinstance(compound, Class))
        if isinstance(compound, Concept):
            add(node, "initializer", compound.signature)
        if isinstance(compound, Class) and compound.row.requires:
            add(node, "requiresclause", compound.row.requires)
        self._prose.describe(node, compound.blocks, compound.brief, refid)
        if not isinstance(compound, Group):
            add_location(node, compound)
        if isinstance(compound, Class):
            add(node, "listofallmembers", " ")  # `all_members` gives its text
        return node

    def _add_inner(self, node: XmlElement, compound: Entity, members: list[Member]) -> None:
        inner = list(filter(self._ids.of, dict.fromkeys(_inner(compound, members))))
        for type_, kind in _KINDS.items():
            for part in (part for part in inner if isinstance(part, type_)):
                name = part.name if isinstance(part, Group | Guide) else _name(part)
                protection = "public" if type_ is Class else None
                add(node, f"inner{kind}", name, refid=self._ids.of(part), prot=protection)

    def _class_head(self, node: XmlElement, class_: Class) -> None:
        node.attrib.update({"language": class_.language.value, "prot": "public"})
        node.attrib.update({m: "yes" for m in ("final", "sealed", "abstract") if m in class_.marks})
        for link in (link for link in class_.bases if not link.edge.from_listing):
            self._relative(node, "basecompoundref", link.base, link)
        for link in class_.derived:
            if link.derived.site is self._site and not link.edge.from_listing:
                self._relative(node, "derivedcompoundref", link.derived, link)
        if include := class_.include_line:
            local = "yes" if include[0] == '"' else "no"
            add(node, "includes", include[1:-1], refid=self._ids.of(class_.file), local=local)

    def _relative(self, node: XmlElement, tag: str, other: Class, link: Base) -> None:
        refid, protection = self._ids.of(other.documented), link.edge.protection or "public"
        virtualness = "virtual" if link.edge.is_virtual else "non-virtual"
        add(node, tag, other.name, refid=refid, prot=protection, virt=virtualness)

    def _includes(self, node: XmlElement, file: File) -> None:
        for row in filter(self._is_doxygens, file.includes):
            included = self._site.files.get(row.included_id)
            name = row.spelling or (included.name if included else None)
            refid = None if row.inferred else self._ids.of(included)
            add(node, "includes", name, refid=refid, local="no")
        linked = (row for row in file.included_by if not row.inferred and self._is_doxygens(row))
        for includer in (self._site.files[row.file_id] for row in linked):
            add(node, "includedby", includer.name, refid=self._ids.of(includer), local="no")

    def _is_doxygens(self, row: IncludeRow[int]) -> bool:
        """Tells whether Doxygen's own XML has an include. It lacks those that its page hides."""
        has_page = self._site.files[row.file_id].row.has_page
        return not (row.from_listing and has_page and self._pages_list_includes)

    @cached_property
    def _pages_list_includes(self) -> bool:
        return pages_list_includes(self._site.stored)

    def all_members(self, class_: Class) -> str:
        """Returns the entries of `<listofallmembers>` as text, as a large API has millions."""
        own = (member for members in class_.members_by_name.values() for member in members)
        reachable = [(member, "public") for member in own]
        for ancestor, members in class_.inherited.by_ancestor():
            is_here = ancestor.written.documented.site is self._site
            reachable += ((member, ancestor.access) for member in members if is_here)
        name = escape(legal(scoped(class_.name)))
        entries = (self._entry(*pair) for pair in reachable if pair[0].row.anchor)
        return "".join(f"{opening}<scope>{name}</scope>{rest}" for opening, rest in entries)

    def _entry_for(self, member: Member, access: str) -> tuple[str, str]:
        virtualness = (member.declared.virtualness or "non-virtual").replace(" ", "-")
        refid, protection = self._ids.of_member(member), narrower(member.protection, access)
        return (
            f'<member refid={quoteattr(legal(refid))} prot="{protection}" virt="{virtualness}">',
            f"<name>{escape(legal(member.short_name))}</name></member>\n",
        )
