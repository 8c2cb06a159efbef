"""Builds the report: one page on a code base, for someone new to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

from ..domain.coverage import Fact
from ..domain.directories import top_depth
from ..domain.names import last_part
from ..store.read import StoredSite
from ..text.document import ReportSection
from ..text.terminal import count
from .model import Site
from .questions.answer import Answer, for_people
from .questions.answers import ask, exclusions
from .questions.catalog import expand
from .questions.scope import CUTS

_TOP = 10
_CHILDREN_DRAWN = 6
_PAIRS = {
    "file": "a header and its own implementation file",
    "directory": "a directory and its own impl/",
}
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


def report(site: StoredSite, exclude: Sequence[str], depth: int | None) -> list[ReportSection]:
    """Describes the top-level directories, or those at `depth`, and then the details."""

    @cache
    def answer(question: str, depth: int | None = None) -> Answer:
        return ask(Site(site), question, exclude=exclude, depth=depth)

    top = depth or top_depth(site)
    level = f"directories at depth {depth}" if depth else "top-level directories"
    between = _only(answer("cycles", top), lambda row: row[0] == "directory")
    overview = [
        _layers("top_level_layers", "Layers", answer("coupling", top), f"These are the {level}."),
        _top("top_level_cycles", f"Cycles between {level}", between),
        _cheapest_cuts("top_level_cuts", "Cheapest cuts", answer("cuts", top), top),
    ]
    own = f"These are the {level}." if depth else "A directory is its own files."
    details = [
        _layers("layers", "Layers of all directories", answer("coupling", depth), own),
        _cheapest_cuts(
            "cheapest_cuts", "Cheapest cuts between all directories", answer("cuts", depth), depth
        ),
    ]
    is_flat = answer("coupling", top).rows == answer("coupling", depth).rows
    counts = sizes(site, exclude)
    couplings = _top("strongest_couplings", "Strongest couplings", answer("dependencies", depth))
    hierarchies = _top("main_hierarchies", "Main hierarchies", answer("hierarchies"))
    return [
        *overview,
        replace(couplings, arrows=[(a, b, str(size)) for a, b, size in couplings.rows]),
        _all_cycles(answer("cycles", depth)),
        *(replace(section, is_for_json_only=is_flat) for section in details),
        _top("heaviest_headers", "Heaviest headers", answer("heavy-headers")),
        replace(hierarchies, arrows=_children(site, hierarchies, exclude)),
        ReportSection(
            key="size",
            title="Size",
            columns=("fact", "count"),
            rows=counts,
            for_people=(("fact", "count"), [(site.word_for(fact), n) for fact, n in counts]),
        ),
        _completeness(site),
    ]


def _only(answer: Answer, is_kept: Callable[[tuple[Any, ...]], bool]) -> Answer:
    return answer._replace(rows=list(filter(is_kept, answer.rows)))


def _all_cycles(cycles: Answer) -> ReportSection:
    """Lists cycles, with one line for all those of a header and its own implementation file."""
    pairs = [row for row in cycles.rows if row[1] == 2 and _is_implementation_pair(row[0], row[4])]
    if len(pairs) < 2:
        return _top("cycles", "All cycles", cycles)
    folded = set(pairs)
    others = _only(cycles, lambda row: row not in folded)
    section = _top("cycles", "All cycles", others)
    kinds = Counter(row[0] for row in pairs)
    parts = [f"{count(kinds[kind], 'cycle')} of {_PAIRS[kind]}" for kind in _PAIRS if kinds[kind]]
    note = (
        f"Not listed: {' and '.join(parts)}, such as {pairs[0][4].replace(', ', ' and ')}. "
        "`query cycles` lists them."
    )
    return replace(
        section,
        rows=[*others.rows, *pairs][:_TOP],
        notes=[*(section.notes if others.rows else ()), note],
        has_more=True,
    )


def _is_implementation_pair(kind: str, members: str) -> bool:
    if kind == "file":
        return len(set(map(_header_stem, members.split(", ")))) == 1
    return len({path.removesuffix("/impl") for path in members.split(", ")}) == 1


def _header_stem(path: str) -> str:
    """Returns `box` for box.h, impl/box.hpp, box-inl.h and box_impl.h."""
    return re.sub(r"[-_]?(?:impl|inl|inline|imp)$", "", last_part(path).partition(".")[0].lower())


def _top(key: str, title: str, answer: Answer) -> ReportSection:
    """Makes a section of a ranking's first rows. With none, it says what is shown only in part."""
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


def _cheapest_cuts(key: str, title: str, cuts: Answer, depth: int | None) -> ReportSection:
    """Lists only whole cuts, since part of one breaks nothing."""
    counts = Counter(cycle for cycle, *_ in cuts.rows)
    cheap_cycles = [
        cycle
        for cycle, total in zip(counts, accumulate(counts.values()), strict=True)
        if total <= _TOP
    ]
    section = _top(key, title, _only(cuts, lambda row: row[0] in cheap_cycles))
    dearer = [size for cycle, size in counts.items() if cycle not in cheap_cycles]
    if not dearer:
        return section if section.rows else replace(section, notes=[*section.notes, CUTS])
    note = (
        f"Not listed: {count(len(dearer), 'cycle')} that only removing {min(dearer):,} includes or "
        f"more will break. `query cuts{f' --depth {depth}' if depth else ''}` lists them."
    )
    return replace(section, notes=[note], has_more=True, is_known=True)


def sizes(site: StoredSite, exclude: Sequence[str] = ()) -> list[tuple[str, int | None]]:
    """Counts each main kind of thing. A count is None if it is not known."""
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


def _layers(key: str, title: str, coupling: Answer, meaning: str) -> ReportSection:
    """Makes a section that lists the directories of each layer, the top one first."""
    layers = defaultdict(list)
    for row in coupling.records():
        layers[row["layer"]].append(row["directory"])
    rows = [
        (layer, len(names), ", ".join(names))
        for layer, names in sorted(
            layers.items(), key=lambda pair: (pair[0] is not None, pair[0]), reverse=True
        )
    ]
    notes = [f"Each layer includes only from itself and those below it. {meaning}"]
    notes = notes if rows else coupling.unpublished + coupling.partial
    return ReportSection(
        key=key,
        title=title,
        columns=("layer", "count", "directories"),
        for_people=(
            ("layer", "count", "directories"),
            [("unknown" if layer is None else layer, *rest) for layer, *rest in rows],
        ),
        rows=rows,
        notes=notes,
        is_known=not coupling.unpublished,
    )


def _children(
    site: StoredSite, hierarchies: ReportSection, exclude: Sequence[str]
) -> list[tuple[str, str, str]]:
    """Returns an arrow to each direct child of the three largest hierarchies' roots."""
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
