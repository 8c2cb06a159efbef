"""Shows directories against directories, ordered by layer."""

import json
import math
from collections import Counter

from ...analysis.architecture.directories import DirectoryTables
from ...analysis.caveats import caveats
from ...domain.coverage import Fact
from ...domain.directories import (
    DirectoryGraph,
    DirectoryNode,
    above_depth,
    directory_and_ancestors,
    top_depth,
)
from ...text.terminal import count
from ..view import ResultTable, View, is_number, web_link
from . import WebPage
from .directories import between_href

_SHADES = 5
_CELLS = """WITH parts AS MATERIALIZED (  -- each row of the matrix, and the directories in it
    SELECT r.key AS name, d.value AS id FROM json_each(:rows) r, json_each(r.value) d
)
SELECT a.name AS source, b.name AS target, sum(e.count) AS includes
FROM directory_includes e JOIN parts a ON a.id IS e.source_id JOIN parts b ON b.id IS e.target_id
WHERE e.site_id = :site GROUP BY 1, 2"""


class Matrix:
    """Holds the top-level directories, with the parts of those that the user has opened."""

    def __init__(self, view: View, opened: set[int]) -> None:
        site = view.site
        always = above_depth(site, top_depth(site))
        self.opened = opened - always
        self.graph = DirectoryGraph(site, opened | always)
        self._prefix = max(
            (f"{site.directories[id_].label}/" for id_ in always), key=len, default=""
        )
        nodes = self.graph.nodes
        self._parents = {nodes[r.parent_id].id for r in site.directories.values() if r.parent_id}
        self._is_open = {nodes[id_].id for id_ in opened | always} & self._parents
        self.loops = sorted(self.graph.loops, key=lambda loop: self.layer(loop.members[0]) or 0)
        self.cycles = {
            member: number for number, loop in enumerate(self.loops, 1) for member in loop.members
        }

    def label(self, directory: DirectoryNode[int]) -> str:
        return directory.label.removeprefix(self._prefix)

    def layer(self, directory: DirectoryNode[int]) -> int | None:
        return self.graph.couplings[directory].layer

    def is_whole(self, directory: DirectoryNode[int]) -> bool:
        """Tells whether it stands for all that is below it, and not just its own files."""
        return directory.id is not None and directory.id not in self._is_open

    def can_open(self, directory: DirectoryNode[int]) -> bool:
        return self.is_whole(directory) and directory.id in self._parents

    def opened_from(self, directory: DirectoryNode[int]) -> int | None:
        trail = (node.id for node in reversed(self.graph.trails[directory.id]))
        return next((id_ for id_ in trail if id_ in self.opened and id_ in self._is_open), None)

    def in_order(self) -> list[DirectoryNode[int]]:
        """Lists the rows, lowest layer first. Within a cycle, the most included come first."""
        balance: Counter[DirectoryNode[int]] = Counter()
        for (source, target), number in self.graph.counts.items():
            if self.cycles.get(source, 0) == self.cycles.get(target):
                balance.update({source: number, target: -number})

        def place(node: DirectoryNode[int]) -> tuple[object, ...]:
            layer = self.layer(node)
            return layer is None, layer, self.cycles.get(node, 0), balance[node], node.label

        return sorted(self.graph.files, key=place)


def _with_families_together(view: View, matrix: Matrix) -> list[DirectoryNode[int]]:
    """Puts the parts of an opened directory where it stood, deepest opening first."""
    depths = {id_: len(directory_and_ancestors(view.site, id_)) for id_ in matrix.opened}
    nodes = matrix.in_order()
    for depth in sorted(set(depths.values()), reverse=True):
        coarser = Matrix(view, {id_ for id_ in depths if depths[id_] < depth})
        places = {node: place for place, node in enumerate(coarser.in_order())}
        nodes.sort(key=lambda node: places[coarser.graph.trails[node.id][-1]])
    return nodes


def _cuts(view: View, matrix: Matrix) -> list[ResultTable]:
    tables = []
    for number, loop in enumerate(matrix.loops, 1):
        pairs, is_minimum = DirectoryTables(view.site, matrix.graph).cut(loop)
        rows = [{"file": file, "included": included} for file, included in pairs]
        tables.append(view.tabulate(f"Cuts of cycle {number}", rows))
        tables[-1].notes = [
            f"Removing {count(len(pairs), 'include')} breaks the cycle of "
            f"{', '.join(map(matrix.label, loop.members))}. "
            + ("No fewer will do." if is_minimum else "Fewer may do.")
        ]
    return tables


def build(view: View, site_id: int) -> WebPage:
    site = view.enter_site(site_id)
    asked = {int(text) for text in view.arguments.get("open", ()) if is_number(text)}
    matrix = Matrix(view, asked & site.directories.keys())
    nodes, opened = _with_families_together(view, matrix), matrix.opened
    most = max(matrix.graph.counts.values(), default=1)

    def cell(source: DirectoryNode[int], target: DirectoryNode[int]) -> dict[str, object] | None:
        if not (number := len(matrix.graph.includes.get((source, target), ()))):
            return None
        ends = ((node.id or 0, matrix.is_whole(node)) for node in (source, target))
        return {
            "count": number,
            "shade": min(math.ceil(_SHADES * math.log1p(number) / math.log1p(most)), _SHADES),
            "in_cycle": source != target
            and matrix.cycles.get(source, 0) == matrix.cycles.get(target),
            "href": between_href(view, *ends),
            "target": matrix.label(target),
        }

    def closing(directory_id: int) -> str:
        still_open = [
            i for i in sorted(opened) if directory_id not in directory_and_ancestors(site, i)
        ]
        return f"{view.here(open=still_open)}#row-{directory_id}"

    rows = [
        {
            "id": node.id or 0,
            "label": matrix.label(node),
            "is_whole": matrix.is_whole(node),
            "layer": matrix.layer(node),
            "cycle": matrix.cycles.get(node),
            "opened_from": (parent := matrix.opened_from(node)),
            "cells": [cell(node, other) for other in nodes],
            "open": matrix.can_open(node)
            and f"{view.here(open=sorted({*opened, node.id or 0}))}#in-{node.id}",
            "close": parent and closing(parent),
        }
        for node in nodes
    ]
    parts: dict[str, list[int | None]] = {}
    for directory_id, trail in matrix.graph.trails.items():
        parts.setdefault(matrix.label(trail[-1]), []).append(directory_id)
    unpublished, partial = caveats(site, [Fact.INCLUDES, Fact.DIRECTORIES])
    extra = {
        "rows": [] if unpublished else rows,
        "notes": unpublished + partial,
        "sql_href": view.sql_href(_CELLS, site=site_id, rows=json.dumps(parts)),
        "opened": [(site.directories[id_].label, closing(id_)) for id_ in sorted(opened)],
    }
    return WebPage(
        "Dependency matrix",
        brief="Each row includes from the columns. Lower layers come first, "
        "and the parts of an opened directory stay together. Layers are among these rows.",
        original=web_link(site.about.url),
        template="matrix.html",
        listings=_cuts(view, matrix),
        extra=extra,
    )
