"""What the lines of text and the coordinates in Graphviz's SVG stand for."""

import re
from collections.abc import Iterable
from math import dist

from index.domain.names import tidy

_POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)")
_CONTINUED_LINE = "\xa0\xa0"  # 1.14+


def node_label(lines: Iterable[str]) -> str:
    return tidy("".join([line.removeprefix(_CONTINUED_LINE) for line in lines]))


def edge_labels(lines: list[tuple[str, bool]]) -> tuple[str, ...]:
    """Each line says whether it is centred.

    Up to 1.13 a centred line ends a name; later, an indented line continues one.
    """
    if any(is_centred for _, is_centred in lines):
        joined = "".join(line + "\n" * is_centred for line, is_centred in lines)
    else:
        joined = "\n".join(line for line, _ in lines).replace(f"\n{_CONTINUED_LINE}", "")
    return tuple(filter(None, map(tidy, joined.split("\n"))))


def points(coordinates: str) -> list[tuple[float, float]]:
    return [(float(x), float(y)) for x, y in _POINT.findall(coordinates)]


def is_tip_at_start(path: str, arrowhead: str) -> bool | None:
    line, tip = points(path), points(arrowhead)
    return dist(tip[0], line[0]) < dist(tip[0], line[-1]) if line and tip else None
