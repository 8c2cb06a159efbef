"""Prints the summary of a crawl or a load."""

import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from ..domain.coverage import Fact, Problem, Status
from ..store.database import reading
from ..store.read import StoredSite
from ..store.schema import columns_of
from ..store.sites import all_sites, choose_site
from ..text.terminal import count, safe
from .output import echo, warn

_MANY_DEAD_LINKS = 20
_MOST_REMARKS = 6
# What is counted, and the view or the table in which the user finds those rows.
_COUNTED = {
    "class": "class_list",
    "member": "member_list",
    "file": "file_list",
    "namespace": "namespaces",
    "group": "groups",
    "guide": "guides",
    "base": "class_bases",
    "include": "file_includes",
    "directory edge": "directory_edges",
    "header listing": "sources",
}
_MAIN = (Fact.CLASSES, Fact.MEMBERS, Fact.FILES, Fact.INHERITANCE, Fact.INCLUDES, Fact.DESCRIPTIONS)
_NEEDED = (Fact.MEMBERS, Fact.FILES, Fact.DESCRIPTIONS)  # a healthy library can lack the others


def print_summary(path: Path, name: str) -> bool:
    """Prints it, and returns whether the site is complete."""
    with reading(path) as db:
        site = choose_site(db, name)
        problems = db.execute(
            "select kind, count(*), min(message) from problems where site_id = ? group by kind",
            [site.id],
        ).fetchall()
        tally = ", ".join(f"{kind}: {number:,}" for kind, number, _ in problems)
        remarks = [*_gaps(site)][:_MOST_REMARKS]
        remarks += [f"The table `problems` has rows ({tally})."] if problems else []
        parts = {
            **_heading(site, path),
            "Loaded": _loaded(site),
            "Attention": remarks,
            "Next": _next_steps(site, path, len(all_sites(db))),
        }
    for label, lines in parts.items():
        for number, line in enumerate(lines):
            echo(f"{'' if number else label:<11}{safe(line)}")
    for kind, number, message in problems:
        if warning := _warning(kind, number, message):
            warn(warning)
    return site.about.complete


def _heading(site: StoredSite, path: Path) -> dict[str, list[str]]:
    about = site.about
    [(documents,)] = site.db.execute("select count(*) from artifacts where site_id = ?", [site.id])
    project = " ".join(filter(None, (about.project, about.version))) or "name not shown"
    return {
        "Site": [about.url or site.name],
        "Project": [f"{project}; Doxygen {about.doxygen_version or 'version not shown'}"],
        "Read": [f"{count(documents, 'document')} (artifacts) into {path}"],
    }


def _loaded(site: StoredSite) -> list[str]:
    counts = []
    for noun, name in _COUNTED.items():
        column, value = ("site", site.name) if "site" in columns_of(name) else ("site_id", site.id)
        [(number,)] = site.db.execute(f"select count(*) from {name} where {column} = ?", [value])
        noun = "struct" if noun == "class" and site.is_c else noun
        counts += [f"{count(number, noun)} ({name})"] if number else []
    return [", ".join(counts[start : start + 3]) for start in range(0, len(counts), 3)] or [
        "nothing"
    ]


def _gaps(site: StoredSite) -> Iterator[str]:
    said = set()
    asked = [Fact.CALLS] if json.loads(site.about.options or "{}").get("calls") else []
    for row in map(site.coverage_of, [*_MAIN, *asked]):
        if row.status == Status.PARTIAL and row.reason not in said:
            yield f"The {row.fact} may be incomplete: {row.reason}."
        elif row.fact in (*_NEEDED, *asked) and not row.is_shown:
            yield f"No {row.fact} are known: {row.reason}."
        said.add(row.reason)


def _next_steps(site: StoredSite, path: Path, sites: int) -> list[str]:
    db = shlex.quote(str(path))
    chosen = f" --site {shlex.quote(site.name)}" if sites > 1 else ""
    # Under make, the program is in an environment that the user has not activated.
    if program := os.environ.get("DOXYGEN_TO_SQLITE_FROM_MAKE"):
        serve = "make serve" + ("" if db == "doxygen.db" else f" DB={db}")
    else:
        program = "doxygen-to-sqlite"
        serve = f"{program} serve {db}"
    return [
        serve,
        f"{program} query {db} search 'what you want to do'{chosen}",
        f"{program} report {db}{chosen}",
        f"{program} query {db} completeness{chosen}",
    ]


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
