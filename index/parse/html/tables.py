"""Reads a page's summary tables: its members, and its lists of other pages."""

from dataclasses import dataclass, field
from sys import intern

from msgspec.structs import replace

from ...domain.facts import Heading, IndexEntry, InheritedTable, Kind, ParsedMember
from ...domain.names import CLASS_KEYWORDS, MEMBER_ANCHOR, squeeze
from ...domain.signatures.splitting import split_scope
from ..links import Links
from .declarations import SECTIONS, SummarySection, mixes_sections
from .details import NO_BLOCK, MemberBlock
from .indexes import file_entry
from .markup import Dom, HtmlNode, anchor_of, next_element, previous_element, text_of
from .members import read_member
from .prose import ProseReader
from .rows import close_unnamed_types, row_anchor, split_row

_CELLS = (
    "td.memItemLeft, td.memTemplItemLeft, td.memTemplParams, td.mdescRight,"
    " tr.inherit_header, td > h2, div.groupHeader, div.groupText, td.ititle,"
    " .memberdecls :is(td, th) > h3"
)
_LISTS = {
    **dict.fromkeys(("nested-classes", "interfaces", "structs", "exceptions"), Kind.CLASS),
    "namespaces": Kind.NAMESPACE,
    "files": Kind.FILE,
    "subdirs": Kind.FILE,
    "dirs": Kind.FILE,
    "groups": Kind.GROUP,
    "concepts": Kind.CONCEPT,
    "modules": Kind.MODULE,
}
_SKIPPED = ("inherited", "exports", "enumval-members")
_MEMBER_GROUP = SummarySection()
# Before 1.7, and in a class shown inside another page, a heading has no anchor.
ENGLISH_HEADINGS = {
    f"{static}{word} {words}": f"{word[:3].lower()}-{infix}{what}"
    for word in ("Public", "Protected", "Private")
    for static, infix in (("", ""), ("Static ", "static-"))
    for words, what in (
        ("Member Functions", "methods"),
        ("Attributes", "attribs"),
        ("Types", "types"),
    )
} | {
    "Friends": "friends",
    "Data Fields": "pub-attribs",
    "Functions": "func-members",
    "Variables": "var-members",
    "Typedefs": "typedef-members",
    "Enumerations": "enum-members",
    "Defines": "define-members",
    "Classes": "nested-classes",
    "Namespaces": "namespaces",
}


# A row's first cell, its brief and its template.
Cells = tuple[HtmlNode, HtmlNode | None, str | None]


@dataclass
class SummaryTables:
    members: list[ParsedMember] = field(default_factory=list)
    entries: list[IndexEntry] = field(default_factory=list)
    ancestors: set[str] = field(default_factory=set)
    public_tables: list[InheritedTable] = field(default_factory=list)
    headings: dict[str, Heading] = field(default_factory=dict)  # by a member's anchor
    passed_over: set[str] = field(default_factory=set)  # anchors that are no member's of this page
    names: set[str] = field(default_factory=set)  # in all its rows, without their scopes


def read_tables(
    dom: Dom | HtmlNode, links: Links, details: dict[str, MemberBlock], is_old: bool, is_class: bool
) -> SummaryTables:
    """Reads all the tables. `is_old` says that headings may have no anchors.

    An author's group with no heading runs on in the table before it, whatever that one lists.
    """
    tables = SummaryTables()
    if dom.css_first("td.memItemRight span.vhdlchar"):
        return tables  # VHDL's rows follow other rules; the cross-check reports them
    for heading, cells in _rows_by_heading(dom, links, is_old, tables):
        section = SECTIONS.get(heading, _MEMBER_GROUP)
        if heading in _LISTS:
            for cell, _, _ in cells:
                if not MEMBER_ANCHOR.fullmatch(row_anchor(cell)):
                    tables.entries += _list_entry(cell, _LISTS[heading], links)
        if heading in _LISTS or heading in _SKIPPED:
            tables.passed_over.update(row_anchor(cell) for cell, _, _ in cells)
            cells = [pair for pair in cells if _is_own_member(pair[0], heading, details)]
        rows = [split_row(*parts, links) for parts in cells]
        if mixes_sections(section, [(row.prefix, row.suffix) for row in rows if not row.sign]):
            section = _MEMBER_GROUP
        for row in close_unnamed_types(rows, is_class):
            member = read_member(row, section, details.get(row.anchor, NO_BLOCK), links)
            if member and (member_group := tables.headings.get(row.anchor)):
                member = replace(member, heading=member_group)
            tables.members += [member] if member else []
        unnamed = (row for row in rows if row.is_nested or row.is_unnamed)
        tables.passed_over.update(row.anchor for row in unnamed)
        tables.names.update(split_scope(row.name)[1] for row in rows)
    tables.passed_over.update(a for a, d in details.items() if "inherited" in (d.labels or ()))
    return tables


