"""Makes a Drawing of the SVG that Graphviz rendered."""

import re
from math import dist

from lxml import etree

from index.errors import NotDoxygen, Unreadable
from index.names import tidy
from index.parse.drawing import CUT_BORDERS, Arrow, Drawing, Shape, colour_name
from index.parse.links import Links

Element = etree._Element
Parts = list[tuple[str, Element]]  # with their tags, which are slow to ask for
Point = tuple[float, float]

_G, _TITLE, _A, _TEXT, _POLYGON, _POLYLINE, _PATH = (
    f"{{http://www.w3.org/2000/svg}}{name}"
    for name in ("g", "title", "a", "text", "polygon", "polyline", "path")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)")
_CONTINUED_LINE = "\xa0\xa0"  # 1.14+
_PARSER = etree.XMLParser(
    resolve_entities=False,
    no_network=True,
    remove_comments=True,
    remove_blank_text=True,
)


def draw_svg(path: str, body: bytes) -> Drawing:
    if b"<!ENTITY" in body:
        raise Unreadable("the SVG declares entities, which Graphviz never does")
    try:
        # Doxygen passes invalid UTF-8 through, and one such byte would cost the whole graph.
        root = etree.fromstring(body.decode("utf-8-sig", "replace").lstrip().encode(), _PARSER)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"the SVG is cut off or damaged: {error.msg}") from None
    # INTERACTIVE_SVG wraps and renames the group that holds the nodes.
    first = (g for g in root.iter(_G) if g.get("class") in ("node", "cluster"))
    graph = next((group.getparent() for group in first), None)
    if graph is None:
        raise NotDoxygen("it is not a graph that Graphviz drew")
    links = Links(path)
    shapes, outlines, arrows = [], [], []
    points_back = None
    for group, name, parts in _groups(graph):
        if "->" in name:
            arrows.append(_arrow(name, parts, links))
            if points_back is None and arrows[-1].tail != arrows[-1].head:
                points_back = _points_back(group)
        else:
            shapes.append(_shape(name, parts, links))
            outlines.append(group)
    if shapes and shapes[0].id.startswith("cluster"):
        shapes = _nest(shapes, outlines)
    return Drawing(graph.findtext(_TITLE) or "", shapes, arrows, bool(points_back))


def _groups(graph: Element) -> list[tuple[Element, str, Parts]]:
    """Each node, edge and cluster starts with its title. One walk is far quicker than one each."""
    groups: list[tuple[Element, str, Parts]] = []
    parts: Parts = []
    for element in graph.iter(_TITLE, _A, _TEXT, _POLYGON, _POLYLINE, _PATH):
        tag = element.tag
        if tag != _TITLE:
            parts.append((tag, element))
        elif (group := element.getparent()) is not graph and group is not None:
            parts = []
            groups.append((group, element.text or "", parts))
    return groups


def _shape(name: str, parts: Parts, links: Links) -> Shape:
    target = fill = None
    is_red = False
    texts: list[Element] = []
    rules: list[Element] = []
    for tag, element in parts:
        if tag == _TEXT:
            texts.append(element)
        elif tag == _POLYGON:
            is_red = is_red or colour_name(element.get("stroke")) in CUT_BORDERS
            if fill is None:
                fill = colour_name(element.get("fill"))
            elif texts and element.get("fill") != "none":
                rules.append(element)
        elif tag == _A:
            target = links.target(element.get(_HREF))
        elif tag == _POLYLINE and texts:
            break  # in a UML record, the name is what comes before the first rule
    if rules:  # a UML table (1.9.7+) draws its rules after all its text
        first_rule = min(y for rule in rules for _, y in _points(rule, "points"))
        texts = [text for text in texts if float(text.get("y", 0)) < first_rule]
    label = "".join([(text.text or "").removeprefix(_CONTINUED_LINE) for text in texts])
    return Shape(name, tidy(label), target, fill, is_red)


def _arrow(name: str, parts: Parts, links: Links) -> Arrow:
    tail, _, head = name.partition("->")
    colour = target = None
    texts = []
    for tag, element in parts:
        if tag == _PATH:
            colour = colour_name(element.get("stroke"))
        elif tag == _TEXT:
            texts.append(element)
        elif tag == _A:
            target = links.target(element.get(_HREF)) or target
    return Arrow(tail, head, colour, _edge_labels(texts) if texts else (), target)


def _edge_labels(texts: list[Element]) -> tuple[str, ...]:
    """Up to 1.13 a centred line ends a name; later, an indented line continues one."""
    lines = [(text.text or "", text.get("text-anchor") == "middle") for text in texts]
    if any(is_centred for _, is_centred in lines):
        joined = "".join(line + "\n" * is_centred for line, is_centred in lines)
    else:
        joined = "\n".join(line for line, _ in lines).replace(f"\n{_CONTINUED_LINE}", "")
    return tuple(filter(None, map(tidy, joined.split("\n"))))


def _points(element: Element | None, attribute: str) -> list[Point]:
    text = "" if element is None else element.get(attribute, "")
    return [(float(x), float(y)) for x, y in _POINT.findall(text)]


def _points_back(edge: Element) -> bool | None:
    line = _points(next(edge.iter(_PATH), None), "d")
    tip = _points(next(edge.iter(_POLYGON), None), "points")
    return dist(tip[0], line[0]) < dist(tip[0], line[-1]) if line and tip else None


def _nest(shapes: list[Shape], groups: list[Element]) -> list[Shape]:
    """SVG keeps clusters flat, so only geometry says what lies in which."""
    corners = [_corners(group) for group in groups]
    clusters = [
        (shape.id, box)
        for shape, box in zip(shapes, corners, strict=True)
        if shape.id.startswith("cluster") and box
    ]
    clusters.sort(key=lambda cluster: cluster[1][2] - cluster[1][0])
    return [
        shape._replace(
            cluster=next((name for name, outer in clusters if box and _holds(outer, box)), None)
        )
        for shape, box in zip(shapes, corners, strict=True)
    ]


def _corners(group: Element) -> tuple[float, ...]:
    points = _points(next(group.iter(_POLYGON), None), "points") or [
        (float(text.get("x", 0)), float(text.get("y", 0))) for text in group.iter(_TEXT)
    ]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return (min(xs), min(ys), max(xs), max(ys)) if points else ()


def _holds(outer: tuple[float, ...], inner: tuple[float, ...]) -> bool:
    return all(outer[i] < inner[i] and inner[i + 2] < outer[i + 2] for i in (0, 1))
