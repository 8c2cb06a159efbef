"""Lets columns be NULL, for which SQLite has no ALTER TABLE.

Both ways are those of sqlite.org/lang_altertable.html. Each keeps the table's ids and a user's
columns. `keeping_user_objects` puts back its indexes and triggers.
"""

import re
import sqlite3

_KEYS_TO = """select 1 from sqlite_master m, pragma_foreign_key_list(m.name) k
    where m.type = 'table' and lower(k."table") = ?"""


def make_nullable(db: sqlite3.Connection, table: str, columns: list[str]) -> None:
    sql = "select sql from sqlite_master where type = 'table' and name = ?"
    [(definition,)] = db.execute(sql, [table]).fetchall()
    for column in columns:
        definition = re.sub(rf"(\b{column} INTEGER) NOT NULL", r"\1", definition, count=1)
    if db.execute(_KEYS_TO, [table]).fetchall():  # to drop it would run their ON DELETE actions
        _edit(db, table, definition)
    else:  # the SQLite of macOS refuses the edit
        _make_anew(db, table, definition)


def _edit(db: sqlite3.Connection, table: str, definition: str) -> None:
    [(version,)] = db.execute("pragma schema_version").fetchall()
    db.execute("pragma writable_schema = on")
    db.execute(
        "update sqlite_master set sql = ? where type = 'table' and name = ?", [definition, table]
    )
    db.execute(f"pragma schema_version = {version + 1}")
    db.execute("pragma writable_schema = reset")


def _make_anew(db: sqlite3.Connection, table: str, definition: str) -> None:
    stored = db.execute("select name from pragma_table_info(?)", [table]).fetchall()
    names = ", ".join('"{}"'.format(name.replace('"', '""')) for (name,) in stored)
    last_id = db.execute("select name, seq from sqlite_sequence where name = ?", [table]).fetchall()
    db.execute(f"create temp table _kept as select {names} from main.{table}")
    db.execute(f"drop table main.{table}")
    db.execute(definition)
    db.execute(f"insert into main.{table} ({names}) select * from temp._kept")
    db.execute("drop table temp._kept")
    db.execute("delete from sqlite_sequence where name = ?", [table])
    db.executemany("insert into sqlite_sequence values (?, ?)", last_id)
