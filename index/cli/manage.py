"""Defines the commands that list, rename and remove sites."""

from pathlib import Path

import click

from ..text.terminal import safe, table
from . import completion, options
from .output import echo, warn


@click.command()
@options.database
def sites(db: Path) -> None:
    """List the sites in DB."""
    from ..store.database import reading

    with reading(db) as database:
        rows = database.execute(
            """select name, project, version, doxygen_version as doxygen,
                (select count(*) from classes where site_id = s.id and origin = 'site') as classes,
                (select count(*) from files where site_id = s.id and origin = 'site') as files,
                iif(complete, 'yes', 'no') as complete, crawled_at
            from sites s order by name"""
        )
        echo(table([column[0] for column in rows.description], rows))


@click.command()
@options.database
@click.argument("old", shell_complete=completion.sites)
@click.argument("new")
def rename(db: Path, old: str, new: str) -> None:
    """Rename a site, so that neither `crawl` nor `update` replaces it."""
    from ..store.database import changing
    from ..store.sites import check_name, rename_site, site_with_whole_name

    with changing(db) as database:
        site = site_with_whole_name(database, old)
        rename_site(site, check_name(new))
    echo(safe(f"Renamed {site.name} to {new}"))


@click.command()
@options.database
@click.argument("name", shell_complete=completion.sites)
def forget(db: Path, name: str) -> None:
    """Remove the site with this whole NAME, and all that was stored of it."""
    from ..ingest import pipeline

    name, is_compacted = pipeline.forget(db, name)
    echo(safe(f"Forgot {name}"))
    if not is_compacted:
        warn(
            f"{db} could not be compacted, so its free pages may still hold text of the site; "
            "when the disk has room for a second copy, run VACUUM on it"
        )


COMMANDS = [sites, rename, forget]
