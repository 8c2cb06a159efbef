"""Prints an answer as a table, JSON or CSV."""

import sys

import click

from doxygen_to_sqlite.analysis.questions.answers import Answer
from doxygen_to_sqlite.cli.output import echo, note
from doxygen_to_sqlite.text.terminal import csv_text, json_text, table, without_ci_commands


def print_answer(answer: Answer, form: str, limit: int | None) -> None:
    shown = answer._replace(rows=answer.rows[:limit])
    if form == "json":
        echo(json_text(shown.records()))
    elif form == "csv":
        click.echo(without_ci_commands(csv_text(shown.columns, shown.rows)).encode(), nl=False)
    elif shown.rows:
        echo(table(*shown.for_people(), wrap=sys.stdout.isatty()))
    else:
        echo(answer.when_empty)
    if len(shown.rows) < len(answer.rows):
        note(f"The first {limit:,} of {len(answer.rows):,} rows.")
    for message in answer.notes:
        note(message)
