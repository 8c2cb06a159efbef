"""A class: its documentation, hierarchy and has-a neighbours."""

from collections.abc import Callable

from msgspec.structs import replace

from index.analysis.manual.inherited import documented as where_documented
from index.analysis.manual.things import Thing
from index.browse.figures import Figure, draw_around
from index.browse.pages import Page
from index.browse.pages.things import documented
from index.browse.view import Cell, Row, View
from index.domain.coverage import Fact
from index.domain.model import ClassRow
from index.store.graphs import Edge, Graph, Node, read_graph

_WHOLE_HIERARCHY = 99
_USERS = """SELECT u.role, m.qualified_name AS member, m.signature, m.id AS _id
FROM type_uses u JOIN members m ON m.id = u.member_id
WHERE u.class_id = :id AND m.class_id IS NOT u.class_id ORDER BY member"""


def build(view: View, class_id: int) -> Page:
    row = view.enter(ClassRow[int], class_id)
    named = {"class": row.refid if row.refid and not row.anchor else row.name}
    home = where_documented(Thing(view.site, "classes", class_id, row))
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
    ancestors, held = view.ask("Ancestors", "ancestors", **named), view.ask("Has", "uses", **named)
    if row.origin == "external":
        ancestors.mark_unknown_if_empty()
        held.mark_unknown_if_empty()
    page.listings = [
        ancestors,
        view.ask("Descendants", "descendants", **named),
        held,
        view.ask("Held by", "used-by", **named),
        view.listing(
            "Used by", _USERS, [Fact.TYPE_USES], 20, _to_member(view), "member", id=home.id
        ),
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


def _to_member(view: View) -> Callable[[Row], str]:
    return lambda row: view.href("member", row["_id"])


def _as_written(view: View) -> Graph:
    """The hierarchy with each instance apart from its template, as its own lists have it."""
    classes, edges = view.site.classes, view.site.inheritance.values()
    return Graph(
        name="inheritance",
        nodes={row_id: Node(label=row.name, origin=row.origin) for row_id, row in classes.items()},
        edges={(edge.derived_id, edge.base_id): Edge(protection=edge.protection) for edge in edges},
    )
