"""Directories against directories, ordered by layer."""

import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from doxygen_to_sqlite.analysis.caveats import caveats
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.pages.directories import HOME, between_href
from doxygen_to_sqlite.browse.view import Row, View, is_number, web_link
from doxygen_to_sqlite.domain.coupling import TOP
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.graph import Digraph

_SHADES = 5
_COUNTS = f"""SELECT {HOME.format("f")} AS source_id,
    {HOME.format("g")} AS target_id,
    count(DISTINCT f.id || ' ' || g.id) AS count
FROM includes i JOIN files f ON f.id = i.file_id JOIN files g ON g.id = i.included_id
WHERE i.site_id = :site GROUP BY 1, 2"""
_CELLS = f"""WITH parts AS MATERIALIZED (  -- each row of the matrix, and the directories in it
    SELECT r.key AS name, d.value AS id FROM json_each(:rows) r, json_each(r.value) d
)
SELECT a.name AS source, b.name AS target, sum(e.count) AS includes
FROM ({_COUNTS}) e JOIN parts a ON a.id = e.source_id JOIN parts b ON b.id = e.target_id
GROUP BY 1, 2"""


@dataclass
class MatrixRow:
    """A directory with all that is below it or, once it is opened, just its own files."""

    id: int
    label: str
    is_whole: bool
    has_children: bool
    opened_from: int | None
    files: int = 0
    layer: int = 0
    cycle: int | None = None
    directories: list[int] = field(default_factory=list)


def partition(view: View, opened: set[int]) -> tuple[list[MatrixRow], Counter[tuple[int, int]]]:
    """The parts, lowest layer first, and the includes between them."""
    sql = """select id, parent_id, coalesce(path, name) as path,
        (select count(*) from files where directory_id = d.id) as files
        from directories d where site_id = :site order by path"""
    children = defaultdict(list)
    for row in view.rows(sql, site=view.site.id):
        children[row["parent_id"]].append(row)
    # A lone directory at the top says nothing, so it starts open and is left out of labels.
    top, prefix, always = None, "", set()
    while len(children[top]) == 1 and children[children[top][0]["id"]]:
        top, prefix = children[top][0]["id"], children[top][0]["path"] + "/"
        always.add(top)
    parts: dict[int, MatrixRow] = {}
    owners: dict[int, int] = {}
    pending: list[tuple[Row, int | None]] = [(row, None) for row in children[None]]
    while pending:
        row, owner = pending.pop()
        is_open = owner is None and row["id"] in opened | always and bool(children[row["id"]])
        if owner is None and (row["files"] or not is_open):
            parent = row["id"] if is_open else row["parent_id"]
            label, has_children = row["path"].removeprefix(prefix), bool(children[row["id"]])
            owner = row["id"]
            parts[owner] = MatrixRow(
                owner,
                label,
                not is_open,
                has_children,
                parent if parent in opened - always else None,
            )
        if owner is not None:
            owners[row["id"]] = owner
            parts[owner].files += row["files"]
            parts[owner].directories.append(row["id"])
        pending += [(child, None if is_open else owner) for child in children[row["id"]]]
    if files := len(view.site.top_files):
        parts[0], owners[0] = MatrixRow(0, TOP, False, False, None, files, directories=[0]), 0
    counts: Counter[tuple[int, int]] = Counter()
    for source, target, count in view.db.execute(_COUNTS, {"site": view.site.id}):
        if source in owners and target in owners:
            counts[owners[source], owners[target]] += count
    return _ordered(parts, counts), counts


def _ordered(parts: dict[int, MatrixRow], counts: Counter[tuple[int, int]]) -> list[MatrixRow]:
    graph = Digraph(parts, counts)
    for part, layer in graph.layers().items():
        parts[part].layer = layer
    cycles = sorted(graph.cycles(), key=lambda group: (parts[group[0]].layer, group))
    for number, group in enumerate(cycles, 1):
        for part in group:
            parts[part].cycle = number
    balance: Counter[int] = Counter()  # within a cycle, those that are most included come first
    for (source, target), count in counts.items():
        if source != target and parts[source].cycle and parts[source].cycle == parts[target].cycle:
            balance.update({source: count, target: -count})
    return sorted(
        parts.values(),
        key=lambda p: (p.layer, p.cycle or 0, balance[p.id], p.label),
    )


def _keep_families_together(view: View, parts: list[MatrixRow], opened: set[int]) -> None:
    """Puts the parts of an opened directory where it stood, deepest opening first."""
    depths = {directory_id: len(view.trail(directory_id)) for directory_id in opened}
    for depth in sorted(set(depths.values()), reverse=True):
        coarser, _ = partition(view, {id_ for id_ in opened if depths[id_] < depth})
        places = {id_: place for place, part in enumerate(coarser) for id_ in part.directories}
        parts.sort(key=lambda part: places.get(part.id, 0))


def build(view: View, site_id: int) -> WebPage:
    site = view.enter_site(site_id)
    opened = {int(text) for text in view.arguments.get("open", ()) if is_number(text)}
    parts, counts = partition(view, opened)
    opened &= site.directories.keys()
    _keep_families_together(view, parts, opened)
    most = max((count for (a, b), count in counts.items() if a != b), default=1)

    def cell(source: MatrixRow, target: MatrixRow) -> dict[str, object] | None:
        count = counts.get((source.id, target.id))
        if not count:
            return None
        return {
            "count": count,
            "shade": min(math.ceil(_SHADES * math.log1p(count) / math.log1p(most)), _SHADES),
            "in_cycle": source.cycle and source.cycle == target.cycle and source is not target,
            "href": between_href(view, (source.id, source.is_whole), (target.id, target.is_whole)),
            "target": target.label,
        }

    def closing(directory_id: int) -> str:
        own = view.href("directory", directory_id)
        left = [id_ for id_ in sorted(opened) if own not in (step.href for step in view.trail(id_))]
        return f"{view.here(open=left)}#row-{directory_id}"

    def cuts(cycle: int | None) -> str:
        depth = max(len(view.trail(part.id)) for part in parts if part.cycle == cycle)
        return view.href("ask", site_id, question="cuts", depth=depth)

    rows = [
        {
            "part": part,
            "cells": [cell(part, other) for other in parts],
            "open": part.is_whole
            and part.has_children
            and f"{view.here(open=sorted(opened | {part.id}))}#in-{part.id}",
            "cuts": part.cycle and cuts(part.cycle),
            "close": part.opened_from and closing(part.opened_from),
        }
        for part in parts
    ]
    unpublished, partial = caveats(site, [Fact.INCLUDES, Fact.DIRECTORIES])
    extra = {
        "rows": [] if unpublished else rows,
        "notes": unpublished + partial,
        "sql_href": view.sql_href(
            _CELLS, site=site_id, rows=json.dumps({p.label: p.directories for p in parts})
        ),
        "opened": [(site.directories[id_].label, closing(id_)) for id_ in sorted(opened)],
    }
    return WebPage(
        "Dependency matrix",
        brief="Each row includes from the columns. Lower layers come first, "
        "and the parts of an opened directory stay together. Layers are among these rows.",
        original=web_link(site.about.url),
        template="matrix.html",
        extra=extra,
    )
