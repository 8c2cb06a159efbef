"""Drops what we never read before a page's tree is built.

This only saves time, so it leaves alone a page that is not spelt just as Doxygen spells it.
"""

import re
from itertools import islice

_INHERITED = b'<tr class="inherit_header'
_HEADER = re.compile(_INHERITED + rb"[^>\n]*><td [^\n]*?</td></tr>\r?\n")
_UNMARKED_ROW = re.compile(rb'<tr class="memitem:\w+(?: template)?"')
_ANCHOR = rb':a[0-9a-f]{32}"'
_ROW = (
    rb'\n<tr class="(?:memitem'
    + _ANCHOR
    + rb"%s|(?:memdesc|separator)"
    + _ANCHOR
    + rb").*</tr>\r?$"
)
_MEMBER_ROWS, _METHOD_ROWS = (re.compile(_ROW % row, re.M) for row in (b"", rb"(?=[^\n(]*\()"))
_FIRST_BLOCK, _BLOCK_END = b'<div class="memitem">', b"\n</div>\n</div>\n"
_TEMPLATE_TITLE = re.compile(rb'<div class="title">[^\n]*&lt;')
_INLINE = re.compile(rb'<a (?:name|id)="(?:class|struct|union|interface)')
# A line that ends in `);`, and whose number links to nothing or to a member of a class.
_STATEMENT = re.compile(
    rb'(<span class="lineno">)(?:<a class="line" href="[./\w]*?(?:class|struct)\w+\.html#a\w+">)?'
    rb"( *\d+)(?:</a>)?</span>(.*\);)</div>(?=\r?\n)"
)
_SHAPES_A_HEAD = re.compile(rb'/\*|\*/|&quot;|"preprocessor"|>(?:class|struct|union)\b|[{}]')
_FRAGMENT = b'class="fragment"'
_TOOLTIP = b'\n<div class="ttc" '
_LINE_A_LINE = re.compile(rb'</div>\r?\n<div class="line">')
_INCLUDE = re.compile(rb"#(?:</span>[ \t]*<span[^>]*>)?[ \t]*(?:include|import).*")


def trim_page(body: bytes) -> bytes:
    """Drops inherited rows, which are most of a large site."""
    pieces, position = [], 0
    has_diagram = body.find(b"_map", 0, body.find(_INHERITED)) > 0
    while (start := body.find(_INHERITED, position)) >= 0:
        end = body.find(b"</table>", start)
        if end < 0 or not _HEADER.match(body, start):
            break
        pieces.append(body[position:start])
        # One header says where inherited rows start. Reading a diagram needs all their links.
        headers = _HEADER.finditer(body, start, end)
        pieces += [header[0] for header in islice(headers, None if has_diagram else 1)]
        position = _start_of_own_rows(body, start, end)
    return b"".join([*pieces, body[position:]])


def _start_of_own_rows(body: bytes, start: int, end: int) -> int:
    """Finds an author's group after the inherited rows. Its rows have no second class."""
    while (row := body.rfind(b'<tr class="memitem:', start, end)) >= 0:
        if not _UNMARKED_ROW.match(body, row):
            break
        end = row
    return end


def without_members(body: bytes, keeps_fields: bool) -> bytes:
    """Drops the rows and the blocks of members. A class's fields tell if a graph was left out."""
    start, end = body.find(_FIRST_BLOCK), body.rfind(_BLOCK_END)
    # Only the blocks may show a template's parameters, or a struct that has no page.
    if 0 < start < end and not (
        _TEMPLATE_TITLE.search(body, 0, start) or _INLINE.search(body, start)
    ):
        tail = body[end + len(_BLOCK_END) :]
        body = body[:start] + tail if tail.count(b"<div") <= tail.count(b"</div>") <= 3 else body
    return (_METHOD_ROWS if keeps_fields else _MEMBER_ROWS).sub(b"", body)


def trim_listing(body: bytes) -> bytes:
    """Keeps only the lines of code that might be includes."""
    start = body.find(b"\n", body.find(_FRAGMENT))
    end = body.rfind(b"</div><!-- fragment -->")
    if _FRAGMENT not in body or not 0 < start < end or not _LINE_A_LINE.search(body):
        return body
    includes = _INCLUDE.finditer(body, start, end)
    lines = (body[body.rfind(b"\n", 0, match.start()) + 1 : match.end()] for match in includes)
    return b"\n".join([body[:start], *lines, body[end:]])


def without_statements(listing: bytes) -> bytes:
    """Empties the lines of a listing that can be no part of a directive or of a class's head."""

    def emptied(line: re.Match[bytes]) -> bytes:
        is_needed = _SHAPES_A_HEAD.search(line[3]) or b"//" in line[3]
        return line[0] if is_needed else b"%s%s</span>;</div>" % (line[1], line[2])

    return _STATEMENT.sub(emptied, listing)


def without_tooltips(listing: bytes) -> bytes:
    """Drops the tooltips, which follow the last line of code, and which we never read."""
    start = listing.find(_TOOLTIP, max(listing.rfind(b'<div class="line"'), 0))
    end = listing.rfind(b"</div><!-- fragment -->")
    is_whole = listing.count(b"<div", start, end) == listing.count(b"</div>", start, end)
    return listing[:start] + listing[end:] if 0 < start < end and is_whole else listing
