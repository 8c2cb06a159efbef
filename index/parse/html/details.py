"""Reads the lower part of a page, where each documented member has a block."""

import re
from dataclasses import dataclass, field

from msgspec import Struct

from index.domain.declaration import Declaration
from index.domain.description import Description
from index.domain.facts import Member
from index.domain.names import MEMBER_ANCHOR, file_refid, tidy
from index.parse.html.embeds import read_pictures
from index.parse.html.markup import (
    Dom,
    Node,
    anchor_of,
    children,
    classes_of,
    previous_element,
    text_of,
)
from index.parse.links import Links


class Detail(Struct, frozen=True, kw_only=True):
    """What one block adds to its member's row."""

    labels: tuple[str, ...] | None = None
    defined_in: str | None = None
    is_callable: bool | None = None  # from the title, which ends in () for a function
    alias: str | None = None  # from 1.14 or so, a `using` of several lines shows its type only here
    enumerators: tuple[Member, ...] = ()


NO_DETAIL = Detail()


@dataclass
class Details:
    by_anchor: dict[str, Detail] = field(default_factory=dict)
    # A graph's stem, whether it is an SVG, and its member's anchor.
    pictures: list[tuple[str, bool, str]] = field(default_factory=list)
    inline_members: list[tuple[str, Member]] = field(default_factory=list)
    # With INLINE_GROUPED_CLASSES, a class's anchor and its block.
    inline_classes: list[tuple[str, Node]] = field(default_factory=list)


def take_details(dom: Dom, links: Links) -> Details:
    """Reads the blocks, and takes them out of the page, so that the rest is the page's own."""
    details = Details()
    blocks = [(block, *_lead(block)) for block in dom.css("div.memitem")]
    for block, _, _ in blocks:  # first, as one can lie inside another
        block.decompose(recursive=False)
    for block, anchor, title in blocks:
        if anchor:
            _read_block(anchor, title, block, links, details)
    return details


def _lead(block: Node) -> tuple[str | None, str | None]:
    """The anchor, and from 1.8.12 the title, that come just before a block."""
    before, title = previous_element(block), None
    if before and before.tag == "h2":
        title, before = before.text(), previous_element(before)
    if before and before.tag == "p":  # left open, in old versions
        before = next(reversed(children(before)), None)
    return anchor_of(before) if before and before.tag == "a" else None, title


def _read_block(anchor: str, title: str | None, block: Node, links: Links, into: Details) -> None:
    head, text = block.css_first("div.memproto"), block.css_first("div.memdoc")
    if not head or not text:
        return
    definition = text.css_first('p.definition > a[href]:not([href*="#"])')
    defined_in = links.of(definition).page if definition else None
    into.by_anchor[anchor] = Detail(
        labels=tuple(text_of(label) for label in head.css("span.mlabel")),
        defined_in=defined_in and file_refid(defined_in),
        is_callable="()" in title if title else None,
        alias=_alias(head, text),
        enumerators=tuple(filter(None, map(_enumerator, text.css("td.fieldname:first-child")))),
    )
    into.pictures += [(stem, is_svg, anchor) for stem, is_svg in read_pictures(text, links)]
    if not MEMBER_ANCHOR.match(anchor) and text.css_first("table.memberdecls"):
        into.inline_classes.append((anchor, block))
    fields = map(_inline_field, text.css("td.fieldtype"))
    into.inline_members.extend((anchor, member) for member in fields if member)


def _enumerator(cell: Node) -> Member | None:
    mark = cell.css_first("a[id], a[name]")
    anchor = anchor_of(mark) if mark else None
    if not anchor:
        return None
    return Member(
        anchor=anchor, name=text_of(cell), home="", declaration=Declaration(kind="enumvalue")
    )


def _alias(head: Node, text: Node) -> str | None:
    code = text.css_first("div.memdoc > b:first-child + div.fragment")
    if not code or not text_of(head.css_first("td.memname")).startswith("using "):
        return None
    return tidy(" ".join(line.text() for line in code.css("div.line")))


def _inline_field(type_cell: Node) -> Member | None:
    """A field of a struct that INLINE_SIMPLE_STRUCTS shows as a table in its owner's page."""
    cells = children(type_cell.parent) if type_cell.parent else []
    mark = type_cell.css_first("a[id], a[name]")
    anchor = anchor_of(mark) if mark else None
    if len(cells) != 3 or not anchor or "fieldname" not in classes_of(cells[1]):
        return None
    name, args = re.split(r"(?=[\[(]|$)", text_of(cells[1]).partition(":")[0], maxsplit=1)
    return Member(
        anchor=anchor,
        name=tidy(name),
        home="",
        declaration=Declaration(
            kind="variable", protection="public", type=text_of(type_cell) or None, args=args or None
        ),
        description=Description(brief=text_of(cells[2]) or None),
    )
