"""Writes members, in the sections where Doxygen puts them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace

from index.analysis.manual.lists import RELATIONS
from index.analysis.manual.pages import blocks_of, read_ahead
from index.analysis.manual.things import Thing, in_source_order
from index.domain import model
from index.domain.declaration import PURE, Declaration, doxygen_kind
from index.domain.description import unpack
from index.domain.names import scoped, stem_of
from index.domain.parameters import parameter_types, split_declared
from index.domain.quirks import XML_REFERS_TO_GROUPS
from index.domain.target import Target
from index.export.doxygen_xml.ids import Ids, member_id
from index.export.doxygen_xml.prose import Prose
from index.export.xml import Node, add, append_text, legal
from index.store.read import StoredSite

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
    "read": "readable",
    "write": "writable",
}
_RELATIONS = dict(
    zip(("reimplements", "reimplementedby", "references", "referencedby"), RELATIONS, strict=True)
)
_ARRAY = re.compile(r"([^(]*?)\s*((?:\[[^]]*\]\s*)*)")
_TRAILING_TYPE = re.compile(r"(\([^>]*\)[\w &]*?) ?-> ?(.+?)((?: override| final| ?= ?\w+)*)")
Links = dict[str, tuple[str, str]]  # by the text that is linked


def add_template(parent: Node, parameters: str | None) -> None:
    if parameters is not None:
        listed = add(parent, "templateparamlist")
        for declared, default in split_declared(parameters):
            add(parameter := add(listed, "param"), "type", declared)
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
    return f"{protection}-{'static-' * bool(is_static)}{_CLASS_SECTIONS.get(kind, kind)}"


class Members:
    def __init__(self, site: StoredSite, ids: Ids, prose: Prose) -> None:
        self._site, self._ids, self._prose = site, ids, prose
        self._refers = XML_REFERS_TO_GROUPS.affects(site.about.doxygen_version)

    def write(self, compound: Node, members: list[Thing], in_class: bool) -> None:
        site, ids = self._site, [member.id for member in members]
        read_ahead(site, ids)
        subjects = (site.where(model.SubjectRow, member_id=row_id) for row_id in ids)
        site.read_ahead(model.LinkRow, "subject_id", (key for found in subjects for key in found))
        values: dict[int | None, list[Thing]] = defaultdict(list)
        for member in in_source_order(members):
            values[member.row.enum_id].append(member)
        site.read_ahead(model.HeadingRow, "member_id", ids)
        sections: dict[str, Node] = {}
        for member in values[None]:
            section, row = self._section(compound, sections, member, in_class), member.row
            if self._refers and row.anchor.startswith("g") and compound.get("kind") != "group":
                kind = doxygen_kind(row.declaration)
                add(add(section, "member", refid=member_id(row), kind=kind), "name", row.name)
            else:
                self._member(section, member, values[member.id])

    def _section(
        self, compound: Node, sections: dict[str, Node], member: Thing, in_class: bool
    ) -> Node:
        heading = next(iter(self._site.where(model.HeadingRow, member_id=member.id).values()), None)
        key = f"#{heading.title}" if heading else _section_of(member.row, in_class)
        if key not in sections:
            sections[key] = add(compound, "sectiondef", kind="user-defined" if heading else key)
            if heading:
                add(sections[key], "header", heading.title)
                if heading.tree:
                    self._prose.paragraphs(add(sections[key], "description"), unpack(heading.tree))
        return sections[key]

    def _member(self, section: Node, member: Thing, values: list[Thing]) -> None:
        row, declared = member.row, member.row.declaration
        if declared.type == "auto" and (trailing := _TRAILING_TYPE.fullmatch(declared.args or "")):
            declared = replace(declared, type=trailing[2], args=trailing[1] + trailing[3])
        kind, links = doxygen_kind(declared), self._links(member)
        node = add(section, "memberdef", id=member_id(row), **_attributes(declared, kind))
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
        self._relate(node, member, "reimplements", "reimplementedby")
        self._parameters(node, member, kind, links)
        for value in values:
            enumerator = add(node, "enumvalue", id=member_id(value.row, row), prot=node.get("prot"))
            add(enumerator, "name", value.row.name)
            self._end(enumerator, value, "= ")
        if declared.requires:
            add(node, "requiresclause", declared.requires)
        self._end(node, member, "" if kind == "define" else "= ")
        add(node, "inbodydescription")
        add_location(node, member, row.definition_file_id)
        self._relate(node, member, "references", "referencedby")

    def _end(self, node: Node, member: Thing, equals: str) -> None:
        if value := member.row.declaration.value:
            add(node, "initializer", equals + value)
        self._prose.describe(node, blocks_of(member), member.row.description.brief, member.row.page)

    def _links(self, member: Thing) -> Links:
        links = {}
        for subject_id in self._site.where(model.SubjectRow, member_id=member.id):
            for link in self._site.where(model.LinkRow, subject_id=subject_id).values():
                if link.place != "signature":
                    continue
                path, _, anchor = unquote(link.address).partition("#")
                if to := self._ids.at(Target(stem_of(path), anchor)):
                    links[link.text] = to
        return links

    def _parameters(self, node: Node, member: Thing, kind: str, links: Links) -> None:
        rows = self._site.where(model.ParameterRow, member_id=member.id).values()
        for parameter in (row.parameter for row in sorted(rows, key=lambda row: row.position)):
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

    def _relate(self, node: Node, member: Thing, *tags: str) -> None:
        for tag in tags:
            _, record, here, there = _RELATIONS[tag]
            if not (edges := self._site.where(record, **{here: member.id})):
                continue
            ids = [getattr(edge, there) for edge in edges.values()]
            for other in self._site.where(model.MemberRow, id=ids).values():
                name = other.name if record is model.OverrideRow else other.qualified_name
                add(node, tag, name, refid=member_id(other))


def add_location(parent: Node, thing: Thing, defined_in: int | None) -> None:
    files, line = thing.site.file_labels, getattr(thing.row, "line", None)
    file = thing.name if thing.table in ("files", "directories") else None
    file = file or files.get(getattr(thing.row, "file_id", None) or defined_in or 0)
    location = add(parent, "location", bodystart=str(line or ""))
    location.set("file", legal(file or "") + "/" * (thing.table == "directories"))
    if line and thing.table != "members":  # a member may be declared elsewhere
        location.set("line", str(line))
    elif thing.table == "classes":  # or a template and its specialisation would share one place
        location.set("line", str(-(thing.row.original_id or thing.id)))
    if line and defined_in:
        location.set("bodyfile", legal(files[defined_in]))


@lru_cache(maxsize=8192)
def _attributes(declared: Declaration, kind: str) -> Mapping[str, str | None]:
    qualifiers = (parameter_types(declared.args) or ("",))[-1] if kind != "define" else ""
    return {
        "kind": kind,
        "prot": declared.protection or "public",
        "static": "yes" if declared.is_static else "no",
        "const": "yes" if "const" in qualifiers else None,
        "volatile": "yes" if "volatile" in qualifiers else None,
        "refqual": {1: "lvalue", 2: "rvalue"}.get(qualifiers.count("&")),
        "virt": "pure-virtual" if declared.virtualness == PURE else declared.virtualness,
        **{_FLAGS[mark]: "yes" for mark in declared.marks if mark in _FLAGS},
    }


def _definition(row: model.MemberRow[int], kind: str) -> str:
    declared = row.declaration
    name = row.name if declared.kind in ("friend", "related") else scoped(row.qualified_name)
    if "using" in declared.marks:
        return f"using {name} = {declared.type or ''}"
    ending = declared.args if kind in ("typedef", "variable") else None
    return _joined(["typedef" * (kind == "typedef"), declared.type, name + (ending or "")])


def _joined(words: Iterable[str | None]) -> str:
    return " ".join(filter(None, words))


def _add_linked(parent: Node, tag: str, text: str, links: Links) -> None:
    names = [name for name in links if name in text]
    if not names:
        add(parent, tag, text)
        return
    node, longest_first = add(parent, tag), "|".join(map(re.escape, sorted(names, key=len)[::-1]))
    for number, piece in enumerate(re.split(rf"(?<!\w)({longest_first})(?!\w)", text)):
        if number % 2:
            add(node, "ref", piece, refid=links[piece][0], kindref=links[piece][1])
        else:
            append_text(node, piece)
