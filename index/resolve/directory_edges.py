"""Stores the published counts of includes between directories, and checks them against ours."""

from collections.abc import Iterable, Iterator

from ..domain.coverage import Problem
from ..domain.directories import directory_and_ancestors
from ..domain.facts import Kind, Relation
from ..domain.metrics import recount_published
from ..domain.model import DirectoryEdgeRow, key_of
from ..domain.names import file_refid
from ..domain.registry import Model
from ..domain.target import Link
from .corpus import Corpus

UNPLACED_RELATION = "we could not tell which two directories it is about"


def resolve_directory_edges(corpus: Corpus, model: Model) -> int:
    """Stores the published counts, and returns how many are higher than ours."""
    for _, edge in sorted(_published(corpus, model), key=lambda e: (e[0], e[1].artifact_id)):
        if edge.source_id not in model.directories or edge.target_id not in model.directories:
            continue
        kept = model.directory_edges.setdefault(key_of(edge.source_id, edge.target_id), edge)
        if kept.count != edge.count:
            message = f"{_named(edge, model)} is {edge.count} here, but {kept.count} in "
            model.report(edge.artifact_id, Problem.DISAGREEMENT, message + kept.artifact_id)
    return 0 if corpus.is_loose else _check_counts(model)


def _published(corpus: Corpus, model: Model) -> Iterator[tuple[int, DirectoryEdgeRow[str]]]:
    """Yields each published count, with its rank: DOT, then relation page, then SVG."""
    for drawn in corpus.graphs(Kind.DIRECTORY_GRAPH):
        refids = [node.page or "" for node in drawn.graph.nodes]
        for edge in drawn.graph.edges:
            row = DirectoryEdgeRow(
                source_id=refids[edge.source],
                target_id=refids[edge.target],
                count=int(edge.detail[0][:18]),
                artifact_id=drawn.path,
            )
            yield 2 * drawn.rank, row
    for relation in corpus.relations:
        (source, target), evidence = relation_ends(relation, model), corpus.path_of[relation.refid]
        if source and target:
            count = len(relation.pairs)
            row = DirectoryEdgeRow(
                source_id=source, target_id=target, count=count, artifact_id=evidence
            )
            yield 1, row
        elif not corpus.is_loose:
            model.report(evidence, Problem.NOT_UNDERSTOOD, UNPLACED_RELATION)


def relation_ends(relation: Relation, model: Model) -> tuple[str | None, str | None]:
    """Finds the directory that includes, and the one that it includes from."""

    def above(sides: Iterable[tuple[Link, ...]]) -> str | None:
        for side in sides:
            file = model.files.get(file_refid(side[-1].page or ""))
            chain = directory_and_ancestors(model, file.directory_id) if file else []
            if len(chain) >= len(side):
                return chain[len(side) - 1]
        return None

    source = relation.crumbs[-1].page if relation.crumbs else None
    if not (source := source or above(file for file, _ in relation.pairs)):
        path = "/".join(crumb.label for crumb in relation.crumbs)
        source = next((key for key, row in model.directories.items() if row.path == path), None)
    return source, above(included for _, included in relation.pairs)


def _check_counts(model: Model) -> int:
    """Reports each published count that differs from ours, with its cause."""
    recount_published(model)
    differing = [e for e in model.directory_edges.values() if e.counted not in (None, e.count)]
    for edge in differing:
        cause = (
            "the others are includes that no page of a file links"
            if (edge.counted or 0) < edge.count
            else "the pages link includes that Doxygen did not count"
        )
        message = f"{_named(edge, model)} is published as {edge.count}, and we count {edge.counted}"
        model.report(edge.artifact_id, Problem.DISAGREEMENT, f"{message}: {cause}")
    return sum((edge.counted or 0) < edge.count for edge in differing)


def _named(edge: DirectoryEdgeRow[str], model: Model) -> str:
    rows = (model.directories[key] for key in (edge.source_id, edge.target_id))
    return " -> ".join(row.label for row in rows)
