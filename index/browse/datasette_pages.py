"""Joins Datasette's own pages to ours: links from rows, notes on tables, and the questions."""

import json
import re
from typing import Any
from urllib.parse import parse_qs

from datasette.utils import tilde_decode, tilde_encode
from markupsafe import Markup

from doxygen_to_sqlite.analysis.questions.catalog import all_questions, questions
from doxygen_to_sqlite.browse.catalog import ROOT, our_databases
from doxygen_to_sqlite.browse.view import PAGES
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.names import last_part
from doxygen_to_sqlite.domain.signatures.splitting import split_scope

_QUESTION = re.compile(r"(.*)/([^/]+)/ask-([a-z-]+)(?:\.(csv|json))?")
_NAMES = ("name", "title", "qualified_name")
_NAMING = (
    *_NAMES,
    *"""class base owner type member caller callee method overridden file
    included path directory source target namespace""".split(),
)
_LONGEST_NAME = 500
_BY_NAME = """select kind, found.id from (
    select 'classes' as kind, id, site_id from classes where name = :name and origin != 'external'
    union all select 'members', id, site_id from members
        where name = :short and qualified_name = :name
    union all select 'files', id, site_id from files
        where name = :file and coalesce(path, name) = :name
    union all select 'directories', id, site_id from directories where coalesce(path, name) = :name
    union all select 'namespaces', id, site_id from namespaces where name = :name
) found join sites s on s.id = site_id where s.name = coalesce(:site, s.name) limit 2"""
_FROM_INCLUDES = """cycles cycle_members directory_includes file_metrics directory_metrics
    file_includes directory_dependencies""".split()
_VIEWS = {
    "class_bases": Fact.INHERITANCE,
    "class_uses": Fact.COLLABORATIONS,
    "function_calls": Fact.CALLS,
    "published_directory_counts": Fact.DIRECTORY_COUNTS,
    **dict.fromkeys(_FROM_INCLUDES, Fact.INCLUDES),
}


def with_questions(datasette: Any, app: Any) -> Any:
    """A canned query's page and CSV come from our page, which explains and is never cut short."""

    async def wrapped(scope: dict[str, Any], receive: Any, send: Any) -> None:
        found = _QUESTION.fullmatch(scope["path"]) if scope["type"] == "http" else None
        if (
            found
            and found[3] in all_questions()
            and not (found[4] == "json" and _is_canned(found[3], scope["query_string"]))
            and tilde_decode(found[2]) in await our_databases(datasette)
        ):
            path = f"{found[1]}{ROOT}/{found[2]}/ask/0"
            asked = f"question={found[3]}&download={found[4] or ''}&".encode()
            query = asked + scope["query_string"]
            scope = scope | {"path": path, "raw_path": path.encode(), "query_string": query}
        await app(scope, receive, send)

    return wrapped


def _is_canned(question: str, query: bytes) -> bool:
    """Datasette runs a question's SQL, which takes no scope and no depth."""
    return question in questions() and not parse_qs(query).keys() & {b"scope", b"depth"}


async def linked_cell(
    datasette: Any, database: str, table: str | None, column: str, row: Any, value: Any
) -> Markup | None:
    """A name leads to its page: by the row's id, or if only one thing has that name."""
    if not (db := (await our_databases(datasette)).get(database)):
        return None
    columns = list(row.keys())
    if table in PAGES and column in _NAMES and "id" in columns:
        found = [(table, row["id"])]
    else:
        site = row["site"] if "site" in columns else None
        values = {
            "name": value,
            "short": split_scope(value)[1],
            "file": last_part(value),
            "site": site,
        }
        found = [tuple(match) for match in await db.execute(_BY_NAME, values)]
    if len(found) != 1:
        return None
    address = f"{ROOT}/{tilde_encode(database)}/{PAGES[found[0][0] or '']}/{found[0][1]}"
    return Markup('<a href="{}">{}</a>').format(datasette.urls.path(address), value)


def is_name(column: str, value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) < _LONGEST_NAME and column in _NAMING


async def row_link(datasette: Any, database: str, table: str) -> str:
    """A script that leads from Datasette's page of a row to ours."""
    if table not in PAGES or database not in await our_databases(datasette):
        return ""
    start = datasette.urls.path(f"{ROOT}/{tilde_encode(database)}/{PAGES[table]}/")
    href = f'{json.dumps(str(start))} + parseInt(location.pathname.split("/").pop())'
    link = f'Object.assign(document.createElement("a"), {{href: {href}, textContent: "Its page"}})'
    return f'document.querySelector("h1").closest("div, h1").after({link});'


async def table_note(datasette: Any, database: str, table: str) -> str:
    """A script that says which sites do not show what the table holds."""
    fact = _VIEWS.get(table) or next((fact for fact in Fact if fact.table == table), None)
    db = (await our_databases(datasette)).get(database)
    if not (fact and db):
        return ""
    sql = "select site, status, reason from completeness where fact = ? and status != 'complete'"
    notes = [
        f"{site}: {fact} {status} ({why})."
        for site, status, why in await db.execute(sql, [fact.value])
    ]
    text = json.dumps(" ".join(notes)).replace("<", "\\u003c")
    paragraph = f'Object.assign(document.createElement("p"), {{id: "gaps", textContent: {text}}})'
    return f'document.querySelector("h1").closest("div, h1").after({paragraph});' if notes else ""
