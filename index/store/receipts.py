"""Keeps each site's receipt, and says which documents the sites were read from."""

import sqlite3
from datetime import UTC, datetime


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def kept_receipt(db: sqlite3.Connection, site_id: int) -> bytes | None:
    sql = "select receipt from _receipts where site_id = ?"
    return next((receipt for (receipt,) in db.execute(sql, [site_id]).fetchall()), None)


def keep_receipt(db: sqlite3.Connection, site_id: int, receipt: bytes | None) -> None:
    db.execute("delete from _receipts where site_id = ?", [site_id])
    if receipt:
        db.execute("insert into _receipts values (?, ?)", [site_id, receipt])


def confirm_site(db: sqlite3.Connection, name: str, address: str, options: str) -> None:
    sql = (
        "update sites set crawled_at = ?, address = ?, options = ?, is_snapshot = 0 where name = ?"
    )
    db.execute(sql, [now(), address, options, name])


def cache_roots(db: sqlite3.Connection) -> dict[str, str]:
    """Maps each downloaded site's name to its root in the cache: a tree's URL, or an archive's."""
    sql = """select name, iif(url is null or instr(options, '"base_url"'), address, url) from sites
        where source = 'crawl' and address not glob '/*' and address not glob '?:[/\\]*'"""
    return dict(db.execute(sql).fetchall())
