"""Reads the latest schema, and the descriptions of its tables, from schema.sql."""

import re
import sqlite3
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import sqlite_utils

APPLICATION_ID = 0x446F7879  # "Doxy"
_DEFINITION = re.compile(r"^((?:--.*\n)*)CREATE (TABLE|VIEW) ([a-z]\w*) (\((?s:.*?)^\);|AS)", re.M)
_COLUMN = re.compile(r"^((?:    --.*\n)*)    ([a-z]\w*) [A-Z].*?(?:-- (.*))?$", re.M)
_COLUMN_ENTRY = re.compile(r"^--   (\w+): (.*)", re.M)


def schema_sql() -> str:
    """Reads schema.sql, which a wheel holds in the package and a checkout at its top."""
    package = Path(__file__).parent.parent
    shipped = package / "schema.sql"
    return (shipped if shipped.exists() else package.parent / "schema.sql").read_text("utf-8")


class TableDescription(NamedTuple):
    """Holds what the comments of schema.sql say of a table or a view."""

    text: str
    columns: dict[str, str]
    is_view: bool


@cache
def descriptions() -> dict[str, TableDescription]:
    """Describes each public table and view, in the order of schema.sql."""
    sql, tables = schema_sql(), {}
    common = dict(_COLUMN_ENTRY.findall(sql.partition("\n\n")[0]))
    for comment, kind, name, body in _DEFINITION.findall(sql):
        own = dict(_COLUMN_ENTRY.findall(comment))
        for above, column, beside in _COLUMN.findall(body) if kind == "TABLE" else ():
            own |= {column: text} if (text := _sentence(f"{above} {beside}")) else {}
        columns = {c: (common | own)[c] for c in columns_of(name) if c != "key"}
        text = _sentence(_COLUMN_ENTRY.sub("", comment))
        tables[name] = TableDescription(text, columns, kind == "VIEW")
    return tables


def _sentence(comment: str) -> str:
    return " ".join(word for word in comment.split() if word != "--")


def with_utils(db: sqlite3.Connection) -> "sqlite_utils.Database":
    """Wraps a connection in sqlite-utils, which takes too long to import in every command."""
    import sqlite_utils

    return sqlite_utils.Database(db, recursive_triggers=False, execute_plugins=False)


def statements(script: str) -> Iterator[str]:
    """Splits a script, because `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


@cache
def blank_database() -> sqlite3.Connection:
    """Returns an empty database in memory, to look the schema up in."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.executescript(schema_sql())
    return connection


def columns_of(table: str) -> list[str]:
    rows = blank_database().execute("select name from pragma_table_info(?)", [table])
    return [name for (name,) in rows]
