"""Prints an answer as a table, JSON or CSV."""

import csv
import io
import sys

import click

from index.analysis.questions.answers import Answer
from index.cli.output import echo, note
from index.text.terminal import json_text, spreadsheet_cell, table, without_ci_commands


def print_answer(answer: Answer, form: str, limit: int | None) -> None:
    shown = answer._replace(rows=answer.rows[:limit])
    if form == "json":
        echo(json_text(shown.records()))
    elif form == "csv":
        text = io.StringIO()
        csv.writer(text).writerows(
            [shown.columns, *(map(spreadsheet_cell, row) for row in shown.rows)]
        )
        click.echo(without_ci_commands(text.getvalue()).encode(), nl=False)
    elif shown.rows:
        echo(table(*shown.for_people(), wrap=sys.stdout.isatty()))
    else:
        echo(answer.when_empty)
    if len(shown.rows) < len(answer.rows):
        note(f"The first {limit:,} of {len(answer.rows):,} rows.")
    for message in answer.notes:
        note(message)
