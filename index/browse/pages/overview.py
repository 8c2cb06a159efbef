"""A site at a glance."""

from doxygen_to_sqlite.analysis.questions.answers import ask
from doxygen_to_sqlite.analysis.questions.catalog import all_questions
from doxygen_to_sqlite.analysis.report import sizes
from doxygen_to_sqlite.browse.figures import Figure, some_edges
from doxygen_to_sqlite.browse.folding import NODE_BUDGET
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.pages.matrix import partition
from doxygen_to_sqlite.browse.view import Cell, ResultTable, View, web_link
from doxygen_to_sqlite.text.terminal import count

_TOP = 8
_COMPLETENESS = "SELECT fact, status, reason FROM completeness WHERE site = :site"
_PROBLEMS = "SELECT kind, message, path FROM problems WHERE site_id = :id ORDER BY kind, path"


def build(view: View, site_id: int) -> WebPage:
    site = view.enter_site(site_id)
    view.path = view.href("site", site_id)  # several sites can share the overview
    listings = [
        view.ask("Cycles", "cycles", most=_TOP),
        _cuts(view),
        view.ask("Heaviest headers", "heavy-headers", most=_TOP),
        view.ask("Main hierarchies", "hierarchies", most=_TOP),
        view.listing("Completeness", _COMPLETENESS, site=site.name),
        view.listing("Problems", _PROBLEMS, most=_TOP, id=site_id),
    ]
    for listing in listings:  # Completeness says it too
        listing.notes = [] if listing.rows else listing.notes
    asked = [(q, view.href("ask", site_id, question=q.name)) for q in all_questions().values()]
    starts = []
    for table in ("guides", "groups", "namespaces", "modules"):
        found = [entity for entity in view.model.collection(table) if not entity.owner]
        shown = found if view.argument("all") == table else found[:_TOP]
        links = [Cell(entity.name, view.href_of(table, entity.id)) for entity in shown]
        rest = view.here(all=table) if found[len(shown) :] else None
        starts += [(table, len(found), links, rest)] if found else []
    return WebPage(
        view.site_label,
        "site",
        original=web_link(site.about.url),
        row=f"sites/{site_id}",
        facts={
            "Name": Cell(site.name),
            "Doxygen": Cell(site.about.doxygen_version),
            "Read": Cell(site.crawled_at[:10] + ("" if site.about.complete else " (incomplete)")),
        },
        figures=_map(view),
        listings=listings,
        template="overview.html",
        extra={
            "sizes": [(fact, size, site.word_for(fact)) for fact, size in sizes(site)],
            "questions": asked,
            "starts": starts,
        },
    )


def _cuts(view: View) -> ResultTable:
    answer = ask(view.model, "cuts")
    rows = [
        {
            "file": file,
            "included": included,
            "breaks": cycle,
            "fewest": "yes" if is_least else "perhaps",
        }
        for cycle, file, included, is_least, _ in answer.rows
    ]
    listing = view.tabulate("Cheapest cuts", rows, _TOP)
    listing.notes, listing.is_known = answer.unpublished + answer.partial, not answer.unpublished
    return listing


def _map(view: View) -> list[Figure]:
    parts, counts = partition(view, set())
    if not parts:
        return []
    figure = Figure(
        f"map-{view.site.id}",
        "Top-level directories",
        "includes from",
        direction="TB",
    )
    shown = {part.id: part for part in sorted(parts, key=lambda part: -part.files)[:NODE_BUDGET]}
    matrix = view.href("matrix", view.site.id)
    for part in shown.values():
        label = f"{part.label}\n{count(part.files, 'file')}"
        href = view.href("directory", part.id) if part.id else matrix
        figure.node(part.id, label, "own", href, part.label)
    if len(parts) > len(shown):
        figure.node("rest", f"+{len(parts) - len(shown):,} more", "fold", matrix, "Open the matrix")
    pairs = [(a, b) for (a, b), _ in counts.most_common() if a != b and a in shown and b in shown]
    for pair in some_edges(view, figure, pairs, matrix):
        figure.edge(
            *pair,
            f" {counts[pair]}",
            penwidth=round(0.7 + 2.3 * counts[pair] / counts[pairs[0]], 1),
        )
    return [figure]
