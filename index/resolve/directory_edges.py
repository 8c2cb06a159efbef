"""The counts between directories: as published, as computed, and one against the other."""

from collections import Counter
from collections.abc import Iterator

from doxygen_to_sqlite.domain.coverage import Problem
from doxygen_to_sqlite.domain.facts import Kind, Relation
from doxygen_to_sqlite.domain.model import DirectoryEdgeRow, key_of
from doxygen_to_sqlite.domain.names import file_refid
from doxygen_to_sqlite.domain.registry import Model
from doxygen_to_sqlite.resolve.corpus import Corpus


def resolve_directory_edges(corpus: Corpus, model: Model) -> int:
    """Returns how many published counts are higher than our includes can account for."""
    for _, edge in sorted(_published(corpus, model), key=lambda e: (e[0], e[1].artifact_id)):
        if edge.source_id not in model.directories or edge.target_id not in model.directories:
            continue
        kept = model.directory_edges.setdefault(key_of(edge.source_id, edge.target_id), edge)
        if kept.count != edge.count:
            message = f"{_named(edge, model)} is {edge.count} here, but {kept.count} in "
            model.report(edge.artifact_id, Problem.DISAGREEMENT, message + kept.artifact_id)
    return 0 if corpus.is_loose else _check_counts(model)


def _published(corpus: Corpus, model: Model) -> Iterator[tuple[int, DirectoryEdgeRow[str]]]:
    """Each published count, with its rank: DOT, then relation page, then SVG."""
    for drawn in corpus.graphs(Kind.DIRECTORY_GRAPH):
        refids = [node.page or "" for node in drawn.graph.nodes]
        for edge in drawn.graph.edges:
            yield (
                2 * drawn.rank,
                DirectoryEdgeRow(
                    source_id=refids[edge.source],
                    target_id=refids[edge.target],
                    count=int(edge.detail[0][:18]),
                    artifact_id=drawn.path,
                ),
            )
    for relation in corpus.relations:
        if relation.source and (target := relation_target(relation, model)):
            evidence = corpus.path_of[relation.refid]
            yield (
                1,
                DirectoryEdgeRow(
                    source_id=relation.source,
                    target_id=target,
                    count=len(relation.pairs),
                    artifact_id=evidence,
                ),
            )


def relation_target(relation: Relation, model: Model) -> str | None:
    """The directory that is included from, found by climbing from one of its files."""
    for _, included in relation.pairs:
        file = model.files.get(file_refid(included[-1].page or ""))
        chain = lineage_of(file.directory_id, model) if file else []
        if len(chain) >= len(included):
            return chain[len(included) - 1]
    return None


def lineage_of(directory: str | None, model: Model) -> list[str]:
    """The directory, then its ancestors."""
    chain: list[str] = []
    while directory and directory not in chain:
        chain.append(directory)
        directory = model.directories[directory].parent_id
    return chain


def _check_counts(model: Model) -> int:
    """Counts as Doxygen does: distinct pairs of files, with sub-directories on both sides."""
    chains = {key: lineage_of(key, model) for key in model.directories}
    pairs = {
        (row.file_id, row.included_id)
        for row in model.includes.values()
        if row.included_id and not row.inferred and not row.from_listing
    }
    homes = Counter(
        (model.files[file].directory_id or "", model.files[included].directory_id or "")
        for file, included in pairs
        if model.files[included].has_page
    )
    counts: Counter[str] = Counter()
    for (home, other), count in homes.items():
        for source in chains.get(home, ()):
            for target in chains.get(other, ()):
                if source not in chains[target] or other not in chains[home]:
                    counts[key_of(source, target)] += count
    for key, edge in model.directory_edges.items():
        if counts[key] != edge.count:
            message = f"{_named(edge, model)} is published as {edge.count}; "
            message += f"the includes that the site shows add up to {counts[key]}"
            model.report(edge.artifact_id, Problem.DISAGREEMENT, message)
    return sum(counts[key] < edge.count for key, edge in model.directory_edges.items())


def _named(edge: DirectoryEdgeRow[str], model: Model) -> str:
    rows = (model.directories[key] for key in (edge.source_id, edge.target_id))
    return " -> ".join(row.label for row in rows)
