"""Keeps the search indexes in step with one site's rows."""

import sqlite3

from doxygen_to_sqlite.store.schema import with_utils
from doxygen_to_sqlite.store.tables import TABLES


def unindex(db: sqlite3.Connection, site_id: int) -> None:
    """Call it before the rows change. FTS5 needs their text as it was when they were indexed."""
    for table in (table for table in TABLES if table.searched):
        index, columns = f"{table.name}_fts", ", ".join(table.searched)
        db.execute(
            f"insert into {index}({index}, rowid, {columns})"
            f" select 'delete', id, {columns} from {table.name} where site_id = ? order by id",
            [site_id],
        )


def index_site(db: sqlite3.Connection, site_id: int) -> None:
    for table in (table for table in TABLES if table.searched):
        columns = ", ".join(table.searched)
        # In order of id, or FTS5 starts a new segment at every step back.
        rows = f"select id from {table.name} where site_id = ?"
        db.execute(
            f"insert into {table.name}_fts(rowid, {columns})"
            f" select id, {columns} from {table.name} where id in ({rows})",
            [site_id],
        )


def rebuild_indexes(db: sqlite3.Connection) -> None:
    """Indexes every site anew, whatever state the indexes were in. No old word is left in them."""
    for table in (table for table in TABLES if table.searched):
        with_utils(db).table(f"{table.name}_fts").rebuild_fts()
