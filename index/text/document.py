"""Writes a report or a diff, which is a list of titled tables, as text, Markdown or JSON."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .markdown import literal
from .terminal import json_text, safe, table, wrapped

_WIDEST_CELL = 100


@dataclass(frozen=True, kw_only=True)
class ReportSection:
    key: str  # in JSON, where it is part of what we promise
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()
    is_known: bool = True  # False: there are no rows because the site does not say
    has_more: bool = False  # its notes tell of rows that are left out
    is_for_json_only: bool = False  # another section tells people the same
    for_people: tuple[Sequence[str], Sequence[Sequence[Any]]] | None = None  # columns and rows
    arrows: Sequence[tuple[str, str, str]] = ()  # from, to and label, for a diagram


def render(
    title: str, about: dict[str, Any], sections: Sequence[ReportSection], format_: str
) -> str:
    if format_ == "json":
        return _json(about, sections)
    sections = [section for section in sections if not section.is_for_json_only]
    if format_ == "markdown":
        return "\n\n".join([f"# {literal(title)}", *(b for s in sections for b in _markdown(s))])
    return "\n\n".join([safe(title), *map(_text, sections)])


def _json(about: dict[str, Any], sections: Sequence[ReportSection]) -> str:
    """Writes a section that the site does not publish as null, not as an empty list."""
    document = dict(about)
    notes: dict[str, list[str]] = {}
    for section in sections:
        records = [dict(zip(section.columns, row, strict=True)) for row in section.rows]
        document[section.key] = records if section.is_known else None
        notes |= {section.key: list(section.notes)} if section.notes else {}
    return json_text(document | {"notes": notes})


def _shortened(section: ReportSection) -> tuple[Sequence[str], list[list[Any]]]:
    def cell(value: Any) -> Any:
        is_long = isinstance(value, str) and len(value) > _WIDEST_CELL
        if is_long and value.count(", ") > 2 and "(" not in value and "<" not in value:
            kept = value[:_WIDEST_CELL].rpartition(", ")[0]
            return f"{kept}, … (the JSON has all)"
        return value

    columns, rows = section.for_people or (section.columns, section.rows)
    return columns, [[cell(value) for value in row] for row in rows]


def _text(section: ReportSection) -> str:
    lines = [section.title.upper(), *(wrapped(note, "  ") for note in section.notes)]
    columns, body = _shortened(section)
    if body:
        lines.append(table(columns, body, indent="  "))
    elif section.is_known and not section.has_more:
        lines.append("  None found." if section.notes else "  None.")
    return "\n".join(lines)


def _markdown(section: ReportSection) -> list[str]:
    blocks = [f"## {section.title}", *map(literal, section.notes)]
    if section.arrows:
        blocks.append(_mermaid(section.arrows))
    columns, body = _shortened(section)
    if body:
        rows = [columns, *body]
        lines = [f"| {' | '.join(map(literal, row))} |" for row in rows]
        blocks.append("\n".join([lines[0], "|" + " --- |" * len(section.columns), *lines[1:]]))
    elif section.is_known and not section.has_more:
        blocks.append("None found." if section.notes else "None.")
    return blocks


def _mermaid(arrows: Sequence[tuple[str, str, str]]) -> str:
    names = dict.fromkeys(name for arrow in arrows for name in arrow[:2])
    ids = {name: f"n{number}" for number, name in enumerate(names)}

    def quoted(text: str) -> str:
        return '"' + re.sub(r"[^\w ./-]", lambda sign: f"#{ord(sign[0])};", text) + '"'

    nodes = [f"  {node}[{quoted(name)}]" for name, node in ids.items()]
    edges = [
        f"  {ids[a]} -->{f'|{quoted(label)}|' if label else ''} {ids[b]}" for a, b, label in arrows
    ]
    return "\n".join(["```mermaid", "flowchart LR", *nodes, *edges, "```"])
