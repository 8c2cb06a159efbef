"""Tells which of Datasette's databases are ours, and which of those a visitor may see."""

import shutil
import sqlite3
import tempfile
import weakref
from contextlib import closing
from pathlib import Path
from typing import Any

from datasette import Forbidden
from datasette.database import Database

from ..store.database import is_older, reading
from ..store.migrations import EMPTY, format_of, latest_format
from ..store.tables import TABLES
from .request_cache import request_cache

ROOT = "/-/doxygen"
# Pages and questions mix these freely, so a visitor needs them all.
_TABLES = ("sites", *(table.name for table in TABLES if not table.name.startswith("_")))


def _is_ours(connection: sqlite3.Connection) -> bool:
    return EMPTY < (format_of(connection) or EMPTY) <= latest_format()


async def our_databases(datasette: Any) -> dict[str, Any]:
    if "databases" not in (cache := request_cache()):
        databases = list(datasette.databases.items())
        cache["databases"] = {
            n: db for n, db in databases if db.path and await db.execute_fn(_is_ours)
        }
    return dict(cache["databases"])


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
            request_cache().clear()  # the first request can be what starts Datasette


async def visible_databases(datasette: Any, actor: Any) -> dict[str, Any]:
    ours = await our_databases(datasette)
    return {name: db for name, db in ours.items() if await may_view(datasette, actor, name)}


async def may_view(datasette: Any, actor: Any, database: str) -> bool:
    if (key := (database, repr(actor))) not in (cache := request_cache()):
        cache[key] = await _may_view_all_tables(datasette, actor, database)
    return bool(cache[key])


async def _may_view_all_tables(datasette: Any, actor: Any, database: str) -> bool:
    if hasattr(datasette, "allowed_resources"):  # 1.0
        from datasette.resources import TableResource

        page = await datasette.allowed_resources("view-table", actor, parent=database, limit=1000)
        # Datasette's list of tables can be out of date, so we ask again of those that it lacks.
        for table in set(_TABLES) - {table.child async for table in page.all()}:
            resource = TableResource(database, table)
            if not await datasette.allowed(action="view-table", resource=resource, actor=actor):
                return False
        return True
    for table in _TABLES:
        levels = [("view-table", (database, table)), ("view-database", database), "view-instance"]
        try:
            await datasette.ensure_permissions(actor, levels)
        except Forbidden:
            return False
    return True
