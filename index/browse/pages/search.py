"""Search, by any part of a name."""

from index.analysis.questions.catalog import expand
from index.browse.pages import Page
from index.browse.view import Row, View, web_link

_MOST = 1000
_SQL = expand(f"""WITH
$site,
$found,
best AS (SELECT * FROM found ORDER BY score, length(name), name LIMIT {_MOST})
SELECT best.name, best.kind,
    iif(best.type IN ('files', 'directories'), '', coalesce(f.path, f.name)) AS file,
    best.brief, best.type AS _type, best.id AS _id,
    m.class_id AS _class_id, m.file_id AS _file_id, best.url AS _url
FROM best LEFT JOIN files f ON f.id = best.file_id
LEFT JOIN members m ON m.id = best.id AND best.type = 'members'
ORDER BY score, length(best.name), best.name""")
_PAGES = {"classes": "class", "files": "file", "directories": "directory"}


def build(view: View, site_id: int) -> Page:
    site, text = view.enter_site(site_id), view.argument("q").replace("\0", "").strip()
    if not text:
        return Page(
            "Search", brief="Type any part of the name of a class, file, directory or member."
        )

    def link(row: Row) -> str | None:
        if row["_type"] in _PAGES:
            return view.href(_PAGES[row["_type"]], row["_id"])
        if row["_class_id"]:
            return view.href("class", row["_class_id"], all="members") + "#members"
        return view.href("file", row["_file_id"]) if row["_file_id"] else web_link(row["_url"])

    results = view.listing("Results", _SQL, most=100, link=link, site=site.name, text=text)
    if results.total == _MOST:
        results.notes.append(f"Only the best {_MOST:,} are listed; a longer text narrows them.")
    return Page(
        text, "search", original=web_link(site.about.url), listings=[results], extra={"query": text}
    )
