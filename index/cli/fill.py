"""The commands that fill a database."""

import math
from pathlib import Path
from typing import Any

import click

from index import user_agent
from index.cli import options
from index.cli.warn import warn

INCOMPLETE = 3


def _headers(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> object:
    from crawler.settings import header_from

    found = tuple(map(header_from, values))
    if not all(found):
        # The value is not repeated: it may be a secret.
        raise click.BadParameter("write it as 'Name: value', in ASCII, on one line")
    return found


def _finite(_: click.Context, __: click.Parameter, value: float) -> float:
    if not math.isfinite(value):
        raise click.BadParameter("give a number of seconds")
    return value


@click.command()
@options.database
@click.argument("site")
@click.option("--name", help="What to call the site (its address).")
@click.option("--base-url", metavar="URL", help="Where a folder or an archive is published.")
@click.option("--calls", is_flag=True, help="Also read call and caller graphs.")
@click.option(
    "--concurrency", type=click.IntRange(1, 64), default=8, metavar="N", help="Connections (8)."
)
@click.option(
    "--delay",
    type=click.FloatRange(min=0),
    default=0,
    callback=_finite,
    metavar="SECONDS",
    help="Least time between two requests (0).",
)
@click.option(
    "--header",
    "headers",
    multiple=True,
    callback=_headers,
    metavar="'K: V'",
    help="Send this header to SITE's origin. Repeatable.",
)
@click.option("--ignore-robots", is_flag=True, help="Do not obey robots.txt.")
@click.option("--lean", is_flag=True, help="Skip the graphs that only repeat what pages say.")
@click.option("--offline", is_flag=True, help="Rebuild from DB.cache, with no request.")
@click.option(
    "--force", is_flag=True, help="Let an incomplete or damaged crawl replace a good one."
)
@options.max_document_mb
@click.option(
    "--max-documents",
    type=click.IntRange(min=1),
    default=500_000,
    metavar="N",
    help="Most documents in a site (500,000).",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=120,
    callback=_finite,
    metavar="SECONDS",
    help="Longest that one request may take (120).",
)
def crawl(db: Path, site: str, name: str | None, calls: bool, force: bool, **manner: Any) -> None:
    """Crawl SITE into DB.

    SITE is a URL, any page of a site, a page that links to one, a folder, or a .zip or .tar.*
    """
    from crawler.settings import Settings
    from index.cli.progress import show_progress
    from index.ingest import pipeline

    settings = Settings(user_agent=user_agent(), warn=warn, **manner)
    with show_progress() as progress:
        name = pipeline.crawl(db, site, settings, progress, name=name, calls=calls, force=force)
    if not _summarise(db, name):
        raise click.exceptions.Exit(INCOMPLETE)


@click.command()
@options.database
@click.argument("files", nargs=-1, required=True, type=options.path)
@click.option("--name", default="loose", help="The site to add them to (loose).")
@options.max_document_mb
def load(db: Path, files: tuple[Path, ...], name: str, max_document_mb: int) -> None:
    """Load loose .dot, .svg or page FILES into DB."""
    from crawler.settings import Settings
    from index.ingest import pipeline

    _summarise(db, pipeline.load(db, files, Settings(max_document_mb=max_document_mb), name))


def _summarise(db: Path, name: str) -> bool:
    from index.cli.summary import print_summary

    return print_summary(db, name)


COMMANDS = [crawl, load]
