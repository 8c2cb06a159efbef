"""Builds a class's page: its documentation, hierarchy and has-a neighbours."""

from msgspec.structs import replace

from ...store.graphs import GraphEdge, GraphNode, SiteGraph, read_graph
from ..figures import Figure, draw_around
from ..view import Cell, View
from . import WebPage
from .entities import documented

_WHOLE_HIERARCHY = 99


def build(view: View, class_id: int) -> WebPage:
    class_ = view.enter("classes", class_id).classes[class_id]
    row, home = class_.row, class_.documented
    page = documented(view, home, without=("Bases", "Derived classes"))
    if home.id != class_id:
        page.title, page.row, page.kind = row.name, f"classes/{class_id}", f"{row.origin} class"
        label = "Instance of" if row.template_id else f"In {home.site.name}"
        page.facts[label] = Cell(home.name, view.href("class", home.id))
    elif row.origin != "site":
        page.kind = f"{row.origin} class"
    read = "select 1 from artifacts where site_id = :site and key = :path"
    path = f"{home.row.refid}{home.site.about.page_extension}"
    if not view.rows(read, site=home.site.id, path=path):
        page.notes.append("Its members are unknown: no page of it was read.")
    ancestors, held = view.ask("Ancestors", "ancestors", class_), view.ask("Has", "uses", class_)
    if row.origin == "external":
        ancestors.mark_unknown_if_empty()
        held.mark_unknown_if_empty()
    page.listings = [
        ancestors,
        view.ask("Descendants", "descendants", class_),
        held,
        view.ask("Held by", "used-by", class_),
        view.ask("Used by", "usages", home, most=20),
    ]
    centre = class_id
    hierarchy = read_graph(view.site, "inheritance") if not row.template_id else _as_written(view)
    if any(centre in ends for ends in hierarchy.edges):
        figure = Figure("hierarchy", "Hierarchy", "derives from", direction="RL")
        lists = ("ancestors", "descendants")
        page.figures.append(
            draw_around(view, figure, hierarchy, "class", centre, _WHOLE_HIERARCHY, lists)
        )
    centre, graph = row.template_id or class_id, read_graph(view.site, "has-a")
    if pairs := {ends: edge for ends, edge in graph.edges.items() if centre in ends}:
        figure, graph = (
            Figure("neighbours", "Has-a neighbours", "has a member of type"),
            replace(graph, edges=pairs),
        )
        page.figures.append(
            draw_around(view, figure, graph, "class", centre, 1, ("has", "held-by"))
        )
    return page


def _as_written(view: View) -> SiteGraph:
    """Reads the hierarchy with each instance apart from its template, as its own lists have it."""
    classes, edges = view.site.classes, view.site.inheritance.values()
    return SiteGraph(
        name="inheritance",
        nodes={
            row_id: GraphNode(label=row.name, origin=row.origin) for row_id, row in classes.items()
        },
        edges={
            (edge.derived_id, edge.base_id): GraphEdge(protection=edge.protection) for edge in edges
        },
    )
