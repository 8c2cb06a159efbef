"""Follows the links from one site into another that the database holds."""

import sqlite3
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from ..domain.model import DESCRIBED, SiteRow
from ..domain.names import MEMBER_ANCHOR, file_refid
from ..domain.target import Target
from .keys import member_at
from .read import StoredSite


def roots_of(about: SiteRow) -> list[str]:
    """Returns the addresses of a site's folder: on the web, then on disk."""
    on_disk = about.location and Path(about.location).absolute().as_uri()
    return [root.rstrip("/") + "/" for root in (about.url, on_disk) if root]


def absolute(about: SiteRow, address: str) -> str | None:
    """Returns an absolute URL, or None for a relative address in a site that has no root."""
    url = urljoin(next(iter(roots_of(about)), ""), address)
    return url if urlsplit(url).scheme else None


class Sites:
    """Holds every site in a database, and finds the one that an address leads into."""

    def __init__(self, db: sqlite3.Connection) -> None:
        ids = db.execute("select id from sites").fetchall()
        self.by_id = {site_id: StoredSite(db, site_id) for (site_id,) in ids}
        roots = [(_place(r), site) for site in self.by_id.values() for r in roots_of(site.about)]
        # One site can lie inside another's folder, or have been crawled under two names.
        self._roots = sorted(roots, key=lambda root: (-len(root[0]), -root[1].id))

    def follow(self, source: StoredSite, address: str) -> tuple[StoredSite, Target] | None:
        for start in roots_of(source.about) or [""]:
            url = urljoin(start, address)
            place = _place(url)
            for root, site in self._roots:
                if site.id != source.id and place.startswith(root):
                    page = place.removeprefix(root).removesuffix(site.about.page_extension or "")
                    return site, Target(page.removesuffix(".html"), urlsplit(url).fragment)
        return None


def _place(url: str) -> str:
    """Returns a URL without its scheme, as links often keep `http` after a move to `https`."""
    parts = urlsplit(url)
    return parts.netloc.lower() + unquote(parts.path)


def rebuild_bridges(db: sqlite3.Connection) -> None:
    db.execute("delete from _bridges")
    sites = Sites(db)
    for table, column in (("classes", "class_id"), ("files", "file_id")):
        linked = f"select site_id, id, external_url from {table} where external_url is not null"
        for site_id, row_id, address in db.execute(linked).fetchall():
            destination = sites.follow(sites.by_id[site_id], address)
            if destination and (target := _row_at(*destination, table)):
                db.execute(
                    f"insert into _bridges (site_id, {column}, target_site_id, target_id)"
                    " values (?, ?, ?, ?)",
                    [site_id, row_id, destination[0].id, target],
                )


def _row_at(site: StoredSite, target: Target, table: str) -> int | None:
    key = target.key if table == "classes" else file_refid(target.page)
    sql = f"select id from {table} where site_id = ? and key = ? and origin = 'site'"
    return next((row_id for (row_id,) in site.db.execute(sql, [site.id, key])), None)


def across(site: StoredSite, table: str, row_id: int) -> tuple[int, int] | None:
    """Returns the ids of the site and the row that an external class or file stands for."""
    sql = f"select target_site_id, target_id from _bridges where {DESCRIBED[table]} = ?"
    return next(iter(site.db.execute(sql, [row_id]).fetchall()), None)


def linking_to(site: StoredSite, class_id: int) -> list[tuple[int, int]]:
    """Returns the site's and the row's id for each external class that stands for this one."""
    sql = "select site_id, class_id from _bridges where target_id = ? and class_id is not null"
    return site.db.execute(sql, [class_id]).fetchall()


def row_shown_at(site: StoredSite, target: Target) -> tuple[str, int] | None:
    """Returns the table and the id of what a site shows at a place."""
    is_member = MEMBER_ANCHOR.fullmatch(target.anchor)
    if member := member_at(site.db, site.id, target):
        return "members", member
    for table in () if is_member else ("classes", "files"):
        key = file_refid(target.page) if table == "files" else target.key
        sql = f"select id from {table} where site_id = ? and key = ?"
        for (row_id,) in site.db.execute(sql, [site.id, key]).fetchall():
            return table, row_id
    # What is in no class is on several pages, with one anchor.
    free_member = (
        site.free_members_by_anchor.get(target.anchor.removeprefix("g")) if is_member else None
    )
    return ("members", free_member) if free_member else None
