"""The include, inheritance and directory graphs, whole or around one node, as DOT or GraphML."""

from collections import defaultdict
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from sqlite_utils import Database

from index.export.xml import add, serialise
from index.terminal import safe

Row = dict[str, Any]


class Source(NamedTuple):
    fact: str  # as in `completeness`
    nodes: str
    edges: str


SOURCES = {
    "includes": Source(
        "includes",
        "select id, coalesce(path, name) as label, origin, url from files where site_id = ?",
        """select file_id as source, included_id as target, min(inferred) as inferred,
            min(from_listing) as from_listing
        from includes where site_id = ? and included_id is not null group by 1, 2""",
    ),
    "inheritance": Source(
        "inheritance",
        """select id, name as label, origin, url from classes
        where site_id = ? and origin != 'instance'""",
        # An instance's own bases depend on its arguments, so they are not its template's.
        """select derived_id as source, coalesce(b.template_id, b.id) as target,
            iif(min(protection) = max(protection), protection, null) as protection
        from inheritance i join classes b on b.id = base_id join classes d on d.id = derived_id
        where i.site_id = ? and d.origin != 'instance' group by 1, 2""",
    ),
    "directories": Source(
        "includes",
        "select id, coalesce(path, name) as label, url from directories where site_id = ?",
        """select source_id as source, target_id as target, count
        from directory_includes where site_id = ? and source_id != target_id""",
    ),
}


class Graph(NamedTuple):
    name: str
    nodes: list[Row]
    edges: list[Row]


def read_graph(db: Database, site_id: int, name: str) -> Graph:
    nodes, edges = (list(db.query(sql, [site_id])) for sql in SOURCES[name][1:])
    return Graph(name, nodes, edges)


def around(graph: Graph, centre: int, depth: int | None) -> Graph:
    """What the node leads to and what leads to it, each within `depth` steps."""
    kept = {centre}
    for start, end in (("source", "target"), ("target", "source")):
        neighbours = defaultdict(set)
        for edge in graph.edges:
            neighbours[edge[start]].add(edge[end])
        seen, frontier, steps = {centre}, {centre}, 0
        while frontier and steps != depth:
            frontier = {other for node in frontier for other in neighbours[node]} - seen
            seen, steps = seen | frontier, steps + 1
        kept |= seen
    edges = [edge for edge in graph.edges if edge["source"] in kept and edge["target"] in kept]
    return Graph(graph.name, [node for node in graph.nodes if node["id"] in kept], edges)


def dot_string(text: object) -> str:
    """Graphviz reads backslashes and HTML entities even inside quotes."""
    escaped = (
        "\n".join(map(safe, str(text).split("\n"))).replace("\\", "\\\\").replace("&", "&amp;")
    )
    return '"' + escaped.replace('"', '\\"').replace("\n", "\\n") + '"'


def dot_attributes(**attributes: object) -> str:
    listed = (
        f"{name}={dot_string(value)}" for name, value in attributes.items() if value is not None
    )
    return f"[{', '.join(listed)}]"


def edge_style(edge: Row) -> str | None:
    """An include that is not certain is dashed."""
    return "dashed" if edge.get("inferred") or edge.get("from_listing") else None


def to_dot(graph: Graph) -> str:
    lines = [f"digraph {graph.name} {{", "  rankdir=LR;", "  node [shape=box];"]
    for node in graph.nodes:
        style = "dashed" if node.get("origin") == "external" else None
        lines.append(
            f"  n{node['id']} {dot_attributes(label=node['label'], URL=node['url'], style=style)};"
        )
    for edge in graph.edges:
        label = edge.get("count") or edge.get("protection")
        attributes = dot_attributes(
            label=None if label == "public" else label, style=edge_style(edge)
        )
        lines.append(f"  n{edge['source']} -> n{edge['target']} {attributes};")
    return "\n".join([*lines, "}\n"])


def to_graphml(graph: Graph) -> str:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for domain, rows in (("node", graph.nodes), ("edge", graph.edges)):
        for name in _data(rows[0], with_unknown=True) if rows else ():
            value_type = "int" if name in ("count", "inferred", "from_listing") else "string"
            add(root, "key", id=name, **{"for": domain, "attr.name": name, "attr.type": value_type})
    body = add(root, "graph", id=graph.name, edgedefault="directed")
    elements = [(add(body, "node", id=f"n{row['id']}"), row) for row in graph.nodes] + [
        (add(body, "edge", source=f"n{row['source']}", target=f"n{row['target']}"), row)
        for row in graph.edges
    ]
    for element, row in elements:
        for name in _data(row, with_unknown=False):
            add(element, "data", str(row[name]), key=name)
    return serialise(root)


def _data(row: Row, with_unknown: bool) -> list[str]:
    names = (name for name in row if name not in ("id", "source", "target"))
    return [name for name in names if with_unknown or row[name] is not None]
