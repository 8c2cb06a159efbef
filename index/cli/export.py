"""Defines the commands that give a database to other programs."""

from contextlib import suppress
from itertools import chain
from pathlib import Path

import click

from ..domain.errors import Error
from ..text.terminal import count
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
    from ..analysis.caveats import caveats
    from ..analysis.model import Site
    from ..domain.coverage import Fact
    from ..export.datasette import to_datasette_metadata
    from ..export.file import stamped, write_file
    from ..export.graphs import choose_graph, to_dot, to_graphml
    from ..export.inventory import to_inventory
    from ..export.tagfile import TagFile
    from ..store.database import is_older, reading
    from ..store.graphs import GRAPH_QUERIES
    from ..store.sites import choose_site

    if (format_ not in ("dot", "graphml") and (graph or around)) or (depth and not around):
        raise click.UsageError(
            "--graph and --around go with dot or graphml; --depth, with --around"
        )
    if format_ == "inventory" and not output:
        raise click.UsageError("--format inventory writes a binary file; give -o objects.inv")
    if format_ in _FOLDERS:
        if not output:
            raise click.UsageError(f"--format {format_} writes a folder; name it with -o")
        if format_ == "docset" and output.suffix != ".docset":
            raise click.UsageError("Dash and Zeal need a folder whose name ends in .docset")
        _export_folder(db, site, format_, output, force)
        return
    if format_ == "datasette" and site:
        raise click.UsageError("--format datasette describes every site, so it takes no --site")
    with reading(db) as database:
        if format_ == "datasette":
            if is_older(db):
                raise Error(
                    f"{db} is in an older format, which lacks views that the metadata names; "
                    "run `update` or `crawl` on it first"
                )
            body = to_datasette_metadata(database, db.stem)
        elif format_ == "tagfile":
            body = TagFile(Site(choose_site(database, site))).write().encode()
        elif format_ == "inventory":
            body = to_inventory(Site(choose_site(database, site)))
        if format_ in ("tagfile", "inventory"):
            for caveat in caveats(choose_site(database, site), [Fact.MEMBERS])[0]:
                note(caveat)
        elif format_ != "datasette":
            chosen = Site(choose_site(database, site))
            site_graph = choose_graph(chosen, graph or "includes", around, depth)
            body = (to_dot(site_graph) if format_ == "dot" else to_graphml(site_graph)).encode()
            for caveat in chain(*caveats(chosen.stored, [GRAPH_QUERIES[site_graph.name].fact])):
                note(caveat)
    if output:
        write_file(output, body, force)
        note(f"Wrote {output}.")
    else:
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


def _export_folder(db: Path, site: str | None, format_: str, path: Path, force: bool) -> None:
    from ..analysis.caveats import caveats
    from ..analysis.model import Site
    from ..domain.coverage import Fact
    from ..export.doxygen_xml import export_xml
    from ..export.folder import export_folder
    from ..export.headers import export_headers
    from ..export.manual.docset import export_docset
    from ..export.manual.markdown import export_markdown
    from ..export.manual.mkdocs import export_mkdocs
    from ..store.database import reading
    from ..store.sites import choose_site

    with reading(db) as database:
        chosen = Site(choose_site(database, site))
        facts, missing = [Fact.MEMBERS, Fact.DESCRIPTIONS], []
        with export_folder(path, format_, force) as folder:
            if format_ == "headers":
                facts, missing = [Fact.SOURCES], export_headers(chosen, folder)
            else:
                manuals = {
                    "markdown": export_markdown,
                    "mkdocs": export_mkdocs,
                    "docset": export_docset,
                }
                manuals.get(format_, export_xml)(chosen, folder)
            written = len(folder.names)
        notes = list(chain(*caveats(chosen.stored, facts)))
        edges = chosen.stored.inheritance.values()
        unknown = sum(edge.protection is None and not edge.from_listing for edge in edges)
    if format_ == "xml" and unknown:
        notes.append(
            f"The protection of {count(unknown, 'base')} is unknown, but the XML must say public."
        )
    for line in (f"Wrote {count(written, 'file')} to {path}.", *notes):
        note(line)
    wanted = "C or C++ source" if format_ == "headers" else "a picture"
    for name in folder.left_out:
        note(f"Left out, as its name or content is not that of {wanted}: {name}")
    for name in missing:
        note(f"Missing, as the site has no listing of it: {name}")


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
