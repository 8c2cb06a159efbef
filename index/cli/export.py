"""Defines the commands that give a database to other programs."""

from contextlib import suppress
from pathlib import Path

import click

from ..domain.errors import Error
from . import options
from .output import note, warn

_FOLDERS = ("xml", "markdown", "mkdocs", "docset", "headers")


@click.command()
@options.database
@click.option(
    "--format",
    "format_",
    type=click.Choice(["tagfile", "dot", "graphml", "inventory", "datasette", *_FOLDERS]),
    required=True,
)
@click.option(
    "--graph",
    type=click.Choice(["includes", "inheritance", "directories"]),
    help="For dot and graphml (includes).",
)
@click.option("--around", metavar="NAME", help="Only what leads to or from this node.")
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Steps from it (all).")
@options.site
@click.option(
    "-o",
    "--output",
    type=options.path,
    metavar="PATH",
    help="A file (stdout). For xml, markdown, mkdocs, docset and headers, a folder.",
)
@click.option("--force", is_flag=True, help="Replace files that were edited, or are not ours.")
def export(
    db: Path,
    format_: str,
    graph: str | None,
    around: str | None,
    depth: int | None,
    site: str | None,
    output: Path | None,
    force: bool,
) -> None:
    """Write a manual, Doxygen's XML, the headers, a graph, or a file for another program."""
    from ..analysis.model import Site
    from ..export import formats
    from ..export.datasette import to_datasette_metadata
    from ..export.file import stamped, write_file
    from ..store.database import is_older, reading
    from ..store.sites import choose_site

    if (format_ not in ("dot", "graphml") and (graph or around)) or (depth and not around):
        raise click.UsageError(
            "--graph and --around go with dot or graphml; --depth, with --around"
        )
    if format_ == "inventory" and not output:
        raise click.UsageError("--format inventory writes a binary file; give -o objects.inv")
    if format_ in _FOLDERS and not output:
        raise click.UsageError(f"--format {format_} writes a folder; name it with -o")
    if format_ == "docset" and output and output.suffix != ".docset":
        raise click.UsageError("Dash and Zeal need a folder whose name ends in .docset")
    if format_ == "datasette" and site:
        raise click.UsageError("--format datasette describes every site, so it takes no --site")
    if format_ == "datasette" and is_older(db):
        raise Error(
            f"{db} is in an older format, which lacks views that the metadata names; "
            "run `update` or `crawl` on it first"
        )
    body, notes = None, list[str]()
    with reading(db) as database:
        if format_ == "datasette":
            body = to_datasette_metadata(database, db.stem)
        elif output and format_ in _FOLDERS:
            notes = formats.to_folder(Site(choose_site(database, site)), format_, output, force)
        else:
            chosen = Site(choose_site(database, site))
            body, notes = formats.to_file(chosen, format_, graph or "includes", around, depth)
    for line in notes:
        note(line)
    if body and output:
        write_file(output, body, force)
        note(f"Wrote {output}.")
    elif body:
        click.echo(stamped(body), nl=False)


@click.command()
@options.database
@click.option("--port", type=click.IntRange(0, 65535), default=8001, metavar="N", help="(8001)")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Listen here, where others may reach it (127.0.0.1).",
)
def serve(db: Path, port: int, host: str) -> None:
    """Browse DB in Datasette, on this machine only unless --host is given."""
    from ..store.database import check_can_read

    check_can_read(db)
    try:
        from ..browse.server import serve
    except ModuleNotFoundError as error:
        raise Error(
            f"serve needs the browse extra ({error.name} is missing); run `make serve`, "
            "or `pip install '.[browse]'` in the checkout"
        ) from None
    with suppress(KeyboardInterrupt):
        serve(db, host, port, lambda url: click.echo(f"Browse {url}  (Ctrl-C stops it)"), warn)


@click.command()
@options.database
def mcp(db: Path) -> None:
    """Serve DB to a coding assistant, by MCP over stdio."""
    from ..store.database import check_can_read

    check_can_read(db)
    try:
        from ..mcp.server import server_for
    except ModuleNotFoundError as error:
        raise Error(
            f"mcp needs the mcp extra ({error.name} is missing); "
            "run `pip install '.[mcp]'` in the checkout"
        ) from None
    server_for(db.absolute()).run("stdio")


COMMANDS = [export, serve, mcp]
