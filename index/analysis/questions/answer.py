"""Defines the answer to a question: its rows, and the notes that go beside them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from ...domain.names import tidy
from ...text.markdown import as_plain_text

Table = tuple[list[str], list[list[Any]]]
_YES_OR_NO = {"is_minimum": "proven smallest", "is_certain": "certain"}


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    unpublished: list[str]  # what the question needs and the site lacks, in sentences
    partial: list[str]
    scope_note: str | None = None  # what a directory stands for in it
    query: tuple[str, dict[str, str]] | None = None  # the SQL behind the rows, and its values
    choice_notes: tuple[str, ...] = ()  # on the site that was chosen for the user
    total: int | None = None  # of the rows, if only the first were fetched
    members: Sequence[int | None] = ()  # the id of the member that each row is about
    shorter: Table | None = None  # for people, where the columns would be too many

    @property
    def notes(self) -> list[str]:
        scope = filter(None, [self.scope_note])
        return [*self.choice_notes, *self.unpublished, *self.partial, *scope]

    def records(self) -> list[dict[str, Any]]:
        rows = msgspec.to_builtins(self.rows) if "uses" in self.columns else self.rows
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    @property
    def when_empty(self) -> str:
        return "Unknown." if self.unpublished else "None found." if self.partial else "None."

    def for_people(self) -> Table:
        return self.shorter or for_people(self.columns, self.rows)


def for_people(columns: list[str], rows: list[Any]) -> Table:
    """Rewrites a table with each text on one line, Markdown rendered, and yes or no for 1 or 0."""

    def cell(column: str, value: Any) -> Any:
        if column in _YES_OR_NO:
            return "yes" if value else "no"
        if column == "gives":
            return value or "no"
        if value and column in ("deprecated", "signature"):
            return tidy(as_plain_text(value) if column == "deprecated" else value)
        return value

    headings = [_YES_OR_NO.get(column, column) for column in columns]
    return headings, [list(map(cell, columns, row)) for row in rows]
