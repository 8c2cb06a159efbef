"""A Datasette plugin, for 0.65 and 1.0. It acts only on databases that are ours."""

from typing import Any

from datasette import hookimpl

from index.browse import configure
from index.browse.catalog import ROOT, visible_databases


@hookimpl  # type: ignore[untyped-decorator]
def register_routes() -> list[tuple[str, Any]]:
    from index.browse.routes import ROUTES

    return ROUTES


@hookimpl  # type: ignore[untyped-decorator]
def startup(datasette: Any) -> Any:
    return configure.at_startup(datasette)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
def get_metadata(datasette: Any) -> dict[str, Any]:
    """Gone in 1.0, as is the next."""
    return configure.metadata(datasette)


@hookimpl(optionalhook=True)  # type: ignore[untyped-decorator]
def canned_queries(datasette: Any, database: str) -> Any:
    return configure.canned_queries(datasette, database)


@hookimpl  # type: ignore[untyped-decorator]
async def menu_links(datasette: Any, actor: Any) -> list[dict[str, str]]:
    link = {"href": datasette.urls.path(ROOT), "label": "Doxygen overview"}
    return [link] if await visible_databases(datasette, actor) else []
