"""A directory, and the includes between two directories."""

from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.pages.files import CERTAINTY
from doxygen_to_sqlite.browse.view import Cell, Row, View, web_link
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.model import DirectoryMetricsRow

_BELOW = """{name}(id) AS (
    SELECT 0 + :{name} UNION
    SELECT d.id FROM {name} JOIN directories d ON d.parent_id = {name}.id WHERE {descend}
)"""
_TREE = _BELOW.format(name="directory", descend=1)
_CHILDREN = """WITH RECURSIVE below(top, id) AS (
    SELECT id, id FROM directories WHERE parent_id = :id
    UNION SELECT top, d.id FROM below JOIN directories d ON d.parent_id = below.id
)
SELECT coalesce(d.path, d.name) AS directory, count(f.id) AS files, d.brief
FROM below JOIN directories d ON d.id = top LEFT JOIN files f ON f.directory_id = below.id
GROUP BY top ORDER BY directory"""
_FILES = """SELECT f.name, m.pulls_in AS includes_in_all, m.pulled_in_by AS included_by_in_all,
    f.brief, f.id AS _id
FROM files f LEFT JOIN file_metrics m
    ON m.file_id = f.id AND EXISTS (SELECT 1 FROM includes WHERE site_id = f.site_id)
WHERE f.directory_id = :id ORDER BY f.name"""
_DEPENDENCIES = f"""WITH RECURSIVE {_TREE}
SELECT coalesce(d.path, d.name) AS directory, sum(e.count) AS includes, d.id AS _id
FROM directory_includes e JOIN directories d ON d.id = e.{{other}}
WHERE e.{{own}} IN directory AND d.id NOT IN directory
GROUP BY d.id ORDER BY includes DESC, directory"""
_BETWEEN = f"""WITH RECURSIVE {_BELOW.format(name="source", descend=":source_below")},
{_BELOW.format(name="target", descend=":target_below")}
SELECT coalesce(f.path, f.name) AS file, coalesce(g.path, g.name) AS included,
    {CERTAINTY}
FROM includes i JOIN files f ON f.id = i.file_id JOIN files g ON g.id = i.included_id
JOIN artifacts a ON a.id = i.artifact_id
WHERE +f.directory_id IN source AND +g.directory_id IN target
GROUP BY f.id, g.id ORDER BY file, included"""


def between_href(view: View, source: tuple[int, bool], target: tuple[int, bool]) -> str:
    """Each end is a directory, and whether what is below it counts."""
    below = {"source_below": int(source[1]), "target_below": int(target[1])}
    return view.href("includes", source[0], target=target[0], **below)


def build(view: View, directory_id: int) -> WebPage:
    row = view.enter("directories", directory_id).directories[directory_id].row
    listings = []
    for title, own, other in (
        ("Depends on", "source_id", "target_id"),
        ("Used by", "target_id", "source_id"),
    ):

        def link(found: Row, step: int = 1 if own == "source_id" else -1) -> str:
            return between_href(view, *[(directory_id, True), (found["_id"], False)][::step])

        sql = _DEPENDENCIES.format(own=own, other=other)
        listings.append(
            view.listing(
                title, sql, [Fact.INCLUDES], link=link, linked="includes", directory=directory_id
            )
        )
        listings[-1].notes.append("For its whole subtree, with each other directory's own files.")
    found = view.site.where(DirectoryMetricsRow[int], directory_id=directory_id).values()
    measures = {
        name: Cell(value)
        for metrics in found
        if metrics.instability is not None
        for name, value in (
            ("Layer, by its own files", metrics.layer),
            ("Instability, by its own files", metrics.instability),
        )
    }
    return WebPage(
        row.name,
        "directory",
        row.description.brief,
        web_link(row.url),
        f"directories/{directory_id}",
        view.trail(row.parent_id),
        {"Path": Cell(row.path)} | measures,
        listings=[
            view.listing("Directories", _CHILDREN, id=directory_id),
            *listings,
            view.listing(
                "Files",
                _FILES,
                [Fact.FILES],
                most=200,
                link=lambda f: view.href("file", f["_id"]),
                id=directory_id,
            ),
        ],
    )


def build_between(view: View, source_id: int) -> WebPage:
    target_id = view.number("target", 0)
    target = view.enter("directories", target_id).directories[target_id].row
    source = view.enter("directories", source_id).directories[source_id].row
    below: Row = {name: view.number(name, 1) for name in ("source_below", "target_below")}
    names = [row.label for row in (source, target)]
    facts = {
        label: Cell(name + ("" if is_below else " (its own files)"), view.href("directory", id_))
        for label, name, id_, is_below in zip(
            ("From", "To"), names, (source_id, target_id), below.values(), strict=True
        )
    }
    listing = view.listing(
        "Includes", _BETWEEN, [Fact.INCLUDES], 500, source=source_id, target=target_id, **below
    )
    return WebPage(
        " → ".join(names),
        "includes",
        original=web_link(source.url),
        facts=facts,
        listings=[listing],
    )
