"""A site at a glance."""

from index.analysis.manual.things import things
from index.analysis.questions.answers import ask
from index.analysis.questions.catalog import all_questions
from index.analysis.report import sizes
from index.browse.documentation import Documentation
from index.browse.figures import Figure, some_edges
from index.browse.folding import NODE_BUDGET
from index.browse.pages import Page
from index.browse.pages.matrix import partition
from index.browse.view import Cell, Listing, View, web_link
from index.domain.manual import Listing as ManualListing
from index.text.terminal import count

_TOP = 8
_COMPLETENESS = "SELECT fact, status, reason FROM completeness WHERE site = :site"
_PROBLEMS = "SELECT kind, message, path FROM problems WHERE site_id = :id ORDER BY kind, path"


def build(view: View, site_id: int) -> Page:
    site = view.enter_site(site_id)
    view.path = view.href("site", site_id)  # several sites can share the overview
    listings = [
        _cycles(view),
        _cuts(view),
        view.ask("Heaviest headers", "heavy-headers", _TOP),
        view.ask("Main hierarchies", "hierarchies", _TOP),
        view.listing("Completeness", _COMPLETENESS, site=site.name),
        view.listing("Problems", _PROBLEMS, most=_TOP, id=site_id),
    ]
    for listing in listings:  # Completeness says it too
        listing.notes = [] if listing.rows else listing.notes
    asked = [(q, view.href("ask", site_id, question=q.name)) for q in all_questions().values()]
    starts = [
        things(site, table, parent_id=None)[:_TOP] for table in ("guides", "groups", "namespaces")
    ]
    starts.append(things(site, "modules")[:_TOP])
    lists = [ManualListing(title="", items=[t.item() for t in found]) for found in starts if found]
    return Page(
        " ".join(filter(None, (site.about.project, site.about.version))) or site.name,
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
        parts=Documentation(view).parts(lists, {}),
        template="overview.html",
        extra={"sizes": sizes(site), "questions": asked},
    )


def _cycles(view: View) -> Listing:
    listing = view.ask("Cycles", "cycles", _TOP)
    for row in listing.rows:
        cells = dict(zip(listing.columns, row, strict=True))
        for column, separator in (("loop", " -> "), ("members", ", ")):
            names = cells[column].value.split(separator)
            cells[column].parts = [Cell(n, view.link(cells["kind"].value, n)) for n in names]
    return listing


def _cuts(view: View) -> Listing:
    answer = ask(view.site, "cuts")
    rows = [
        {
            "file": file,
            "included": included,
            "breaks": cycle,
            "fewest": "yes" if is_least else "perhaps",
        }
        for cycle, file, included, is_least in answer.rows
    ]
    listing = view.tabulate("Cheapest cuts", rows, _TOP)
    listing.notes, listing.is_known = answer.unpublished, not answer.unpublished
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
        figure.node(part.id, label, "own", view.href("directory", part.id), part.label)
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
