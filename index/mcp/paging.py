"""Keeps answers short, and says when there is more."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..domain.errors import Error
from ..text.terminal import safe

PAGE = 8000  # characters
_WIDEST_CELL = 2000


def paged(lines: Iterable[str], page: int, head: str = "", notes: Sequence[str] = ()) -> str:
    """Writes one page of the lines, between a head and notes that every page has."""
    number, size, kept, ending = 1, 0, [], []
    pieces = (line[at : at + PAGE] for line in lines for at in range(0, len(line) or 1, PAGE))
    for line in pieces:
        if size and size + len(line) > PAGE:
            number, size = number + 1, 0
        if number > page >= 1:
            ending = [f"[Cut. Ask again with page={page + 1} for more.]"]
            break
        size += len(line) + 1
        if number == page:
            kept.append(line)
    if not 1 <= page <= number:
        raise Error(f"there is no page {page}; the last is {number}")
    return "\n".join(
        [
            *filter(None, [head]),
            *kept,
            *ending,
            *(f"Note: {safe(n)}".replace("--site", "`site`") for n in notes),
        ]
    )


def row_line(row: Iterable[Any]) -> str:
    """Writes a row with tabs between the cells, and `-` for NULL."""
    return "\t".join("-" if value is None else _cell(value) for value in row)


def _cell(value: object) -> str:
    """Cuts before it escapes, which can make a text several times as long."""
    text = safe(value[: _WIDEST_CELL + 1] if isinstance(value, str | bytes) else value)
    return text if len(text) <= _WIDEST_CELL else f"{text[:_WIDEST_CELL]}… [cut]"
