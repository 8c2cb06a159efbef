"""Fills the tables that are worked out from a site's includes."""

from collections import Counter

from msgspec.structs import replace

from .directories import Coupling, DirectoryGraph, directory_and_ancestors
from .graph import Digraph, Loop
from .known_includes import files_with_known_includes
from .model import (
    CycleMemberRow,
    CycleRow,
    DirectoryIncludeRow,
    DirectoryMetricsRow,
    FileMetricsRow,
    key_of,
)
from .names import has_includes
from .registry import Model

_NO_FILES = Coupling(0, 0, None, 0)


def add_metrics(model: Model) -> None:
    model.directory_includes, model.file_metrics, model.directory_metrics = {}, {}, {}
    model.cycles, model.cycle_members = {}, {}
    if model.includes:  # or else a zero would stand for unknown
        _measure_files(model)
        measure_directories(model)


def _measure_files(model: Model) -> None:
    rows = [row for row in model.includes.values() if row.included_id]
    files = Digraph(sorted(model.files), sorted({(r.file_id, r.included_id or "") for r in rows}))
    includers, known = files.reversed(), files_with_known_includes(model)
    pulls_in, pulled_in_by = files.reach_sizes(), includers.reach_sizes()
    for key, file in sorted(model.files.items()):
        if not (pulls_in[key] or pulled_in_by[key] or has_includes(file.name)):
            continue  # in its language, the site does not show what a file depends on
        is_known = pulls_in[key] or key in known
        model.file_metrics[key] = FileMetricsRow(
            file_id=key,
            includes=len(files.successors(key)) if is_known else None,
            included_by=len(includers.successors(key)),
            pulls_in=pulls_in[key] if is_known else None,
            pulled_in_by=pulled_in_by[key],
        )

    def by_label(key: str) -> tuple[str, str]:
        return model.files[key].label, key

    certain = {(row.file_id, row.included_id or "") for row in rows if row.is_certain}
    for loop in files.loops(sorted(certain, key=lambda pair: [*map(by_label, pair)]), by_label):
        labels = [model.files[key].label for key in loop.steps]
        _add_cycle(
            model, "file", Loop[str | None]([*loop.members], [*loop.steps], loop.is_certain), labels
        )


def measure_directories(model: Model) -> None:
    """Fills `directory_includes`, `directory_metrics`, and the cycles of directories."""
    graph = DirectoryGraph(model)
    counts = Counter(
        (model.files[file].directory_id, model.files[included].directory_id)
        for pairs in graph.includes.values()
        for file, included in pairs
    )
    for (source, target), count in sorted(counts.items(), key=lambda edge: key_of(*edge[0])):
        row = DirectoryIncludeRow(source_id=source, target_id=target, count=count)
        model.directory_includes[key_of(source, target)] = row
    for key in sorted(graph.trails, key=key_of):
        if coupling := graph.couplings.get(graph.trails[key][-1], _NO_FILES if key else None):
            model.directory_metrics[key_of(key)] = DirectoryMetricsRow(
                directory_id=key, **coupling._asdict()
            )
    for members, steps, is_certain in graph.loops:
        loop = Loop([node.id for node in members], [node.id for node in steps], is_certain)
        _add_cycle(model, "directory", loop, [node.label for node in steps])


def _add_cycle(model: Model, kind: str, loop: Loop[str | None], labels: list[str]) -> None:
    cycle = key_of(kind, min(filter(None, loop.members)))
    model.cycles[cycle] = CycleRow(
        kind=kind,
        size=len(loop.members),
        loop=" -> ".join([*labels, labels[0]]),
        is_certain=loop.is_certain,
    )
    steps = {key: step for step, key in enumerate(loop.steps, 1)}
    for key in loop.members:
        model.cycle_members[key_of(cycle, key)] = CycleMemberRow(
            cycle_id=cycle,
            file_id=key if kind == "file" else None,
            directory_id=None if kind == "file" else key,
            step=steps.get(key),
        )


def recount_published(model: Model) -> None:
    """Sets `counted` of each published arrow by Doxygen's rule, which docs/schema.md states."""
    if not model.includes:
        return
    chains = {key: directory_and_ancestors(model, key) for key in model.directories}
    pairs = {(r.file_id, r.included_id) for r in model.includes.values() if r.is_certain}
    homes = Counter(
        (model.files[file].directory_id or "", model.files[included].directory_id or "")
        for file, included in pairs
        if included and model.files[included].has_page
    )
    counts: Counter[str] = Counter()
    for (home, other), count in homes.items():
        for source in chains.get(home, ()):
            for target in chains.get(other, ()):
                if source not in chains[target] or other not in chains[home]:
                    counts[key_of(source, target)] += count
    for key, edge in model.directory_edges.items():
        model.directory_edges[key] = replace(edge, counted=counts[key])
