"""Tells a graph's page and kind from the name of its file."""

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
    """Returns the name of the page that a graph belongs to and its kind, if its name tells."""
    parts = _SUFFIX.fullmatch(last_part(stem))
    return (parts[1], SUFFIXES[parts[2]]) if parts else None
