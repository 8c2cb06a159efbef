"""Reads includes from a file's page, from its listing, and from relation pages."""

import re

from doxygen_to_sqlite.domain.errors import Unreadable
from doxygen_to_sqlite.domain.facts import FOREIGN, Include, Relation
from doxygen_to_sqlite.domain.names import file_refid, tidy
from doxygen_to_sqlite.domain.target import Link
from doxygen_to_sqlite.parse.html.markup import (
    Dom,
    HtmlNode,
    children,
    next_element,
    read_crumbs,
    text_of,
)
from doxygen_to_sqlite.parse.links import Links

_DIRECTIVE = re.compile(r'#\s*(?:include(?:_next)?|import)\s*(?:"([^"]+)"|<([^>]+)>)')
_IMPORT = re.compile(r'import (?:"([^"]+)"|<?([\w.*:/]+)>?);')


def read_include_list(dom: Dom, links: Links) -> tuple[Include, ...]:
    """A file page's includes: each a <code> and a line break, outside any paragraph."""
    lines = dom.css("div.textblock > code, div.contents > code, body > code")
    found = (
        _include(line, links)
        for line in lines
        if (after := next_element(line)) and after.tag == "br"
    )
    return tuple(filter(None, found))


def read_listed_includes(dom: Dom, links: Links) -> tuple[Include, ...]:
    found: dict[str, Include] = {}
    for span in dom.css(".fragment span.preprocessor"):
        if span.text().lstrip().startswith("#") and (include := _include(span, links)):
            found.setdefault(include.spelling, include)
    return tuple(found.values())


def _include(node: HtmlNode, links: Links) -> Include | None:
    text = tidy(node.text())
    found = _DIRECTIVE.match(text) or _IMPORT.fullmatch(text)
    if not found:
        return None
    link = node.css_first("a[href]")
    led = links.of(link) if link else Link(None, "")
    target = led.page
    style = '"' if found[1] else "<" if text.startswith("#") else "import"
    is_foreign = link is not None and target is None
    return Include(
        found[1] or found[2],
        FOREIGN if is_foreign else target and file_refid(target),
        style,
        led.outside,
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
    return Relation(links.stem, crumbs[-1].page if crumbs else None, tuple(pairs))


def _path(cell: HtmlNode, links: Links) -> tuple[Link, ...]:
    return tuple(links.of(part) for part in children(cell)) or (Link(None, text_of(cell)),)
