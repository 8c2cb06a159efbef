"""Notices that somebody has edited a site's rows since we wrote them."""

import hashlib
import sqlite3

from doxygen_to_sqlite.domain.model import SiteRow
from doxygen_to_sqlite.store.tables import TABLES

_NOT_READ = ("address", "options", "is_snapshot")  # from the site
_IDS_AT_ONCE = 2048
_FEWER_AT_ONCE = {"sources": 32, "images": 8}  # their rows are large


def _checksum(db: sqlite3.Connection, site_id: int) -> str:
    """Covers our own columns, and not those that a user has added."""
    digest = hashlib.sha256()
    read = (field for field in SiteRow.__struct_fields__ if field not in _NOT_READ)
    about = f"select {', '.join(read)} from sites where id = ?"
    digest.update(repr(db.execute(about, [site_id]).fetchall()).encode())
    for table in TABLES:
        cells = " || ',' || ".join(f"""ifnull("{name}", '~')""" for name in ("id", *table.getters))
        # SQLite joins the rows, as handing each one to Python would take several times as long.
        sql = f"""select max(id), cast(group_concat(cells) as blob) from (
            select id, {cells} as cells from {table.name}
            where id > ? and id <= ? and +site_id = ? order by id
            limit {_FEWER_AT_ONCE.get(table.name, _IDS_AT_ONCE)})"""
        ends = f"select min(id) - 1, max(id) from {table.name} where site_id = ?"
        [(done, last)] = db.execute(ends, [site_id])
        while done != last:
            [(done, text)] = db.execute(sql, [done, last, site_id])
            digest.update(text)
    return digest.hexdigest()


def keep_checksum(db: sqlite3.Connection, site_id: int) -> None:
    db.execute("replace into _checksums values (?, ?)", [site_id, _checksum(db, site_id)])


def is_as_written(db: sqlite3.Connection, site_id: int) -> bool:
    """False also for a site that an earlier release wrote, which has no checksum."""
    kept = db.execute("select checksum from _checksums where site_id = ?", [site_id]).fetchall()
    return bool(kept) and kept[0][0] == _checksum(db, site_id)