def _rows_by_heading(
    dom: Dom | HtmlNode, links: Links, is_old: bool, tables: SummaryTables
) -> list[tuple[str, list[Cells]]]:
    """Returns the rows under each heading."""
    rows: list[Cells] = []
    runs = [("", rows)]  # an author's group with no heading can come first
    template, section = None, ""
    member_group: Heading | None = None
    for node in dom.css(_CELLS):
        tag = node.tag
        css = node.attributes.get("class")
        if css in ("groupText", "ititle"):
            if member_group:
                member_group = member_group._replace(blocks=ProseReader(links).inside(node))
        elif tag == "div":
            member_group = Heading(title) if (title := text_of(node)) else None
        elif tag != "td":
            # Inherited rows are not always marked, but they always follow such a header.
            rows = []
            runs.append((_heading(node, is_old) if tag != "tr" else "inherited", rows))
            is_member_group = tag == "h2" and runs[-1][0] in ("", "member-group")
            member_group = Heading(title) if is_member_group and (title := text_of(node)) else None
            if tag == "tr":
                _note_ancestor(node, section, links, tables)
            else:
                section = runs[-1][0]
        elif previous_element(node):
            rows[-1:] = [(cell, node, above) for cell, _, above in rows[-1:]]
        elif css == "memTemplParams" or _is_empty_template(node):
            template = node.text()
        else:
            rows.append((node, None, template))
            if member_group:
                tables.headings[row_anchor(node)] = member_group
            template = None
    return runs


def _is_empty_template(cell: HtmlNode) -> bool:
    """Tells whether a cell is a specialisation's `template<>`, which no CSS class marks."""
    return not next_element(cell) and squeeze(cell.text()) == "template<>"


def _note_ancestor(header: HtmlNode, section: str, links: Links, tables: SummaryTables) -> None:
    for link in map(links.of, header.css("a")):
        if link.key:
            tables.ancestors.add(link.key)
            if " pub_" in (header.attributes.get("class") or ""):
                title = intern(text_of(header).removesuffix(link.label).strip())
                tables.public_tables.append(InheritedTable(link.key, title, section))


def _is_own_member(cell: HtmlNode, heading: str, details: dict[str, MemberBlock]) -> bool:
    """Tells whether a row under a heading that is not for members is the page's own member."""
    anchor = row_anchor(cell)
    if not MEMBER_ANCHOR.fullmatch(anchor):
        return False
    # Only a member's own page defines its anchor.
    is_defined_here = heading == "inherited" and cell.css_first("a[id]") is not None
    return anchor in details or heading in _LISTS or is_defined_here


def _heading(node: HtmlNode, is_old: bool) -> str:
    if mark := node.css_first("a[name], a[id]"):
        return anchor_of(mark) or ""
    if node.tag == "h3":  # under one that we cannot read, only labels tell what a row is
        return ENGLISH_HEADINGS.get(text_of(node), "exports")
    return ENGLISH_HEADINGS.get(text_of(node), "") if is_old else ""


def _list_entry(left_cell: HtmlNode, kind: Kind, links: Links) -> list[IndexEntry]:
    right_cell = next_element(left_cell)
    name_node = right_cell.css_first("a.el, a.elRef, b") if right_cell else None
    if not right_cell or not name_node:
        return []
    link = links.of(name_node)
    if kind == Kind.FILE:
        listing = left_cell.css_first("a[href]") or right_cell.css_first("a[href]:not([class])")
        return [file_entry(link, links.of(listing).page if listing else None)]
    keyword = text_of(left_cell).replace("type", "struct")  # Fortran
    is_known = keyword in (*CLASS_KEYWORDS, "module")
    return [IndexEntry(kind=kind, link=link, keyword=keyword if is_known else None)]
