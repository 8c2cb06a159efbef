"""Works out directory counts, closure sizes, layers and cycles before a site is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from doxygen_to_sqlite.domain.coupling import coupling_of
from doxygen_to_sqlite.domain.graph import Digraph
from doxygen_to_sqlite.domain.model import (
    CycleMemberRow,
    CycleRow,
    DirectoryIncludeRow,
    DirectoryMetricsRow,
    DirectoryRow,
    FileMetricsRow,
    FileRow,
    key_of,
)
from doxygen_to_sqlite.domain.names import has_includes, stem_of
from doxygen_to_sqlite.domain.registry import Model

Pairs = set[tuple[str, str]]


def add_metrics(model: Model) -> None:
    model.directory_includes, model.file_metrics, model.directory_metrics = {}, {}, {}
    model.cycles, model.cycle_members = {}, {}
    if not model.includes:
        return  # a zero would stand for unknown
    rows = [row for row in model.includes.values() if row.included_id]
    pairs = {(row.file_id, row.included_id or "") for row in rows}
    certain = {(r.file_id, r.included_id or "") for r in rows if not (r.inferred or r.from_listing)}
    files = Digraph(sorted(model.files), sorted(pairs))
    includers = files.reversed()
    pulls_in, pulled_in_by = files.reach_sizes(), includers.reach_sizes()
    read = {stem_of(row.path).replace("-source", "_source") for row in model.artifacts.values()}
    for key, file in sorted(model.files.items()):
        if not (pulls_in[key] or pulled_in_by[key] or has_includes(file.name)):
            continue  # in its language, the site does not show what a file depends on
        is_read = file.origin == "site" and (file.has_page or f"{key}_source" in read)
        is_known = pulls_in[key] or (is_read and has_includes(file.name))
        model.file_metrics[key] = FileMetricsRow(
            file_id=key,
            includes=len(files.successors(key)) if is_known else None,
            included_by=len(includers.successors(key)),
            pulls_in=pulls_in[key] if is_known else None,
            pulled_in_by=pulled_in_by[key],
        )
    counts = _lift(pairs, model)
    for (source, target), count in sorted(counts.items()):
        row = DirectoryIncludeRow(source_id=source, target_id=target, count=count)
        model.directory_includes[key_of(source, target)] = row
    directories = Digraph(sorted(model.directories), _by_name(counts, model.directories))
    dependants, layers = directories.reversed(), directories.layers()
    measured = {row.file_id: row for row in model.file_metrics.values()}
    own_files = defaultdict(list)
    for key, file in model.files.items():
        own_files[file.directory_id].append(measured.get(key))
    for key in sorted(model.directories):
        fans = len(dependants.successors(key)), len(directories.successors(key))
        found = coupling_of(*fans, layers[key], own_files[key])
        model.directory_metrics[key] = DirectoryMetricsRow(directory_id=key, **found._asdict())
    _add_cycles(model, "file", model.files, files, certain)
    _add_cycles(model, "directory", model.directories, directories, set(_lift(certain, model)))


def _lift(pairs: Pairs, model: Model) -> Counter[tuple[str, str]]:
    """Pairs of files as pairs of their directories."""
    homes = ((model.files[a].directory_id, model.files[b].directory_id) for a, b in pairs)
    return Counter((source, target) for source, target in homes if source and target)


def _by_name(
    pairs: Iterable[tuple[str, str]], rows: Mapping[str, FileRow[str] | DirectoryRow[str]]
) -> list[tuple[str, str]]:
    """Of two loops that are as short, `cycles` and `cuts` then name the same."""
    return sorted(pairs, key=lambda pair: (rows[pair[0]].label, rows[pair[1]].label, pair))


def _add_cycles(
    model: Model,
    kind: str,
    rows: Mapping[str, FileRow[str] | DirectoryRow[str]],
    graph: Digraph[str],
    certain_pairs: Pairs,
) -> None:
    groups = sorted(graph.cycles())
    looped = {key for group in groups for key in group}
    certain = Digraph((), _by_name(filter(looped.issuperset, certain_pairs), rows))
    on_certain_loop = {key for group in certain.cycles() for key in group}
    for group in groups:
        start = min(group, key=lambda key: (key not in on_certain_loop, rows[key].label, key))
        is_certain = start in on_certain_loop
        loop = (certain if is_certain else graph).shortest_loop(start)
        cycle = key_of(kind, min(group))
        text = " -> ".join(rows[key].label for key in (*loop, start))
        model.cycles[cycle] = CycleRow(kind=kind, size=len(group), loop=text, is_certain=is_certain)
        steps = {key: step for step, key in enumerate(loop, 1)}
        for key in group:
            model.cycle_members[key_of(cycle, key)] = CycleMemberRow(
                cycle_id=cycle,
                file_id=key if kind == "file" else None,
                directory_id=None if kind == "file" else key,
                step=steps.get(key),
            )
