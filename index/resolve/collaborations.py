"""Joins the has-a edges of all collaboration graphs."""

from collections import defaultdict

from ..domain.facts import Kind
from ..domain.model import CollaborationRow, key_of
from ..domain.registry import Model
from .class_finder import ClassFinder
from .corpus import Corpus


def resolve_collaborations(corpus: Corpus, model: Model, classes: ClassFinder) -> None:
    claims_by_owner: dict[str, list[tuple[bool, int, str, str, tuple[str, ...]]]] = defaultdict(
        list
    )
    has_whole_graph = set()
    for drawn in corpus.graphs(Kind.COLLABORATION_GRAPH):
        graph = drawn.graph
        keys = [classes.key(node) for node in graph.nodes]
        if graph.subject is not None and not graph.truncated:
            has_whole_graph.add(keys[graph.subject])
        for edge in graph.edges:
            if edge.relation == "has":
                is_hearsay = edge.source != graph.subject
                claim = is_hearsay, drawn.rank, drawn.path, keys[edge.target], edge.detail
                claims_by_owner[keys[edge.source]].append(claim)
    for owner, claims in sorted(claims_by_owner.items()):
        # Graphs spell one type in different ways, so the best graph speaks for each member.
        speaker: dict[tuple[str, str], str] = {}
        for is_hearsay, _, path, target, members in sorted(claims):
            if is_hearsay and owner in has_whole_graph:
                break
            for member in members:
                if speaker.setdefault((member, classes.family(target)), path) == path:
                    row = CollaborationRow(
                        owner_id=classes.keep(owner),
                        target_id=classes.keep(target),
                        member=member,
                        artifact_id=path,
                    )
                    model.collaborations[key_of(owner, target, member)] = row
