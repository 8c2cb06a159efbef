"""Reads a site's include, inheritance, has-a and directory graphs."""

from typing import NamedTuple

from msgspec import Struct

from ..domain.coverage import Fact
from ..domain.graph import Digraph
from .read import StoredSite


class GraphNode(Struct, frozen=True, kw_only=True):
    label: str
    origin: str | None = None
    url: str | None = None


class GraphEdge(Struct, frozen=True, kw_only=True):
    """Holds an edge's attributes. Each kind of graph sets only the fields that it has."""

    inferred: int | None = None
    from_listing: int | None = None
    protection: str | None = None
    count: int | None = None
    members: str | None = None

    @property
    def style(self) -> str | None:
        """Returns DOT's `dashed` for an include that is not certain."""
        return "dashed" if self.inferred or self.from_listing else None


class SiteGraph(Struct, frozen=True, kw_only=True):
    name: str
    nodes: dict[int, GraphNode]
    edges: dict[tuple[int, int], GraphEdge]

    def around(self, centre: int, depth: int | None) -> "SiteGraph":
        """Keeps what the node leads to and what leads to it, each within `depth` steps."""
        graph = Digraph(self.nodes, self.edges)
        kept = {
            centre,
            *graph.reached_from(centre, depth),
            *graph.reversed().reached_from(centre, depth),
        }
        return SiteGraph(
            name=self.name,
            nodes={id_: node for id_, node in self.nodes.items() if id_ in kept},
            edges={ends: edge for ends, edge in self.edges.items() if kept.issuperset(ends)},
        )


class GraphQuery(NamedTuple):
    fact: Fact
    nodes: str  # an id, then fields of GraphNode
    edges: str  # two ids, then fields of GraphEdge


_CLASSES = (
    "select id, name as label, origin, url from classes where site_id = ? and origin != 'instance'"
)
# Directories with one path are one node, and the top level is node 0.
_DIRECTORIES = """select id, min(id) over (partition by coalesce(path, id)) as node,
        coalesce(path, name) as label, url from directories where site_id = ?1
    union select 0, 0, '.', null from _top_files where site_id = ?1"""
GRAPH_QUERIES = {
    "includes": GraphQuery(
        Fact.INCLUDES,
        "select id, coalesce(path, name) as label, origin, url from files where site_id = ?",
        """select file_id, included_id, min(inferred) as inferred, min(from_listing) as from_listing
        from includes where site_id = ? and included_id is not null group by 1, 2""",
    ),
    "inheritance": GraphQuery(
        Fact.INHERITANCE,
        _CLASSES,
        # An instance's own bases depend on its arguments, so they are not its template's.
        """select derived_id, coalesce(b.template_id, b.id),
            iif(min(protection) = max(protection), protection, null) as protection
        from inheritance i join classes b on b.id = base_id join classes d on d.id = derived_id
        where i.site_id = ? and d.origin != 'instance' group by 1, 2""",
    ),
    "has-a": GraphQuery(
        Fact.COLLABORATIONS,
        _CLASSES,
        """select owner_id, coalesce(t.template_id, t.id), group_concat(member, ', ') as members
        from collaborations c join classes t on t.id = target_id join classes o on o.id = owner_id
        where c.site_id = ? and o.origin != 'instance' group by 1, 2""",
    ),
    "directories": GraphQuery(
        Fact.INCLUDES,
        f"select distinct node as id, label, url from ({_DIRECTORIES}) where id = node",
        f"""with d as ({_DIRECTORIES})
        select a.node, b.node, sum(count) as count from directory_includes
        join d a on a.id = ifnull(source_id, 0) join d b on b.id = ifnull(target_id, 0)
        where site_id = ?1 and a.node != b.node group by 1, 2""",
    ),
}


def read_graph(site: StoredSite, name: str) -> SiteGraph:
    rows = site.db.execute(GRAPH_QUERIES[name].nodes, [site.id])
    fields = [column[0] for column in rows.description[1:]]
    nodes = {id_: GraphNode(**dict(zip(fields, rest, strict=True))) for id_, *rest in rows}
    rows = site.db.execute(GRAPH_QUERIES[name].edges, [site.id])
    fields = [column[0] for column in rows.description[2:]]
    edges = {(a, b): GraphEdge(**dict(zip(fields, rest, strict=True))) for a, b, *rest in rows}
    return SiteGraph(name=name, nodes=nodes, edges=edges)
