"""Adds our pages to Datasette 0.65 and 1.0, as a plugin that acts only on our databases.

It may import `analysis` and the layers below that, but not `ingest`, `export` or `cli`.
"""

from collections.abc import Generator
from typing import Any

from datasette import hookimpl
from datasette.utils import await_me_maybe

from . import cells, configure, datasette_pages
from .catalog import ROOT, visible_databases


@hookimpl  # type: ignore[untyped-decorator]
def register_routes() -> list[tuple[str, Any]]:
    from .routes import ROUTES

    return ROUTES


@hookimpl  # type: ignore[untyped-decorator]
def startup(datasette: Any) -> Any:
    return configure.at_startup(datasette)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
def get_metadata(datasette: Any, key: str | None) -> dict[str, Any]:
    """Gives 0.65 our descriptions. This hook and the next are gone in 1.0."""
    return configure.metadata(datasette, key)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
async def canned_queries(datasette: Any, database: str, actor: Any) -> dict[str, Any]:
    """Offers the questions to who may view all our tables, which Datasette would not check."""
    return await configure.allowed_queries(datasette, actor, database)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
async def permission_resources_sql(datasette: Any, actor: Any, action: str) -> Any:
    """Denies the questions in 1.0 to who may not view all our tables."""
    return await configure.denied_queries(datasette, actor) if action == "view-query" else None


@hookimpl  # type: ignore[untyped-decorator]
async def menu_links(datasette: Any, actor: Any) -> list[dict[str, str]]:
    link = {"href": datasette.urls.path(ROOT), "label": "Doxygen overview"}
    return [link] if await visible_databases(datasette, actor) else []


@hookimpl  # type: ignore[untyped-decorator]
def asgi_wrapper(datasette: Any) -> Any:
    return lambda app: datasette_pages.wrap(datasette, app)


@hookimpl  # type: ignore[untyped-decorator]
def render_cell(
    datasette: Any, database: str, table: str, column: str, row: Any, value: Any
) -> Any:
    if column in cells.LINKED_COLUMNS and value and isinstance(value, str):
        return cells.linked_cell(datasette, database, table, column, row, value)
    return None


@hookimpl  # type: ignore[untyped-decorator]
def extra_body_script(datasette: Any, database: str, table: str, view_name: str) -> Any:
    if view_name == "row":
        return datasette_pages.row_script(datasette, database, table)
    return datasette_pages.table_script(datasette, database, table) if view_name == "table" else ""


@hookimpl(wrapper=True)  # type: ignore[untyped-decorator]
def handle_exception(exception: Exception) -> Generator[None, list[Any], list[Any]]:
    """Keeps 0.65 from failing when it prints an exception with rich, and there is none."""

    async def while_raised(handler: Any) -> Any:
        try:
            raise exception
        except Exception:
            return await await_me_maybe(handler)

    return list(map(while_raised, (yield)))
