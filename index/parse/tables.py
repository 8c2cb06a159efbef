"""Reads a page's summary tables: its members, and its lists of other pages."""

from dataclasses import dataclass, field

from index.facts import FOREIGN, Entry, Kind, Member
from index.names import CLASS_KEYWORDS, page_of, tidy
from index.parse.declarations import (
    CALLABLE_KINDS,
    SECTIONS,
    Section,
    kind_from_row,
    protection_from,
    type_and_args,
    virtualness_from,
)
from index.parse.details import Detail
from index.parse.indexes import file_entry
from index.parse.links import Links
from index.parse.markup import Dom, Node, anchor_of, read_brief, text_of

_CELLS = "td.memItemLeft, td.memTemplItemLeft, td.mdescRight, td > h2, tr.inherit_header"
_LISTS = {
    **dict.fromkeys(("nested-classes", "interfaces", "structs", "exceptions"), Kind.CLASS),
    "namespaces": Kind.NAMESPACE,
    "files": Kind.FILE,
    "subdirs": Kind.FILE,
    "dirs": Kind.FILE,
    "groups": Kind.GROUP,
}
_SKIPPED = ("friends", "related", "inherited", "concepts", "modules", "exports", "enumval-members")
_OUTSIDERS = frozenset(("friend", "related", "inherited"))
_INDENT = "\xa0" * 3
_AUTHORS_GROUP = Section()
# Before 1.7 a heading has no anchor, so only English ones can be told apart.
_OLD_HEADINGS = {
    f"{'Static ' * static}{word} {words}": f"{word[:3].lower()}-{'static-' * static}{what}"
    for word in ("Public", "Protected", "Private")
    for static in (False, True)
    for words, what in (
        ("Member Functions", "methods"),
        ("Attributes", "attribs"),
        ("Types", "types"),
    )
} | {
    "Data Fields": "pub-attribs",
    "Functions": "func-members",
    "Variables": "var-members",
    "Typedefs": "typedef-members",
    "Enumerations": "enum-members",
    "Defines": "define-members",
    "Classes": "nested-classes",
    "Namespaces": "namespaces",
}


@dataclass
class Tables:
    members: list[Member] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    ancestors: set[str] = field(default_factory=set)


def read_tables(dom: Dom, links: Links, details: dict[str, Detail], is_old: bool) -> Tables:
    """`is_old`: before 1.8.1, where details have no labels."""
    tables = Tables()
    members = tables.members
    heading = "inherited"
    awaiting_brief = None
    for node in dom.css(_CELLS):
        tag = node.tag
        if tag == "h2":
            heading, awaiting_brief = _heading(node, is_old), None
        elif tag == "tr":
            # Inherited rows are not always marked, but they always follow such a header.
            heading, awaiting_brief = "inherited", None
            tables.ancestors.update(filter(None, (links.of(a).target for a in node.css("a"))))
        elif node.attributes.get("class") == "mdescRight":
            if awaiting_brief is not None:
                members[awaiting_brief] = members[awaiting_brief]._replace(brief=read_brief(node))
        elif heading in _LISTS:
            tables.entries.extend(_list_entry(node, _LISTS[heading], links))
        elif heading not in _SKIPPED:
            section = SECTIONS.get(heading, _AUTHORS_GROUP)
            found = _members(node, section, links, {} if is_old else details)
            awaiting_brief = len(members) if found and found[0].kind != "enumvalue" else None
            members.extend(found)
    return tables


def _heading(node: Node, is_old: bool) -> str:
    mark = node.css_first("a[name], a[id]")
    if mark:
        return anchor_of(mark) or ""
    return _OLD_HEADINGS.get(text_of(node), "inherited") if is_old else ""


def _list_entry(left: Node, kind: Kind, links: Links) -> list[Entry]:
    right = left.next
    named = right.css_first("a.el, a.elRef, b") if right else None
    if not right or not named:
        return []
    link = links.of(named)
    if kind == Kind.FILE:
        listing = left.css_first("a[href]") or right.css_first("a[href]:not([class])")
        return [file_entry(link, links.of(listing).target if listing else None)]
    word = text_of(left).replace("type", "struct")  # Fortran
    return [Entry(kind, link, keyword=word if word in CLASS_KEYWORDS else None)]


