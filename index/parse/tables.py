"""Reads a page's summary tables: its members, and its lists of other pages."""

from dataclasses import dataclass, field

from index.facts import FOREIGN, Entry, Kind, Member
from index.names import CLASS_KEYWORDS, tidy
from index.parse.declarations import SECTIONS, Section, declare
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
    rows: list[tuple[Node, Section]] = []
    briefs: dict[int, Node] = {}
    heading = "inherited"
    for node in dom.css(_CELLS):
        tag = node.tag
        if tag == "h2":
            heading = _heading(node, is_old)
        elif tag == "tr":
            # Inherited rows are not always marked, but they always follow such a header.
            heading = "inherited"
            tables.ancestors.update(filter(None, (links.of(a).target for a in node.css("a"))))
        elif heading in _SKIPPED:
            continue
        elif (before := node.prev) and before.tag == "td":  # only a brief is not first in its row
            briefs.setdefault(-1 if heading in _LISTS else len(rows) - 1, node)
        elif heading in _LISTS:
            tables.entries.extend(_list_entry(node, _LISTS[heading], links))
        else:
            rows.append((node, SECTIONS.get(heading, _AUTHORS_GROUP)))
    for number, (cell, section) in enumerate(rows):
        tables.members += _members(
            cell, briefs.get(number), section, links, {} if is_old else details
        )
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
    cell: Node, brief: Node | None, section: Section, links: Links, details: dict[str, Detail]
) -> list[Member]:
    """The row's member, then its enumerators. An anonymous enum gives only those."""
    left, named, name, right = _split_row(cell)
    anchor, home = _place(cell, named, links)
    labels, defined_in, is_callable = details.get(anchor) or (None, None, None)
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


def _split_row(cell: Node) -> tuple[str, Node | None, str, str]:
    """The text before the name, the name's element and text, and the text after it."""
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
        row_class = cell.parent.attributes.get("class") if cell.parent else None
        mark = cell.css_first("a[id], a[name]")
        anchor = (mark and anchor_of(mark)) or (row_class or "").partition(":")[2].partition(" ")[0]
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
                enum=enum.name if is_scoped else None,
            )
    return list(found.values())
