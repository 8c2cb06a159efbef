"""Scans the usual graph, plain boxes and arrows just as Graphviz wrote them, with no tree.

It only saves time. One character out of place, and `svg` reads the document instead.
"""

import re
from functools import lru_cache
from html import unescape

from index.parse.drawing import CUT_BORDERS, Arrow, Drawing, Shape, colour_name
from index.parse.links import Links
from index.parse.svg_marks import edge_labels, is_tip_at_start, node_label

_ANY = '"[^"]*+"'
_POLYGON = f"<polygon fill={_ANY} stroke={_ANY} points={_ANY}/>\n"
_LINE = (
    '<text (?:xml:space="preserve" )?text-anchor="([a-z]++)" '
    f"x={_ANY} y={_ANY} font-family={_ANY} font-size={_ANY}(?: fill={_ANY})?>([^<]*+)</text>\n"
)
_UNREAD_LINE = _LINE.replace("([", "(?:[")
_START = re.compile(
    f'<g id="graph[01]" class="graph" transform={_ANY}>\n<title>([^<]*+)</title>\n(?:{_POLYGON})?'
)
_END = "</g>\n</svg>\n"
# Group 2, the head, makes it an arrow. Group 3 is the link, which ends before an arrow's text.
_GROUP = re.compile(
    f'<!-- [^ ]++ -->\n<g id={_ANY} class="(?:node|edge)">\n'
    "<title>(Node[0-9]++)(?:&#45;&gt;(Node[0-9]++))?</title>\n"
    f'(<g id={_ANY}><a(?: xlink:href="([^"#][^"]*+)" target={_ANY})?(?: xlink:title={_ANY})?>\n)?'
    f'(?(2)<path fill="none" stroke="([^"]*+)"(?: stroke-dasharray={_ANY})? d={_ANY}/>\n'
    f"{_POLYGON}(?(3)</a>\n</g>\n)"
    f'|<polygon fill="([^"]*+)" stroke="([^"]*+)" points={_ANY}/>\n)'
    f"(?:{_LINE}((?:{_UNREAD_LINE})*))?"
    "(?(2)|(?(3)</a>\n</g>\n))</g>\n"
    "|.+",
    re.DOTALL,
)
_ODD_ENTITY = re.compile("&(?!#[0-9]++;|[lg]t;|amp;|quot;)")
_FIRST_ARROW = re.compile(
    r"<title>(\w++)&#45;&gt;(?!\1<)\w++</title>\n(?:<g [^>]*+><a [^>]*+>\n)?"
    r'<path (?>[^>]*? d=")([^"]*+)"[^>]*+>\n<polygon ([^>]*+)'
)


def scan_plain_svg(text: str, links: Links) -> Drawing | None:
    start = _START.search(text, 0, 2048)
    if not start or not text.endswith(_END) or _ODD_ENTITY.search(text):
        return None
    shapes, arrows = [], []
    groups = _GROUP.findall(text, start.end(), len(text) - len(_END))
    for tail, head, _, href, colour, fill, border, align, line, more in groups:
        lines = ((align, line), *re.findall(_LINE, more)) if more else ((align, line),)
        if not tail or (head and href):
            return None
        if head:
            arrows.append(_arrow(tail, head, colour, lines))
        else:
            shapes.append(Shape(tail, *_look(href, fill, border, lines, links.in_subdir)))
    first = _FIRST_ARROW.search(text, start.end()) if arrows else None
    points_back = bool(first and is_tip_at_start(first[2], first[3]))
    return Drawing(unescape(start[1]), shapes, arrows, points_back) if shapes else None


# Graphs repeat one another's boxes and arrows.
@lru_cache(maxsize=8192)
def _look(
    href: str, fill: str, border: str, lines: tuple[tuple[str, str], ...], in_subdir: bool
) -> tuple[str, str | None, str | None, bool]:
    label = node_label(unescape(line) for _, line in lines)
    target = Links("/" * in_subdir).target(unescape(href))
    return label, target, colour_name(fill), colour_name(border) in CUT_BORDERS


@lru_cache(maxsize=8192)
def _arrow(tail: str, head: str, colour: str, lines: tuple[tuple[str, str], ...]) -> Arrow:
    labels = edge_labels([(unescape(line), align == "middle") for align, line in lines])
    return Arrow(tail, head, colour_name(colour), labels)
