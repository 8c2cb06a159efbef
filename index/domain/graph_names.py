"""What the name of a graph's file says of it."""

import re

from .facts import Kind
from .names import last_part

SUFFIXES = {
    "__inherit__graph": Kind.INHERITANCE_GRAPH,
    "__coll__graph": Kind.COLLABORATION_GRAPH,
    "__dep__incl": Kind.INCLUDED_BY_GRAPH,  # before `__incl`, which it ends in
    "__incl": Kind.INCLUDE_GRAPH,
    "_dep": Kind.DIRECTORY_GRAPH,
    "_icgraph": Kind.CALLER_GRAPH,
    "_cgraph": Kind.CALL_GRAPH,
}
_SUFFIX = re.compile(rf"(.+?)({'|'.join(SUFFIXES)})(?:_org)?(?: .*)?")


def split_graph_name(stem: str) -> tuple[str, Kind] | None:
    """The name of the page that a graph belongs to, and the graph's kind, if its name tells."""
    found = _SUFFIX.fullmatch(last_part(stem))
    return (found[1], SUFFIXES[found[2]]) if found else None
