"""The commands that list, rename and remove sites."""

from pathlib import Path

import click

from index.cli import options
from index.text.terminal import safe, table


@click.command()
@options.database
def sites(db: Path) -> None:
    """List the sites in DB."""
    from index.store.database import reading

    with reading(db) as database:
        rows = database.execute(
            """select name, project, version, doxygen_version as doxygen,
                (select count(*) from classes where site_id = s.id and origin = 'site') as classes,
                (select count(*) from files where site_id = s.id and origin = 'site') as files,
                iif(complete, 'yes', 'no') as complete, crawled_at
            from sites s order by name"""
        )
        click.echo(table([column[0] for column in rows.description], rows))


@click.command()
@options.database
@click.argument("old")
@click.argument("new")
def rename(db: Path, old: str, new: str) -> None:
    """Rename a site, so that the next crawl does not replace it."""
    from index.store.database import changing
    from index.store.sites import check_name, choose_site, rename_site

    with changing(db) as database:
        site = choose_site(database, check_name(old))
        rename_site(site, check_name(new))
    click.echo(safe(f"Renamed {site.name} to {new}"))


@click.command()
@options.database
@click.argument("name")
def forget(db: Path, name: str) -> None:
    """Remove a site and all its rows."""
    from index.ingest import pipeline

    click.echo(safe(f"Forgot {pipeline.forget(db, name)}"))


COMMANDS = [sites, rename, forget]
