"""Reads a page's summary tables: its members, and its lists of other pages."""

from dataclasses import dataclass, field
from sys import intern

from msgspec.structs import replace

from ...domain.facts import Heading, IndexEntry, InheritedTable, Kind, ParsedMember
from ...domain.names import CLASS_KEYWORDS, MEMBER_ANCHOR, squeeze
from ...domain.signatures.splitting import split_scope
from ..links import Links
from .declarations import SECTIONS, SummarySection, has_strangers
from .details import NO_DETAIL, Detail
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
_AUTHORS_GROUP = SummarySection()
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


Cells = tuple[
    HtmlNode, HtmlNode | None, str | None
]  # a row's first cell, its brief and its template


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
    dom: Dom | HtmlNode, links: Links, details: dict[str, Detail], is_old: bool, is_class: bool
) -> SummaryTables:
    """Reads all the tables. `is_old` says that headings may have no anchors.

    An author's group with no heading runs on in the table before it, whatever that one lists.
    """
    tables = SummaryTables()
    if dom.css_first("td.memItemRight span.vhdlchar"):
        return tables  # VHDL's rows follow other rules; the cross-check reports them
    for heading, cells in _runs(dom, links, is_old, tables):
        section = SECTIONS.get(heading, _AUTHORS_GROUP)
        if heading in _LISTS:
            listed = (cell for cell, _, _ in cells if not MEMBER_ANCHOR.fullmatch(row_anchor(cell)))
            for cell in listed:
                tables.entries += _list_entry(cell, _LISTS[heading], links)
        if heading in _LISTS or heading in _SKIPPED:
            tables.passed_over.update(row_anchor(cell) for cell, _, _ in cells)
            cells = [pair for pair in cells if _runs_on(pair[0], heading, details)]
        rows = [split_row(*parts, links) for parts in cells]
        if has_strangers(section, [(row.left, row.right) for row in rows if not row.sign]):
            section = _AUTHORS_GROUP
        for row in close_unnamed_types(rows, is_class):
            member = read_member(row, section, details.get(row.anchor, NO_DETAIL), links)
            if member and (above := tables.headings.get(row.anchor)):
                member = replace(member, heading=above)
            tables.members += [member] if member else []
        unnamed = (row for row in rows if row.is_nested or row.is_unnamed)
        tables.passed_over.update(row.anchor for row in unnamed)
        tables.names.update(split_scope(row.name)[1] for row in rows)
    tables.passed_over.update(a for a, d in details.items() if "inherited" in (d.labels or ()))
    return tables


def _runs(
    dom: Dom | HtmlNode, links: Links, is_old: bool, tables: SummaryTables
) -> list[tuple[str, list[Cells]]]:
    """The rows under each heading."""
    rows: list[Cells] = []
    runs = [("", rows)]  # an author's group with no heading can come first
    template, place = None, ""
    authors: Heading | None = None
    for node in dom.css(_CELLS):
        tag = node.tag
        css = node.attributes.get("class")
        if css in ("groupText", "ititle"):
            authors = authors and authors._replace(blocks=ProseReader(links).inside(node))
        elif tag == "div":
            authors = Heading(title) if (title := text_of(node)) else None
        elif tag != "td":
            # Inherited rows are not always marked, but they always follow such a header.
            rows = []
            runs.append((_heading(node, is_old) if tag != "tr" else "inherited", rows))
            is_authors = tag == "h2" and runs[-1][0] in ("", "member-group")
            authors = Heading(title) if is_authors and (title := text_of(node)) else None
            if tag == "tr":
                _note_ancestor(node, place, links, tables)
            else:
                place = runs[-1][0]
        elif previous_element(node):
            rows[-1:] = [(cell, node, above) for cell, _, above in rows[-1:]]
        elif css == "memTemplParams" or _is_empty_template(node):
            template = node.text()
        else:
            rows.append((node, None, template))
            if authors:
                tables.headings[row_anchor(node)] = authors
            template = None
    return runs


def _is_empty_template(cell: HtmlNode) -> bool:
    """Tells whether a cell is a specialisation's `template<>`, which no CSS class marks."""
    return not next_element(cell) and squeeze(cell.text()) == "template<>"


def _note_ancestor(header: HtmlNode, place: str, links: Links, tables: SummaryTables) -> None:
    for link in map(links.of, header.css("a")):
        if link.key:
            tables.ancestors.add(link.key)
            if " pub_" in (header.attributes.get("class") or ""):
                title = intern(text_of(header).removesuffix(link.label).strip())
                tables.public_tables.append(InheritedTable(link.key, title, place))


def _runs_on(cell: HtmlNode, heading: str, details: dict[str, Detail]) -> bool:
    """Whether a row under a heading that is not for members is one of the page's own."""
    anchor = row_anchor(cell)
    if not MEMBER_ANCHOR.fullmatch(anchor):
        return False
    # Only a member's own page defines its anchor.
    is_defined_here = heading == "inherited" and cell.css_first("a[id]") is not None
    return anchor in details or heading in _LISTS or is_defined_here


def _heading(node: HtmlNode, is_old: bool) -> str:
    mark = node.css_first("a[name], a[id]")
    if mark:
        return anchor_of(mark) or ""
    if node.tag == "h3":  # under one that we cannot read, only labels tell what a row is
        return ENGLISH_HEADINGS.get(text_of(node), "exports")
    return ENGLISH_HEADINGS.get(text_of(node), "") if is_old else ""


def _list_entry(left: HtmlNode, kind: Kind, links: Links) -> list[IndexEntry]:
    right = next_element(left)
    named = right.css_first("a.el, a.elRef, b") if right else None
    if not right or not named:
        return []
    link = links.of(named)
    if kind == Kind.FILE:
        listing = left.css_first("a[href]") or right.css_first("a[href]:not([class])")
        return [file_entry(link, links.of(listing).page if listing else None)]
    word = text_of(left).replace("type", "struct")  # Fortran
    return [
        IndexEntry(
            kind=kind, link=link, keyword=word if word in (*CLASS_KEYWORDS, "module") else None
        )
    ]
