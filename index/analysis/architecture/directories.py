"""Answers the questions about directories at any depth, as tables."""

from collections.abc import Callable
from typing import Any

from ...domain.directories import OWN_FILES, DirectoryGraph, DirectoryNode
from ...domain.graph import Loop
from ...store.read import StoredSite
from .feedback import lightest_cut

Table = tuple[list[str], list[tuple[Any, ...]]]


class DirectoryTables:
    """Turns a graph of directories into the columns and rows that answer each question."""

    def __init__(
        self,
        site: StoredSite,
        graph: DirectoryGraph[int],
        is_excluded: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._site, self._graph, self._is_excluded = site, graph, is_excluded

    def _is_kept(self, directory: DirectoryNode[int]) -> bool:
        return not self._is_excluded(directory.label.removesuffix(OWN_FILES) + "/")

    def _loops(self) -> list[Loop[DirectoryNode[int]]]:
        kept = (loop for loop in self._graph.loops if sum(map(self._is_kept, loop.members)) > 1)
        return sorted(kept, key=lambda loop: (-len(loop.members), _way_round(loop)))

    def cycles(self) -> Table:
        return ["kind", "size", "is_certain", "loop", "members"], [
            (
                "directory",
                len(loop.members),
                int(loop.is_certain),
                _way_round(loop),
                ", ".join(member.label for member in loop.members),
            )
            for loop in self._loops()
        ]

    def cut(self, loop: Loop[DirectoryNode[int]]) -> tuple[list[tuple[str, str]], bool]:
        """Finds the fewest includes whose removal breaks a cycle, and whether that is proven."""
        places = {member: place for place, member in enumerate(loop.members)}
        edges, is_minimum = lightest_cut(
            {
                (places[source], places[target]): count
                for (source, target), count in self._graph.counts.items()
                if source in places and target in places
            }
        )
        pairs = (
            p for a, b in edges for p in self._graph.includes[loop.members[a], loop.members[b]]
        )
        labels = self._site.file_labels
        return sorted((labels[file], labels[included]) for file, included in pairs), is_minimum

    def cuts(self) -> Table:
        """Lists the includes to remove, with the cheapest cycle first."""
        cuts = [(_way_round(loop), *self.cut(loop)) for loop in self._loops()]
        return ["cycle", "file", "included", "is_minimum", "total"], [
            (loop, *pair, int(is_minimum), len(pairs))
            for loop, pairs, is_minimum in sorted(cuts, key=lambda cut: len(cut[1]))
            for pair in pairs
        ]

    def coupling(self) -> Table:
        rows: list[tuple[Any, ...]] = [
            (directory.label, *coupling, len(self._graph.files[directory]))
            for directory, coupling in self._graph.couplings.items()
            if self._is_kept(directory)
        ]
        columns = ["directory", "fan_in", "fan_out", "instability", "layer", "files"]
        return columns, sorted(rows, key=lambda r: (r[4] is None, r[4], -(r[1] or 0), r[0]))

    def dependencies(self) -> Table:
        rows = [
            (source.label, target.label, count)
            for (source, target), count in self._graph.counts.items()
            if self._is_kept(source) and self._is_kept(target)
        ]
        return ["source", "target", "includes"], sorted(rows, key=lambda row: (-row[2], row))


def _way_round(loop: Loop[DirectoryNode[int]]) -> str:
    return " -> ".join(step.label for step in (*loop.steps, loop.steps[0]))
