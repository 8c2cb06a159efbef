"""Makes a Drawing of the SVG that Graphviz rendered, even after an optimiser has been over it."""

from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from ...domain.errors import NotDoxygen, Unreadable
from ...domain.target import Target
from ..links import Links
from .drawing import CUT_BORDERS, Arrow, Drawing, Shape, colour_name
from .svg_marks import Element, edge_labels, is_tip_at_start, node_label, points, style_of

_G, _TITLE, _A, _TEXT, *_MARKS = (
    f"{{http://www.w3.org/2000/svg}}{name}"
    for name in ("g", "title", "a", "text", "polygon", "polyline", "path")
)
_HREF = "{http://www.w3.org/1999/xlink}href"
_PARSER = etree.XMLParser(
    resolve_entities=False, no_network=True, remove_comments=True, remove_blank_text=True
)


class SvgGroup(Struct):
    """Holds the elements that draw one node, edge or cluster."""

    name: str
    links: list[Element] = []
    texts: list[Element] = []
    marks: list[Element] = []  # lines and outlines
    late_marks: list[Element] = []  # those of them that are drawn after some text


def draw_svg(body: bytes, links: Links) -> Drawing:
    # Doxygen passes invalid UTF-8 through, and one such byte would cost the whole graph.
    text = body.decode("utf-8-sig", "replace")
    if "<!ENTITY" in text:
        raise Unreadable("the SVG declares entities, which Graphviz never does")
    try:
        root = etree.fromstring(text.lstrip().encode(), _PARSER)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"the SVG is cut off or damaged: {error.msg}") from None
    title, groups = _groups(root)
    nodes = [group for group in groups if "->" not in group.name]
    edges = [group for group in groups if "->" in group.name]
    shapes = [_shape(group, links) for group in nodes]
    if shapes and shapes[0].id.startswith("cluster"):
        shapes = _with_clusters(shapes, nodes)
    arrows = [_arrow(group, links) for group in edges]
    return Drawing(title, shapes, arrows, lambda: _points_back(edges, arrows))


def _points_back(edges: list[SvgGroup], arrows: list[Arrow]) -> bool:
    drawn = (
        edge.marks
        for edge, arrow in zip(edges, arrows, strict=True)
        if arrow.tail != arrow.head and edge.marks[1:]
    )
    return next((is_tip_at_start(marks[0], marks[1]) for marks in drawn), False)


def _groups(root: Element) -> tuple[str, list[SvgGroup]]:
    """Returns the graph's title and its groups, each of which starts with a title of its own."""
    titled = (
        t.getparent()
        for t in root.iter(_TITLE)
        if (t.text or "").startswith(("Node", "dir_", "cluster"))
    )
    first = next((g for g in titled if g is not None and g.find(f"{_G}/{_TITLE}") is None), None)
    graph = None if first is None else first.getparent()  # INTERACTIVE_SVG wraps and renames it
    if graph is None:
        nodes = (group for group in root.iter(_G) if group.get("class") == "node")
        if any(node.find(_TITLE) is None for node in nodes):
            raise Unreadable("the SVG has lost the titles that say what its edges join")
        raise NotDoxygen("it is not a graph that Graphviz drew for Doxygen")
    groups = [group := SvgGroup("")]
    for element in graph.iter(_TITLE, _A, _TEXT, *_MARKS):
        tag = element.tag
        if tag == _TEXT:
            group.texts.append(element)
        elif tag == _A:
            group.links.append(element)
        elif tag != _TITLE:
            group.marks.append(element)
            if group.texts:
                group.late_marks.append(element)
        elif (parent := element.getparent()) is not None and parent.getparent() is graph:
            groups.append(group := SvgGroup(_text(element).strip()))
    return graph.findtext(_TITLE) or "", groups[1:]


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def _target(group: SvgGroup, links: Links) -> Target | None:
    for link in reversed(group.links):
        if target := links.target(link.get(_HREF) or link.get("href")):
            return target
    return None


def _shape(group: SvgGroup, links: Links) -> Shape:
    texts, marks = group.texts, group.marks
    if group.late_marks:  # in a UML box, the name is what stands above the first rule
        top = float(texts[0].get("y", 0))
        rules = [y for mark in group.late_marks for _, y in points(mark) if y > top]
        texts = [text for text in texts if not rules or float(text.get("y", 0)) < min(rules)]
    borders = marks[:1] + marks[1:][-1:]
    is_cut = any(colour_name(style_of(mark, "stroke")) in CUT_BORDERS for mark in borders)
    fill = colour_name(style_of(marks[0], "fill")) if marks else None
    return Shape(group.name, node_label(map(_text, texts)), _target(group, links), fill, is_cut)


def _arrow(group: SvgGroup, links: Links) -> Arrow:
    tail, _, head = group.name.partition("->")
    colour = colour_name(style_of(group.marks[0], "stroke")) if group.marks else None
    lines = [(_text(text), style_of(text, "text-anchor") == "middle") for text in group.texts]
    return Arrow(tail, head, colour, edge_labels(lines) if lines else (), _target(group, links))


def _with_clusters(shapes: list[Shape], groups: list[SvgGroup]) -> list[Shape]:
    """Puts each shape in its cluster. SVG keeps clusters flat, so only geometry tells."""
    corners = [_bounding_box(group) for group in groups]
    clusters = [
        (shape.id, box)
        for shape, box in zip(shapes, corners, strict=True)
        if shape.id.startswith("cluster") and box
    ]
    clusters.sort(key=lambda cluster: cluster[1][2] - cluster[1][0])
    return [
        replace(
            shape,
            cluster=next((name for name, outer in clusters if box and _encloses(outer, box)), None),
        )
        for shape, box in zip(shapes, corners, strict=True)
    ]


def _bounding_box(group: SvgGroup) -> tuple[float, ...]:
    outline = (group.marks and points(group.marks[0])) or [
        (float(text.get("x", 0)), float(text.get("y", 0))) for text in group.texts
    ]
    xs, ys = [x for x, _ in outline], [y for _, y in outline]
    return (min(xs), min(ys), max(xs), max(ys)) if outline else ()


def _encloses(outer: tuple[float, ...], inner: tuple[float, ...]) -> bool:
    return all(outer[i] < inner[i] and inner[i + 2] < outer[i + 2] for i in (0, 1))
