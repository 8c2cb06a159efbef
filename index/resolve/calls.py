"""Joins call and caller graphs."""

from index.facts import CALL_GRAPHS
from index.model import CallRow, Model, key_of
from index.resolve.corpus import Corpus
from index.resolve.members import Members

LAST_WITH_TRUE_LOOPS = (1, 13, 2)  # 1.18.0 draws a loop on functions that are not recursive


def resolve_calls(corpus: Corpus, model: Model, members: Members) -> None:
    trust_loops = () < corpus.version <= LAST_WITH_TRUE_LOOPS
    bodiless = _bodiless(corpus, members) if corpus.graphs(*CALL_GRAPHS) else set()
    for drawn in sorted(corpus.graphs(*CALL_GRAPHS), key=lambda drawn: drawn.rank):
        keys = [members.find(node.target) for node in drawn.graph.nodes]
        for edge in drawn.graph.edges:
            caller, callee = keys[edge.source], keys[edge.target]
            # A declaration and its definition are two nodes, but one member.
            is_loop = edge.source == edge.target
            if (
                caller
                and callee
                and caller not in bodiless
                and (caller != callee or (is_loop and trust_loops))
            ):
                model.calls.setdefault(key_of(caller, callee), CallRow(caller, callee, drawn.path))


def _bodiless(corpus: Corpus, members: Members) -> set[str | None]:
    """Doxygen credits a mere declaration with whatever else is named on its line.

    A site that links its sources says where each body is, so there we can tell.
    """
    defined: dict[str | None, bool] = {}
    for page in corpus.all_pages():
        for member in page.members:
            key = members.find(f"{member.home or page.refid}#{member.anchor}")
            defined[key] = defined.get(key, False) or member.defined_in is not None
    bodiless = {key for key, has_body in defined.items() if not has_body}
    return bodiless if any(defined.values()) else set()
