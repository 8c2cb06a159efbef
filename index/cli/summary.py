"""What a person is told after a crawl or a load."""

import os
import shlex
from pathlib import Path

from doxygen_to_sqlite.cli.output import echo, warn
from doxygen_to_sqlite.domain.coverage import Fact, Problem, Status
from doxygen_to_sqlite.store.database import reading
from doxygen_to_sqlite.store.read import StoredSite
from doxygen_to_sqlite.store.sites import all_sites, choose_site
from doxygen_to_sqlite.text.terminal import count, table

_MANY_DEAD_LINKS = 20


def print_summary(path: Path, name: str) -> bool:
    """Prints it, and returns whether the site is complete."""
    with reading(path) as db:
        site = choose_site(db, name)
        problems = db.execute(
            "select kind, count(*), min(message) from problems where site_id = ? group by kind",
            [site.id],
        ).fetchall()
        echo(table((), _heading(site, path)))
        echo("\n" + table((), _facts(site), indent="  ") + "\n")
        listed = ", ".join(f"{kind}: {number:,}" for kind, number, _ in problems)
        found = f"{listed} (see the problems table)" if problems else "none"
        echo(table((), [("Problems", found), *_next_steps(path, name, len(all_sites(db)))]))
    for kind, number, message in problems:
        if warning := _warning(kind, number, message):
            warn(warning)
    return site.about.complete


def _heading(site: StoredSite, path: Path) -> list[tuple[str, str]]:
    about = site.about
    [(documents,)] = site.db.execute("select count(*) from artifacts where site_id = ?", [site.id])
    project = " ".join(filter(None, (about.project, about.version))) or "name not shown"
    return [
        ("Site", about.url or site.name),
        ("Project", f"{project}; Doxygen {about.doxygen_version or 'version not shown'}"),
        ("Read", f"{count(documents, 'document')} into {path}"),
    ]


def _facts(site: StoredSite) -> list[tuple[str, int | None, str]]:
    lines = []
    for fact in Fact:
        row = site.coverage_of(fact)
        explained = row.status if row.status == Status.COMPLETE else f"{row.status}: {row.reason}"
        lines.append((row.fact, site.count(fact), explained))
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


def _warning(kind: str, number: int, message: str) -> str | None:
    if kind == Problem.DEAD_LINK and number >= _MANY_DEAD_LINKS:
        return f"{number:,} linked documents are missing; is the site only half published?"
    again = "" if "robots.txt" in message else ". Run the same command to try them again"
    warnings: dict[str, str] = {
        Problem.OLD_VERSION: message,
        Problem.NOT_UNDERSTOOD: f"{number:,} of the pages were not fully understood ({message})",
        Problem.UNREADABLE: f"{number:,} of the documents could not be read ({message})",
        Problem.STALE_COPY: f"the crawl is incomplete: older copies stand in for {number:,} of the "
        f"documents ({message}){again}",
        Problem.UNAVAILABLE: f"the crawl is incomplete: {number:,} of the documents could not be "
        f"fetched ({message}){again}",
    }
    return warnings.get(kind)
