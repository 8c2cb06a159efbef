"""What an upgrade from one site to another breaks."""

from collections import Counter

from doxygen_to_sqlite.analysis.upgrade import compat
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.view import View
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.verdicts import Comparison, Verdict
from doxygen_to_sqlite.text.upgrade import TITLES, limits, summary

_MOST = 300
_latest: dict[object, Comparison] = {}  # so that filtering it is quick


def build(view: View, old_id: int) -> WebPage:
    old = view.enter_site(old_id)
    page = WebPage(
        "Compare", template="compare.html", extra={"new": None, "filters": [], "changes": []}
    )
    others = {site.id: site for site in view.other_sites}
    if not (new := others.get(view.number("new", next(iter(others), 0)))):
        page.notes.append("Crawl another version into this database to compare the two.")
        return page
    page.title, page.extra["new"] = f"From {old.name} to {new.name}", new
    key = view.addresses.pages, *((site.id, site.name, site.crawled_at) for site in (old, new))
    try:
        comparison = _latest.get(key) or compat(old, new)
    except Error as error:
        page.notes.append(str(error))
        return page
    _latest.clear()
    _latest[key] = comparison
    counts, wanted = Counter(c.verdict for c in comparison.changes), view.argument("verdict")
    changes = [change for change in comparison.changes if wanted in ("", change.verdict)]
    page.brief, page.notes = summary(comparison), limits(comparison)
    page.extra |= {
        "filters": [("All", counts.total(), view.here(verdict=""), not wanted)]
        + [(TITLES[v], counts[v], view.here(verdict=v.value), wanted == v) for v in Verdict],
        "changes": changes if view.argument("all") else changes[:_MOST],
        "total": len(changes),
    }
    return page
