"""Links a name in Datasette's own tables and results to our page for it."""

import sqlite3
from typing import Any

from datasette.utils import tilde_encode
from markupsafe import Markup

from ..domain.names import last_part
from ..domain.signatures.splitting import split_scope
from .catalog import ROOT
from .request_cache import request_cache
from .view import PAGES

_OWN_NAMES = ("name", "title", "qualified_name")  # of the row of a table that has pages
# What a column holds, where its name says so.
_TABLE_OF_COLUMN = {
    **dict.fromkeys(("class", "base", "ancestor", "descendant", "uses"), "classes"),
    **dict.fromkeys(("file", "included", "includer", "header"), "files"),
    **dict.fromkeys(("qualified_name", "caller", "callee", "method", "overridden"), "members"),
    "directory": "directories",
    "namespace": "namespaces",
}
_DIRECTORY_VIEWS = ("directory_dependencies", "published_directory_counts")
_OWNERS = {"class": "classes", "namespace": "namespaces", "file": "files"}
_BY_NAME = {
    "classes": "t.name = :name and origin != 'external'",
    "members": "t.name = :short and qualified_name = :name",
    "files": "t.name = :file and coalesce(path, t.name) = :name",
    "directories": "coalesce(path, t.name) = :name",
    "namespaces": "t.name = :name",
}
_LONGEST_NAME = 500
LINKED_COLUMNS = {*_OWN_NAMES, *_TABLE_OF_COLUMN, "owner", "source", "target"}


def linked_cell(
    datasette: Any, database: str, table: str | None, column: str, row: Any, value: str
) -> Markup | None:
    """Links by the row's id, or else if only one thing of the column's kind has that name."""
    cache = request_cache()
    if not (db := cache.get("databases", {}).get(database)) or len(value) > _LONGEST_NAME:
        return None
    columns = row.keys()
    if table in PAGES and column in _OWN_NAMES and "id" in columns:
        return _link(datasette, database, table or "", row["id"], value)
    if (table, column) == ("declarations", "name") and "member_id" in columns:
        return _link(datasette, database, "members", row["member_id"], value)
    kind = _TABLE_OF_COLUMN.get(column)
    if column == "owner" and "owner_kind" in columns:
        kind = _OWNERS.get(row["owner_kind"])
    elif column in ("source", "target") and table in _DIRECTORY_VIEWS:
        kind = "directories"
    if not kind:
        return None
    site = row["site"] if "site" in columns else None
    if (key := (database, kind, site, value)) not in cache:
        row_id = _only_row(db, kind, site, value)
        cache[key] = _link(datasette, database, kind, row_id, value) if row_id else None
    link: Markup | None = cache[key]
    return link


def _only_row(db: Any, table: str, site: object, name: str) -> int | None:
    """Reads on this thread, as handing each cell to another takes ten times as long."""
    if db not in (cache := request_cache()):
        cache[db] = db.connect()
    sql = f"""select t.id from {table} t join sites s on s.id = site_id
        where {_BY_NAME[table]} and s.name = coalesce(:site, s.name) limit 2"""
    values = {"name": name, "short": split_scope(name)[1], "file": last_part(name), "site": site}
    try:
        matches = cache[db].execute(sql, values).fetchall()
    except sqlite3.OperationalError:  # a crawl holds the lock
        return None
    return matches[0][0] if len(matches) == 1 else None


def _link(datasette: Any, database: str, table: str, row_id: int, text: str) -> Markup:
    address = f"{ROOT}/{tilde_encode(database)}/{PAGES[table]}/{row_id}"
    return Markup('<a href="{}">{}</a>').format(datasette.urls.path(address), text)
