"""What an upgrade from one site to another breaks."""

from collections import Counter

from doxygen_to_sqlite.analysis.upgrade import compat
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.view import View
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.verdicts import Change, Comparison, Verdict
from doxygen_to_sqlite.store.releases import projects
from doxygen_to_sqlite.text.upgrade import TITLES, differing_parts, limits, summary

_MOST = 300
_latest: dict[object, Comparison] = {}  # so that filtering it is quick


def build(view: View, old_id: int) -> WebPage:
    old = view.enter_site(old_id)
    page = WebPage(
        "Compare", template="compare.html", extra={"new": None, "filters": [], "changes": []}
    )
    others = {site.id: site for site in view.other_sites}
    if not others:
        page.notes.append("Crawl another version into this database to compare the two.")
        return page
    order = next(ids for p in projects(view.db) if old_id in (ids := [site.id for site in p]))
    place = order.index(old_id)
    if not (new := others.get(view.number("new", 0))) and place:  # it is upgraded to, not from
        old, new = view.enter_site(order[place - 1]), old
        view.path, view.arguments = (
            view.href("compare", old.id),
            {**view.arguments, "new": [str(old_id)]},
        )
    new = new or others.get(order[-1])
    if not new:
        page.brief = "This database has no other release of this project. You can choose any site."
        return page
    is_downgrade = new.id in order[: order.index(old.id)]
    page.title, page.extra["new"] = f"From {old.name} to {new.name}", new
    page.kind = "a downgrade" if is_downgrade else ""
    key = view.addresses.pages, *((site.id, site.name, site.crawled_at) for site in (old, new))
    try:
        comparison = _latest.get(key) or compat(old, new)
    except Error as error:
        page.notes.append(str(error))
        return page
    _latest.clear()
    _latest[key] = comparison
    text, header = view.argument("text").strip().lower(), view.argument("header")
    matching = [
        change
        for change in comparison.changes
        if header in ("", change.file)
        and text in f"{change.name} {change.old} {change.new}".lower()
    ]
    counts, wanted = Counter(change.verdict for change in matching), view.argument("verdict")
    changes = [change for change in matching if wanted in ("", change.verdict)]
    page.brief, page.notes = summary(comparison), limits(comparison)
    page.extra |= {
        "filters": [("All", counts.total(), view.here(verdict=""), not wanted)]
        + [(TITLES[v], counts[v], view.here(verdict=v.value), wanted == v) for v in Verdict],
        "changes": [
            (c, _sides(view, c)) for c in (changes if view.argument("all") else changes[:_MOST])
        ],
        "headers": sorted({change.file for change in comparison.changes if change.file}),
        "total": len(changes),
    }
    return page


def _sides(view: View, change: Change) -> list[tuple[list[tuple[str, bool]], str | None]]:
    """The old and the new, each in parts and with the address of its page."""
    rows = change.old_row, change.new_row
    hrefs = (view.href_of(*row) if row else None for row in rows)
    return list(zip(differing_parts(change.old, change.new), hrefs, strict=True))
