"""Tells a database's format, and brings it up to the latest."""

import sqlite3
from collections.abc import Callable

from index.domain.errors import Error
from index.store.migrations import to_format_2
from index.store.schema import APPLICATION_ID, schema_sql, statements

# Step n takes format n to n + 1. Adding one raises the latest format, which schema.sql is.
STEPS: list[Callable[[sqlite3.Connection], None]] = [to_format_2.migrate]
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


def bring_up_to_date(connection: sqlite3.Connection, format_: int) -> None:
    """Works inside the caller's transaction.

    Foreign keys must be off, or a step that rebuilds a table would cascade into users' rows.
    """
    if format_ == EMPTY:
        for statement in statements(schema_sql()):
            connection.execute(statement)
    elif format_ < latest_format():
        dangling = _dangling(connection)  # a user's rows may be so already
        for step in STEPS[format_ - 1 :]:
            step(connection)
        if broken := _dangling(connection) - dangling:
            table = min(broken)[0]
            raise Error(f"migrating would break rows of {table}, so nothing was changed")
    connection.execute("delete from _format")
    connection.execute("insert into _format values (?)", [latest_format()])
    connection.execute(f"pragma application_id = {APPLICATION_ID}")
    connection.execute(f"pragma user_version = {latest_format()}")


def _dangling(connection: sqlite3.Connection) -> set[tuple[str, int, str]]:
    return {(row[0], row[1], row[2]) for row in connection.execute("pragma foreign_key_check")}
