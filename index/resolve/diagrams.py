"""Reads direct bases from the maps of Doxygen's built-in diagrams.

A map lists ancestors from the nearest row upwards, then descendants. It leaves out the subject and
every class without a page, so an empty row is ambiguous. Where it stays so, we claim nothing.
"""

from ..domain.facts import Box, ParsedPage
from ..domain.target import Link


def direct_bases(page: ParsedPage, pages: dict[str, ParsedPage]) -> list[Link]:
    """Returns the direct bases that a class's diagram proves."""
    return [
        box.link
        for box in _nearest_ancestors(page, pages)
        if not _has_class_between(page, box, pages.get(box.link.key or ""))
    ]


def _nearest_ancestors(page: ParsedPage, pages: dict[str, ParsedPage]) -> list[Box]:
    """Returns the diagram's first row, if it can be shown to lie above the class."""
    boxes = page.lineage.diagram
    if not boxes:
        return []
    row = boxes[0].row
    next_row = next((box.row for box in boxes if box.row != row), None)
    nearest = [box for box in boxes if box.row == row]
    if row == 0 or (next_row is not None and next_row < row):
        return nearest
    others = [pages[key] for box in nearest if (key := box.link.key) in pages]
    if any(page.refid in other.lineage.ancestors or _is_above(page, other) for other in others):
        return []
    if any(box.link.key in page.lineage.ancestors for box in nearest):
        return nearest
    # The gap below is the subject's own row, unless the other diagram claims the reverse.
    if next_row is not None and next_row > row + 1:
        return [] if any(_has_gap_below(other, page) for other in others) else nearest
    return nearest if any(_is_below(page, other) for other in others) else []


def _rows(page: ParsedPage) -> list[int]:
    return list(dict.fromkeys(box.row for box in page.lineage.diagram or ()))


def _row_of(page: ParsedPage, within: ParsedPage) -> int | None:
    boxes = within.lineage.diagram or ()
    return min((box.row for box in boxes if box.link.key == page.refid), default=None)


def _certain_ancestor_rows(page: ParsedPage) -> int:
    """Returns the last row that surely holds ancestors, or -1 if none does."""
    rows = _rows(page)
    return rows[0] if rows and (rows[0] == 0 or min(rows) < rows[0]) else -1


def _is_above(page: ParsedPage, within: ParsedPage) -> bool:
    """Tells whether a class is surely an ancestor in the diagram of `within`."""
    row = _row_of(page, within)
    return row is not None and row <= _certain_ancestor_rows(within)


def _is_below(page: ParsedPage, within: ParsedPage) -> bool:
    """Tells whether a class is surely a descendant in the diagram of `within`."""
    row = _row_of(page, within)
    return row is not None and 0 <= _certain_ancestor_rows(within) < row


def _has_gap_below(page: ParsedPage, first: ParsedPage) -> bool:
    rows = _rows(page)
    return len(rows) > 1 and rows[1] > rows[0] + 1 and _row_of(first, page) == rows[0]


def _has_class_between(page: ParsedPage, box: Box, base: ParsedPage | None) -> bool:
    """Tells whether the base's own diagram shows the class as an indirect child.

    There a direct child is one row down, or is stacked under a sibling.
    """
    if not base or box.link.label.endswith(">"):  # a template's diagram is not its instance's
        return False
    boxes = base.lineage.diagram or ()
    taken = {(other.row, other.left) for other in boxes}
    places = [other for other in boxes if other.link.key == page.refid]
    return bool(places) and not any(
        place.row <= box.row + 1 or (place.row - 1, place.left) in taken for place in places
    )
