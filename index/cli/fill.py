"""Defines the commands that fill a database."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import user_agent
from ..domain.errors import Error
from ..text.terminal import safe
from . import completion, options
from .output import FAILED, INCOMPLETE, echo, exit_with_verdict, gate, highlighted, warn

if TYPE_CHECKING:
    from ..domain.verdicts import Comparison
    from ..store.read import StoredSite


def _headers(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> object:
    from doxygen_to_sqlite.crawler.settings import header_from

    headers = tuple(map(header_from, values))
    if not all(headers):
        # The value is not repeated: it may be a secret.
        raise click.BadParameter("write it as 'Name: value', in ASCII, on one line")
    return headers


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
@click.option(
    "--structure-only/--no-structure-only",
    default=None,
    help="Load files, classes, bases and includes, but no members or text.",
)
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
    from doxygen_to_sqlite.crawler.settings import Settings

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
    from doxygen_to_sqlite.crawler.settings import Settings

    from ..ingest import loose
    from .summary import print_summary

    settings = Settings(max_document_mb=max_document_mb or Settings.max_document_mb)
    print_summary(db, loose.load(db, files, settings, name))


@click.command()
@options.database
@click.argument("sites", nargs=-1, metavar="[SITE]...", shell_complete=completion.sites)
@options.fail_on
def update(db: Path, sites: tuple[str, ...], fail_on: str | None) -> None:
    """Crawl every site in DB again, each with its own options, and say what changed.

    A site that was renamed is a snapshot, and is left as it is. With --fail-on, a site whose
    changes do not pass keeps its old rows, until a plain `update` accepts them.
    """
    from ..ingest.update import plan_update

    with gate(fail_on is not None):
        plans = plan_update(db, sites)
    statuses = set()
    for name, address, reason_to_skip in plans:
        if reason_to_skip:
            echo(safe(f"{name}: skipped, because {reason_to_skip}"))
        else:
            statuses.add(_update(db, name, address, fail_on))
    is_blind = fail_on is not None and not statuses
    exit_with_verdict(
        FAILED in statuses, ["no site was crawled, so nothing was checked"] * is_blind
    )
    if INCOMPLETE in statuses:
        raise click.exceptions.Exit(INCOMPLETE)


class _HeldBack(Exception):
    """Stops the new rows of a site, which did not pass `--fail-on`, from being stored."""

    def __init__(self, comparison: "Comparison", has_failed: bool) -> None:
        self.comparison, self.has_failed = comparison, has_failed


def _update(db: Path, name: str, address: str, fail_on: str | None) -> int:
    """Crawls one site again, and returns the exit status that it calls for."""
    from msgspec.structs import replace

    from doxygen_to_sqlite.crawler.errors import without_secrets
    from doxygen_to_sqlite.crawler.settings import Settings

    from ..ingest import pipeline
    from ..ingest.options import Options
    from ..ingest.update import Contents, check_address_is_whole
    from ..text.upgrade import render_comparison, verdicts_to_list
    from .progress import show_progress

    def review(old: "StoredSite", new: "StoredSite") -> None:
        from ..analysis.upgrade import compat, is_as_bad_as

        comparison = replace(compat(old, new), old=f"{name} as stored", new="its site today")
        if (has_failed := is_as_bad_as(comparison, fail_on or "")) or comparison.unseen:
            raise _HeldBack(comparison, has_failed)

    before, settings = Contents(db, name), Settings(user_agent=user_agent(), warn=warn)
    try:
        check_address_is_whole(address)
        with show_progress() as progress:
            asked = review if fail_on else None
            pipeline.crawl(db, address, Options(), settings, progress, name=name, review=asked)
    except _HeldBack as held:
        echo(render_comparison(held.comparison, "text", verdicts_to_list(fail_on), highlighted))
        for message in held.comparison.unseen:
            warn(message)
        echo(safe(f"{name}: kept as it was; to accept the changes, run `update` without --fail-on"))
        return FAILED if held.has_failed else INCOMPLETE
    except (Error, OSError) as error:
        echo(safe(f"{name}: failed, and is kept as it was: {without_secrets(str(error))}"))
        return INCOMPLETE if fail_on else FAILED
    after = Contents(db, name)
    changes, gaps = list(after.changes_since(before)), not after.about.complete
    outcome = ("updated" if changes else "unchanged") + ", but the crawl is incomplete" * gaps
    echo("\n".join(map(safe, [f"{name}: {outcome}", *(f"  {line}" for line in changes)])))
    return INCOMPLETE if gaps else 0


COMMANDS = [crawl, update, load]
