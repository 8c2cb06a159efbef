"""Finds, renames and removes the sites in a database."""

import re
import sqlite3

from ..domain.errors import Error, WrongUsage
from .bridges import rebuild_bridges
from .member_bridges import rebuild_member_bridges
from .read import StoredSite
from .search import rebuild_indexes
from .tables import TABLES

NO_SITE = "the database holds no site; add one with `crawl` or `load`"


def check_name(name: str) -> str:
    if not name.strip():
        raise WrongUsage("a site's name cannot be empty; give another")
    return name.strip()


def all_sites(db: sqlite3.Connection) -> list[StoredSite]:
    ids = db.execute("select id from sites order by name").fetchall()
    return [StoredSite(db, site_id) for (site_id,) in ids]


def site_named(db: sqlite3.Connection, name: str) -> StoredSite | None:
    return next((site for site in all_sites(db) if site.name == name), None)


def choose_site(db: sqlite3.Connection, part: str | None) -> StoredSite:
    """Finds a site by its name, a part of it, or its project. With no name, takes the only one."""
    sites = all_sites(db)
    if not sites:
        raise Error(NO_SITE)
    wanted = _without_scheme(part or "")
    matches = (
        [site for site in sites if part is None or site.name in (part, wanted)]
        or [site for site in sites if wanted and _has_part(site.name, wanted)]
        or [site for site in sites if wanted.lower() == (site.about.project or "?").lower()]
    )
    if len(matches) == 1:
        return matches[0]
    names = ", ".join(site.name for site in matches or sites)
    if part is None:
        raise WrongUsage(f"the database holds several sites; choose one with --site: {names}")
    if matches:
        raise WrongUsage(f"'{part}' matches several sites: {names}. Give one of those")
    raise WrongUsage(f"no site matches '{part}'; there are: {names}")


def _without_scheme(typed: str) -> str:
    return typed.strip().rpartition("://")[2].rstrip("/")


def _has_part(name: str, part: str) -> bool:
    """Tells whether a name has a part: `1.1` is in `v1.1`, but not in `1.10`, `1.1.2` or `11.1`."""
    start = r"(?<![0-9])(?<![0-9]\.)" if part[0].isdigit() else ""
    return bool(re.search(rf"{start}{re.escape(part)}(?![^\W_]|\.[0-9])", name))


def choose_two_sites(db: sqlite3.Connection, old: str, new: str) -> tuple[StoredSite, StoredSite]:
    before, after = choose_site(db, old), choose_site(db, new)
    if before.id == after.id:
        raise WrongUsage(f"'{old}' and '{new}' are both the site {before.name}; give two sites")
    return before, after


def site_with_whole_name(db: sqlite3.Connection, name: str) -> StoredSite:
    """Finds a site by its whole name, for a command in which a guess could change the wrong one."""
    if site := site_named(db, check_name(name)) or site_named(db, _without_scheme(name)):
        return site
    names = ", ".join(site.name for site in all_sites(db)) or "none"
    raise WrongUsage(f"no site is named '{name}'; give the whole name. There are: {names}")


def rename_site(site: StoredSite, name: str) -> None:
    if site_named(site.db, name):
        raise Error(f"there is already a site named '{name}'; forget it, or choose another name")
    site.db.execute("update sites set name = ?, is_snapshot = 1 where id = ?", [name, site.id])


def forget_site(site: StoredSite) -> None:
    private = "_loose_files", "_receipts", "_checksums"
    for name in (*(table.name for table in reversed(TABLES)), *private):
        site.db.execute(f'delete from "{name}" where site_id = ?', [site.id])
    site.db.execute("delete from sites where id = ?", [site.id])
    rebuild_indexes(site.db)
    rebuild_bridges(site.db)
    rebuild_member_bridges(site.db)
