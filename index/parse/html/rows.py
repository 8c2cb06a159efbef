"""Takes a row of a summary table apart at its member's name."""

import re
import sys
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...domain.facts import FOREIGN
from ...domain.names import tidy
from ..links import Links, is_foreign
from .markup import HtmlNode, first_anchor, next_element, text_of

_INDENT = "\xa0" * 3
_ENUMERATOR_ANCHOR = re.compile(r"g?(g?a[0-9a-f]{32})a[0-9a-f]{32}")
_SIGNS = ("-", "+")
_TYPE_WORDS = frozenset(("enum", "struct", "union", "class", "};"))


class Row(Struct, frozen=True, kw_only=True):
    cell: HtmlNode  # the first of the row
    right_cell: HtmlNode | None
    brief: HtmlNode | None
    template: str | None  # the text of the row above
    anchor: str
    home: str | None  # as in `ParsedMember`
    prefix: str  # the text before the name
    name: str
    suffix: str
    sign: str = ""  # in Objective-C, `-` before an instance's method and `+` before a class's
    is_nested: bool = False  # inside the braces of an unnamed struct or union
    hides_static: bool = False

    @property
    def is_unnamed(self) -> bool:
        return "@" in self.name if self.name else not _TYPE_WORDS.isdisjoint(self.prefix.split())


def row_anchor(cell: HtmlNode) -> str:
    row_class = cell.parent.attributes.get("class") if cell.parent else None
    return (row_class or "").partition(":")[2].partition(" ")[0]


def split_row(cell: HtmlNode, brief: HtmlNode | None, template: str | None, links: Links) -> Row:
    prefix, right_cell = cell.text(), next_element(cell)
    name_node, name, sign = None, "", ""
    suffix = right_cell.text().lstrip() if right_cell else ""
    if right_cell and suffix:
        parts = right_cell.iter(include_text=True, skip_empty=True)
        first = next(parts, None)
        if first and first.is_text_node and first.text().strip() in _SIGNS:
            first, sign, suffix = next(parts, None), suffix[0], suffix[1:].lstrip()
        if first and first.tag in ("a", "b"):
            name_node, name = first, first.text().strip()
            suffix = suffix[len(name) :]
    else:  # up to 1.13, a member of an unnamed union is one cell, with three spaces before its name
        for node in reversed(cell.css("a.el, b")):
            indented_name = _INDENT + text_of(node)
            before, separator, after = _tidy_keeping_indents(prefix).rpartition(indented_name)
            # A long row is broken, and indented again, inside an array's size or parameters.
            is_inside = before.count("[") > before.count("]") or ")(" in before
            if separator and before.strip() and not is_inside:
                prefix, name_node, name, suffix = before, node, text_of(node), after
                break
    anchor, home = _anchor_and_home(cell, name_node, links)
    if not anchor and right_cell and tidy(prefix) == "enum":
        anchor = _unnamed_enum_anchor(right_cell, links)
    return Row(
        cell=cell,
        right_cell=right_cell,
        brief=brief,
        template=template,
        anchor=anchor,
        home=home,
        prefix=prefix,
        name=sys.intern(tidy(name)),
        suffix=suffix,
        sign=sign,
        is_nested=prefix.lstrip(" \t\r\n").startswith(_INDENT),
    )


def _unnamed_enum_anchor(enumerators: HtmlNode, links: Links) -> str:
    """Returns the anchor that its enumerators' anchors extend. Before 1.8, its row has none."""
    targets = (links.of(link).target for link in enumerators.css("a.el"))
    matches = (_ENUMERATOR_ANCHOR.fullmatch(target.anchor) for target in targets if target)
    return next((match[1] for match in matches if match), "")


def _tidy_keeping_indents(text: str) -> str:
    return "\xa0".join(map(tidy, text.split("\xa0"))) if "\n" in text else text


def _anchor_and_home(
    cell: HtmlNode, name_node: HtmlNode | None, links: Links
) -> tuple[str, str | None]:
    """Returns the member's anchor, and the page that its name links to."""
    attributes = name_node.attributes if name_node else {}
    target = links.target(attributes.get("href"))
    anchor = (target and target.anchor) or first_anchor(cell) or row_anchor(cell)
    if "href" not in attributes:
        return anchor, None
    if not target or is_foreign(attributes.get("class")):
        return anchor, FOREIGN
    return anchor, "" if target.page == links.stem else target.page


def close_unnamed_types(rows: list[Row], is_class: bool) -> Iterator[Row]:
    """Joins `struct {` to its `} name`, which up to 1.13 have the fields' rows between them.

    A class owns such fields. Elsewhere they are globals only if the type has no variable.
    """
    opened: list[tuple[Row, list[Row]]] = []
    for row in rows:
        if not opened and "{" not in row.prefix:
            yield row
            continue
        finished, prefix = [row], tidy(row.prefix)
        if prefix.endswith("{") and not row.name:
            opened.append((row, []))
            continue
        if prefix.startswith("}") and opened:
            opener, fields = opened.pop()
            whole = replace(
                row, prefix=f"{tidy(opener.prefix)} ... {prefix}", hides_static=not is_class
            )
            finished = [*(fields if is_class or not row.name else ()), whole]
        if opened:
            opened[-1][1].extend(finished)
        else:
            yield from finished
    for _, fields in opened:  # a table that stops short
        yield from fields
