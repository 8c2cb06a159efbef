"""Builds a file's page: what it declares, includes and is included by."""

from collections import Counter

from ...domain.coverage import Fact
from ...domain.model import FileMetricsRow
from ...domain.names import last_part
from ...store.graphs import SiteGraph, read_graph
from ..figures import Figure, draw_around
from ..view import Cell, ResultTable, View
from . import WebPage
from .entities import documented

_DEEPEST = 9
_CLASSES = """SELECT name AS class, kind, brief FROM classes
WHERE file_id = :id AND origin = 'site' ORDER BY name"""
# Also for the page of a matrix cell.
CERTAINTY = """CASE WHEN i.included_id IS NULL THEN 'several files match'
        WHEN i.inferred AND i.from_listing THEN 'from a listing, matched by path'
        WHEN i.inferred THEN 'matched by path'
        WHEN i.from_listing THEN 'from a listing' END AS note,
    coalesce(a.url, a.path) AS evidence"""
_DIRECT = f"""SELECT coalesce(f.path, f.name) AS file, i.spelling,
    {CERTAINTY}
FROM includes i LEFT JOIN files f ON f.id = i.{{other}} JOIN artifacts a ON a.id = i.artifact_id
WHERE i.{{own}} = :id ORDER BY f.origin = 'external', file"""


def build(view: View, file_id: int) -> WebPage:
    file = view.enter("files", file_id).files[file_id]
    row = file.row
    depth = min(max(view.number("depth", 2), 1), _DEEPEST)

    def direct_and_all(title: str, question: str, own: str, other: str) -> list[ResultTable]:
        sql = _DIRECT.format(own=own, other=other)
        direct = view.listing(title, sql, [Fact.INCLUDES], id=file_id)
        return [direct, view.ask(f"{title}, in all", question, file)]

    includes = direct_and_all("Includes", "includes", "file_id", "included_id")
    includers = direct_and_all("Included by", "included-by", "included_id", "file_id")
    classes = view.listing(view.site.word_for("Classes"), _CLASSES, id=file_id)
    measured = next(iter(view.site.where(FileMetricsRow[int], file_id=file_id).values()), None)
    if row.origin != "site":
        for listing in (classes, *includes):
            listing.mark_unknown_if_empty()
    for listing in (*includes, *(() if measured else includers)):
        if listing.is_known and not (measured and measured.includes is not None):
            listing.mark_unknown_if_empty("The site does not show this for this file.")
    page = documented(view, file, ("Classes", "Structs", "Includes"))
    page.title, page.kind = row.name, "file" if row.origin == "site" else f"{row.origin} file"
    page.facts = {"Path": Cell(row.path)}
    page.listings = [classes, includes[0], includers[0], includes[1], includers[1]]
    page.extra = {"depth": depth, "deepest": _DEEPEST}
    if not (row.has_page or file.listed_members):
        page.notes.append("Its functions and macros are unknown: it has no page on this site.")
    if includes[1].total or includers[1].total:
        graph = read_graph(view.site, "includes")
        figure = Figure("graph", "Include graph", "includes", "inferred, or only in a listing")
        lists = ("includes-in-all", "included-by-in-all")
        page.figures.append(
            draw_around(view, figure, graph, "file", file_id, depth, lists, _short_names(graph))
        )
    return page


def _short_names(graph: SiteGraph) -> dict[int, str]:
    """Gives each file's name, with its directory's if another file has that name too."""
    uses = Counter(last_part(node.label) for node in graph.nodes.values())
    return {
        id_: "/".join(node.label.split("/")[-1 if uses[last_part(node.label)] == 1 else -2 :])
        for id_, node in graph.nodes.items()
        if node.origin != "external"
    }
