"""Joins call and caller graphs."""

from index.facts import CALL_GRAPHS
from index.model import CallRow, Model, key_of
from index.resolve.corpus import Corpus
from index.resolve.members import Members

LAST_WITH_TRUE_LOOPS = (1, 13, 2)  # 1.18.0 draws a loop on functions that are not recursive


def resolve_calls(corpus: Corpus, model: Model, members: Members) -> None:
    trust_loops = () < corpus.version <= LAST_WITH_TRUE_LOOPS
    for drawn in sorted(corpus.graphs(*CALL_GRAPHS), key=lambda drawn: drawn.rank):
        keys = [members.find(node.target) for node in drawn.graph.nodes]
        for edge in drawn.graph.edges:
            caller, callee = keys[edge.source], keys[edge.target]
            # A declaration and its definition are two nodes, but one member.
            is_loop = edge.source == edge.target
            if caller and callee and (caller != callee or (is_loop and trust_loops)):
                model.calls.setdefault(key_of(caller, callee), CallRow(caller, callee, drawn.path))
