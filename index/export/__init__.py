"""Writes a site in other programs' formats."""

from sqlite_utils import Database

from index.analysis.answers import caveats, find_one
from index.export import graphs
from index.export.tagfile import TagFile
from index.store.sites import Site


def export_site(
    db: Database, site: Site, format_: str, graph_name: str, around: str | None, depth: int | None
) -> tuple[str, list[str]]:
    """The text, and what the site does not show of it."""
    if format_ == "tagfile":
        return TagFile(db, site).write(), []
    graph = graphs.read_graph(db, site["id"], graph_name)
    if around is not None:
        graph = graphs.around(graph, _centre(db, site, graph_name, around), depth)
    unpublished, partial = caveats(db, site, [graphs.SOURCES[graph_name].fact])
    return (graphs.to_dot if format_ == "dot" else graphs.to_graphml)(graph), unpublished + partial


def _centre(db: Database, site: Site, graph_name: str, name: str) -> int:
    if graph_name == "includes":
        return find_one(db, site, "file", name)[0]
    if graph_name == "directories":  # with a slash, it cannot match a file
        return find_one(db, site, "source", name.rstrip("/") + "/")[0]
    row = db.table("classes").get(find_one(db, site, "class", name)[0])
    return int(row["template_id"] or row["id"])
