"""One page on a code base, for someone new to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from index.analysis.answers import Answer, ask, exclusions
from index.analysis.document import Section, render
from index.analysis.questions import expand
from index.store.sites import Site

_TOP = 10
_CHILDREN_DRAWN = 6
_SIZE = """WITH $site, $excluded,
left_out AS (
    SELECT id FROM files WHERE site_id = (SELECT id FROM site)
        AND EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(path, name) GLOB pattern)),
counted(fact, site_id, file_id) AS (
    SELECT 'directories', site_id, NULL FROM directories
    WHERE NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || coalesce(path, name) || '/' GLOB pattern)
    UNION ALL SELECT 'files', site_id, id FROM files WHERE origin = 'site'
    UNION ALL SELECT 'namespaces', site_id, NULL FROM namespaces
    UNION ALL SELECT 'classes', site_id, file_id FROM classes WHERE origin = 'site'
    UNION ALL SELECT 'members', site_id, file_id FROM members
    UNION ALL SELECT 'includes', site_id, file_id FROM includes)
SELECT fact, count(*) FROM counted
WHERE site_id = (SELECT id FROM site) AND coalesce(file_id, 0) NOT IN left_out GROUP BY fact"""


def report(db: Database, site: Site, exclude: Sequence[str], format_: str) -> str:
    def answer(question: str) -> Answer:
        return ask(db, site, question, exclude=exclude)

    couplings = _top("Strongest couplings", answer("dependencies"))
    hierarchies = _top("Main hierarchies", answer("hierarchies"))
    sections = [
        Section("Size", ("fact", "count"), sizes(db, site, exclude)),
        _completeness(db, site),
        _layers(answer("coupling")),
        replace(couplings, arrows=[(a, b, str(count)) for a, b, count in couplings.rows]),
        _top("Cycles", answer("cycles")),
        _top("Heaviest headers", answer("heavy-headers")),
        replace(hierarchies, arrows=_children(db, site, hierarchies, exclude)),
    ]
    about = {key: site[key] for key in ("name", "url", "project", "version", "doxygen_version")}
    title = " ".join(filter(None, (site["project"], site["version"], f"({site['name']})")))
    return render(title, {"site": about}, sections, format_)


def _top(title: str, answer: Answer) -> Section:
    """That something is shown only in part is repeated from Completeness if there are no rows."""
    more = [f"The first {_TOP} of {len(answer.rows):,}."] if len(answer.rows) > _TOP else []
    is_known = bool(answer.rows) or not answer.unpublished
    return Section(
        title,
        answer.columns,
        answer.rows[:_TOP],
        answer.unpublished + (more if answer.rows else answer.partial),
        is_known,
    )


def sizes(db: Database, site: Site, exclude: Sequence[str] = ()) -> list[tuple[str, int | None]]:
    """None for what the site does not publish."""
    values = {"site": site["name"], "exclude": exclusions(exclude)}
    counts = dict(db.execute(expand(_SIZE), values).fetchall())
    sql = "select fact from coverage where site_id = ? and status = 'not published'"
    unknown = {fact for (fact,) in db.execute(sql, [site["id"]])}
    facts = ("directories", "files", "namespaces", "classes", "members", "includes")
    return [(fact, None if fact in unknown else counts.get(fact, 0)) for fact in facts]


def _completeness(db: Database, site: Site) -> Section:
    sql = "select fact, status, reason from coverage where site_id = ? order by id"
    rows = db.execute(sql, [site["id"]]).fetchall()
    sql = "select kind, count(*) from problems where site_id = ? group by kind"
    problems = ", ".join(f"{kind}: {count:,}" for kind, count in db.execute(sql, [site["id"]]))
    notes = [f"Problems: {problems}."] if problems else []
    return Section("Completeness", ("fact", "status", "reason"), rows, notes)


def _layers(coupling: Answer) -> Section:
    layers = defaultdict(list)
    for row in coupling.records():
        layers[row["layer"]].append(row["directory"])
    rows = [
        (layer, len(names), ", ".join(names))
        for layer, names in sorted(layers.items(), reverse=True)
    ]
    notes = ["Each layer includes only from itself and those below it."]
    notes = notes if rows else coupling.unpublished + coupling.partial
    return Section(
        "Layers", ("layer", "count", "directories"), rows, notes, not coupling.unpublished
    )


def _children(
    db: Database, site: Site, hierarchies: Section, exclude: Sequence[str]
) -> list[tuple[str, str, str]]:
    """The first level of the three largest."""
    sql = expand(
        """WITH $site, $excluded
        SELECT DISTINCT b.class FROM class_bases b JOIN class_list c USING (site, class)
        WHERE site = :site AND base = :base
            AND NOT EXISTS (SELECT 1 FROM excluded WHERE '/' || c.file GLOB pattern) ORDER BY 1"""
    )
    arrows = []
    for root, _, _ in hierarchies.rows[:3]:
        values = {"site": site["name"], "exclude": exclusions(exclude), "base": root}
        names = [name for (name,) in db.execute(sql, values)]
        if len(names) > _CHILDREN_DRAWN + 1:
            names[_CHILDREN_DRAWN:] = [f"{len(names) - _CHILDREN_DRAWN} more under {root}"]
        arrows += [(root, name, "") for name in names]
    return arrows
