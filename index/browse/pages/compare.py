"""Builds the page that says what an upgrade from one site to another breaks."""

from collections import Counter

from ...analysis.history import changes_inside
from ...analysis.model import Class, Site, lookup
from ...analysis.upgrade import kept_compat
from ...domain.errors import Error
from ...domain.verdicts import Change, Verdict
from ...store.releases import projects
from ...text.upgrade import TITLES, differing_parts, limits, summary
from ..view import View
from . import WebPage

_MOST = 300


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
    try:
        comparison = kept_compat(old, new)
    except Error as error:
        page.notes.append(str(error))
        return page
    text, header = view.argument("text").strip().lower(), view.argument("header")
    inherited = _changes_of_class(view.model.other(old.id), text, comparison.changes)
    matching = [
        change
        for change in comparison.changes
        if header in ("", change.file)
        and (change in inherited or text in f"{change.name} {change.old} {change.new}".lower())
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
        "compiler": comparison.compiler,
    }
    return page


def _changes_of_class(old: Site, typed: str, changes: list[Change]) -> set[Change]:
    """Finds the changes to a class's members, inherited ones too, if the text names a class."""
    try:
        classes = lookup.find(old, typed, lookup.CLASS).entities
    except Error:
        return set()
    groups = (changes_inside(c, changes).values() for c in classes if isinstance(c, Class))
    return {change for group in groups for inside in group for change in inside}


def _sides(view: View, change: Change) -> list[tuple[list[tuple[str, bool]], str | None]]:
    """Returns the old and the new, each in parts and with the address of its page."""
    rows = change.old_row, change.new_row
    hrefs = (view.href_of(*row) if row else None for row in rows)
    return list(zip(differing_parts(change.old, change.new), hrefs, strict=True))
