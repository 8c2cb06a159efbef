"""Makes a Drawing of the SVG that Graphviz rendered."""

from lxml import etree

from index.domain.errors import NotDoxygen, Unreadable
from index.parse.graphs.drawing import CUT_BORDERS, Arrow, Drawing, Shape, colour_name
from index.parse.graphs.svg_marks import edge_labels, is_tip_at_start, node_label, points
from index.parse.links import Links

Element = etree._Element  # noqa: SLF001  # lxml's documented name for it
Parts = list[tuple[str, Element]]  # with their tags, which are slow to ask for

_G, _TITLE, _A, _TEXT, _POLYGON, _POLYLINE, _PATH = (
    f"{{http://www.w3.org/2000/svg}}{name}"
    for name in ("g", "title", "a", "text", "polygon", "polyline", "path")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_PARSER = etree.XMLParser(
    resolve_entities=False,
    no_network=True,
    remove_comments=True,
    remove_blank_text=True,
)


def draw_svg(path: str, body: bytes) -> Drawing:
    # Doxygen passes invalid UTF-8 through, and one such byte would cost the whole graph.
    text, links = body.decode("utf-8-sig", "replace"), Links(path)
    if "<!ENTITY" in text:
        raise Unreadable("the SVG declares entities, which Graphviz never does")
    try:
        root = etree.fromstring(text.lstrip().encode(), _PARSER)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"the SVG is cut off or damaged: {error.msg}") from None
    # INTERACTIVE_SVG wraps and renames the group that holds the nodes.
    first = (g for g in root.iter(_G) if g.get("class") in ("node", "cluster"))
    graph = next((group.getparent() for group in first), None)
    if graph is None:
        raise NotDoxygen("it is not a graph that Graphviz drew")
    shapes, outlines, arrows = [], [], []
    points_back = None
    for group, name, parts in _groups(graph):
        if "->" in name:
            arrows.append(_arrow(name, parts, links))
            if points_back is None and arrows[-1].tail != arrows[-1].head:
                points_back = is_tip_at_start(_first(group, _PATH, "d"), _outline(group))
        else:
            shapes.append(_shape(name, parts, links))
            outlines.append(group)
    if shapes and shapes[0].id.startswith("cluster"):
        shapes = _nest(shapes, outlines)
    return Drawing(graph.findtext(_TITLE) or "", shapes, arrows, bool(points_back))


def _groups(graph: Element) -> list[tuple[Element, str, Parts]]:
    """Each node, edge and cluster, with its title and its parts, found in one walk."""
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
        first_rule = min(y for rule in rules for _, y in points(rule.get("points", "")))
        texts = [text for text in texts if float(text.get("y", 0)) < first_rule]
    return Shape(name, node_label(text.text or "" for text in texts), target, fill, is_red)


def _arrow(name: str, parts: Parts, links: Links) -> Arrow:
    tail, _, head = name.partition("->")
    colour = target = None
    lines = []
    for tag, element in parts:
        if tag == _PATH:
            colour = colour_name(element.get("stroke"))
        elif tag == _TEXT:
            lines.append((element.text or "", element.get("text-anchor") == "middle"))
        elif tag == _A:
            target = links.target(element.get(_HREF)) or target
    return Arrow(tail, head, colour, edge_labels(lines) if lines else (), target)


def _first(group: Element, tag: str, attribute: str) -> str:
    return next((element.get(attribute, "") for element in group.iter(tag)), "")


def _outline(group: Element) -> str:
    return _first(group, _POLYGON, "points")


def _nest(shapes: list[Shape], groups: list[Element]) -> list[Shape]:
    """Puts each shape in its cluster. SVG keeps clusters flat, so only geometry tells."""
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
    spots = points(_outline(group)) or [
        (float(text.get("x", 0)), float(text.get("y", 0))) for text in group.iter(_TEXT)
    ]
    xs, ys = [x for x, _ in spots], [y for _, y in spots]
    return (min(xs), min(ys), max(xs), max(ys)) if spots else ()


def _holds(outer: tuple[float, ...], inner: tuple[float, ...]) -> bool:
    return all(outer[i] < inner[i] and inner[i + 2] < outer[i + 2] for i in (0, 1))
