"""Gives a drawing's edges their meaning, which depends on the kind of graph."""

import re
from functools import lru_cache

from ...domain.errors import NotDoxygen, Unreadable
from ...domain.facts import CLASS_GRAPHS, Edge, Graph, Kind
from ...domain.names import DIRECTORY_PAGE, MEMBER_ANCHOR, keyword_of, last_part
from ...domain.target import Link, Target
from ..links import shared_link
from .drawing import Drawing, Shape

_NODE_ID = re.compile(r"Node\d+|(cluster)?dir_[0-9a-f]{32}")
_SUBJECT_FILLS = ("grey75", "grey60", "black")  # up to 1.9.4; later; before 1.5.7
_PROTECTIONS = {
    "midnightblue": "public",
    "steelblue1": "public",
    "darkgreen": "protected",
    "firebrick4": "private",
}
_DEFAULT_NODE_LIMIT = 50
_MORE_MEMBERS = "..."


def interpret(drawing: Drawing, kind: Kind) -> tuple[Kind, Graph]:
    if not drawing.shapes or not _NODE_ID.fullmatch(drawing.shapes[0].id):
        raise NotDoxygen("it is not one of Doxygen's graphs")
    if kind == Kind.UNKNOWN:
        kind = _guess_family(drawing)
    if kind == Kind.DIRECTORY_GRAPH:
        return kind, _directory_graph(drawing)
    shapes, clashing = _distinct_shapes(drawing.shapes)
    numbers = {shape.id: number for number, shape in enumerate(shapes)}
    subject = next(
        (n for n, s in enumerate(shapes) if not s.target and s.fill in _SUBJECT_FILLS), None
    )
    if subject is None and kind not in (Kind.HIERARCHY_GRAPH, Kind.SOME_CLASS_GRAPH):
        raise Unreadable("no node is marked as the graph's subject")
    kind = _exact_kind(kind, drawing)
    edges = []
    for arrow in drawing.arrows:
        if arrow.tail in clashing or arrow.head in clashing:
            continue
        if arrow.tail not in numbers or arrow.head not in numbers:
            raise Unreadable("an edge leads to a node that is not in the graph")
        tail, head = numbers[arrow.tail], numbers[arrow.head]
        if edge := _edge(kind, tail, head, arrow.colour, arrow.labels):
            edges.append(edge)
    truncated = (
        any(shape.has_red_border for shape in shapes)
        or any(_MORE_MEMBERS in arrow.labels for arrow in drawing.arrows)
        # Before 1.9.8 a collaboration graph at the limit drops direct edges without a mark.
        or (kind == Kind.COLLABORATION_GRAPH and len(shapes) == _DEFAULT_NODE_LIMIT)
    )
    nodes = tuple([shared_link(shape.target, shape.label) for shape in shapes])
    return kind, Graph(
        title=drawing.title,
        nodes=nodes,
        edges=tuple(edges),
        subject=subject,
        truncated=truncated,
        has_clashing_ids=bool(clashing),
    )


def _distinct_shapes(shapes: list[Shape]) -> tuple[list[Shape], set[str]]:
    """Returns one shape for each id, and the ids that two share (`quirks.CLASHING_NODE_IDS`)."""
    first: dict[str, Shape] = {}
    clashing = {s.id for s in shapes if first.setdefault(s.id, s).label != s.label}
    return list(first.values()), clashing


@lru_cache(maxsize=8192)  # graphs repeat one another's edges
def _edge(
    kind: Kind, tail: int, head: int, colour: str | None, labels: tuple[str, ...]
) -> Edge | None:
    if kind in (Kind.INCLUDE_GRAPH, Kind.CALL_GRAPH):
        return Edge(tail, head, "uses")
    if kind not in CLASS_GRAPHS:
        return Edge(head, tail, "uses")
    if colour == "orange":  # also a type constraint, whose label is a parameter's name
        is_instance = bool(labels) and labels[0].startswith("<")
        return Edge(head, tail, "instance") if is_instance else None
    if labels:  # from 1.9.7, only the label tells a UML has-a from a public base
        names = (label.lstrip("+#-~") for label in labels if label != _MORE_MEMBERS)
        return Edge(head, tail, "has", tuple(names))
    if colour in _PROTECTIONS:
        return Edge(head, tail, "base", (_PROTECTIONS[colour],))
    raise Unreadable(f"an edge has a colour, {colour}, whose meaning we do not know")


def _exact_kind(kind: Kind, drawing: Drawing) -> Kind:
    if kind == Kind.SOME_FILE_GRAPH:
        return Kind.INCLUDED_BY_GRAPH if drawing.points_back() else Kind.INCLUDE_GRAPH
    if kind == Kind.SOME_CALL_GRAPH:
        return Kind.CALLER_GRAPH if drawing.points_back() else Kind.CALL_GRAPH
    if kind == Kind.SOME_CLASS_GRAPH:
        has_fields = any(arrow.labels and arrow.colour != "orange" for arrow in drawing.arrows)
        has_only_bases = drawing.arrows and not has_fields
        return Kind.INHERITANCE_GRAPH if has_only_bases else Kind.COLLABORATION_GRAPH
    return kind


def _guess_family(drawing: Drawing) -> Kind:
    """Guesses the kind of a loose graph, whose name says nothing, from its nodes."""
    if "dir_" in drawing.shapes[0].id:
        return Kind.DIRECTORY_GRAPH
    targets = [shape.target for shape in drawing.shapes if shape.target]
    if any(MEMBER_ANCHOR.match(target.anchor) for target in targets):
        return Kind.SOME_CALL_GRAPH
    if any(re.search(r"_8[a-z]\w{0,10}$", last_part(target.page)) for target in targets):
        return Kind.SOME_FILE_GRAPH
    if targets and all(map(keyword_of, targets)):
        return Kind.SOME_CLASS_GRAPH
    raise Unreadable("nothing says what this graph shows; load the page that embeds it too")


def _directory_graph(drawing: Drawing) -> Graph:
    # A directory with children is both a cluster, with no label, and a node inside it.
    labels: dict[str, str] = {}
    for shape in drawing.shapes:
        refid = shape.id.removeprefix("cluster")
        if not DIRECTORY_PAGE.fullmatch(refid):
            raise Unreadable("it is not a directory graph")
        labels[refid] = labels.get(refid) or shape.label
    numbers = {refid: number for number, refid in enumerate(labels)}
    parents = {
        (numbers[shape.id.removeprefix("cluster")], numbers[shape.cluster.removeprefix("cluster")])
        for shape in drawing.shapes
        if shape.cluster
    }
    edges = [
        Edge(
            numbers[arrow.tail],
            numbers[arrow.head],
            "uses",
            (arrow.labels[0], arrow.target.page if arrow.target else ""),
        )
        for arrow in drawing.arrows
        if arrow.tail in numbers
        and arrow.head in numbers
        and arrow.labels
        and arrow.labels[0].isdecimal()
    ]
    return Graph(
        title=drawing.title,
        nodes=tuple(Link(Target(refid), label) for refid, label in labels.items()),
        edges=tuple(edges),
        parents=tuple(sorted(pair for pair in parents if pair[0] != pair[1])),
    )
