"""Reads the lines of text, the colours and the coordinates in Graphviz's SVG."""

import re
from collections.abc import Iterable
from math import dist

from lxml import etree
from svg.path import parse_path

from ...domain.names import tidy

Element = etree._Element  # noqa: SLF001  # lxml's documented name for it

_NUMBER = re.compile(r"-?\d*\.?\d+")
_CONTINUED_LINE = "\xa0\xa0"  # 1.14+


def node_label(lines: Iterable[str]) -> str:
    return tidy("".join([line.removeprefix(_CONTINUED_LINE) for line in lines]))


def edge_labels(lines: list[tuple[str, bool]]) -> tuple[str, ...]:
    """Returns the names on an edge, given each of its lines and whether that is centred.

    Up to 1.13 a centred line ends a name; later, an indented line continues one.
    """
    if any(is_centred for _, is_centred in lines):
        joined = "".join(line + "\n" if is_centred else line for line, is_centred in lines)
    else:
        joined = "\n".join(line for line, _ in lines).replace(f"\n{_CONTINUED_LINE}", "")
    return tuple(filter(None, map(tidy, joined.split("\n"))))


def style_of(element: Element | None, name: str) -> str | None:
    """Returns a presentation attribute from the element, its style, or a group around it."""
    while element is not None:
        if value := element.get(name):
            return value
        if styled := re.search(rf"(?:^|;)\s*{name}\s*:\s*([^;\s]+)", element.get("style") or ""):
            return styled[1]
        element = element.getparent()
    return None


def points(mark: Element) -> list[tuple[float, float]]:
    """Returns the corners of a polygon or a line, or the ends of each part of a path."""
    if path := mark.get("d"):
        try:
            return [(part.end.real, part.end.imag) for part in parse_path(path)]
        except (ValueError, IndexError):
            return []
    numbers = [float(number) for number in _NUMBER.findall(mark.get("points") or "")]
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def is_tip_at_start(line: Element, arrowhead: Element) -> bool:
    along, tip = points(line), points(arrowhead)
    return bool(along and tip) and dist(tip[0], along[0]) < dist(tip[0], along[-1])
