"""A class: its header, members, hierarchy and has-a neighbours."""

from msgspec.structs import replace

from index.browse.figures import Figure, draw_around
from index.browse.pages import Page
from index.browse.view import Cell, View, web_link
from index.domain.model import ClassRow, FileRow, NamespaceRow
from index.store.graphs import read_graph

_WHOLE_HIERARCHY = 99
_MEMBERS = """SELECT name, kind, protection,
    nullif(trim(iif(is_static, 'static ', '')
        || coalesce(nullif(virtualness, 'non-virtual') || ' ', '')
        || coalesce(type || ' ', '') || name || coalesce(args, '')), name) AS declaration,
    brief, url AS _url
FROM members WHERE class_id = :id ORDER BY id"""


def build(view: View, class_id: int) -> Page:
    row = view.enter(ClassRow[int], class_id)
    named = {"class": row.refid if row.refid and not row.anchor else row.name}
    members = view.listing(
        "Members", _MEMBERS, most=200, link=lambda m: web_link(m["_url"]), id=class_id
    )
    read = "select 1 from artifacts where site_id = :site and key = :path"
    path = f"{row.refid}{view.site.about.page_extension}"
    if not view.rows(read, site=view.site.id, path=path):
        members.mark_unknown_if_empty("No page of it was read.")
    ancestors, held = view.ask("Ancestors", "ancestors", **named), view.ask("Has", "uses", **named)
    if row.origin == "external":
        ancestors.mark_unknown_if_empty()
        held.mark_unknown_if_empty()
    page = Page(
        row.name,
        " ".join(filter(None, (row.origin * (row.origin != "site"), row.kind or "class"))),
        row.description.brief,
        web_link(row.url),
        f"classes/{class_id}",
        facts=_facts(view, row),
        listings=[
            ancestors,
            view.ask("Descendants", "descendants", **named),
            held,
            view.ask("Held by", "used-by", **named),
            members,
        ],
    )
    centre, hierarchy = (
        row.template_id or class_id,
        read_graph(view.site, "inheritance"),
    )
    if any(centre in ends for ends in hierarchy.edges):
        figure = Figure("hierarchy", "Hierarchy", "derives from", direction="RL")
        lists = ("ancestors", "descendants")
        page.figures.append(
            draw_around(view, figure, hierarchy, "class", centre, _WHOLE_HIERARCHY, lists)
        )
    graph = read_graph(view.site, "has-a")
    if pairs := {ends: edge for ends, edge in graph.edges.items() if centre in ends}:
        figure, graph = (
            Figure("neighbours", "Has-a neighbours", "has a member of type"),
            replace(graph, edges=pairs),
        )
        page.figures.append(
            draw_around(view, figure, graph, "class", centre, 1, ("has", "held-by"))
        )
    return page


def _facts(view: View, row: ClassRow[int]) -> dict[str, Cell]:
    facts = {"Header": Cell(None)}
    for id_, file in view.site.where(FileRow[int], id=row.file_id).items():
        facts["Header"] = Cell(file.label, view.href("file", id_))
    if scope := view.site.get(NamespaceRow[int], row.namespace_id):
        facts["Namespace"] = Cell(scope.name, web_link(scope.url))
    for id_, template in view.site.where(ClassRow[int], id=row.template_id).items():
        facts["Instance of"] = Cell(template.name, view.href("class", id_))
    return facts
