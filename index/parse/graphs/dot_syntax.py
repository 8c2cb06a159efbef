"""Reads the part of the DOT language that Doxygen writes, and refuses the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType

from ...domain.errors import NotDoxygen, Unreadable

Attributes = Mapping[str, str]

_ID = r'"(?:[^"\\]++|\\.)*+"|<(?:[^<>]++|<[^<>]*+>)*+>|-?[\w.]++'
_GAP = r"(?:[\s;]++|//[^\r\n]*+|/\*.*?\*/)*+"
_LIST = r'\[((?:[^\]"<]++|"(?:[^"\\]++|\\.)*+"|<(?:[^<>]++|<[^<>]*+>)*+>)*+)\]'
_HEADER = re.compile(rf"{_GAP}digraph\s*+({_ID})?\s*+\{{", re.S)
_STATEMENT = re.compile(
    rf"{_GAP}(?:(\}})|subgraph\s++({_ID})\s*+\{{"
    rf"|({_ID})\s*+(?:=\s*+({_ID})|(?:->\s*+({_ID})\s*+)?(?:{_LIST})?))",
    re.S,
)
_ATTRIBUTE = re.compile(rf"(?<!\w)(\w++)\s*+=\s*+({_ID})", re.S)
_QUOTED_ESCAPE = re.compile(r'\\(?:(")|\r?\n|(\\))')
_MAX_STATEMENTS = 200_000
_MAX_DEPTH = 100


class Html(str):
    """Marks a label that is written as <…>, and not as "…"."""


@dataclass
class DotGraph:
    name: str
    # Lists: a node that is declared twice must stay visible as such.
    nodes: list[tuple[str, Attributes, str | None]] = field(default_factory=list)
    clusters: list[tuple[str, Attributes, str | None]] = field(default_factory=list)
    edges: list[tuple[str, str, Attributes]] = field(default_factory=list)


def read_dot(text: str) -> DotGraph:
    header = _HEADER.match(text)
    if not header:
        raise NotDoxygen("it is not a DOT digraph")
    graph = DotGraph(_value(header[1] or ""))
    scopes: list[tuple[str | None, dict[str, str]]] = [(None, {})]
    position = header.end()
    for _ in range(_MAX_STATEMENTS):
        statement = _STATEMENT.match(text, position)
        if not statement:
            line = text.count("\n", 0, position) + 1
            raise Unreadable(f"the DOT is cut off or damaged after line {line}")
        position = statement.end()
        closing, cluster, name, value, head, attribute_list = statement.groups()
        attributes = _attributes(attribute_list or "")
        if closing:
            scopes.pop()
            if not scopes:
                return graph
        elif cluster:
            scopes.append((_value(cluster), {}))
            graph.clusters.append((_value(cluster), scopes[-1][1], scopes[-2][0]))
            if len(scopes) > _MAX_DEPTH:
                raise Unreadable("the DOT is nested too deeply")
        elif value:
            scopes[-1][1][name] = _value(value)
        elif head:
            graph.edges.append((_value(name), _value(head), attributes))
        elif name == "graph":
            scopes[-1][1].update(attributes)
        elif name not in ("node", "edge"):
            graph.nodes.append((_value(name), attributes, scopes[-1][0]))
    raise Unreadable(f"the DOT has more than {_MAX_STATEMENTS:,} statements")


@lru_cache(maxsize=4096)  # graphs repeat one another's nodes, and most edges look alike
def _attributes(attribute_list: str) -> Attributes:
    return MappingProxyType({key: _value(raw) for key, raw in _ATTRIBUTE.findall(attribute_list)})


def _value(raw: str) -> str:
    if raw.startswith('"'):
        if "\\" in raw:
            return _QUOTED_ESCAPE.sub(lambda m: m[1] or (m[2] or "") * 2, raw[1:-1])
        return raw[1:-1]
    return Html(raw[1:-1]) if raw.startswith("<") else raw
