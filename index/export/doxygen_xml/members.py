"""Writes members, in the sections where Doxygen puts them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from ...analysis.model import Directory, Entity, File, Member, Site
from ...domain import model
from ...domain.declaration import PURE, Declaration, doxygen_kind
from ...domain.description import unpack
from ...domain.names import scoped, stem_of
from ...domain.quirks import XML_REFERS_TO_GROUPS
from ...domain.signatures.signature import signature_of
from ...domain.signatures.splitting import split_declared
from ...domain.target import Target
from ...text.type_links import linked_pieces
from ..xml import XmlElement, add, append_text, legal
from .ids import Ids
from .prose import Prose

_FREE_SECTIONS = {"function": "func", "variable": "var"}
_CLASS_SECTIONS = {"function": "func", "variable": "attrib", "typedef": "type", "enum": "type"}
_FLAGS = {
    **{
        word: word
        for word in """extern explicit inline mutable thread_local noexcept nodiscard constexpr
        consteval constinit final sealed new add remove raise optional required readonly
        transient""".split()
    },
    "scoped": "strong",
    "get": "gettable",
    "set": "settable",
    **{
        f"{access} {word}": f"{access}{word}table"
        for access in ("protected", "private")
        for word in ("get", "set")
    },
    "read": "readable",
    "write": "writable",
}
# What Doxygen always writes, and readers such as m.css rely on.
_ALWAYS = {
    **dict.fromkeys(
        ("function", "slot", "signal", "friend"),
        {"const": "no", "explicit": "no", "inline": "no", "virt": "non-virtual"},
    ),
    "variable": {"mutable": "no"},
    "enum": {"strong": "no"},
    "property": dict.fromkeys(
        """readable writable gettable privategettable protectedgettable settable
        privatesettable protectedsettable""".split(),
        "no",
    ),
    "event": dict.fromkeys(("add", "remove", "raise"), "no"),
}
_ARRAY = re.compile(r"([^(]*?)\s*((?:\[[^]]*\]\s*)*)")
_TRAILING_TYPE = re.compile(r"(\([^>]*\)[\w &]*?) ?-> ?(.+?)((?: override| final| ?= ?\w+)*)")
LinkedNames = dict[str, tuple[str, str]]  # by the text that is linked


def add_template(parent: XmlElement, parameters: str | None) -> None:
    if parameters is not None:
        parameter_list = add(parent, "templateparamlist")
        for declared, default in split_declared(parameters):
            add(parameter := add(parameter_list, "param"), "type", declared)
            if default:
                add(parameter, "defval", default)


def _section_of(row: model.MemberRow[int], in_class: bool) -> str:
    declared, kind = row.declaration, doxygen_kind(row.declaration)
    if declared.kind == "related" and in_class:
        return "related"
    if not in_class or kind not in (*_CLASS_SECTIONS, "slot"):
        return "func" if kind == "slot" else _FREE_SECTIONS.get(kind, kind)
    is_static = declared.is_static and kind in _FREE_SECTIONS
    protection = declared.protection or "public"
    return f"{protection}-{'static-' if is_static else ''}{_CLASS_SECTIONS.get(kind, kind)}"


class MemberWriter:
    def __init__(self, site: Site, ids: Ids, prose: Prose) -> None:
        self._site, self._ids, self._prose = site, ids, prose
        self._refers_to_groups = XML_REFERS_TO_GROUPS.affects(site.about.doxygen_version)

    def write(self, compound: XmlElement, members: list[Member], in_class: bool) -> None:
        self._site.read_ahead(members)
        enumerators: dict[int | None, list[Member]] = defaultdict(list)
        for member in members:
            enumerators[member.row.enum_id].append(member)
        sections: dict[str, XmlElement] = {}
        for member in enumerators[None]:
            section = self._section(compound, sections, member, in_class)
            is_in_group = member.row.anchor[:1] == "g"
            if self._refers_to_groups and is_in_group and compound.get("kind") != "group":
                refid, kind = self._ids.of_member(member), doxygen_kind(member.declared)
                add(add(section, "member", refid=refid, kind=kind), "name", member.short_name)
            else:
                self._member(section, member, enumerators[member.id])

    def _section(
        self, compound: XmlElement, sections: dict[str, XmlElement], member: Member, in_class: bool
    ) -> XmlElement:
        heading = member.heading
        key = f"#{heading.title}" if heading else _section_of(member.row, in_class)
        if key not in sections:
            sections[key] = add(compound, "sectiondef", kind="user-defined" if heading else key)
            if heading:
                add(sections[key], "header", heading.title)
                if heading.tree:
                    self._prose.paragraphs(add(sections[key], "description"), unpack(heading.tree))
        return sections[key]

    def _member(self, section: XmlElement, member: Member, enumerators: list[Member]) -> None:
        row, declared = member.row, member.row.declaration
        if declared.type == "auto" and (trailing := _TRAILING_TYPE.fullmatch(declared.args or "")):
            declared = replace(declared, type=trailing[2], args=trailing[1] + trailing[3])
        kind, links = doxygen_kind(declared), self._links(member)
        node = add(
            section, "memberdef", id=self._ids.of_member(member), **_attributes(declared, kind)
        )
        node.tail = "\n"
        add_template(node, declared.template_parameters)
        if kind != "define":
            _add_linked(node, "type", declared.type or "", links)
        if kind not in ("define", "enum"):
            add(node, "definition", _definition(row, kind))
            add(node, "argsstring", declared.args)
        add(node, "name", row.name)
        if row.name and row.qualified_name != row.name:
            add(node, "qualifiedname", row.qualified_name)
        for width in (mark for mark in declared.marks if mark.startswith(":")):
            add(node, "bitfield", width[1:])
        self._relate(node, "reimplements", member.overrides)
        self._relate(node, "reimplementedby", member.overridden_by)
        self._parameters(node, member, kind, links)
        for value in enumerators:
            enumerator = add(
                node, "enumvalue", id=self._ids.of_member(value), prot=node.get("prot")
            )
            add(enumerator, "name", value.row.name)
            self._add_value_and_text(enumerator, value, "= ")
        if declared.requires:
            add(node, "requiresclause", declared.requires)
        self._add_value_and_text(node, member, "" if kind == "define" else "= ")
        add(node, "inbodydescription")
        add_location(node, member)
        self._relate(node, "references", member.references)
        self._relate(node, "referencedby", member.referenced_by)

    def _add_value_and_text(self, node: XmlElement, member: Member, equals: str) -> None:
        if value := member.row.declaration.value:
            add(node, "initializer", equals + value)
        self._prose.describe(node, member.blocks, member.brief, member.row.page)

    def _links(self, member: Member) -> LinkedNames:
        links = {}
        for link in member.links("signature"):
            path, _, anchor = unquote(link.address).partition("#")
            if to := self._ids.at(Target(stem_of(path), anchor)):
                links[link.text] = to
        return links

    def _parameters(self, node: XmlElement, member: Member, kind: str, links: LinkedNames) -> None:
        rows = member.parameters
        for parameter in (row.parameter for row in rows):
            element = add(node, "param")
            split = _ARRAY.fullmatch(parameter.type or "")
            type_, array = split.groups() if split else (parameter.type, "")
            if type_:
                _add_linked(element, "type", type_, links)
            for tag, text in (
                ("defname" if kind == "define" else "declname", parameter.name),
                ("array", array),
                ("defval", parameter.default_value),
            ):
                if text:
                    add(element, tag, text)
        args = (member.row.declaration.args or "").replace(" ", "")
        if not rows and args.startswith("(void)") and kind != "typedef":
            add(add(node, "param"), "type", "void")
        elif not rows and kind == "define" and args:
            add(node, "param")

    def _relate(self, node: XmlElement, tag: str, others: list[Member]) -> None:
        for other in others:
            name = other.short_name if tag.startswith("reimplement") else other.name
            add(node, tag, name, refid=self._ids.of_member(other))


def add_location(parent: XmlElement, entity: Entity) -> None:
    file = entity if isinstance(entity, File | Directory) else entity.file or entity.defined_in
    location = add(parent, "location", bodystart=str(entity.line or ""))
    slash = "/" if isinstance(file, Directory) else ""
    location.set("file", legal(file.name if file else "") + slash)
    if entity.line and not isinstance(entity, Member):  # a member may be declared elsewhere
        location.set("line", str(entity.line))
    if entity.line and entity.defined_in:
        location.set("bodyfile", legal(entity.defined_in.name))


@lru_cache(maxsize=8192)
def _attributes(declared: Declaration, kind: str) -> Mapping[str, str | None]:
    qualifiers = signature_of(declared).qualifiers if kind != "define" else frozenset()
    always = _ALWAYS.get(kind, {})
    stated = {
        "kind": kind,
        "prot": declared.protection or "public",
        "static": "yes" if declared.is_static else "no",
        "const": "yes" if "const" in qualifiers else None,
        "volatile": "yes" if "volatile" in qualifiers else None,
        "refqual": "lvalue" if "&" in qualifiers else "rvalue" if "&&" in qualifiers else None,
        "virt": "pure-virtual" if declared.virtualness == PURE else declared.virtualness,
        **{_FLAGS[mark]: "yes" for mark in declared.marks if mark in _FLAGS},
    }
    return stated | {name: value for name, value in always.items() if not stated.get(name)}


def _definition(row: model.MemberRow[int], kind: str) -> str:
    declared = row.declaration
    name = row.name if declared.kind in ("friend", "related") else scoped(row.qualified_name)
    if "using" in declared.marks:
        return f"using {name} = {declared.type or ''}"
    ending = declared.args if kind in ("typedef", "variable") else None
    words = "typedef" if kind == "typedef" else None, declared.type, name + (ending or "")
    return " ".join(filter(None, words))


def _add_linked(parent: XmlElement, tag: str, text: str, links: LinkedNames) -> None:
    node = add(parent, tag)
    for piece, to in linked_pieces(text, links):
        if to:
            add(node, "ref", piece, refid=to[0], kindref=to[1])
        else:
            append_text(node, piece)
