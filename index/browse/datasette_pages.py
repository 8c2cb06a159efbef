"""Joins Datasette's own pages to ours: links from rows, notes on tables, and the questions."""

import json
import re
from typing import Any

from datasette.utils import tilde_decode, tilde_encode
from markupsafe import Markup

from doxygen_to_sqlite.analysis.questions.catalog import all_questions
from doxygen_to_sqlite.browse.catalog import ROOT, our_databases
from doxygen_to_sqlite.browse.view import PAGES
from doxygen_to_sqlite.domain.coverage import Fact

_QUESTION = re.compile(r"(.*)/([^/]+)/ask-([a-z-]+)(\.csv)?")
_NAMES = ("name", "title", "qualified_name")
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
            and tilde_decode(found[2]) in await our_databases(datasette)
        ):
            path = f"{found[1]}{ROOT}/{found[2]}/ask/0"
            asked = f"question={found[3]}&{'download=csv&' if found[4] else ''}".encode()
            query = asked + scope["query_string"]
            scope = scope | {"path": path, "raw_path": path.encode(), "query_string": query}
        await app(scope, receive, send)

    return wrapped


async def linked_name(
    datasette: Any, database: str, table: str, row: Any, value: Any
) -> Markup | None:
    if "id" not in list(row.keys()) or database not in await our_databases(datasette):
        return None
    href = datasette.urls.path(f"{ROOT}/{tilde_encode(database)}/{PAGES[table]}/{row['id']}")
    return Markup('<a href="{}">{}</a>').format(href, value)


def is_name(table: str | None, column: str) -> bool:
    return table in PAGES and column in _NAMES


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
