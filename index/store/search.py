"""Keeps the search indexes in step with one site's rows, and leaves other sites' alone."""

import sqlite3

from index.store.tables import Table


def unindex(db: sqlite3.Connection, table: Table, site_id: int) -> None:
    """Call it before the rows change: FTS5 needs their old text to find their entries."""
    if not table.searched:
        return
    index, columns = f"{table.name}_fts", ", ".join(table.searched)
    others = f"select 1 from {table.name} where site_id < ?1 or site_id > ?1 limit 1"
    if not db.execute(others, [site_id]).fetchall():
        db.execute(f"insert into {index}({index}) values ('delete-all')")
        return
    db.execute(
        f"insert into {index}({index}, rowid, {columns})"
        f" select 'delete', id, {columns} from {table.name} where site_id = ? order by id",
        [site_id],
    )


def reindex(db: sqlite3.Connection, table: Table, site_id: int) -> None:
    if table.searched:
        columns = ", ".join(table.searched)
        # In order of id, or FTS5 starts a new segment at every step back.
        rows = f"select id from {table.name} where site_id = ?"
        db.execute(
            f"insert into {table.name}_fts(rowid, {columns})"
            f" select id, {columns} from {table.name} where id in ({rows})",
            [site_id],
        )
