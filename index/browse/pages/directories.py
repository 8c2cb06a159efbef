"""Builds the page of a directory, and that of the includes between two directories."""

from ...domain.coverage import Fact
from ...domain.directories import TOP
from ...domain.model import DirectoryMetricsRow
from ..figures import Figure
from ..view import Cell, NotFound, ResultTable, Row, View, is_number, web_link
from . import WebPage
from .entities import trail_of
from .files import CERTAINTY

_MOST_DRAWN = 40
_BELOW = """{name}(id) AS (
    SELECT 0 + :{name} UNION
    SELECT twin.id FROM directories d JOIN directories twin USING (site_id, path)
    WHERE d.id = 0 + :{name} UNION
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
# A file's directory, or 0 if it lies at the top of the site.
_HOME = "iif({0}.id IN (SELECT id FROM _top_files), 0, {0}.directory_id)"
_PAIRS = "includes i JOIN files f ON f.id = i.file_id JOIN files g ON g.id = i.included_id"
_DEPENDENCIES = f"""WITH RECURSIVE {_TREE}
SELECT coalesce(d.path, d.name, '{TOP}') AS directory, sum(e.count) AS includes,
    ifnull(d.id, 0) AS _id
FROM directory_includes e LEFT JOIN directories d ON d.id = e.{{other}}_id
WHERE e.{{own}}_id IN directory AND ifnull(d.id, 0) NOT IN directory
GROUP BY coalesce(d.path, d.id) ORDER BY includes DESC, directory"""
_BETWEEN = f"""WITH RECURSIVE {_BELOW.format(name="source", descend=":source_below")},
{_BELOW.format(name="target", descend=":target_below")}
SELECT coalesce(f.path, f.name) AS file, coalesce(g.path, g.name) AS included,
    {CERTAINTY}
FROM {_PAIRS} JOIN artifacts a ON a.id = i.artifact_id
WHERE i.site_id = :site AND {_HOME.format("f")} IN source AND {_HOME.format("g")} IN target
GROUP BY f.id, g.id ORDER BY file, included"""
_KNOWN = f"""WITH RECURSIVE {_TREE}
SELECT count(m.includes) AS outward, count(m.id) AS inward, count(*) AS files
FROM files f LEFT JOIN file_metrics m ON m.file_id = f.id WHERE f.directory_id IN directory"""
_DRAWN = """SELECT coalesce(a.path, a.name) AS source, coalesce(b.path, b.name) AS target,
    e.count AS published, e.counted, coalesce(x.url, x.path) AS evidence,
    a.id AS _source, b.id AS _target
FROM directory_edges e JOIN directories a ON a.id = e.source_id
JOIN directories b ON b.id = e.target_id JOIN artifacts x ON x.id = e.artifact_id
WHERE 0 + :id IN (a.id, b.id, a.parent_id, b.parent_id) AND e.site_id = :site
ORDER BY e.count DESC, source, target"""
_HOW_IT_IS_COUNTED = (
    "Doxygen counts the subdirectories on both sides, but only includes of files that have a page. "
    '"Counted" is our own count by that rule. A count leads to all includes between the two.'
)


def between_href(view: View, source: tuple[int, bool], target: tuple[int, bool]) -> str:
    """Links to the includes between two ends: each a directory, and whether its subtree counts."""
    below = {"source_below": int(source[1]), "target_below": int(target[1])}
    site = {} if source[0] or target[0] else {"site": view.site.id}
    return view.href("includes", source[0], target=target[0], **below, **site)


def build(view: View, directory_id: int) -> WebPage:
    directory = view.enter("directories", directory_id).directories[directory_id]
    row, listings = directory.row, []
    [known] = view.rows(_KNOWN, directory=directory_id)
    for title, own, other in (("Depends on", "source", "target"), ("Used by", "target", "source")):

        def link(dependency: Row, step: int = 1 if own == "source" else -1) -> str:
            return between_href(view, *[(directory_id, True), (dependency["_id"], False)][::step])

        sql = _DEPENDENCIES.format(own=own, other=other)
        listings.append(
            view.listing(
                title, sql, [Fact.INCLUDES], link=link, linked="includes", directory=directory_id
            )
        )
        listings[-1].notes.append("For its whole subtree, with each other directory's own files.")
        if known["files"] and not known["outward" if own == "source" else "inward"]:
            listings[-1].mark_unknown_if_empty("The site does not show this for its files.")
    drawn, figures = _as_published(view, directory_id)
    metric_rows = view.site.where(DirectoryMetricsRow[int], directory_id=directory_id).values()
    measures = {
        name: Cell(value)
        for metrics in metric_rows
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
        trail_of(view, directory),
        {"Path": Cell(row.path)} | measures,
        figures=figures,
        listings=[
            view.listing("Directories", _CHILDREN, id=directory_id),
            *listings,
            *drawn,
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


def _as_published(view: View, directory_id: int) -> tuple[list[ResultTable], list[Figure]]:
    """Lists and draws the counts of the site's own graphs."""
    rows = view.rows(_DRAWN, id=directory_id, site=view.site.id)
    if not rows:
        return [], []
    figure = Figure("published-graph", "As the site draws it", "includes files of", has_counts=True)
    for row in rows:
        row["_pair"] = pair = row.pop("_source"), row.pop("_target")
        row["_href"] = between_href(view, (pair[0], True), (pair[1], True))
    for id_ in dict.fromkeys(id_ for row in rows[:_MOST_DRAWN] for id_ in row["_pair"]):
        look = "subject" if id_ == directory_id else "own"
        figure.node(id_, view.site.directories[id_].name, look, view.href("directory", id_))
    for row in rows[:_MOST_DRAWN]:
        ours = (
            f" (we count {row['counted']})"
            if row["counted"] not in (None, row["published"])
            else ""
        )
        source, target = row["_pair"]
        figure.edge(source, target, f" {row['published']}{ours}", URL=row["_href"])
    listing = view.tabulate(
        "Published counts", rows, link=lambda row: row["_href"], linked="published"
    )
    listing.notes = [_HOW_IT_IS_COUNTED]
    listing.notes += [f"The graph has the {_MOST_DRAWN} largest."] if rows[_MOST_DRAWN:] else []
    return [listing], [figure]


def build_between(view: View, source_id: int) -> WebPage:
    """Lists the includes from one directory to another. Directory 0 is the top of the site."""
    if not is_number(view.argument("target")):
        raise NotFound
    ids = source_id, view.number("target", 0)
    if not any(ids):
        view.enter_site(view.number("site", 0))
    source, target = (view.enter("directories", n).directories[n] if n else None for n in ids)
    below: Row = {name: view.number(name, 1) for name in ("source_below", "target_below")}
    names = [directory.name if directory else TOP for directory in (source, target)]
    facts = {
        label: Cell(
            name + ("" if is_below else " (its own files)"),
            view.href("directory", id_) if id_ else None,
        )
        for label, name, id_, is_below in zip(
            ("From", "To"), names, ids, below.values(), strict=True
        )
    }
    below |= {"source": ids[0], "target": ids[1], "site": view.site.id}
    listing = view.listing("Includes", _BETWEEN, [Fact.INCLUDES], 500, **below)
    return WebPage(
        " → ".join(names),
        "includes",
        original=web_link(source.url) if source else None,
        facts=facts,
        listings=[listing],
    )
