"""Reads includes from a file's page, from its listing, and from relation pages."""

import re

from index.errors import Unreadable
from index.facts import FOREIGN, Include, Link, Relation
from index.names import file_refid, tidy
from index.parse.links import Links
from index.parse.markup import Dom, Node, read_crumbs, text_of

_DIRECTIVE = re.compile(r'#\s*(?:include(?:_next)?|import)\s*(?:"([^"]+)"|<([^>]+)>)')
_IMPORT = re.compile(r'import (?:"([^"]+)"|<?([\w.*:/]+)>?);')
_LISTING_LINE = re.compile(rb"^.*#[ \t]*(?:include|import).*$", re.M)
_FRAGMENT = b'class="fragment"'


def read_include_list(dom: Dom, links: Links) -> tuple[Include, ...]:
    """Each is a <code> and a line break, outside any paragraph of the author's."""
    lines = dom.css("div.textblock > code, div.contents > code, body > code")
    found = (_include(line, links) for line in lines if line.next and line.next.tag == "br")
    return tuple(filter(None, found))


def trim_listing(body: bytes) -> bytes:
    """Keeps only the lines of code that might be includes."""
    start = body.find(b"\n", body.find(_FRAGMENT))
    end = body.rfind(b"</div><!-- fragment -->")
    if _FRAGMENT not in body or not 0 < start < end:
        return body
    lines = _LISTING_LINE.findall(body, start, end)
    return b"\n".join([body[:start], *lines, body[end:]])


def read_listing(dom: Dom, links: Links) -> tuple[Include, ...]:
    found: dict[str, Include] = {}
    for span in dom.css(".fragment span.preprocessor"):
        if span.text().lstrip().startswith("#") and (include := _include(span, links)):
            found.setdefault(include.spelling, include)
    return tuple(found.values())


def _include(node: Node, links: Links) -> Include | None:
    text = tidy(node.text())
    found = _DIRECTIVE.match(text) or _IMPORT.fullmatch(text)
    if not found:
        return None
    link = node.css_first("a[href]")
    target = links.of(link).target if link else None
    style = '"' if found[1] else "<" if text.startswith("#") else "import"
    is_foreign = link is not None and target is None
    return Include(
        found[1] or found[2], FOREIGN if is_foreign else target and file_refid(target), style
    )


def read_relation(dom: Dom, links: Links) -> Relation:
    if not dom.css_first("table.dirtab"):
        raise Unreadable("it has no table of includes")
    pairs = []
    for row in dom.css("table.dirtab tr"):
        cells = row.css("td")
        if len(cells) == 2:
            pairs.append((_path(cells[0], links), _path(cells[1], links)))
    crumbs = read_crumbs(dom, links)
    return Relation(links.stem, crumbs[-1].target if crumbs else None, tuple(pairs))


def _path(cell: Node, links: Links) -> tuple[Link, ...]:
    return tuple(links.of(part) for part in cell.iter()) or (Link(None, text_of(cell)),)
