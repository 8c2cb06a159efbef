"""Prints an answer as a table, JSON or CSV. Notes go to stderr, so that the data stays clean."""

import csv
import io
import json
import sys

import click

from index.analysis.questions.answers import Answer
from index.text.terminal import safe, spreadsheet_cell, table


def print_answer(answer: Answer, form: str, limit: int | None) -> None:
    shown = answer._replace(rows=answer.rows[:limit])
    if form == "json":
        click.echo(json.dumps(shown.records(), indent=2))
    elif form == "csv":
        text = io.StringIO()
        csv.writer(text).writerows(
            [shown.columns, *(map(spreadsheet_cell, row) for row in shown.rows)]
        )
        click.echo(text.getvalue().encode(), nl=False)
    elif shown.rows:
        click.echo(table(*shown.for_people(), wrap=sys.stdout.isatty()))
    else:
        click.echo(answer.when_empty)
    if len(shown.rows) < len(answer.rows):
        click.echo(f"The first {limit:,} of {len(answer.rows):,} rows.", err=True)
    for note in answer.notes:
        click.echo(safe(note), err=True)
