"""A Datasette plugin, for 0.65 and 1.0. It acts only on databases that are ours."""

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
    """Gone in 1.0, as is the next."""
    return configure.metadata(datasette, key)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
async def canned_queries(datasette: Any, database: str, actor: Any) -> dict[str, Any]:
    """Datasette runs a canned query without checking its tables, so we do."""
    return await configure.allowed_queries(datasette, actor, database)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
async def permission_resources_sql(datasette: Any, actor: Any, action: str) -> Any:
    """The same check, for 1.0."""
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
    """With rich installed, 0.65 prints the exception being handled, and fails if there is none."""

    async def while_raised(handler: Any) -> Any:
        try:
            raise exception
        except Exception:
            return await await_me_maybe(handler)

    return list(map(while_raised, (yield)))
