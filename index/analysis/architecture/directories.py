"""A site's directories as a graph, by either reading of what a directory is."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from doxygen_to_sqlite.analysis.architecture.feedback import lightest_cut
from doxygen_to_sqlite.domain.coupling import TOP, coupling_of
from doxygen_to_sqlite.domain.graph import Digraph
from doxygen_to_sqlite.domain.model import FileMetricsRow
from doxygen_to_sqlite.store.read import StoredSite

OWN, SUBTREE = "own", "subtree"
_OWN_FILES = " (own files)"
Table = tuple[list[str], list[tuple[Any, ...]]]
Pair = tuple[str, str]


class Directories:
    """With `depth`, a deeper directory's files count as those of the one above it at that depth."""

    def __init__(self, site: StoredSite, scope: str = OWN, depth: int | None = None) -> None:
        self._scope = scope
        lines = {row_id: self._line(site, row_id)[:depth] for row_id in site.directories}
        homes = {n: lines[f.directory_id] for n, f in site.files.items() if f.directory_id}
        homes |= dict.fromkeys(site.top_files, [TOP])
        measured = {row.file_id: row for row in site.file_metrics.values()}
        self.files: dict[str, list[FileMetricsRow[int] | None]] = defaultdict(list)
        for file_id, line in homes.items():
            for name in line[-1:] if scope == OWN else line:
                self.files[name].append(measured.get(file_id))
        self.includes: dict[Pair, dict[Pair, bool]] = defaultdict(dict)  # each with: is it certain?
        labels = site.file_labels
        for row in site.includes.values():
            if row.file_id in homes and row.included_id in homes:
                ends = self._ends(homes[row.file_id], homes[row.included_id])
                if ends[0] != ends[1]:
                    pair = labels[row.file_id], labels[row.included_id]
                    is_certain = not (row.inferred or row.from_listing)
                    self.includes[ends][pair] = self.includes[ends].get(pair) or is_certain
        self.graph = Digraph(sorted(self.files), sorted(self.includes))

    @staticmethod
    def _line(site: StoredSite, row_id: int | None) -> list[str]:
        """The directory and those above it, from the top."""
        line: list[str] = []
        while row_id and len(line) <= len(site.directories):
            line.insert(0, site.directories[row_id].label)
            row_id = site.directories[row_id].parent_id
        return line

    def _ends(self, source: list[str], target: list[str]) -> Pair:
        """A subtree can only be set against its siblings, and the files that lie beside it."""
        if self._scope == OWN or source == target:
            return source[-1], target[-1]
        pairs = zip(
            [*source, source[-1] + _OWN_FILES], [*target, target[-1] + _OWN_FILES], strict=False
        )
        return next(pair for pair in pairs if pair[0] != pair[1])

    def _loops(self, is_excluded: Callable[[str], bool]) -> list[tuple[list[str], str, bool]]:
        """Each cycle's members, a loop through it, and whether that is certain."""
        certain = Digraph(
            (), sorted(e for e, pairs in self.includes.items() if any(pairs.values()))
        )
        surely_looped = {name for group in certain.cycles() for name in group}
        found = []
        for group in self.graph.cycles():
            if sum(not is_excluded(name.removesuffix(_OWN_FILES) + "/") for name in group) > 1:
                start = min(group, key=lambda name: (name not in surely_looped, name))
                loop = (certain if start in surely_looped else self.graph).shortest_loop(start)
                found.append((sorted(group), " -> ".join([*loop, start]), start in surely_looped))
        return sorted(found, key=lambda cycle: (-len(cycle[0]), cycle[1]))

    def cycles(self, is_excluded: Callable[[str], bool]) -> Table:
        return ["kind", "size", "is_certain", "loop", "members"], [
            ("directory", len(group), int(is_certain), loop, ", ".join(group))
            for group, loop, is_certain in self._loops(is_excluded)
        ]

    def cuts(self, is_excluded: Callable[[str], bool]) -> Table:
        """The cheapest cycle comes first."""
        found = []
        for group, loop, _ in self._loops(is_excluded):
            inside = set(group)
            weights = {e: len(pairs) for e, pairs in self.includes.items() if inside.issuperset(e)}
            edges, is_minimum = lightest_cut(weights)
            pairs = sorted(pair for edge in edges for pair in self.includes[edge])
            found.append([(loop, *pair, int(is_minimum), len(pairs)) for pair in pairs])
        rows = [row for cut in sorted(found, key=len) for row in cut]
        return ["cycle", "file", "included", "is_minimum", "total"], list(rows)

    def coupling(self, is_excluded: Callable[[str], bool]) -> Table:
        dependants, layers, rows = self.graph.reversed(), self.graph.layers(), []
        for name, files in self.files.items():
            fan_in, fan_out = (len(graph.successors(name)) for graph in (dependants, self.graph))
            if not is_excluded(f"{name}/"):
                rows.append((name, *coupling_of(fan_in, fan_out, layers[name], files), len(files)))
        columns = ["directory", "fan_in", "fan_out", "instability", "layer", "files"]
        return columns, sorted(
            rows, key=lambda row: (row[4] is None, row[4], -(row[1] or 0), row[0])
        )

    def dependencies(self, is_excluded: Callable[[str], bool]) -> Table:
        kept = (e for e in self.includes if not any(is_excluded(f"{name}/") for name in e))
        rows = [(*ends, len(self.includes[ends])) for ends in kept]
        return ["source", "target", "includes"], sorted(rows, key=lambda row: (-row[2], row))
