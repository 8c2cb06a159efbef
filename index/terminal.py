"""Plain text for people: safe characters, counted nouns and aligned columns."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest

# Control characters, and those that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_PADDING = 60


def safe(value: object) -> str:
    """A site's text must not be able to move the cursor, or start a line of its own."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(value))


def count(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + ("es" if noun[-1] == "s" else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def _wrapped(cells: list[str]) -> list[list[str]]:
    """One row as several lines, broken only at spaces."""
    parts = (
        textwrap.wrap(cell, _WIDEST_PADDING, break_long_words=False, break_on_hyphens=False)
        for cell in cells
    )
    return [list(line) for line in zip_longest(*parts, fillvalue="")]


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "", wrap: bool = False
) -> str:
    """Never cuts a value short. Unknown shows as `-`."""
    body = list(rows)
    lines = [["-" if value is None else safe(value) for value in row] for row in body]
    if wrap:
        lines = [part for line in lines for part in _wrapped(line)]
    lines = [list(header), *lines] if header else lines
    columns = list(zip(*lines, strict=True))
    widths = [
        max(len(cell) for cell in (*column, "") if len(cell) <= _WIDEST_PADDING)
        for column in columns
    ]
    numeric = [
        bool(body) and all(isinstance(row[n], int | float | None) for row in body)
        for n in range(len(columns))
    ]
    if header:
        lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        indent
        + "  ".join(
            cell.rjust(width) if is_number else cell.ljust(width)
            for cell, width, is_number in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for line in lines
    )
