"""Joins call and caller graphs into one row for each call."""

from ..domain import quirks
from ..domain.facts import CALL_GRAPHS
from ..domain.model import CallRow, key_of
from ..domain.registry import Model
from ..domain.target import Target
from .corpus import Corpus
from .members.rows import MemberRegistry


def resolve_calls(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    trust_loops = not corpus.has(quirks.FALSE_RECURSION)
    bodiless = _bodiless(corpus, members) if corpus.graphs(*CALL_GRAPHS) else set()
    for drawn in sorted(corpus.graphs(*CALL_GRAPHS), key=lambda drawn: drawn.rank):
        keys = [members.find(node.target) for node in drawn.graph.nodes]
        for edge in drawn.graph.edges:
            caller, callee = keys[edge.source], keys[edge.target]
            # A declaration and its definition are two nodes, but one member.
            is_loop = edge.source == edge.target
            is_call = caller != callee or (is_loop and trust_loops)
            if caller and callee and is_call and caller not in bodiless:
                row = CallRow(caller_id=caller, callee_id=callee, artifact_id=drawn.path)
                model.calls.setdefault(key_of(caller, callee), row)


def _bodiless(corpus: Corpus, members: MemberRegistry) -> set[str | None]:
    """Finds the members that are only declared, on a site that says where each body is.

    Doxygen credits such a member with calls to whatever else is named on its line.
    """
    defined: dict[str | None, bool] = {}
    for page in corpus.all_pages():
        for member in page.members:
            key = members.find(Target(member.home or page.refid, member.anchor))
            defined[key] = defined.get(key, False) or member.defined_in is not None
    bodiless = {key for key, has_body in defined.items() if not has_body}
    return bodiless if any(defined.values()) else set()
