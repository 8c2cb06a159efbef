"""Defines the arguments and options that several commands share."""

import os
from pathlib import Path

import click

from . import completion


def path(text: str) -> Path:
    """Expands the ~ of a path. Quoted, or given to make, it reaches us as typed."""
    if text.startswith(("http://", "https://")):
        raise ValueError("give a file here; an address is SITE, and comes after DB")
    return Path(os.path.expanduser(text))


database = click.argument("db", type=path, shell_complete=completion.files)
site = click.option(
    "--site",
    metavar="NAME",
    shell_complete=completion.sites,
    help="A site's name or a part of it, if DB has several.",
)
exclude = click.option(
    "--exclude",
    metavar="GLOB",
    multiple=True,
    help="Leave these paths out of rankings. Repeatable.",
)
used_by = click.option(
    "--used-by",
    type=path,
    metavar="PATH",
    shell_complete=completion.files,
    multiple=True,
    help="Keep only what the C or C++ files here use, with their lines. Repeatable.",
)
document_format = click.option(
    "--format", "format_", type=click.Choice(["text", "markdown", "json"]), default="text"
)
fail_on = click.option(
    "--fail-on",
    type=click.Choice(["source", "binary", "deprecated"]),
    help="Exit with 1 if a change is at least this bad.",
)
max_document_mb = click.option(
    "--max-document-mb",
    type=click.IntRange(min=1),
    metavar="N",
    help="Largest document, after decompression (64).",
)