def _members(
    cell: Node, section: Section, links: Links, details: dict[str, Detail]
) -> list[Member]:
    """The row's member, then its enumerators. An anonymous enum gives only those."""
    row = _split_row(cell)
    if not row:
        return []
    left, named, right, right_cell = row
    anchor, home = _place(cell, named, links)
    name = tidy(named.text()) if named else ""
    detail = details.get(anchor)
    labels = detail.labels if detail else None
    if left.startswith("friend ") or not _OUTSIDERS.isdisjoint(labels or ()):
        return []
    kind = section.kind or kind_from_row(left, right.strip(), _title(detail))
    protection = section.protection or (protection_from(labels) if labels is not None else None)
    is_static = section.is_static or "static" in left.split() or "static" in (labels or ())
    member_type, args = type_and_args(kind, "" if left.startswith("}") else left, right)
    virtualness = virtualness_from(labels, left, args or "") if kind in CALLABLE_KINDS else None
    member = Member(
        anchor, name, home, kind, protection, is_static, virtualness, member_type, args,
        None, detail.defined_in if detail else None,
    )  # fmt: skip
    found = [member] if anchor and name and "@" not in name else []
    if kind == "enum" and anchor:
        is_scoped = left != "enum" or "strong" in (labels or ())
        found += _enumerators(right_cell, member, is_scoped, links)
    return found


def _split_row(cell: Node) -> tuple[str, Node | None, str, Node] | None:
    """The text before the name, the name, the text after it, and the cell that holds the name."""
    if right_cell := cell.next:
        first, right = right_cell.first_child, right_cell.text()
        if first and first.tag in ("a", "b"):
            return tidy(cell.text()), first, right[len(first.text()) :], right_cell
        return tidy(cell.text()), None, right, right_cell
    # Up to 1.13, a member of an unnamed union is one cell, with its name after three spaces.
    for node in reversed(cell.css("a.el, b")):
        left, found, right = cell.text().rpartition(_INDENT + node.text())
        if found and left.strip() and node.prev and node.prev.text().endswith(_INDENT):
            return tidy(left), node, right, cell
    return None


def _place(cell: Node, named: Node | None, links: Links) -> tuple[str, str | None]:
    """The member's anchor, and the page that its name links to."""
    attributes = named.attributes if named else {}
    href = attributes.get("href")
    anchor = href.partition("#")[2] if href else ""
    if not anchor:
        row_class = cell.parent.attributes.get("class") if cell.parent else None
        mark = cell.css_first("a[id], a[name]")
        anchor = (mark and anchor_of(mark)) or (row_class or "").partition(":")[2].partition(" ")[0]
    if not href:
        return anchor, None
    target = None if attributes.get("class") == "elRef" else links.target(href)
    home = page_of(target or FOREIGN)
    return anchor, "" if home == links.stem else home


def _title(detail: Detail | None) -> str | None:
    node = detail.block.prev if detail else None
    while node and node.is_text_node:
        node = node.prev
    return node.text() if node and node.tag == "h2" else None


def _enumerators(cell: Node, enum: Member, is_scoped: bool, links: Links) -> list[Member]:
    """An enumerator's anchor extends its enum's. Undocumented ones have none, and are left out."""
    found: dict[str, Member] = {}
    for node in cell.css("a.el"):
        page, _, anchor = (links.target(node.attributes.get("href")) or "").partition("#")
        if enum.anchor in anchor and anchor != enum.anchor and anchor not in found:
            found[anchor] = enum._replace(
                anchor=anchor,
                name=text_of(node),
                home="" if page == links.stem else page,
                kind="enumvalue",
                type=None,
                enum=enum.name if is_scoped else None,
            )
    return list(found.values())
