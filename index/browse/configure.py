"""Gives Datasette the descriptions of our tables, and the ready-made questions."""

import json
from copy import deepcopy
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

from ..analysis.datasette_metadata import canned_queries, introduction, query_name, table_settings
from ..analysis.questions.catalog import questions
from .catalog import ROOT, may_view, our_databases, serve_migrated_copies

_metadata: WeakKeyDictionary[Any, dict[str, Any]] = WeakKeyDictionary()
_QUERIES = canned_queries()
_PERMISSIONS = {name: table for name, table in table_settings().items() if "allow" in table}


async def at_startup(datasette: Any) -> None:
    serve_migrated_copies(datasette)
    link = f'<p><a href="{escape(datasette.urls.path(ROOT))}">Browse these Doxygen sites</a></p>'
    databases = {
        name: {
            "tables": table_settings(),  # each its own: Datasette merges a user's settings into it
            "description_html": link + introduction(str(datasette.urls.database(name))),
        }
        for name in await our_databases(datasette)
    }
    if hasattr(datasette, "add_query"):
        for name, settings in databases.items():
            await _configure_in_1_0(datasette, name, settings)
    elif databases:
        _metadata[datasette] = {"databases": databases}


async def _configure_in_1_0(datasette: Any, name: str, settings: dict[str, Any]) -> None:
    """Fills in what the user has not configured."""
    datasette.config = datasette.config or {}
    own = datasette.config.setdefault("databases", {}).setdefault(name, {})
    if "description_html" not in await datasette.get_database_metadata(name):
        await datasette.set_database_metadata(
            name, "description_html", settings["description_html"]
        )
    for table, defaults in settings["tables"].items():
        text = defaults.pop("description", None)
        if text and "description" not in await datasette.get_resource_metadata(name, table):
            await datasette.set_resource_metadata(name, table, "description", text)
        for column, text in defaults.pop("columns", {}).items():
            if "description" not in await datasette.get_column_metadata(name, table, column):
                await datasette.set_column_metadata(name, table, column, "description", text)
        tables = own.setdefault("tables", {})
        tables[table] = defaults | tables.get(table, {})
    for slug, query in canned_queries().items():
        if slug not in own.get("queries", {}):
            parameters = query.pop("params")
            await datasette.add_query(name, slug, parameters=parameters, is_trusted=True, **query)


def metadata(datasette: Any, key: str | None) -> dict[str, Any]:
    whole = _metadata.get(datasette, {})
    if key != "tables" or not whole:
        return whole
    # 0.65 asks for this key, and copies the answer, each time that it checks a table's permissions.
    return {"databases": {name: {"tables": deepcopy(_PERMISSIONS)} for name in whole["databases"]}}


async def allowed_queries(datasette: Any, actor: Any, database: str) -> dict[str, dict[str, Any]]:
    if database in await our_databases(datasette) and await may_view(datasette, actor, database):
        return {name: dict(query) for name, query in _QUERIES.items()}
    return {}


async def denied_queries(datasette: Any, actor: Any) -> Any:
    from datasette.permissions import PermissionSQL

    hidden = [
        name
        for name in await our_databases(datasette)
        if not await may_view(datasette, actor, name)
    ]
    return PermissionSQL(
        sql="""select d.value as parent, q.value as child, 0 as allow,
            'it reads tables that may not be viewed' as reason
        from json_each(:doxygen_databases) d, json_each(:doxygen_queries) q""",
        params={
            "doxygen_databases": json.dumps(hidden),
            "doxygen_queries": json.dumps([query_name(q) for q in questions().values()]),
        },
    )
