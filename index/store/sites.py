"""Finds, renames and removes the sites in a database."""

import sqlite3

from index.domain.errors import Error
from index.store.bridges import rebuild_bridges
from index.store.read import StoredSite
from index.store.search import unindex
from index.store.tables import TABLES


def check_name(name: str) -> str:
    if not name.strip():
        raise Error("a site's name cannot be empty")
    return name.strip()


def all_sites(db: sqlite3.Connection) -> list[StoredSite]:
    ids = db.execute("select id from sites order by name").fetchall()
    return [StoredSite(db, site_id) for (site_id,) in ids]


def site_named(db: sqlite3.Connection, name: str) -> StoredSite | None:
    return next((site for site in all_sites(db) if site.name == name), None)


def choose_site(db: sqlite3.Connection, part: str | None) -> StoredSite:
    """By its name or any unique part of it. With no name, the only one."""
    sites = all_sites(db)
    if not sites:
        raise Error("the database holds no site; add one with `crawl` or `load`")
    wanted = (part or "").strip().rpartition("://")[2].rstrip("/")
    matches = (
        [site for site in sites if site.name == part]
        or [site for site in sites if wanted in site.name]
        or [site for site in sites if wanted.lower() == (site.about.project or "").lower()]
    )
    if len(matches) == 1:
        return matches[0]
    names = ", ".join(site.name for site in matches or sites)
    if part is None:
        raise Error(f"the database holds several sites; choose one with --site: {names}")
    if matches:
        raise Error(f"'{part}' matches several sites: {names}")
    raise Error(f"no site matches '{part}'; there are: {names}")


def rename_site(site: StoredSite, name: str) -> None:
    if site_named(site.db, name):
        raise Error(f"there is already a site named '{name}'; forget it, or choose another name")
    site.db.execute("update sites set name = ? where id = ?", [name, site.id])


def forget_site(site: StoredSite) -> None:
    for table in TABLES:
        unindex(site.db, table, site.id)
    for name in (*(table.name for table in reversed(TABLES)), "_loose_files", "_receipts"):
        site.db.execute(f'delete from "{name}" where site_id = ?', [site.id])
    site.db.execute("delete from sites where id = ?", [site.id])
    rebuild_bridges(site.db)
