"""Joins Datasette's own pages to ours: links from rows, notes on tables, and the questions."""

import json
import re
from typing import Any
from urllib.parse import parse_qs

from datasette.utils import tilde_decode, tilde_encode

from ..analysis.datasette_metadata import gaps_in_table
from ..analysis.questions.catalog import all_questions
from ..store.tables import TABLES
from .catalog import ROOT, our_databases
from .request_cache import new_request_cache
from .view import PAGES

_QUESTION = re.compile(r"(.*)/([^/]+)/ask-([a-z-]+)(?:\.(csv|json))?")
_TABLE = re.compile(r".*/([^/]+)/(\w+)")
_BELOW_THE_TITLE = '(document.querySelector(".page-header") ?? document.querySelector("h1")).after'
_HIDE_KEY = 'document.querySelectorAll(".col-key").forEach(cell => cell.remove());'


def wrap(datasette: Any, app: Any) -> Any:
    """Sends a question to our page, which answers as the command does, and hides `key`."""

    async def wrapped(scope: dict[str, Any], receive: Any, send: Any) -> None:
        with new_request_cache():
            if scope["type"] == "http" and "/-/static" not in scope["path"]:
                scope = _rewritten(scope, await our_databases(datasette))
            await app(scope, receive, send)

    return wrapped


def _rewritten(scope: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    query, asked = scope["query_string"], _QUESTION.fullmatch(scope["path"])
    if asked and asked[3] in all_questions() and tilde_decode(asked[2]) in ours:
        path = f"{asked[1]}{ROOT}/{asked[2]}/ask/0"
        query = f"question={asked[3]}&download={asked[4] or ''}&".encode() + query
        return scope | {"path": path, "raw_path": path.encode(), "query_string": query}
    table = _TABLE.fullmatch(scope["path"])
    if table and tilde_decode(table[1]) in ours and _has_key(table[2]):
        columns = parse_qs(query)
        if b"_col" not in columns and b"key" not in columns.get(b"_nocol", ()):
            return scope | {"query_string": b"&".join(filter(None, (query, b"_nocol=key")))}
    return scope


def _has_key(name: str) -> bool:
    return any(table.name == name and table.has_key for table in TABLES)


async def row_script(datasette: Any, database: str, table: str) -> str:
    """Writes a script that leads from Datasette's page of a row to ours."""
    if database not in await our_databases(datasette):
        return ""
    link = _link_to_page(datasette, database, table) if table in PAGES else ""
    return link + _HIDE_KEY * _has_key(table)


def _link_to_page(datasette: Any, database: str, table: str) -> str:
    start = datasette.urls.path(f"{ROOT}/{tilde_encode(database)}/{PAGES[table]}/")
    href = f'{json.dumps(str(start))} + parseInt(location.pathname.split("/").pop())'
    link = f'Object.assign(document.createElement("a"), {{href: {href}, textContent: "Its page"}})'
    return f"{_BELOW_THE_TITLE}({link});"


async def table_script(datasette: Any, database: str, table: str) -> str:
    """Writes a script that says which sites do not show what the table holds."""
    db = (await our_databases(datasette)).get(database)
    notes = db and await db.execute_fn(lambda connection: gaps_in_table(connection, table))
    text = json.dumps(" ".join(notes or ())).replace("<", "\\u003c")
    paragraph = f'Object.assign(document.createElement("p"), {{id: "gaps", textContent: {text}}})'
    return f"{_BELOW_THE_TITLE}({paragraph});" if notes else ""
