"""Writes plain text for people: safe characters, counted nouns and aligned columns."""

import csv
import io
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

# Control characters, and those that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions obeys a line of a job's log that starts with `::error::`, say, or has `##[error]`.
_CI_COMMAND = re.compile(
    r"^[^\S\n]*(?=::(?:error|warning|notice|debug|group|endgroup|echo|\w+-[\w-]+)(?:::| .*::))"
    r"|(?<=##)(?=\[)",
    re.I | re.M,
)
PIPED_WIDTH = 160
_NARROWEST = 8


def safe(value: object) -> str:
    """Escapes what would let a site's text move the cursor, or start a line of its own."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(value))


def without_ci_commands(text: str) -> str:
    return _CI_COMMAND.sub(r"\g<0>\\", text) if "::" in text or "##" in text else text


def json_text(value: object) -> str:
    """Writes indented JSON, with nothing that `without_ci_commands` would have to change."""
    return json.dumps(value, indent=2).replace("##[", "##\\u005b")


def count(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + ("es" if noun[-1] == "s" else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def page_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPED_WIDTH


def wrapped(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(
        safe(text), page_width() - len(indent), break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(indent + line for line in lines)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> str:
    """Aligns columns, and wraps cells to fit the page. No value is cut. Unknown shows as `-`."""
    from tabulate import tabulate

    body = list(rows)
    is_numeric = [
        all(isinstance(v, int | float | None) for v in cells) for cells in zip(*body, strict=True)
    ]
    cells = [["-" if value is None else safe(value) for value in row] for row in body]
    headed = [[f"{name}  " for name in header]] if header else []  # as tabulate pads them
    sizes = [max(map(len, column)) for column in zip(*headed, *cells, strict=True)]
    room = page_width() - len(indent) - 2 * (len(sizes) - 1)
    words = (
        [max(map(_longest_word, column)) for column in zip(*headed, *cells, strict=True)]
        if sum(sizes) > room
        else sizes
    )
    # A name or a path is broken only if the words alone are too wide.
    floors = words if sum(words) <= room else [0] * len(sizes)
    spare = _fitted(
        [size - floor for size, floor in zip(sizes, floors, strict=True)], room - sum(floors)
    )
    widths = [
        max(floor + more, min(size, _NARROWEST))
        for floor, more, size in zip(floors, spare, sizes, strict=True)
    ]
    limits = [width if width < size else None for width, size in zip(widths, sizes, strict=True)]
    text = tabulate(
        cells,
        header,
        tablefmt="simple" if header else "plain",
        disable_numparse=True,
        preserve_whitespace=True,
        colalign=["right" if is_number else "left" for is_number in is_numeric] or None,
        maxcolwidths=limits if any(limits) and body else None,
        break_on_hyphens=False,
    )
    return "\n".join(indent + line.rstrip() for line in text.splitlines())


def _longest_word(text: str) -> int:
    """Returns the length of the longest word, with a heading's padding."""
    return max(map(len, text.split()), default=0) + 2 * text.endswith("  ")


def _fitted(sizes: list[int], room: int) -> list[int]:
    """Fits sizes into the room: narrow columns keep theirs, and wide ones share the rest."""
    for place, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - place)):
            return [min(size, share) for size in sizes]
        room -= size
    return sizes


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(_spreadsheet_cell, row) for row in rows)])
    return text.getvalue()


def _spreadsheet_cell(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    return f"'{safe(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else safe(value)
