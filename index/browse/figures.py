"""Describes the graphs on the pages, in DOT."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..domain.graph import Digraph
from ..store.graphs import GraphEdge, SiteGraph
from ..text.dot import dot_attributes
from .folding import NODE_BUDGET, fold
from .view import View

_CROSS_EDGES_AT_FIRST = 25  # edges beyond the tree's; these are what make a layout slow
_CROSS_EDGES_A_CLICK = 40
_MOST_CROSS_EDGES = 145
_LONGEST_LABEL = 48
# For a downloaded picture. On a page, the style sheet overrides them by class.
_LOOKS = {
    "own": {"fillcolor": "#ffffff", "color": "#8793a3"},
    "subject": {"fillcolor": "#2b5c94", "color": "#2b5c94", "fontcolor": "#ffffff"},
    "external": {"fillcolor": "#f4f5f7", "color": "#8793a3", "style": "filled,rounded,dashed"},
    "fold": {"fillcolor": "#fdf3dc", "color": "#b98a25"},
}


@dataclass
class Figure:
    slug: str
    title: str
    arrow_means: str
    dashed_means: str | None = None
    lines: list[str] = field(default_factory=list)
    looks: set[str] = field(default_factory=set)
    direction: str = "LR"
    has_counts: bool = False  # whether each arrow has its number of includes
    svg: str | None = None  # filled in by the layout

    def node(
        self, name: object, label: str, look: str, href: str, tooltip: str | None = None
    ) -> None:
        half = _LONGEST_LABEL // 2
        short_label = (
            label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"
        )
        attributes = {"class": look, "label": short_label, "URL": href, "tooltip": tooltip or label}
        self.lines.append(f"n{name} {dot_attributes(**attributes, **_LOOKS[look])};")
        self.looks.add(look)

    def edge(
        self, source: object, target: object, label: object = None, **attributes: object
    ) -> None:
        self.lines.append(f"n{source} -> n{target} {dot_attributes(label=label, **attributes)};")
        self.looks.add(str(attributes.get("style")))

    @property
    def dot(self) -> str:
        font = 'fontname="Helvetica"'
        return "\n".join(
            [
                f'digraph "" {{ rankdir={self.direction}; bgcolor=transparent; nodesep=0.14;',
                "ranksep=0.45; pad=0.15; nslimit=4; mclimit=0.5;",
                'node [shape=box, style="filled,rounded", height=0.3, margin="0.14,0.04",',
                f"fontsize=11, {font}];",
                f'edge [color="#8793a3", arrowsize=0.7, fontsize=9, {font}];',
                *self.lines,
                "}",
            ]
        )


def draw_around(
    view: View,
    figure: Figure,
    graph: SiteGraph,
    kind: str,
    centre: int,
    depth: int,
    lists: Sequence[str],
    short: Mapping[int, str] | None = None,
) -> Figure:
    """Draws what the centre leads to and what leads to it.

    `lists` name where a full graph goes on.
    """
    nodes, edges = graph.nodes, graph.edges
    clicks = Counter(view.arguments.get("open", ()))
    budget = min(max(NODE_BUDGET // 2, 8 * depth), NODE_BUDGET)
    drawn, tree, just_opened = {centre: None}, set(), set[int]()
    last_click = view.arguments.get("open", [""])[-1]
    for way, is_outward in (("out", True), ("in", False)):
        pairs = [(a, b) if is_outward else (b, a) for a, b in edges]
        neighbours = Digraph((), sorted(pairs, key=lambda pair: nodes[pair[1]].label))
        prefix = f"{figure.slug}-{way}-"
        opened = {node: clicks[f"{prefix}{node}"] for node in nodes if f"{prefix}{node}" in clicks}
        branches = fold(centre, neighbours, depth, budget, opened)
        drawn |= dict.fromkeys(branches.parents)
        if last := next((node for node in opened if f"{prefix}{node}" == last_click), None):
            before = fold(centre, neighbours, depth, budget, opened | {last: opened[last] - 1})
            just_opened = branches.parents.keys() - before.parents.keys()
        tree |= {(a, b) if is_outward else (b, a) for b, a in branches.parents.items()}
        for node, hidden in branches.folds.items():
            name = f"{node}_{way}"
            whole_list = (
                f"{view.href(kind, node, all=lists[not is_outward])}#{lists[not is_outward]}"
            )
            href = whole_list if branches.is_full else _opening(view, figure, f"{prefix}{node}")
            figure.node(name, f"+{hidden:,} more", "fold", href, f"Open {hidden:,} more")
            figure.edge(*((node, name) if is_outward else (name, node)), style="dotted")
    for node in drawn:
        row = nodes[node]
        look = "subject" if node == centre else "external" if row.origin == "external" else "own"
        label = (short or {}).get(node, row.label)
        figure.node(node, label, look, view.href(kind, node), row.label)
        if node in just_opened:
            figure.lines.append(f'n{node} [id="{figure.slug}-{node}-opened"];')
    among = [ends for ends in edges if ends[0] in drawn and ends[1] in drawn and ends not in tree]
    among.sort(key=lambda ends: centre not in ends)
    for ends in [*sorted(tree), *some_edges(view, figure, among, f"#{lists[0]}")]:
        _draw_edge(figure, ends, edges[ends], is_in_tree=ends in tree or kind == "class")
    return figure


def some_edges(
    view: View, figure: Figure, edges: list[tuple[int, int]], elsewhere: str
) -> list[tuple[int, int]]:
    """Returns the first few edges, and draws a node that counts the rest."""
    name = f"{figure.slug}-edges"
    clicks = view.arguments.get("open", []).count(name)
    most = min(_CROSS_EDGES_AT_FIRST + _CROSS_EDGES_A_CLICK * clicks, _MOST_CROSS_EDGES)
    if len(edges) > most:
        href = elsewhere if most == _MOST_CROSS_EDGES else _opening(view, figure, name)
        figure.node(
            "edges", f"+{len(edges) - most:,} more arrows", "fold", href, "Open more arrows"
        )
    return edges[:most]


def _opening(view: View, figure: Figure, name: str) -> str:
    return f"{view.here(open=[*view.arguments.get('open', ()), name])}#{figure.slug}"


def _draw_edge(figure: Figure, ends: tuple[int, int], edge: GraphEdge, is_in_tree: bool) -> None:
    """Draws it; outside the tree, faintly and with no rank, so that a column is a depth."""
    label = edge.members or edge.protection
    if label and len(label) > _LONGEST_LABEL // 2:
        label = f"{label[: _LONGEST_LABEL // 2]}…"
    looks = {} if is_in_tree else {"constraint": "false", "class": "across"}
    figure.edge(*ends, None if label == "public" else label, style=edge.style, **looks)
