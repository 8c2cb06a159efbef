"""Reads the lower part of a page, where each documented member has a block.

The blocks are most of a page and little in them matters, so they are scanned, never built into
a tree. A block that is not recognised only leaves its member's labels unknown.
"""

import html
import re
from functools import lru_cache
from typing import NamedTuple

from index.facts import Member
from index.names import MEMBER_ANCHOR, file_refid, tidy
from index.parse.links import Links, locate
from index.parse.markup import Node, anchor_of, build_dom, classes_of, text_of

_BLOCK = b'<div class="memitem">'
# The anchor, and from 1.8.12 a title, come just before the block.
_LEAD = re.compile(rb'<a (?:class="anchor" )?(?:id|name)="([^"]+)"[^>]*></a>\s*(<h2.*</h2>)?\s*$')
_LABEL = re.compile(rb'<span class="mlabel[ "][^>]*>([^<]*)')
_DEFINITION = re.compile(rb'<p class="definition">[^\n]*?href="([^"#]+)"')
_PICTURE = re.compile(
    rb'<div class="(?:center|zoom)"><(?:img|iframe|object)[^>]* (?:src|data)="([^"]+)"'
)
_TAIL = re.compile(
    rb'<hr[^>]*>[^<]*<ul>(?!.*</div>\s*</div>\s*<hr)|</div><!-- contents -->|<div id="nav-path"',
    re.S,
)
_LONG_ALIAS = re.compile(rb'<div class="memdoc">\s*<b>[^<]*</b><div class="fragment">')
MAX_BLOCK_TAGS = 100_000


class Detail(NamedTuple):
    labels: tuple[str, ...]
    defined_in: str | None
    is_callable: bool | None  # from the title, which ends in () for a function
    alias: str | None  # from 1.14 or so, a `using` of several lines shows its type only here


class Details(NamedTuple):
    by_anchor: dict[str, Detail]
    pictures: list[tuple[str, bool, str]]  # stem, whether it is an SVG, and the member's anchor
    inline_members: list[tuple[str, Member]]
    inline_classes: list[tuple[str, bytes]]  # anchor and block, with INLINE_GROUPED_CLASSES


def cut_details(body: bytes, links: Links) -> tuple[bytes, Details]:
    """Returns the page without its blocks, and what they say."""
    details = Details({}, [], [], [])
    head, *blocks = body.split(_BLOCK)
    if not blocks:
        return body, details
    # After the last block come a class's list of files, and the end of the page.
    tail = _TAIL.search(blocks[-1])
    blocks[-1], rest = (
        (blocks[-1][: tail.start()], blocks[-1][tail.start() :]) if tail else (blocks[-1], b"")
    )
    before = head
    for block in blocks:
        start = before.rfind(b"<a ", 0, before.rfind(b'"></a>'))
        if lead := _LEAD.match(before, start):
            _read_block(lead[1].decode(errors="replace"), lead[2], block, links, details)
        before = block
    return head + rest, details


def _read_block(
    anchor: str, title: bytes | None, block: bytes, links: Links, into: Details
) -> None:
    text_start = block.find(b'<div class="memdoc">')
    definition = _DEFINITION.search(block, text_start)
    into.by_anchor[anchor] = Detail(
        _labels(*_LABEL.findall(block, 0, text_start)),
        _file(definition[1], links.in_subdir) if definition else None,
        b"()" in title if title else None,
        _alias(block) if _LONG_ALIAS.match(block, text_start) else None,
    )
    if b'class="dyncontent' in block:
        for address in _PICTURE.findall(block):
            if found := locate(html.unescape(address.decode(errors="replace")), links.in_subdir):
                into.pictures.append((found[0], found[1] == "svg", anchor))
    if not MEMBER_ANCHOR.match(anchor) and b'<table class="memberdecls' in block:
        into.inline_classes.append((anchor, block))
    if b'<td class="fieldtype">' in block:
        fields = map(_inline_field, build_dom(block, MAX_BLOCK_TAGS).css("td.fieldtype"))
        into.inline_members.extend((anchor, field) for field in fields if field)


def _alias(block: bytes) -> str | None:
    if b'"memname">using ' not in block:
        return None
    code = build_dom(block, MAX_BLOCK_TAGS).css_first("div.fragment")
    return tidy(" ".join(line.text() for line in code.css("div.line"))) if code else None


@lru_cache(maxsize=256)
def _labels(*labels: bytes) -> tuple[str, ...]:
    return tuple(label.decode(errors="replace") for label in labels)


@lru_cache(maxsize=256)
def _file(address: bytes, in_subdir: bool) -> str | None:
    found = locate(address.decode(errors="replace"), in_subdir)
    return file_refid(found[0]) if found else None


def _inline_field(type_cell: Node) -> Member | None:
    """With INLINE_SIMPLE_STRUCTS a struct's public fields are a table in its owner's page."""
    cells = list(type_cell.parent.iter()) if type_cell.parent else []
    mark = type_cell.css_first("a[id], a[name]")
    anchor = anchor_of(mark) if mark else None
    if len(cells) != 3 or not anchor or "fieldname" not in classes_of(cells[1]):
        return None
    name, args = re.split(r"(?=[\[(]|$)", text_of(cells[1]).partition(":")[0], maxsplit=1)
    return Member(
        anchor,
        tidy(name),
        home="",
        kind="variable",
        protection="public",
        is_static=False,
        virtualness=None,
        type=text_of(type_cell) or None,
        args=args or None,
        brief=text_of(cells[2]) or None,
    )
