"""Builds the overview of a site."""

from collections import Counter
from itertools import pairwise

from ...analysis.questions.answers import ask
from ...analysis.questions.catalog import all_questions
from ...analysis.report import sizes
from ...store.releases import projects
from ...text.terminal import count
from ..figures import Figure, some_edges
from ..folding import NODE_BUDGET
from ..view import Cell, ResultTable, View, web_link
from . import WebPage
from .matrix import Matrix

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
        outermost = [entity for entity in view.model.collection(table) if not entity.owner]
        first_few = outermost if view.argument("all") == table else outermost[:_TOP]
        links = [Cell(entity.name, view.href_of(table, entity.id)) for entity in first_few]
        rest = view.here(all=table) if outermost[len(first_few) :] else None
        starts += [(table, len(outermost), links, rest)] if outermost else []
    return WebPage(
        view.site_label,
        "site",
        original=web_link(site.about.url),
        row=f"sites/{site_id}",
        facts={
            "Name": Cell(site.name),
            "Doxygen": Cell(site.about.doxygen_version),
            "Read": Cell(site.crawled_at[:10] + ("" if site.about.complete else " (incomplete)")),
            **_comparisons(view),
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


def _comparisons(view: View) -> dict[str, Cell]:
    """Links to the upgrades that lead to this release and from it."""
    pairs = (pair for project in projects(view.db) for pair in pairwise(project))
    links = [
        Cell(f"from {old.name} to {new.name}", view.href("compare", old.id, new=new.id))
        for old, new in pairs
        if view.site.id in (old.id, new.id)
    ]
    return {"Compare": Cell("", parts=links)} if links else {}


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
    top = Matrix(view, set())
    files, counts = top.graph.files, Counter(top.graph.counts)
    if not files:
        return []
    figure = Figure(
        f"map-{view.site.id}",
        "Top-level directories",
        "includes files of",
        has_counts=True,
        direction="TB",
    )
    largest = sorted(top.in_order(), key=lambda node: -len(files[node]))[:NODE_BUDGET]
    matrix = view.href("matrix", view.site.id)
    for node in largest:
        label = f"{top.label(node)}\n{count(len(files[node]), 'file')}"
        href = view.href("directory", node.id) if node.id else matrix
        figure.node(node.id or 0, label, "own", href, top.label(node))
    if len(files) > len(largest):
        figure.node(
            "rest", f"+{len(files) - len(largest):,} more", "fold", matrix, "Open the matrix"
        )
    weights = {
        (a.id or 0, b.id or 0): number
        for (a, b), number in counts.most_common()
        if a in largest and b in largest
    }
    for pair in some_edges(view, figure, list(weights), matrix):
        width = round(0.7 + 2.3 * weights[pair] / max(weights.values()), 1)
        figure.edge(*pair, f" {weights[pair]}", penwidth=width)
    return [figure]
