"""What a person is told after a crawl or a load."""

import os
import shlex
from pathlib import Path

import click
from sqlite_utils import Database

from index.resolve import OLD_VERSION
from index.store.database import reading
from index.store.sites import Site, all_sites, choose_site
from index.terminal import safe, table

# Each kind of fact in `completeness`, and the rows that it is about.
_ROWS = {
    "directories": "directories where 1",
    "files": "files where origin = 'site'",
    "namespaces": "namespaces where 1",
    "classes": "classes where origin = 'site'",
    "groups": "groups where 1",
    "members": "members where 1",
    "inheritance": "inheritance where 1",
    "base protection": "inheritance where protection is not null",
    "virtual bases": "inheritance where is_virtual is not null",
    "collaborations": "collaborations where 1",
    "includes": "includes where 1",
    "directory counts": "directory_edges where 1",
    "calls": "calls where 1",
}
_MANY_DEAD_LINKS = 20


def print_summary(path: Path, name: str) -> bool:
    """Returns whether the site is complete."""
    with reading(path) as db:
        site = choose_site(db, name)
        problems = db.execute(
            "select kind, count(*), min(message) from problems where site_id = ? group by kind",
            [site["id"]],
        ).fetchall()
        click.echo(table((), _heading(db, site, path)))
        click.echo("\n" + table((), _facts(db, site), indent="  ") + "\n")
        listed = ", ".join(f"{kind}: {count:,}" for kind, count, _ in problems)
        found = f"{listed} (see the problems table)" if problems else "none"
        click.echo(table((), [("Problems", found), *_next_steps(path, name, len(all_sites(db)))]))
    for kind, count, message in problems:
        if warning := _warning(kind, count, message):
            click.echo(f"Warning: {safe(warning)}", err=True)
    return bool(site["complete"])


def _heading(db: Database, site: Site, path: Path) -> list[tuple[str, str]]:
    [(documents,)] = db.execute("select count(*) from artifacts where site_id = ?", [site["id"]])
    project = " ".join(filter(None, (site["project"], site["version"]))) or "name not shown"
    return [
        ("Site", site["url"] or site["name"]),
        ("Project", f"{project}; Doxygen {site['doxygen_version'] or 'version not shown'}"),
        ("Read", f"{documents:,} document{'s' * (documents != 1)} into {path}"),
    ]


def _facts(db: Database, site: Site) -> list[tuple[str, int | None, str]]:
    sql = "select fact, status, reason from coverage where site_id = ? order by id"
    lines = []
    for fact, status, reason in db.execute(sql, [site["id"]]).fetchall():
        [(rows,)] = db.execute(f"select count(*) from {_ROWS[fact]} and site_id = ?", [site["id"]])
        explained = status if status == "complete" else f"{status}: {reason}"
        lines.append((fact, None if status == "not published" else rows, explained))
    return lines


def _next_steps(path: Path, name: str, sites: int) -> list[tuple[str, str]]:
    db = shlex.quote(str(path))
    chosen = f" --site {shlex.quote(name)}" if sites > 1 else ""
    # Under make, the program is in an environment that the user has not activated.
    if program := os.environ.get("DOXYGEN_TO_SQLITE_FROM_MAKE"):
        serve = "make serve" + ("" if db == "doxygen.db" else f" DB={db}")
    else:
        program = "doxygen-to-sqlite"
        serve = f"{program} serve {db}"
    return [("Next", serve), ("", f"{program} report {db}{chosen}")]


def _warning(kind: str, count: int, message: str) -> str | None:
    if kind == "dead link" and count >= _MANY_DEAD_LINKS:
        return f"{count:,} linked documents are missing; is the site only half published?"
    again = "" if "robots.txt" in message else ". Run the same command to try them again"
    return {
        OLD_VERSION: message,
        "unreadable": f"{count:,} of the documents could not be read ({message})",
        "stale copy": f"cached copies stand in for {count:,} of the documents ({message})",
        "unavailable": f"the crawl is incomplete: {count:,} of the documents could not be fetched "
        f"({message}){again}",
    }.get(kind)
