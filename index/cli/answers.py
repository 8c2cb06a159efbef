"""Prints an answer as a table, JSON or CSV."""

import click

from ..analysis.questions.answer import Answer
from ..text.terminal import csv_text, json_text, safe, table, without_ci_commands
from .output import echo, note


def print_answer(answer: Answer, form: str, limit: int | None) -> None:
    first_rows = answer._replace(rows=answer.rows[:limit])
    if form == "json":
        echo(json_text(first_rows.records()))
    elif "uses" in first_rows.columns and first_rows.rows:
        _print_uses(first_rows, form)
    elif form == "csv":
        click.echo(
            without_ci_commands(csv_text(first_rows.columns, first_rows.rows)).encode(), nl=False
        )
    elif first_rows.rows:
        echo(table(*first_rows.for_people()))
    else:
        echo(answer.when_empty)
    if more := (total := answer.total or len(answer.rows)) - len(first_rows.rows):
        rest = "is 1 more" if more == 1 else f"are {more:,} more"
        note(f"The first {limit:,} of {total:,} rows. There {rest}; see --limit.")
    for message in answer.notes:
        note(message)


def _print_uses(answer: Answer, form: str) -> None:
    """Prints a row for each use. The table is in a compiler's format, for editors to jump there."""
    columns, rows = answer.for_people()
    uses = sorted(
        ((u.file, u.line, u.doubtful, *row[:-1]) for row in rows for u in row[-1]),
        key=lambda use: use[:2],
    )
    if form == "csv":
        text = csv_text(["used_in", "line", "doubtful", *columns[:-1]], uses)
        click.echo(without_ci_commands(text).encode(), nl=False)
        return
    lines = (
        f"{file}:{line}: warning: {name} is deprecated{' (doubtful match)' * is_doubtful}. {advice}"
        for file, line, is_doubtful, _, name, _, _, advice in uses
    )
    echo("\n".join(safe(line.strip()) for line in dict.fromkeys(lines)))
