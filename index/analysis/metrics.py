"""Fills the tables of closure sizes, layers and cycles before a site is stored."""

from collections.abc import Iterable

from index.analysis.graph import components, layers, reach_sizes, reverse, shortest_loop
from index.model import CycleMemberRow, CycleRow, DirectoryMetricsRow, FileMetricsRow, Model, key_of

Adjacency = dict[str, list[str]]


def add_metrics(model: Model) -> None:
    rows = [row for row in model.includes.values() if row.included_id]
    pairs = {(row.file_id, row.included_id or "") for row in rows}
    certain = {(r.file_id, r.included_id or "") for r in rows if not (r.inferred or r.from_listing)}
    files = _adjacency(model.files, pairs)
    includers = reverse(files)
    pulls_in, pulled_in_by = reach_sizes(files), reach_sizes(includers)
    for key in files:
        model.file_metrics[key] = FileMetricsRow(
            key, len(files[key]), len(includers[key]), pulls_in[key], pulled_in_by[key]
        )
    directories = _adjacency(model.directories, _lift(pairs, model))
    dependants, layer = reverse(directories), layers(directories)
    for key in directories:
        fan_in, fan_out = len(dependants[key]), len(directories[key])
        instability = round(fan_out / (fan_in + fan_out), 3) if fan_in + fan_out else None
        model.directory_metrics[key] = DirectoryMetricsRow(
            key, fan_in, fan_out, instability, layer[key]
        )
    _add_cycles(model, "file", files, _adjacency(model.files, certain))
    _add_cycles(
        model, "directory", directories, _adjacency(model.directories, _lift(certain, model))
    )


def _adjacency(nodes: Iterable[str], pairs: set[tuple[str, str]]) -> Adjacency:
    edges: Adjacency = {node: [] for node in sorted(nodes)}
    for source, target in sorted(pairs):
        if source != target:
            edges[source].append(target)
    return edges


def _lift(pairs: set[tuple[str, str]], model: Model) -> set[tuple[str, str]]:
    homes = ((model.files[a].directory_id, model.files[b].directory_id) for a, b in pairs)
    return {(source, target) for source, target in homes if source and target}


def _add_cycles(model: Model, kind: str, edges: Adjacency, certain: Adjacency) -> None:
    rows = model.files if kind == "file" else model.directories
    on_certain_loop = {key for group in components(certain) if len(group) > 1 for key in group}
    for group in components(edges):
        if len(group) == 1:
            continue
        names = {key: rows[key].path or rows[key].name for key in group}
        start = min(group, key=lambda key: (key not in on_certain_loop, names[key], key))
        is_certain = start in on_certain_loop
        loop = shortest_loop(start, certain if is_certain else edges, set(group))
        cycle = key_of(kind, min(group))
        text = " -> ".join(names[key] for key in (*loop, start))
        model.cycles[cycle] = CycleRow(kind, len(group), text, is_certain)
        steps = {key: step for step, key in enumerate(loop, 1)}
        for key in sorted(group):
            file, directory = (key, None) if kind == "file" else (None, key)
            model.cycle_members[key_of(cycle, key)] = CycleMemberRow(
                cycle, file, directory, steps.get(key)
            )
