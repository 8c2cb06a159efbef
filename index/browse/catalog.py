"""Which of Datasette's databases are ours, and which of those a visitor may see."""

import shutil
import sqlite3
import tempfile
import weakref
from contextlib import closing
from pathlib import Path
from typing import Any

from datasette.database import Database

from doxygen_to_sqlite.store.database import is_older, reading
from doxygen_to_sqlite.store.migrations import EMPTY, format_of, latest_format
from doxygen_to_sqlite.store.tables import TABLES

ROOT = "/-/doxygen"
# Pages and questions mix these freely, so a visitor needs them all.
_TABLES = ("sites", *(table.name for table in TABLES if not table.name.startswith("_")))


def _is_ours(connection: sqlite3.Connection) -> bool:
    return EMPTY < (format_of(connection) or EMPTY) <= latest_format()


async def our_databases(datasette: Any) -> dict[str, Any]:
    databases = list(datasette.databases.items())
    return {name: db for name, db in databases if db.path and await db.execute_fn(_is_ours)}


def serve_migrated_copies(datasette: Any) -> None:
    """Serves each older database as a migrated copy, and leaves the file as it is."""
    for name, db in list(datasette.databases.items()):
        # Not through `execute_fn`, whose connections 0.65 keeps under the database's name.
        if db.path and is_older(Path(db.path)):
            folder = tempfile.mkdtemp()
            weakref.finalize(datasette, shutil.rmtree, folder, ignore_errors=True)
            copy = Path(folder, "copy.db")
            with reading(Path(db.path)) as source, closing(sqlite3.connect(copy)) as target:
                source.backup(target)
            datasette.remove_database(name)
            # Immutable, so that no other plugin writes to a file that will be thrown away.
            datasette.add_database(Database(datasette, str(copy), is_mutable=False), name, db.route)


async def visible_databases(datasette: Any, actor: Any) -> dict[str, Any]:
    ours = await our_databases(datasette)
    return {name: db for name, db in ours.items() if await may_view(datasette, actor, name)}


async def may_view(datasette: Any, actor: Any, database: str) -> bool:
    for table in _TABLES:
        if hasattr(datasette, "allowed"):  # 1.0
            from datasette.resources import TableResource

            resource = TableResource(database, table)
            allowed = await datasette.allowed(action="view-table", resource=resource, actor=actor)
        else:
            levels = [
                ("view-table", (database, table)),
                ("view-database", database),
                "view-instance",
            ]
            allowed, _ = await datasette.check_visibility(actor, permissions=levels)
        if not allowed:
            return False
    return True
