"""Pure functions from a document's bytes to its facts."""

import hashlib

from index.errors import Unreadable
from index.facts import Artifact, Facts, Kind
from index.names import stem_of
from index.parse.details import cut_details
from index.parse.dot import draw_dot
from index.parse.graphs import interpret
from index.parse.includes import read_relation, trim_listing
from index.parse.indexes import read_index, read_page_list
from index.parse.kinds import kind_of_graph, kind_of_page
from index.parse.links import Links
from index.parse.markup import build_dom, check_page, check_tag_count
from index.parse.pages import read_member_list, read_page, trim_page
from index.parse.svg import draw_svg

TAGS_PER_MEGABYTE = 12_500
_DEFAULT_MAX_TAGS = 64 * TAGS_PER_MEGABYTE


def read_artifact(
    path: str, kind: Kind, body: bytes, max_tags: int = _DEFAULT_MAX_TAGS
) -> Artifact:
    """Never raises: one bad document must not end a crawl."""
    facts = problem = None
    try:
        kind, facts = parse(path, kind, body, max_tags)
    except Unreadable as error:
        problem = str(error)
    except Exception as error:
        problem = f"its layout is not one that we know ({type(error).__name__}: {error})"
    return Artifact(path, kind, len(body), hashlib.sha256(body).hexdigest(), facts, problem)


def parse(
    path: str, kind: Kind, body: bytes, max_tags: int = _DEFAULT_MAX_TAGS
) -> tuple[Kind, Facts | None]:
    """Returns the kind too, since the content may settle it."""
    if not body or body.isspace():
        raise Unreadable("it is empty")
    if path.endswith((".dot", ".svg")):
        kind = kind_of_graph(stem_of(path)) if kind == Kind.UNKNOWN else kind
        if kind == Kind.OTHER:
            return kind, None
        if path.endswith(".dot"):
            return interpret(draw_dot(body), kind)
        check_tag_count(body, max_tags)
        return interpret(draw_svg(path, body), kind)
    links = Links(path)
    if kind == Kind.PAGE_LIST:
        return kind, read_page_list(body, links)
    body = check_page(body)
    body = trim_listing(body) if kind == Kind.LISTING else trim_page(body)
    body, details = cut_details(body, links)
    dom = build_dom(body, max_tags)
    kind = kind_of_page(links.stem, dom) if kind == Kind.UNKNOWN else kind
    match kind:
        case Kind.OTHER:
            return kind, None
        case Kind.INDEX:
            return kind, read_index(body, dom, links)
        case Kind.RELATION:
            return kind, read_relation(dom, links)
        case Kind.MEMBER_LIST:
            return kind, read_member_list(dom, links)
    return kind, read_page(kind, body, dom, links, details)
