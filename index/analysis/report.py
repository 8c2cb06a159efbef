"""One page on a code base, for someone new to it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from doxygen_to_sqlite.analysis.model import Site
from doxygen_to_sqlite.analysis.questions.answer import Answer, for_people
from doxygen_to_sqlite.analysis.questions.answers import ask, exclusions
from doxygen_to_sqlite.analysis.questions.catalog import expand
from doxygen_to_sqlite.analysis.questions.scope import CUTS
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.store.read import StoredSite
from doxygen_to_sqlite.text.document import ReportSection
from doxygen_to_sqlite.text.terminal import count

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
    UNION ALL SELECT 'members', site_id, file_id FROM members WHERE NOT from_listing
    UNION ALL SELECT 'includes', site_id, file_id FROM includes)
SELECT fact, count(*) FROM counted
WHERE site_id = (SELECT id FROM site) AND coalesce(file_id, 0) NOT IN left_out GROUP BY fact"""


def report(site: StoredSite, exclude: Sequence[str]) -> list[ReportSection]:
    def answer(question: str) -> Answer:
        return ask(Site(site), question, exclude=exclude)

    counts = sizes(site, exclude)
    couplings = _top("strongest_couplings", "Strongest couplings", answer("dependencies"))
    hierarchies = _top("main_hierarchies", "Main hierarchies", answer("hierarchies"))
    return [
        ReportSection(
            key="size",
            title="Size",
            columns=("fact", "count"),
            rows=counts,
            for_people=(("fact", "count"), [(site.word_for(fact), n) for fact, n in counts]),
        ),
        _completeness(site),
        _layers(answer("coupling")),
        replace(couplings, arrows=[(a, b, str(size)) for a, b, size in couplings.rows]),
        _top("cycles", "Cycles", answer("cycles")),
        _cheapest_cuts(answer("cuts")),
        _top("heaviest_headers", "Heaviest headers", answer("heavy-headers")),
        replace(hierarchies, arrows=_children(site, hierarchies, exclude)),
    ]


def _top(key: str, title: str, answer: Answer) -> ReportSection:
    """The first rows of a ranking. If there are none, it repeats what is shown only in part."""
    more = [f"The first {_TOP} of {len(answer.rows):,}."] if len(answer.rows) > _TOP else []
    is_known = bool(answer.rows) or not answer.unpublished
    return ReportSection(
        key=key,
        title=title,
        columns=answer.columns,
        rows=answer.rows[:_TOP],
        notes=answer.unpublished + (more if answer.rows else answer.partial),
        is_known=is_known,
        for_people=for_people(answer.columns, answer.rows[:_TOP]),
    )


def _cheapest_cuts(cuts: Answer) -> ReportSection:
    """Only whole cuts, since part of one breaks nothing."""
    counts = Counter(cycle for cycle, *_ in cuts.rows)
    shown = [
        cycle
        for cycle, total in zip(counts, accumulate(counts.values()), strict=True)
        if total <= _TOP
    ]
    section = _top(
        "cheapest_cuts",
        "Cheapest cuts",
        cuts._replace(rows=[row for row in cuts.rows if row[0] in shown]),
    )
    dearer = [size for cycle, size in counts.items() if cycle not in shown]
    if not dearer:
        return section if section.rows else replace(section, notes=[*section.notes, CUTS])
    note = (
        f"Not listed: {count(len(dearer), 'cycle')} that only removing {min(dearer):,} includes or "
        "more will break. `query cuts` lists them."
    )
    return replace(section, notes=[note], has_more=True, is_known=True)


def sizes(site: StoredSite, exclude: Sequence[str] = ()) -> list[tuple[str, int | None]]:
    """How many there are of each main kind of thing; None if that is not known."""
    values = {"site": site.name, "exclude": exclusions(exclude)}
    counts = dict(site.db.execute(expand(_SIZE), values).fetchall())
    facts = map(Fact, ("directories", "files", "namespaces", "classes", "members", "includes"))
    return [(f.value, counts.get(f, 0) if site.coverage_of(f).is_shown else None) for f in facts]


def _completeness(site: StoredSite) -> ReportSection:
    rows = [(row.fact, row.status, row.reason) for row in map(site.coverage_of, Fact)]
    kinds = Counter(row.kind for row in site.problems.values())
    problems = ", ".join(f"{kind}: {number:,}" for kind, number in sorted(kinds.items()))
    return ReportSection(
        key="completeness",
        title="Completeness",
        columns=("fact", "status", "reason"),
        rows=rows,
        notes=[f"Problems: {problems}."] if problems else [],
    )


def _layers(coupling: Answer) -> ReportSection:
    layers = defaultdict(list)
    for row in coupling.records():
        layers[row["layer"]].append(row["directory"])
    rows = [
        (layer, len(names), ", ".join(names))
        for layer, names in sorted(
            layers.items(), key=lambda pair: (pair[0] is not None, pair[0]), reverse=True
        )
    ]
    notes = [
        "Each layer includes only from itself and those below it. A directory is its own files."
    ]
    notes = notes if rows else coupling.unpublished + coupling.partial
    return ReportSection(
        key="layers",
        title="Layers",
        columns=("layer", "count", "directories"),
        rows=rows,
        notes=notes,
        is_known=not coupling.unpublished,
    )


def _children(
    site: StoredSite, hierarchies: ReportSection, exclude: Sequence[str]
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
        values = {"site": site.name, "exclude": exclusions(exclude), "base": root}
        names = [name for (name,) in site.db.execute(sql, values)]
        if len(names) > _CHILDREN_DRAWN + 1:
            names[_CHILDREN_DRAWN:] = [f"{len(names) - _CHILDREN_DRAWN} more under {root}"]
        arrows += [(root, name, "") for name in names]
    return arrows
