"""A class: its header, members, hierarchy and has-a neighbours."""

from index.browse.figures import Figure, draw_around
from index.browse.pages import Page
from index.browse.view import Cell, Row, View, web_link
from index.export.graphs import Graph, read_graph

_WHOLE_HIERARCHY = 99
_MEMBERS = """SELECT name, kind, protection,
    nullif(trim(iif(is_static, 'static ', '')
        || coalesce(nullif(virtualness, 'non-virtual') || ' ', '')
        || coalesce(type || ' ', '') || name || coalesce(args, '')), name) AS declaration,
    brief, url AS _url
FROM members WHERE class_id = :id ORDER BY id"""
_HAS_A = """select owner_id as source, coalesce(t.template_id, t.id) as target,
    group_concat(member, ', ') as members
from collaborations c join classes t on t.id = target_id join classes o on o.id = owner_id
where c.site_id = :site and :id in (source, target) and o.origin != 'instance' group by 1, 2"""


def build(view: View, class_id: int) -> Page:
    row = view.enter("classes", class_id)
    named = {"class": row["refid"] if row["refid"] and not row["anchor"] else row["name"]}
    members = view.listing(
        "Members", _MEMBERS, most=200, link=lambda m: web_link(m["_url"]), id=class_id
    )
    read = "select 1 from artifacts where site_id = :site and key = :path"
    path = f"{row['refid']}{view.site['page_extension']}"
    if not view.rows(read, site=row["site_id"], path=path):
        members.mark_unknown_if_empty("No page of it was read.")
    ancestors, held = view.ask("Ancestors", "ancestors", **named), view.ask("Has", "uses", **named)
    if row["origin"] == "external":
        ancestors.mark_unknown_if_empty()
        held.mark_unknown_if_empty()
    page = Page(
        row["name"],
        " ".join(filter(None, (row["origin"] * (row["origin"] != "site"), row["kind"] or "class"))),
        row["brief"],
        web_link(row["url"]),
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
        row["template_id"] or class_id,
        read_graph(view.db, view.site["id"], "inheritance"),
    )
    if any(centre in (edge["source"], edge["target"]) for edge in hierarchy.edges):
        figure = Figure("hierarchy", "Hierarchy", "derives from", direction="RL")
        lists = ("ancestors", "descendants")
        page.figures.append(
            draw_around(view, figure, hierarchy, "class", centre, _WHOLE_HIERARCHY, lists)
        )
    if pairs := view.rows(_HAS_A, site=view.site["id"], id=centre):
        figure, graph = (
            Figure("neighbours", "Has-a neighbours", "has a member of type"),
            Graph("", hierarchy.nodes, pairs),
        )
        page.figures.append(
            draw_around(view, figure, graph, "class", centre, 1, ("has", "held-by"))
        )
    return page


def _facts(view: View, row: Row) -> dict[str, Cell]:
    facts = {"Header": Cell(None)}
    for file in view.rows("select * from files where id = :id", id=row["file_id"]):
        facts["Header"] = Cell(file["path"] or file["name"], view.href("file", file["id"]))
    for scope in view.rows("select * from namespaces where id = :id", id=row["namespace_id"]):
        facts["Namespace"] = Cell(scope["name"], web_link(scope["url"]))
    for template in view.rows("select * from classes where id = :id", id=row["template_id"]):
        facts["Instance of"] = Cell(template["name"], view.href("class", template["id"]))
    return facts
