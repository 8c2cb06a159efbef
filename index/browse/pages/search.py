"""Builds the page of a search, by any part of a name or by the words of the documentation."""

import json
from collections.abc import Iterator
from contextlib import suppress

from ...analysis.caveats import unknown_facts
from ...analysis.model.lookup import find
from ...analysis.questions.search import row_for_people
from ...analysis.search import Result, search
from ...domain.coverage import Fact
from ...domain.errors import Error
from ..view import View, web_link
from . import WebPage

_MOST = 1000
_SUGGESTED = 10


def _typed(view: View) -> str:
    return view.argument("q").replace("\0", "").strip()


def build(view: View, site_id: int) -> WebPage:
    site, text = view.enter_site(site_id), _typed(view)
    if not text:
        return WebPage("Search", brief="Type any part of a name, or say what you want to do.")
    try:
        best, total = search([view.model], text, _MOST)
    except Error as error:
        return WebPage("Search", brief=str(error))
    notes = [f"Only the best {_MOST:,} of {total:,} are listed."] if total > _MOST else []
    with suppress(Error):
        inherited, remarks = find(view.model, text) if "::" in text or "." in text else ([], [])
        if remarks:
            notes += remarks
            best[:0] = (Result(e, 0, None, e.deprecated is not None) for e in inherited)
    if " " not in text and not (best and _has_name(best[0], text)):
        notes += _elsewhere(view, text)
    rows = [
        {
            "name": name,
            "kind": kind,
            "signature": result.entity.signature,
            "text": about or None,
            "_href": view.href_of(result.entity.table, result.entity.id),
            "_anchor": f"#{result.section.anchor}" if result.section else "",
        }
        for result, (kind, name, about) in ((r, row_for_people(r)) for r in best)
    ]
    results = view.tabulate(
        "Results", rows, 100, lambda row: row["_href"] and row["_href"] + row["_anchor"]
    )
    unknown = unknown_facts(site, [Fact.MEMBERS, Fact.DESCRIPTIONS])
    results.notes, results.is_known = notes + unknown, bool(rows or not unknown)
    return WebPage(
        text, "search", original=web_link(site.about.url), listings=[results], extra={"query": text}
    )


def _has_name(result: Result, name: str) -> bool:
    return f"::{result.entity.name}".lower().endswith(f"::{name.lower()}")


def _elsewhere(view: View, name: str) -> Iterator[str]:
    for site in view.other_sites:
        for result in search([view.model.other(site.id)], name, 1).first:
            if _has_name(result, name):
                yield f"This site has no {result.entity.name}, but {site.name} has."


def suggest(view: View, site_id: int) -> WebPage:
    view.enter_site(site_id)
    text, names = _typed(view), []
    with suppress(Error):
        best = search([view.model], text, _SUGGESTED).first if len(text) > 2 else []
        names = [result.entity.name for result in best]
    return WebPage(text, download=("names.json", json.dumps(list(dict.fromkeys(names)))))
