"""Writes a site's graph, whole or around one node, as DOT or GraphML, or for networkx."""

from collections import Counter
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from ..analysis.model import Class, Site, lookup
from ..store.graphs import GraphEdge, GraphNode, SiteGraph, read_graph
from ..text.dot import dot_attributes
from .xml import legal

if TYPE_CHECKING:
    import networkx


def choose_graph(site: Site, name: str, around: str | None, depth: int | None) -> SiteGraph:
    graph = read_graph(site.stored, name)
    if around is None:
        return graph
    wanted = {"includes": lookup.FILE, "directories": lookup.DIRECTORY}.get(name, lookup.CLASS)
    [centre] = lookup.find_one(site, around, wanted).entities
    template_id = centre.row.template_id if isinstance(centre, Class) else None
    return graph.around(template_id or centre.id, depth)


def to_dot(graph: SiteGraph) -> str:
    lines = [f"digraph {graph.name} {{", "  rankdir=LR;", "  node [shape=box];"]
    for id_, node in graph.nodes.items():
        style = "dashed" if node.origin == "external" else None
        lines.append(f"  n{id_} {dot_attributes(label=node.label, URL=node.url, style=style)};")
    for (source, target), edge in graph.edges.items():
        label = edge.count or (None if edge.protection == "public" else edge.protection)
        lines.append(f"  n{source} -> n{target} {dot_attributes(label=label, style=edge.style)};")
    return "\n".join([*lines, "}\n"])


def to_graphml(graph: SiteGraph) -> str:
    import networkx

    def data(row: GraphNode | GraphEdge) -> dict[str, object]:
        return {name: legal(v) if isinstance(v, str) else v for name, v in _data(row).items()}

    digraph: networkx.DiGraph[str] = networkx.DiGraph(id=graph.name)
    digraph.add_nodes_from((f"n{id_}", data(node)) for id_, node in graph.nodes.items())
    digraph.add_edges_from((f"n{a}", f"n{b}", data(edge)) for (a, b), edge in graph.edges.items())
    return "\n".join([*networkx.generate_graphml(digraph, named_key_ids=True), ""])


def _data(row: GraphNode | GraphEdge) -> dict[str, object]:
    return {name: value for name, value in asdict(row).items() if value is not None}


def to_networkx(graph: SiteGraph) -> "networkx.DiGraph[str]":
    """Returns a graph whose nodes are labels. A label that is shared has its id after it."""
    import networkx

    taken = Counter(node.label for node in graph.nodes.values())
    names = {
        id_: node.label if taken[node.label] == 1 else f"{node.label} ({id_})"
        for id_, node in graph.nodes.items()
    }
    digraph: networkx.DiGraph[str] = networkx.DiGraph(name=graph.name)
    for id_, node in graph.nodes.items():
        digraph.add_node(names[id_], id=id_, **asdict(node))
    for (source, target), edge in graph.edges.items():
        digraph.add_edge(names[source], names[target], **_data(edge))
    return digraph
