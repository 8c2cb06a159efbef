"""The edits in `sources/edits.txt`."""

from pathlib import Path
from typing import NamedTuple


class Edit(NamedTuple):
    id: str
    kind: str
    title: str
    lines: list[str]

    def text(self, marks):
        return "\n".join(line[2:] for line in self.lines if line[:1] and line[0] in marks)


def read_edits():
    blocks = (Path(__file__).parent / "sources/edits.txt").read_text().split("\n## ")[1:]
    for number, block in enumerate(blocks):
        title, *lines = block.replace("$", f"e{number:03}").splitlines()
        yield Edit(f"e{number:03}", *title.split(": ", 1), lines)


EDITS = list(read_edits())
