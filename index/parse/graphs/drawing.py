"""Holds a graph as it is drawn, in DOT or in SVG, before its edges have a meaning."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from ...domain.target import Target

# Graphviz writes a colour by name or in hex, depending on its version. An optimiser shortens it.
_COLOUR_NAMES = {
    "#191970": "midnightblue",
    "#63b8ff": "steelblue1",
    "#006400": "darkgreen",
    "#8b1a1a": "firebrick4",
    "#9a32cd": "darkorchid3",
    "#404040": "grey25",
    "#ffa500": "orange",
    "#bfbfbf": "grey75",
    "#999999": "grey60",
    "#ff0000": "red",
    "#ff4500": "orangered",
    "#000000": "black",
    "#999": "grey60",
    "#f00": "red",
    "#000": "black",
}
CUT_BORDERS = ("red", "orangered")


class Shape(Struct, frozen=True):
    """Holds a node or a cluster."""

    id: str
    label: str
    target: Target | None
    fill: str | None
    has_red_border: bool
    cluster: str | None = None  # the id of the one directly around it


class Arrow(Struct, frozen=True):
    tail: str
    head: str
    colour: str | None
    labels: tuple[str, ...]
    target: Target | None = None


class Drawing(NamedTuple):
    title: str
    shapes: list[Shape]
    arrows: list[Arrow]
    points_back: Callable[[], bool]  # whether arrowheads are at the tails; few graphs need it


def colour_name(colour: str | None) -> str | None:
    return _COLOUR_NAMES.get(colour.lower(), colour) if colour else None
