"""Reads the lower part of a page, where each documented member has a block."""

import re
from dataclasses import dataclass, field

from index.facts import Link, Member
from index.names import file_refid, tidy
from index.parse.embeds import is_frame, picture_of
from index.parse.links import Links
from index.parse.markup import Dom, Node, anchor_of, classes_of, text_of

_PARTS = "div.memitem, span.mlabel, p.definition, td.fieldtype, img[src], iframe[src], object[data]"


@dataclass(slots=True)
class Detail:
    block: Node
    labels: list[str] = field(default_factory=list)
    defined_in: str | None = None


@dataclass
class Details:
    by_anchor: dict[str, Detail] = field(default_factory=dict)
    pictures: list[tuple[str, bool, str | None]] = field(default_factory=list)
    inline_members: list[tuple[str, Member]] = field(default_factory=list)
    definition: Link | None = None  # of the page's own subject


def read_details(dom: Dom, links: Links) -> Details:
    """One pass in document order: whatever follows a block's start belongs to that member."""
    details = Details()
    anchor = detail = None
    for node in dom.css(_PARTS):
        tag = node.tag
        if tag == "div":
            anchor, detail = _anchor_before(node) or "?", Detail(node)
            details.by_anchor[anchor] = detail
        elif tag == "span":
            if detail:
                detail.labels.append(node.text())
        elif tag == "p":
            file = _defining_file(node, links)
            if detail:
                detail.defined_in = file.target if file else None
            else:
                details.definition = file
        elif tag == "td":
            if anchor and (member := _inline_field(node)):
                details.inline_members.append((anchor, member))
        elif is_frame(node.parent) and (picture := picture_of(node, links)):
            details.pictures.append((*picture, anchor))
    return details


def _anchor_before(block: Node) -> str | None:
    node = block.prev
    while node and node.tag not in ("a", "div"):
        node = node.prev
    return anchor_of(node) if node and node.tag == "a" else None


def _defining_file(sentence: Node, links: Links) -> Link | None:
    """Word order depends on the language, but the file's link is the one with no line anchor."""
    for node in sentence.iter():
        href = node.attributes.get("href")
        if href and "#" not in href and (target := links.target(href)):
            return Link(file_refid(target), node.text())
    return None


def _inline_field(type_cell: Node) -> Member | None:
    """With INLINE_SIMPLE_STRUCTS a struct's public fields are a table in its owner's page."""
    cells = list(type_cell.parent.iter()) if type_cell.parent else []
    mark = type_cell.css_first("a[id], a[name]")
    anchor = anchor_of(mark) if mark else None
    if len(cells) != 3 or not anchor or "fieldname" not in classes_of(cells[1]):
        return None
    name, args = re.split(r"(?=[\[(]|$)", text_of(cells[1]).partition(":")[0], maxsplit=1)
    field_type, brief = text_of(type_cell) or None, text_of(cells[2]) or None
    return Member(
        anchor, tidy(name), "", "variable", "public", False, None, field_type,
        args or None, brief,
    )  # fmt: skip
