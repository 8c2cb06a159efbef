"""Creates the schema, or brings an older one up to date."""

import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from sqlite_utils import Database

APPLICATION_ID = 0x446F7879  # "Doxy"

# Step n takes format n to n + 1. Adding one raises the version; schema.sql is always the latest.
MIGRATIONS: list[Callable[[Database], None]] = []


def current_version() -> int:
    return 1 + len(MIGRATIONS)


def schema_sql() -> str:
    """A wheel holds schema.sql inside the package; a checkout has it at the top."""
    package = Path(__file__).parent.parent
    shipped = package / "schema.sql"
    return (shipped if shipped.exists() else package.parent / "schema.sql").read_text("utf-8")


def statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def bring_up_to_date(db: Database, version: int) -> None:
    """Inside the caller's transaction. Version 0 is an empty database."""
    if version == current_version():
        return
    if version == 0:
        for statement in statements(schema_sql()):
            db.execute(statement)
        db.execute(f"pragma application_id = {APPLICATION_ID}")
    else:
        for step in MIGRATIONS[version - 1 :]:
            step(db)
    db.execute(f"pragma user_version = {current_version()}")
