"""Finds, renames and removes the sites in a database."""

from dataclasses import fields
from typing import Any

from sqlite_utils import Database

from index.errors import Error
from index.model import Model

TABLES = tuple(field.name for field in fields(Model) if field.name != "site")
SEARCHED = ("classes", "files", "members")

Site = dict[str, Any]


def all_sites(db: Database) -> list[Site]:
    return list(db.query("select * from sites order by name"))


def site_named(db: Database, name: str) -> Site | None:
    return next((site for site in all_sites(db) if site["name"] == name), None)


def choose_site(db: Database, part: str | None) -> Site:
    """By its name or any unique part of it. With no name, the only one."""
    sites = all_sites(db)
    if not sites:
        raise Error("the database holds no site; add one with `crawl` or `load`")
    wanted = (part or "").strip().rpartition("://")[2].rstrip("/")
    matches = (
        [site for site in sites if site["name"] == part]
        or [site for site in sites if wanted in site["name"]]
        or [site for site in sites if wanted.lower() == (site["project"] or "").lower()]
    )
    if len(matches) == 1:
        return matches[0]
    names = ", ".join(site["name"] for site in matches or sites)
    if part is None:
        raise Error(f"the database holds several sites; choose one with --site: {names}")
    if matches:
        raise Error(f"'{part}' matches several sites: {names}")
    raise Error(f"no site matches '{part}'; there are: {names}")


def rename_site(db: Database, site: Site, name: str) -> None:
    if site_named(db, name):
        raise Error(f"there is already a site named '{name}'; forget it, or choose another name")
    db.table("sites").update(site["id"], {"name": name})


def forget_site(db: Database, site: Site) -> None:
    for table in (*reversed(TABLES), "_loose_files"):
        db.execute(f'delete from "{table}" where site_id = ?', [site["id"]])
    db.execute("delete from sites where id = ?", [site["id"]])
    for table in SEARCHED:
        db.table(table).rebuild_fts()
