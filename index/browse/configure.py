"""Tells Datasette how to label our tables, and gives it the ready-made questions."""

import json
from copy import deepcopy
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

from doxygen_to_sqlite.analysis.questions.catalog import Question, questions
from doxygen_to_sqlite.browse.catalog import ROOT, may_view, our_databases, serve_migrated_copies

_TABLES: dict[str, dict[str, Any]] = {
    "sites": {"label_column": "name"},
    "artifacts": {"label_column": "path", "facets": ["kind"]},
    "directories": {"label_column": "path"},
    "files": {"label_column": "name", "facets": ["origin"]},
    "namespaces": {"label_column": "name"},
    "classes": {"label_column": "name", "facets": ["origin", "kind"]},
    "members": {"label_column": "qualified_name"},
    "groups": {"label_column": "name"},
    "cycles": {"label_column": "loop"},
    "problems": {"label_column": "path", "facets": ["kind"]},
    "guides": {"label_column": "title", "facets": ["kind"]},
    "concepts": {"label_column": "name"},
    "modules": {"label_column": "name"},
    **{
        name: {"hidden": True}
        for name in """_loose_files _subjects _sections _links _headings _receipts _checksums
            _subject_rows _texts _bridges _member_bridges _source_lines _format""".split()
    },
}
_metadata: WeakKeyDictionary[Any, dict[str, Any]] = WeakKeyDictionary()


async def at_startup(datasette: Any) -> None:
    serve_migrated_copies(datasette)
    names = list(await our_databases(datasette))
    link = f'<a href="{escape(datasette.urls.path(ROOT))}">Browse these Doxygen sites</a>'
    if not hasattr(datasette, "add_query"):
        # Each its own copy: Datasette merges a user's settings, permissions too, into it.
        settings = {name: {"tables": deepcopy(_TABLES), "description_html": link} for name in names}
        _metadata[datasette] = {"databases": settings} if names else {}
        return
    for name in names:  # 1.0. What the user has configured wins.
        datasette.config = datasette.config or {}
        own = datasette.config.setdefault("databases", {}).setdefault(name, {})
        for table, defaults in _TABLES.items():
            tables = own.setdefault("tables", {})
            tables[table] = defaults | tables.get(table, {})
        if "description_html" not in await datasette.get_database_metadata(name):
            await datasette.set_database_metadata(name, "description_html", link)
        for slug, query in (await canned_queries(datasette, name)).items():
            if slug not in own.get("queries", {}):
                parameters = query.pop("params")
                await datasette.add_query(
                    name, slug, parameters=parameters, is_trusted=True, **query
                )


def metadata(datasette: Any) -> dict[str, Any]:
    return _metadata.get(datasette, {})


def query_name(question: Question) -> str:
    """Prefixed, since a table of the same name would hide it."""
    return f"ask-{question.name}"


async def canned_queries(datasette: Any, database: str) -> dict[str, dict[str, Any]]:
    db = (await our_databases(datasette)).get(database)
    if not db:
        return {}
    gaps = await db.execute("select * from completeness where status != 'complete'")
    return {
        query_name(question): {
            "sql": question.sql,
            "title": question.summary,
            "description": _description(question, gaps),
            "params": list(question.parameters),
            "hide_sql": True,
        }
        for question in questions().values()
    }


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


def _description(question: Question, gaps: Any) -> str:
    notes = [
        f"{site}: {fact} {'only in part' if status == 'partial' else status} ({reason})."
        for site, fact, status, reason in gaps
        if fact in question.needs
    ]
    notes.insert(0, "A blank site is the one added last.")
    if question.arguments:
        notes.insert(
            0, "Give a whole name or its end. The answer covers every match; none gives no rows."
        )
    return " ".join(notes)
