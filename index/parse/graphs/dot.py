"""Makes a Drawing of a DOT file: decodes its labels and its links."""

import html
import re

from ...domain.names import tidy
from ..links import FROM_ROOT
from .dot_syntax import Attributes, Html, read_dot
from .drawing import CUT_BORDERS, Arrow, Drawing, Shape, colour_name

_ESCAPE = re.compile(r"\\(.)", re.S)
_FIRST_FIELD = re.compile(r"\{((?:[^\\|}]++|\\.)*+)", re.S)
_TAG = re.compile(r"<[^>]*>")
_CONTINUED_ROW = "&nbsp;&nbsp;"  # 1.14+


def draw_dot(body: bytes) -> Drawing:
    graph = read_dot(body.decode("utf-8-sig", errors="replace"))
    shapes = [_shape(*statement) for statement in graph.clusters + graph.nodes]
    arrows = [
        Arrow(
            tail,
            head,
            colour_name(attributes.get("color")),
            _edge_labels(attributes.get("label") or attributes.get("headlabel", "")),
            FROM_ROOT.target(attributes.get("headhref")),
        )
        for tail, head, attributes in graph.edges
    ]
    return Drawing(
        html.unescape(graph.name),
        shapes,
        arrows,
        lambda: any(attributes.get("dir") == "back" for _, _, attributes in graph.edges),
    )


def _shape(name: str, attributes: Attributes, cluster: str | None) -> Shape:
    # `project.tag$page.html` is another project's page; `$page.html` is ours.
    tag_file, _, address = attributes.get("URL", "").rpartition("$")
    return Shape(
        name,
        _node_label(attributes.get("label", "")),
        None if tag_file else FROM_ROOT.target(address),
        colour_name(attributes.get("fillcolor")),
        attributes.get("color") in CUT_BORDERS,
        cluster,
    )


def _node_label(label: str) -> str:
    """Returns a node's name, without the members that UML_LOOK adds."""
    if isinstance(label, Html):
        return "".join(_table_rows(label.partition("<HR")[0]))
    record = _FIRST_FIELD.match(label)
    return tidy(_unescape(record[1] if record else label).replace("\n", ""))


def _edge_labels(label: str) -> tuple[str, ...]:
    if not label:
        return ()
    lines = _table_rows(label) if isinstance(label, Html) else _unescape(label).split("\n")
    return tuple(filter(None, map(tidy, lines)))


def _unescape(label: str) -> str:
    r"""Undoes DOT's escapes, in which `\l` is a soft wrap and `\n` a new line."""
    return _ESCAPE.sub(lambda m: {"l": "", "n": "\n"}.get(m[1], m[1]), label)


def _table_rows(table: str) -> list[str]:
    rows: list[str] = []
    for row in table.split("</TR>"):
        text = _TAG.sub("", row).strip("\r\n")
        if rows and text.startswith(_CONTINUED_ROW):
            rows[-1] += text.removeprefix(_CONTINUED_ROW)
        else:
            rows.append(text)
    return [tidy(html.unescape(row)) for row in rows]
