"""Turns a document's bytes into its facts, with no input or output of its own.

It may import `text`, `domain` and `crawler.recognise`.
"""

import hashlib
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ..domain.declaration import Declaration
from ..domain.description import Description
from ..domain.errors import Unreadable
from ..domain.facts import (
    LARGEST_IMAGE_MB,
    Artifact,
    Facts,
    Image,
    Kind,
    Listing,
    ParsedMember,
    ParsedPage,
)
from ..domain.names import has_includes, is_header, stem_of
from .graphs.dot import draw_dot
from .graphs.meaning import interpret
from .graphs.svg import draw_svg
from .html.includes import read_relation
from .html.indexes import read_index, read_member_index
from .html.kinds import is_guide, kind_of_graph, kind_of_page
from .html.listings import read_listing
from .html.markup import build_dom, check_page, check_tag_count
from .html.page_lists import read_page_list
from .html.pages import read_member_list, read_page
from .html.trim import (
    trim_listing,
    trim_page,
    without_members,
    without_statements,
    without_tooltips,
)
from .links import NO_ROOTS, Links, Roots, roots_shown
from .source.declarations import read_header

_TAGS_PER_MEGABYTE = 12_500
_LONGEST_HEADER = 2**19  # whose declarations are read. A longer one holds a whole crawl up


class Reading(NamedTuple):
    """Says how every document of a site is to be parsed."""

    max_document_mb: int = 64
    roots: Roots = NO_ROOTS
    structure_only: bool = False

    @property
    def max_tags(self) -> int:
        return self.max_document_mb * _TAGS_PER_MEGABYTE


_AS_USUAL = Reading()


def read_artifact(path: str, kind: Kind, body: bytes, reading: Reading = _AS_USUAL) -> Artifact:
    """Parses a document. It never raises, as one bad document must not end a crawl."""
    facts = problem = None
    try:
        kind, facts = parse(path, kind, body, reading)
    except Unreadable as error:
        problem = str(error)
    except Exception as error:
        problem = f"its layout is not one that we know ({type(error).__name__}: {error})"
    return Artifact(path, kind, len(body), hashlib.sha256(body).hexdigest(), facts, problem)


def parse(
    path: str, kind: Kind, body: bytes, reading: Reading = _AS_USUAL
) -> tuple[Kind, Facts | None]:
    """Returns a document's kind, which its content may settle, and its facts."""
    max_tags, roots, structure_only = reading.max_tags, reading.roots, reading.structure_only
    if not body or body.isspace():
        raise Unreadable("it is empty")
    if kind == Kind.IMAGE:
        return kind, Image(body if len(body) <= LARGEST_IMAGE_MB * 2**20 else None)
    if path.endswith((".dot", ".svg")):
        kind = kind_of_graph(stem_of(path)) if kind == Kind.UNKNOWN else kind
        if kind == Kind.OTHER:
            return kind, None
        if path.endswith(".dot"):
            return interpret(draw_dot(body), kind)
        check_tag_count(body, max_tags)
        return interpret(draw_svg(body, Links(path, roots)), kind)
    if kind == Kind.PAGE_LIST:
        return kind, read_page_list(path, body, Links(path, roots), max_tags)
    body = untrimmed = check_page(body)
    if kind == Kind.SOURCE:
        return kind, _listing(path, body, reading)
    body = trim_listing(body) if kind == Kind.LISTING else trim_page(body)
    if structure_only and kind in (Kind.CLASS, Kind.FILE, Kind.NAMESPACE):
        body = without_members(body, keeps_fields=kind == Kind.CLASS)
    dom = build_dom(body, max_tags)
    links = Links(path, roots | roots_shown(dom))
    kind = kind_of_page(links.stem, dom) if kind == Kind.UNKNOWN else kind
    match kind:
        case Kind.GUIDE if not is_guide(dom):
            return Kind.OTHER, None
        case Kind.OTHER:
            return kind, None
        case Kind.INDEX:
            return kind, read_index(body, dom, links)
        case Kind.MEMBER_INDEX:
            return kind, read_member_index(dom, links)
        case Kind.RELATION:
            return kind, read_relation(dom, links)
        case Kind.MEMBER_LIST:
            return kind, read_member_list(dom, links)
    page = read_page(kind, body, dom, links, with_text=not structure_only)
    if kind == Kind.LISTING:
        # Its includes stand even if its text is too long to read. Coverage counts such headers.
        with suppress(Unreadable):
            page = _with_listing(page, _listing(path, untrimmed, reading), structure_only)
    return kind, _structure_of(page) if structure_only else page


def _with_listing(page: ParsedPage, listing: Listing, structure_only: bool) -> ParsedPage:
    """Gives the page of a file that has only a listing its includes and its declarations."""
    if is_header(page.file_name) and not structure_only and len(listing.text) < _LONGEST_HEADER:
        members, unsure = read_header(listing.text)
        listing = replace(listing, members=members, unsure=unsure)
    has_own = has_includes(page.file_name) or page.includes
    return replace(page, listing=listing, includes=listing.includes if has_own else ())


def _structure_of(page: ParsedPage) -> ParsedPage:
    """Keeps of a page's text only the brief, and of its members only what shows structure."""
    traces = (
        ParsedMember(
            "",
            "",
            m.home,
            Declaration(m.declaration.kind, type=m.declaration.type),
            defined_in=m.defined_in,
        )
        for m in page.members
    )
    inline = [(anchor, Description(text.brief)) for anchor, text in page.inline_descriptions]
    return replace(
        page,
        description=Description(page.description.brief),
        inline_descriptions=tuple(inline),
        members=tuple(dict.fromkeys(traces)),
        anchors=(),
        unread_text=None,
    )


def _listing(path: str, body: bytes, reading: Reading) -> Listing:
    body = without_statements(body) if reading.structure_only else body
    dom = build_dom(without_tooltips(body), reading.max_tags)
    listing = read_listing(dom, Links(path, reading.roots | roots_shown(dom)))
    return replace(listing, text="") if reading.structure_only else listing
