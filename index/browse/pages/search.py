"""Search, by any part of a name or by the words of the documentation."""

import json
from contextlib import suppress

from doxygen_to_sqlite.analysis.model.lookup import find
from doxygen_to_sqlite.analysis.questions.catalog import expand
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.view import View, web_link
from doxygen_to_sqlite.domain.errors import Error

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


def build(view: View, site_id: int) -> WebPage:
    site, text = view.enter_site(site_id), _typed(view)
    if not text:
        return WebPage(
            "Search", brief="Type any part of a name, or some words of the documentation."
        )
    rows = view.rows(_SQL, site=site.name, text=text)
    notes = []
    if len(rows) == _MOST:
        notes.append(f"Only the best {_MOST:,} are listed; a longer text narrows them.")
    with suppress(Error):
        inherited, remarks = find(view.model, text) if "::" in text or "." in text else ([], [])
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
                for i in inherited
            )
    results = view.tabulate(
        "Results", rows, 100, lambda row: view.href_of(row["_type"], row["_id"])
    )
    results.sql_href, results.notes = view.sql_href(_SQL, site=site.name, text=text), notes
    return WebPage(
        text, "search", original=web_link(site.about.url), listings=[results], extra={"query": text}
    )


def suggest(view: View, site_id: int) -> WebPage:
    site, text = view.enter_site(site_id), _typed(view)
    names = view.rows(_NAMES, site=site.name, text=text) if len(text) > 2 else []
    return WebPage(text, download=("names.json", json.dumps([row["name"] for row in names])))
