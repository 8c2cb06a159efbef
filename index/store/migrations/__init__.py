"""Tells a database's format, and brings it up to the latest.

Each step is literal SQL, and never changes once it is released. A step runs inside a command's
transaction with foreign keys on, so it must not rebuild a table that a user's keys may point
at. For the one change that needs that, it has a line such as
`-- Nullable: table (column, column)`.
"""

import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.store.migrations.nullable import make_nullable
from doxygen_to_sqlite.store.schema import APPLICATION_ID, schema_sql, statements, with_utils

# The first takes format 1 to 2. Adding one raises the latest format, which schema.sql is.
STEPS = [Path(__file__).with_name(f"to_format_{number}.sql") for number in (2, 3)]
EMPTY = 0
_ALWAYS_THERE = {"sites", "artifacts", "coverage", "directory_edges", "_loose_files"}


def latest_format() -> int:
    return 1 + len(STEPS)


def format_of(connection: sqlite3.Connection) -> int | None:
    """None for somebody else's database."""
    application, version = connection.execute(
        "select * from pragma_application_id, pragma_user_version"
    ).fetchall()[0]
    if application == APPLICATION_ID and version > 0:
        return int(version)
    names = {name for (name,) in connection.execute("select name from sqlite_master")}
    if application or not names >= _ALWAYS_THERE:
        return None if application or names else EMPTY
    # `sqlite3 .dump` drops both pragmas. From format 2, a table repeats the number.
    if "_format" in names:
        return int(connection.execute("select number from _format").fetchall()[0][0])
    return 1


def bring_up_to_date(db: sqlite3.Connection, format_: int, is_copy: bool = False) -> None:
    """Works inside the caller's transaction. In a copy, a user's thing may be moved aside."""
    for statement in statements(schema_sql()) if format_ == EMPTY else ():
        db.execute(statement)
    for step in STEPS[format_ - 1 :] if format_ != EMPTY else ():
        script = step.read_text("utf-8")
        for statement in list(_renames_needed(db, script)):
            if not is_copy:
                raise Error(
                    "this release needs a name that you have used in the database, so nothing was "
                    f"changed; rename yours, for example with: {statement}"
                )
            db.execute(statement)
        if not is_copy:
            _check_spares_users_rows(db, script)
        for table, columns in re.findall(r"^-- Nullable: (\w+) \((.*)\)", script, re.M):
            make_nullable(db, table, columns.split(", "))
        with_utils(db).executescript(script)
    db.execute("delete from _format")
    db.execute("insert into _format values (?)", [latest_format()])
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute(f"pragma user_version = {latest_format()}")


def _check_spares_users_rows(db: sqlite3.Connection, script: str) -> None:
    """To drop a private table would run the ON DELETE action of a user's key to it."""
    dropped = re.findall(r"^DROP TABLE IF EXISTS (\w+)", script, re.M)
    sql = """select m.name, lower(k."table") from sqlite_master m, pragma_foreign_key_list(m.name) k
        where m.type = 'table'"""
    for table, target in db.execute(sql).fetchall():
        if target in dropped and table not in dropped:
            raise Error(
                f"your table {table} has a foreign key to our private table {target}, which this "
                "release replaces, so nothing was changed; point it at a public table, or remove it"
            )


def _renames_needed(db: sqlite3.Connection, script: str) -> Iterator[str]:
    """A statement for each thing of a user's that has a name which the script takes."""
    taken = set(re.findall(r"^CREATE (?:VIRTUAL )?\w+ (\w+)", script, re.M))
    taken -= set(re.findall(r"^DROP \w+ IF EXISTS (\w+)", script, re.M))  # which are ours
    for kind, name in db.execute("select type, lower(name) from sqlite_master").fetchall():
        if name in taken and kind == "table":
            yield f"alter table {name} rename to my_{name}"
        elif name in taken and kind != "trigger":
            yield f"drop {kind} {name} /* once you have made it again under another name */"
    for table, name in re.findall(r"^ALTER TABLE (\w+) ADD COLUMN (\w+)", script, re.M):
        if name in map(str.lower, with_utils(db).table(table).columns_dict):
            yield f"alter table {table} rename column {name} to my_{name}"
