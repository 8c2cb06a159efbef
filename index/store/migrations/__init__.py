"""Tells a database's format, and migrates it. It may import `store`, `text` and `domain`.

Each step is literal SQL, and never changes once it is released. A step runs inside a command's
transaction with foreign keys on, so it must not rebuild a table that a user's keys may point
at. For the one change that needs that, it has a line such as
`-- Nullable: table (column, column)`.
"""

import re
import sqlite3
from pathlib import Path

from ..derived import fill_derived_rows
from ..schema import APPLICATION_ID, schema_sql, statements, with_utils
from .nullable import make_nullable
from .user_objects import keeping_user_objects

# The first takes format 1 to 2. Adding one raises the latest format, which schema.sql is.
STEPS = [Path(__file__).with_name(f"to_format_{number}.sql") for number in (2, 3, 4)]
EMPTY = 0
_DERIVED_IN = 4  # the last format that added rows which only Python can work out
_ALWAYS_THERE = {"sites", "artifacts", "coverage", "directory_edges", "_loose_files"}


def latest_format() -> int:
    return 1 + len(STEPS)


def format_of(connection: sqlite3.Connection) -> int | None:
    """Returns a database's format, which is EMPTY for a new one and None for somebody else's."""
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
    """Migrates inside the caller's transaction. In a copy, a user's object may be moved aside."""
    for statement in statements(schema_sql()) if format_ == EMPTY else ():
        db.execute(statement)
    scripts = [step.read_text("utf-8") for step in STEPS] if format_ != EMPTY else []
    for number, script in list(enumerate(scripts))[format_ - 1 :]:
        our_indexes = set(re.findall(r"^CREATE INDEX (\w+)", "".join(scripts[:number]), re.M))
        with keeping_user_objects(db, script, our_indexes, is_copy):
            for table, columns in re.findall(r"^-- Nullable: (\w+) \((.*)\)", script, re.M):
                make_nullable(db, table, columns.split(", "))
            with_utils(db).executescript(script)
    if EMPTY < format_ < _DERIVED_IN:
        fill_derived_rows(db)
    db.execute("delete from _format")
    db.execute("insert into _format values (?)", [latest_format()])
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute(f"pragma user_version = {latest_format()}")
