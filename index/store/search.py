"""Keeps the search indexes in step with one site's rows."""

import sqlite3

from .schema import columns_of, with_utils

_SEARCHED = ("files", "classes", "members", "_subjects")  # each has an index NAME_fts


def unindex(db: sqlite3.Connection, site_id: int) -> None:
    """Takes a site out of the indexes. Call it before its rows change, as FTS5 needs their text."""
    for table in _SEARCHED:
        index, columns = f"{table}_fts", ", ".join(columns_of(f"{table}_fts"))
        db.execute(
            f"insert into {index}({index}, rowid, {columns})"
            f" select 'delete', id, {columns} from {table} {_of_site(table)}",
            [site_id],
        )


def index_site(db: sqlite3.Connection, site_id: int) -> None:
    for table in _SEARCHED:
        columns = ", ".join(columns_of(f"{table}_fts"))
        db.execute(
            f"insert into {table}_fts(rowid, {columns})"
            f" select id, {columns} from {table} {_of_site(table)}",
            [site_id],
        )


def _of_site(table: str) -> str:
    """Selects a site's rows in order of id, or FTS5 starts a new segment at every step back."""
    return f"where id in (select id from {table} where site_id = ?) order by id"


def rebuild_indexes(db: sqlite3.Connection) -> None:
    """Indexes every site anew, whatever state the indexes were in. No old word is left in them."""
    for table in _SEARCHED:
        with_utils(db).table(f"{table}_fts").rebuild_fts()
