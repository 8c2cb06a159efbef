"""Arguments and options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)

database = click.argument("db", type=PATH)
site = click.option(
    "--site", metavar="NAME", help="Any unique part of a site's name, if DB has several."
)
exclude = click.option(
    "--exclude",
    metavar="GLOB",
    multiple=True,
    help="Leave these paths out of rankings. Repeatable.",
)
document_format = click.option(
    "--format", "format_", type=click.Choice(["text", "markdown", "json"]), default="text"
)
max_document_mb = click.option(
    "--max-document-mb",
    type=click.IntRange(min=1),
    default=64,
    metavar="N",
    help="Largest document, after decompression (64).",
)
