"""Reads includes from a file's page, from its listing, and from relation pages."""

import re

from ...domain.errors import Unreadable
from ...domain.facts import FOREIGN, Include, Relation
from ...domain.names import file_refid, tidy
from ...domain.target import Link
from ..links import Links
from .markup import Dom, HtmlNode, children, next_element, read_crumbs, text_of

_DIRECTIVE = re.compile(r'#\s*(?:include(?:_next)?|import)\s*(?:"([^"]+)"|<([^>]+)>)')
_IMPORT = re.compile(r'import (?:"([^"]+)"|<?([\w.*:/]+)>?);')


def read_include_list(dom: Dom, links: Links) -> tuple[Include, ...]:
    """Reads a file page's includes: each is a <code> and a line break, outside any paragraph."""
    lines = dom.css("div.textblock > code, div.contents > code, body > code")
    includes = (
        _include(line.text(), line.css_first("a[href]"), links)
        for line in lines
        if (after := next_element(line)) and after.tag == "br"
    )
    return tuple(filter(None, includes))


def read_listed_includes(dom: Dom, links: Links) -> tuple[Include, ...]:
    includes: dict[str, Include] = {}
    for span in dom.css(".fragment span.preprocessor"):
        text, link = span.text().strip(), None
        if text == "#" and span.parent and span.parent.tag == "div":
            # CLANG_ASSISTED_PARSING gives each token a span, and puts the link beside them.
            text = "#" + span.parent.text().partition("#")[2]
            labelled = (node for node in children(span.parent) if node.tag == "a" and node.text())
            link = next(labelled, None)
        if text[:1] != "#":
            continue
        if include := _include(text, link or span.css_first("a[href]"), links):
            includes.setdefault(include.spelling, include)
    return tuple(includes.values())


def _include(text: str, link: HtmlNode | None, links: Links) -> Include | None:
    text = tidy(text)
    directive = _DIRECTIVE.match(text) or _IMPORT.fullmatch(text)
    if not directive:
        return None
    header = links.of(link) if link else Link(None, "")
    target = header.page
    style = '"' if directive[1] else "<" if text.startswith("#") else "import"
    is_foreign = link is not None and target is None
    file = FOREIGN if is_foreign else target and file_refid(target)
    return Include(directive[1] or directive[2], file, style, header.outside)


def read_relation(dom: Dom, links: Links) -> Relation:
    if not dom.css_first("table.dirtab"):
        raise Unreadable("it has no table of includes")
    pairs = []
    for row in dom.css("table.dirtab tr"):
        cells = row.css("td")
        if len(cells) == 2:
            pairs.append((_path(cells[0], links), _path(cells[1], links)))
    return Relation(links.stem, read_crumbs(dom, links), tuple(pairs))


def _path(cell: HtmlNode, links: Links) -> tuple[Link, ...]:
    return tuple(links.of(part) for part in children(cell)) or (Link(None, text_of(cell)),)
