"""The commands that fill a database."""

import math
from pathlib import Path
from typing import Any

import click

from .. import user_agent
from ..domain.errors import Error
from ..text.terminal import safe
from . import completion, options
from .output import INCOMPLETE, echo, warn


def _headers(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> object:
    from ..crawler.settings import header_from

    found = tuple(map(header_from, values))
    if not all(found):
        # The value is not repeated: it may be a secret.
        raise click.BadParameter("write it as 'Name: value', in ASCII, on one line")
    return found


def _finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    if not math.isfinite(value or 0):
        raise click.BadParameter("give a number of seconds")
    return value


@click.command()
@options.database
@click.argument("site", shell_complete=completion.files)
@click.option("--name", help="What to call the site (its address).")
@click.option("--base-url", metavar="URL", help="Where a folder or an archive is published.")
@click.option("--no-base-url", is_flag=True, help="Forget the site's --base-url.")
@click.option("--calls/--no-calls", default=None, help="Also read call and caller graphs.")
@click.option("--concurrency", type=click.IntRange(1, 64), metavar="N", help="Connections (8).")
@click.option(
    "--delay",
    type=click.FloatRange(min=0),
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
    help="Send this header to SITE's origin. Repeatable, and never stored.",
)
@click.option("--ignore-robots/--obey-robots", default=None, help="Do not obey robots.txt.")
@click.option("--lean/--no-lean", default=None, help="Skip the graphs that only repeat the pages.")
@click.option("--offline", is_flag=True, help="Rebuild from DB.cache, with no request.")
@click.option("--force", is_flag=True, help="Replace the stored site, even if rows are lost.")
@options.max_document_mb
@click.option(
    "--max-documents",
    type=click.IntRange(min=1),
    metavar="N",
    help="Most documents in a site (500,000).",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    callback=_finite,
    metavar="SECONDS",
    help="Longest that one request may take (120).",
)
def crawl(
    db: Path,
    site: str,
    name: str | None,
    headers: tuple[tuple[str, str], ...],
    no_base_url: bool,
    offline: bool,
    force: bool,
    **remembered: Any,
) -> None:
    """Crawl SITE into DB.

    SITE is a URL, any page of a site, a page that links to one, a folder, or a .zip or .tar.*

    A site remembers its options, apart from --header, --offline and --force.
    """
    from ..crawler.settings import Settings
    from ..ingest import pipeline
    from ..ingest.options import Options
    from .progress import show_progress
    from .summary import print_summary

    if no_base_url and remembered["base_url"]:
        raise click.UsageError("give only one of --base-url and --no-base-url")
    given = Options(**remembered | {"base_url": ""} if no_base_url else remembered)
    settings = Settings(user_agent=user_agent(), warn=warn, headers=headers, offline=offline)
    with show_progress() as progress:
        name = pipeline.crawl(db, site, given, settings, progress, name=name, force=force)
    if not print_summary(db, name):
        raise click.exceptions.Exit(INCOMPLETE)


@click.command()
@options.database
@click.argument(
    "files", nargs=-1, required=True, type=options.path, shell_complete=completion.files
)
@click.option("--name", default="loose", help="The site to add them to (loose).")
@options.max_document_mb
def load(db: Path, files: tuple[Path, ...], name: str, max_document_mb: int | None) -> None:
    """Load loose .dot, .svg or page FILES into DB."""
    from ..crawler.settings import Settings
    from ..ingest import loose
    from .summary import print_summary

    settings = Settings(max_document_mb=max_document_mb or Settings.max_document_mb)
    print_summary(db, loose.load(db, files, settings, name))


@click.command()
@options.database
@click.argument("sites", nargs=-1, metavar="[SITE]...", shell_complete=completion.sites)
def update(db: Path, sites: tuple[str, ...]) -> None:
    """Crawl every site in DB again, each with its own options, and say what changed.

    A site that was renamed is a snapshot, and is left as it is.
    """
    from ..crawler.errors import without_secrets
    from ..crawler.settings import Settings
    from ..ingest import pipeline
    from ..ingest.options import Options
    from ..ingest.update import Contents, check_address_is_whole, plan_update
    from .progress import show_progress

    settings, has_failed, is_incomplete = Settings(user_agent=user_agent(), warn=warn), False, False
    for name, address, reason_to_skip in plan_update(db, sites):
        if reason_to_skip:
            echo(safe(f"{name}: skipped, because {reason_to_skip}"))
            continue
        before = Contents(db, name)
        try:
            check_address_is_whole(address)
            with show_progress() as progress:
                pipeline.crawl(db, address, Options(), settings, progress, name=name)
        except (Error, OSError) as error:
            echo(safe(f"{name}: failed, and is kept as it was: {without_secrets(str(error))}"))
            has_failed = True
            continue
        after = Contents(db, name)
        changes, gaps = list(after.changes_since(before)), not after.about.complete
        outcome = ("updated" if changes else "unchanged") + ", but the crawl is incomplete" * gaps
        echo("\n".join(map(safe, [f"{name}: {outcome}", *(f"  {line}" for line in changes)])))
        is_incomplete |= gaps
    if has_failed or is_incomplete:
        raise click.exceptions.Exit(1 if has_failed else INCOMPLETE)


COMMANDS = [crawl, update, load]
