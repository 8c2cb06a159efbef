"""Reads a page's summary tables: its members, and its lists of other pages."""

from dataclasses import dataclass, field

from index.facts import FOREIGN, Entry, Kind, Member
from index.names import CLASS_KEYWORDS, MEMBER_ANCHOR, tidy
from index.parse.declarations import SECTIONS, Section, declare, has_strangers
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
_INDENT = "\xa0" * 3
_AUTHORS_GROUP = Section()
# Before 1.7, and in a class shown inside another page, a heading has no anchor.
ENGLISH_HEADINGS = {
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


Row = tuple[Node, Node | None]  # its first cell, and its brief
Parts = tuple[str, Node | None, str, str]  # before the name; its element and text; after it


def read_tables(dom: Dom, links: Links, details: dict[str, Detail], is_old: bool) -> Tables:
    """`is_old`: before 1.8.1, where details have no labels.

    An author's group with no heading runs on in the table before it, whatever that one lists.
    """
    tables = Tables()
    details = {} if is_old else details
    for heading, rows in _runs(dom, links, is_old, tables.ancestors):
        section = SECTIONS.get(heading, _AUTHORS_GROUP)
        if heading in _LISTS:
            listed = (cell for cell, _ in rows if not MEMBER_ANCHOR.fullmatch(_row_anchor(cell)))
            for cell in listed:
                tables.entries += _list_entry(cell, _LISTS[heading], links)
        if heading in _LISTS or heading in _SKIPPED:
            rows = [row for row in rows if _runs_on(row[0], heading, details)]
        parts = [_split_row(cell) for cell, _ in rows]
        if has_strangers(section, [(left, right) for left, _, _, right in parts]):
            section = _AUTHORS_GROUP
        for row, row_parts in zip(rows, parts, strict=True):
            tables.members += _members(row, row_parts, section, links, details)
    return tables


def _runs(dom: Dom, links: Links, is_old: bool, ancestors: set[str]) -> list[tuple[str, list[Row]]]:
    """The rows under each heading."""
    rows: list[Row] = []
    runs = []
    for node in dom.css(_CELLS):
        tag = node.tag
        if tag != "td":
            # Inherited rows are not always marked, but they always follow such a header.
            rows = []
            runs.append((_heading(node, is_old) if tag == "h2" else "inherited", rows))
            if tag == "tr":
                ancestors.update(filter(None, (links.of(a).target for a in node.css("a"))))
        elif not (before := node.prev) or before.tag != "td":
            rows.append((node, None))
        elif rows:
            rows[-1] = rows[-1][0], node
    return runs


def _runs_on(cell: Node, heading: str, details: dict[str, Detail]) -> bool:
    """Whether a row under a heading that is not for members is one of the page's own."""
    anchor = _row_anchor(cell)
    if not MEMBER_ANCHOR.fullmatch(anchor):
        return False
    # Only a member's own page defines its anchor. Among friends, only labels can tell.
    is_defined_here = heading == "inherited" and cell.css_first("a[id]") is not None
    return anchor in details or heading in _LISTS or is_defined_here


def _row_anchor(cell: Node) -> str:
    row_class = cell.parent.attributes.get("class") if cell.parent else None
    return (row_class or "").partition(":")[2].partition(" ")[0]


def _heading(node: Node, is_old: bool) -> str:
    mark = node.css_first("a[name], a[id]")
    if mark:
        return anchor_of(mark) or ""
    return ENGLISH_HEADINGS.get(text_of(node), "inherited") if is_old else ""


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
    row: Row, parts: Parts, section: Section, links: Links, details: dict[str, Detail]
) -> list[Member]:
    """The row's member, then its enumerators. An anonymous enum gives only those."""
    (cell, brief), (left, named, name, right) = row, parts
    anchor, home = _place(cell, named, links)
    labels, defined_in, is_callable, alias = details.get(anchor) or (None, None, None, None)
    right = f"= {alias.removeprefix('=')}" if alias and not right else right
    declaration = declare(section, left, right, labels, is_callable)
    if not declaration or not anchor:
        return []
    member = Member(
        anchor, tidy(name), home, *declaration, read_brief(brief) if brief else None, defined_in
    )
    found = [member] if name and "@" not in name else []
    if member.kind == "enum":
        is_scoped = tidy(left) != "enum" or "strong" in (labels or ())
        found += _enumerators(cell.next or cell, member, is_scoped, links)
    return found


def _split_row(cell: Node) -> Parts:
    left, right_cell = cell.text(), cell.next
    if right_cell and (first := right_cell.first_child):
        name = first.text() if first.tag in ("a", "b") else ""
        return left, first if name else None, name, right_cell.text()[len(name) :]
    # Up to 1.13, a member of an unnamed union is one cell, with its name after three spaces.
    for node in reversed(cell.css("a.el, b")):
        before, found, after = left.rpartition(_INDENT + node.text())
        if found and before.strip():
            return before, node, node.text(), after
    return left, None, "", ""


def _place(cell: Node, named: Node | None, links: Links) -> tuple[str, str | None]:
    """The member's anchor, and the page that its name links to."""
    attributes = named.attributes if named else {}
    address, _, anchor = (attributes.get("href") or "").partition("#")
    if not anchor:
        mark = cell.css_first("a[id], a[name]")
        anchor = (mark and anchor_of(mark)) or _row_anchor(cell)
    if "href" not in attributes:
        return anchor, None
    if attributes.get("class") == "elRef":
        return anchor, FOREIGN
    home = links.target(address) if address else links.stem
    return anchor, "" if home == links.stem else home or FOREIGN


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
                brief=None,
                enum=enum.name,
                is_scoped=is_scoped,
            )
    return list(found.values())
