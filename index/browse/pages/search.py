"""Search, by any part of a name or by the words of the documentation."""

import json
from contextlib import suppress

from index.analysis.manual.names import find
from index.analysis.questions.catalog import expand
from index.browse.pages import Page
from index.browse.view import View, web_link
from index.domain.errors import Error

_MOST = 1000
_SUGGESTED = 10
_SQL = expand(f"""WITH
$site,
$found,
$worded,
$ranked
SELECT r.name, r.kind, $signature,
    coalesce(r.snippet, r.brief) AS text, r.type AS _type, r.id AS _id
FROM (SELECT * FROM ranked r $best_first LIMIT {_MOST}) r
$best_first""")
_NAMES = expand(f"""WITH $site, $found
SELECT name FROM found WHERE score < 12 GROUP BY name
ORDER BY min(score), length(name), name LIMIT {_SUGGESTED}""")


def _typed(view: View) -> str:
    return view.argument("q").replace("\0", "").strip()


def build(view: View, site_id: int) -> Page:
    site, text = view.enter_site(site_id), _typed(view)
    if not text:
        return Page("Search", brief="Type any part of a name, or some words of the documentation.")
    rows = view.rows(_SQL, site=site.name, text=text)
    notes = [f"Only the best {_MOST:,} are listed; a longer text narrows them."] * (
        len(rows) == _MOST
    )
    with suppress(Error):
        inherited, remarks = find(site, text) if "::" in text or "." in text else ([], [])
        if remarks:
            notes += remarks
            rows[:0] = (
                {
                    "name": i.name,
                    "kind": i.kind,
                    "signature": i.signature,
                    "text": i.brief,
                    "_type": i.table,
                    "_id": i.id,
                }
                for i in (thing.item() for thing in inherited)
            )
    results = view.tabulate(
        "Results", rows, 100, lambda row: view.href_of(row["_type"], row["_id"])
    )
    results.sql_href, results.notes = view.sql_href(_SQL, site=site.name, text=text), notes
    return Page(
        text, "search", original=web_link(site.about.url), listings=[results], extra={"query": text}
    )


def suggest(view: View, site_id: int) -> Page:
    site, text = view.enter_site(site_id), _typed(view)
    names = view.rows(_NAMES, site=site.name, text=text) if len(text) > 2 else []
    return Page(text, download=("names.json", json.dumps([row["name"] for row in names])))
