"""Reads a page's summary tables: its members, and its lists of other pages."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from index.domain.description import Description
from index.domain.facts import FOREIGN, Entry, Kind, Member
from index.domain.names import CLASS_KEYWORDS, MEMBER_ANCHOR, tidy
from index.parse.html.declarations import SECTIONS, Section, declare, has_strangers
from index.parse.html.details import NO_DETAIL, Detail
from index.parse.html.indexes import file_entry
from index.parse.html.markup import (
    Dom,
    Node,
    anchor_of,
    next_element,
    previous_element,
    read_brief,
    text_of,
)
from index.parse.links import Links

_CELLS = (
    "td.memItemLeft, td.memTemplItemLeft, td.mdescRight, tr.inherit_header, td > h2,"
    " .memberdecls :is(td, th) > h3"
)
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


def read_tables(dom: Dom | Node, links: Links, details: dict[str, Detail], is_old: bool) -> Tables:
    """Reads all the tables. `is_old` says that the details have no labels.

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


def _runs(
    dom: Dom | Node, links: Links, is_old: bool, ancestors: set[str]
) -> list[tuple[str, list[Row]]]:
    """The rows under each heading."""
    rows: list[Row] = []
    runs = []
    for node in dom.css(_CELLS):
        tag = node.tag
        if tag != "td":
            # Inherited rows are not always marked, but they always follow such a header.
            rows = []
            runs.append((_heading(node, is_old) if tag != "tr" else "inherited", rows))
            if tag == "tr":
                ancestors.update(filter(None, (links.of(a).key for a in node.css("a"))))
        elif not previous_element(node):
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
    if node.tag == "h3":  # one that we cannot read may list friends, which only labels tell apart
        return ENGLISH_HEADINGS.get(text_of(node), "friends")
    return ENGLISH_HEADINGS.get(text_of(node), "inherited") if is_old else ""


def _list_entry(left: Node, kind: Kind, links: Links) -> list[Entry]:
    right = next_element(left)
    named = right.css_first("a.el, a.elRef, b") if right else None
    if not right or not named:
        return []
    link = links.of(named)
    if kind == Kind.FILE:
        listing = left.css_first("a[href]") or right.css_first("a[href]:not([class])")
        return [file_entry(link, links.of(listing).page if listing else None)]
    word = text_of(left).replace("type", "struct")  # Fortran
    return [Entry(kind=kind, link=link, keyword=word if word in CLASS_KEYWORDS else None)]


def _members(
    row: Row, parts: Parts, section: Section, links: Links, details: dict[str, Detail]
) -> list[Member]:
    """The row's member, then its enumerators. An anonymous enum gives only those."""
    (cell, brief), (left, named, name, right) = row, parts
    anchor, home = _place(cell, named, links)
    detail = details.get(anchor, NO_DETAIL)
    right = f"= {detail.alias.removeprefix('=')}" if detail.alias and not right.strip() else right
    declaration = declare(section, left, right, detail.labels, detail.is_callable)
    if not declaration or not anchor:
        return []
    member = Member(
        anchor=anchor,
        name=tidy(name),
        home=home,
        declaration=declaration,
        description=Description(brief=read_brief(brief) if brief else None),
        defined_in=detail.defined_in,
    )
    found = [member] if name and "@" not in name else []
    if declaration.kind == "enum":
        is_scoped = tidy(left) != "enum" or "strong" in (detail.labels or ())
        found += _enumerators(next_element(cell) or cell, member, is_scoped, links)
    return found


def _split_row(cell: Node) -> Parts:
    left, right_cell = cell.text(), next_element(cell)
    if right_cell and (first := next(right_cell.iter(include_text=True, skip_empty=True), None)):
        name = first.text().strip() if first.tag in ("a", "b") else ""
        return left, first if name else None, name, right_cell.text().lstrip()[len(name) :]
    # Up to 1.13, a member of an unnamed union is one cell, with its name after three spaces.
    for node in reversed(cell.css("a.el, b")):
        before, found, after = left.rpartition(_INDENT + node.text())
        if found and before.strip():
            return before, node, node.text(), after
    return left, None, "", ""


def _place(cell: Node, named: Node | None, links: Links) -> tuple[str, str | None]:
    """The member's anchor, and the page that its name links to."""
    attributes = named.attributes if named else {}
    target = links.target(attributes.get("href"))
    if target and target.anchor:
        anchor = target.anchor
    else:
        mark = cell.css_first("a[id], a[name]")
        anchor = (mark and anchor_of(mark)) or _row_anchor(cell)
    if "href" not in attributes:
        return anchor, None
    if not target or attributes.get("class") == "elRef":
        return anchor, FOREIGN
    return anchor, "" if target.page == links.stem else target.page


def _enumerators(cell: Node, enum: Member, is_scoped: bool, links: Links) -> list[Member]:
    """The linked names in an enum's row whose anchors extend the enum's."""
    found: dict[str, Member] = {}
    for node in cell.css("a.el"):
        page, anchor = links.of(node).target or ("", "")
        if enum.anchor in anchor and anchor != enum.anchor and anchor not in found:
            found[anchor] = Member(
                anchor=anchor,
                name=text_of(node),
                home="" if page == links.stem else page,
                declaration=replace(enum.declaration, kind="enumvalue", type=None),
                defined_in=enum.defined_in,
                enum=enum.name,
                is_scoped=is_scoped,
            )
    return list(found.values())
