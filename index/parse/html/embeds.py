"""Finds the graphs that a page shows, and what kind each is."""

import re

from ...domain.facts import CALL_GRAPHS, Embed, Kind
from ...domain.graph_names import SUFFIXES, split_graph_name
from ...domain.names import RELATION_PAGE, last_part, published_stem
from ..links import Links
from .markup import Dom, HtmlNode

_KINDS_ON_PAGE = {
    Kind.CLASS: (Kind.SOME_CLASS_GRAPH, Kind.INHERITANCE_GRAPH, Kind.COLLABORATION_GRAPH),
    Kind.FILE: (Kind.SOME_FILE_GRAPH, Kind.INCLUDE_GRAPH, Kind.INCLUDED_BY_GRAPH),
    Kind.DIRECTORY: (Kind.DIRECTORY_GRAPH, Kind.DIRECTORY_GRAPH),
}
_FAILED_SVG = re.compile(rb'<div class="(?:center|zoom)">\s*<!-- SVG \d+ -->')


def picture_of(node: HtmlNode, links: Links) -> tuple[str, bool] | None:
    """Returns the stem of an embedded picture, and whether it is an SVG."""
    attributes = node.attributes
    document = links.locate(attributes.get("src") or attributes.get("data") or "")
    return (document[0], document[1] == ".svg") if document else None


def read_pictures(dom: Dom | HtmlNode, links: Links) -> list[tuple[str, bool]]:
    """Finds Doxygen's own graphs, which sit in frames that an author's pictures lack."""
    nodes = dom.css(":is(div.center, div.zoom, center) > :is(img, iframe, object)")
    return [picture for node in nodes if (picture := picture_of(node, links))]


def call_graphs(pictures: list[tuple[str, bool, str]]) -> tuple[Embed, ...]:
    """Picks out the call graphs, given each picture with the anchor of its member."""
    embeds = []
    for stem, is_svg, anchor in pictures:
        named = split_graph_name(stem)
        if named and named[1] in CALL_GRAPHS:
            embeds.append(Embed(stem, named[1], is_svg, anchor))
        elif _is_short_or_hashed(stem) and anchor.startswith(("a", "ga")):
            embeds.append(Embed(stem, Kind.SOME_CALL_GRAPH, is_svg, anchor))
    return tuple(embeds)


def name_graphs(
    pictures: list[tuple[str, bool]], kind: Kind, body: bytes, links: Links
) -> tuple[Embed, ...]:
    embeds = []
    vague_kind, *kinds = _KINDS_ON_PAGE.get(kind, (None,))
    dot_graphs = [(stem, is_svg) for stem, is_svg in pictures if stem != links.stem]
    for position, (stem, is_svg) in enumerate(dot_graphs if vague_kind else ()):
        named = split_graph_name(stem)
        if named and named[1] in kinds:
            embeds.append(Embed(stem, named[1], is_svg))
        elif vague_kind and _is_short_or_hashed(stem):
            graph_kind = kinds[position] if len(dot_graphs) == len(kinds) else vague_kind
            embeds.append(Embed(stem, graph_kind, is_svg))
    if b"<!-- SVG " in body and _FAILED_SVG.search(body) and not _is_short_or_hashed(links.stem):
        # The page names no file, but the DOT that dot choked on is usually still there.
        embedded_kinds = {embed.kind for embed in embeds}
        for suffix, graph_kind in SUFFIXES.items():
            if graph_kind in kinds and graph_kind not in embedded_kinds:
                stem = published_stem(last_part(links.stem) + suffix, links.in_subdir)
                embeds.append(Embed(stem, graph_kind, has_svg=False, is_named=False))
    return tuple(embeds)


def _is_short_or_hashed(stem: str) -> bool:
    return bool(re.fullmatch(r"a\d{5,}|.{96}[0-9a-f]{32}", last_part(stem)))


def read_relation_links(dom: Dom, links: Links) -> tuple[tuple[str, int], ...]:
    """Returns the relation pages that a directory's image map links to, with their counts."""
    counts = {}
    for area in dom.css("area[href][title]"):
        target, count = links.target(area.attributes["href"]), area.attributes["title"] or ""
        if target and RELATION_PAGE.fullmatch(target.page) and count.isdecimal():
            counts[target.page] = int(count)
    return tuple(counts.items())
