"""Numbers each owner's members in the order in which they were declared."""

from collections import defaultdict
from itertools import groupby

from msgspec.structs import replace

from ...domain.model import MemberRow
from ...domain.registry import Model

_TELLING_RUN = 4  # names; fewer are often in alphabetical order by chance
_TELLING_RUNS = 3

Run = list[tuple[str, MemberRow[str]]]


def number_members(model: Model) -> None:
    """Sets each member's position, unless SORT_BRIEF_DOCS has sorted the pages' sections."""
    owners: dict[tuple[object, ...], Run] = defaultdict(list)
    for key, row in model.members.items():
        if not row.enum_id:
            owners[row.owner].append((key, row))
    sections = {
        owner: [list(run) for _, run in groupby(rows, _section)] for owner, rows in owners.items()
    }
    if _is_sorted([run for runs in sections.values() for run in runs]):
        return
    for owner, runs in sections.items():
        placed = [entry for run in runs for entry in _with_lines(run)]
        if owner[0] != "namespaces" and all(line for line, _, _ in placed):
            placed.sort(key=lambda entry: entry[0])
        for position, (_, key, row) in enumerate(placed, 1):
            model.members[key] = replace(row, position=position)


def _section(entry: tuple[str, MemberRow[str]]) -> tuple[object, ...]:
    declared = entry[1].declaration
    return declared.kind, declared.protection, declared.is_static


def _is_sorted(runs: list[Run]) -> bool:
    """Tells whether so many sections are alphabetical that Doxygen must have sorted them."""
    names = [list(dict.fromkeys(row.name.lower() for _, row in run)) for run in runs]
    telling = [run == sorted(run) for run in names if len(run) >= _TELLING_RUN]
    return len(telling) >= _TELLING_RUNS and sum(telling) > 0.8 * len(telling)


def _with_lines(run: Run) -> list[tuple[int, str, MemberRow[str]]]:
    """Gives each member a line that keeps the run's order: its own, or else a neighbour's."""
    own = [row.line if row.line and row.definition_file_id == row.file_id else 0 for _, row in run]
    lines, least = [], max(own)
    for line in reversed(own):  # a body that lies further down was declared before the next one
        least = min(least, line) if line else least
        lines.append(least)
    return [(line, key, row) for line, (key, row) in zip(reversed(lines), run, strict=True)]
