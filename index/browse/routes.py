"""Joins addresses to page builders, layouts and templates."""

import asyncio
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from datasette import Response
from datasette.utils import tilde_decode, tilde_encode
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..store.database import reading
from .catalog import ROOT, visible_databases
from .layout import lay_out
from .pages import (
    WebPage,
    ask,
    classes,
    compare,
    directories,
    entities,
    files,
    matrix,
    overview,
    search,
)
from .view import UNKNOWN_IF_NULL, Addresses, NotFound, View

Builder = Callable[[View, int], WebPage]

_HERE = Path(__file__).parent
_BUILDERS: dict[str, Builder] = {
    "site": overview.build,
    "search": search.build,
    "matrix": matrix.build,
    "class": classes.build,
    "file": files.build,
    "directory": directories.build,
    "includes": directories.build_between,
    "suggest": search.suggest,
    "ask": ask.build,
    "compare": compare.build,
    "picture": entities.picture,
    **{
        kind: entities.builder(f"{kind}s")
        for kind in ("member", "namespace", "group", "guide", "concept", "module")
    },
}
_HEADERS = {"content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'"}
_NO_SNIFFING = {"x-content-type-options": "nosniff"}
_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _breakable(value: object) -> Markup:
    """Lets a long path or name wrap between its parts. The join escapes each."""
    return Markup("<wbr>").join(re.split(r"(?<=/)|(?<=::)", str(value)))


_TEMPLATES.filters["breakable"] = _breakable
_TEMPLATES.globals["unknown_if_null"] = UNKNOWN_IF_NULL


async def all_sites(datasette: Any, request: Any) -> Any:
    built = []
    for name, db in (await visible_databases(datasette, request.actor)).items():
        for (site_id,) in await db.execute("select id from sites order by name"):
            built.append(await _build(datasette, request, name, overview.build, site_id))
    if not built:
        text = "No Doxygen site is loaded here. Crawl one, and start again."
        return _html(datasette, "base.html", 200, built=[], message=text, searches=[])
    return await _respond(datasette, request, built)


async def one_page(datasette: Any, request: Any) -> Any:
    name, builder = tilde_decode(request.url_vars["database"]), _BUILDERS[request.url_vars["kind"]]
    try:
        if name not in await visible_databases(datasette, request.actor):
            raise NotFound
        built = await _build(datasette, request, name, builder, int(request.url_vars["id"]))
    except NotFound:
        return await no_such_page(datasette, request)
    if download := built[1].download:
        return _download(datasette, built[1], *download)
    return await _respond(datasette, request, [built])


def _download(datasette: Any, page: WebPage, name: str, content: str | bytes) -> Any:
    """Sends a file in the place of a page. Only JSON is shown in the browser."""
    type_ = mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = _HEADERS | _NO_SNIFFING | page.headers
    if type_ != "application/json":
        headers["content-disposition"] = f'attachment; filename="{name}"'
    if datasette.cors:
        headers |= {"access-control-allow-origin": "*", "access-control-expose-headers": "*"}
    type_ += "; charset=utf-8" * isinstance(content, str)
    return Response(content, page.status, headers, type_)


async def no_such_page(datasette: Any, request: Any) -> Any:
    searches = [
        (site, datasette.urls.path(f"{ROOT}/{tilde_encode(name)}/search/{site_id}"))
        for name, db in (await visible_databases(datasette, request.actor)).items()
        for site_id, site in await db.execute("select id, name from sites order by name")
    ]
    text = "There is no such page. A later crawl may have removed it."
    return _html(datasette, "base.html", 404, built=[], message=text, searches=searches)


async def static(request: Any) -> Any:
    file = _HERE / "static" / request.url_vars["name"]
    return Response(
        file.read_bytes(), content_type=f"{mimetypes.guess_type(file)[0]}; charset=utf-8"
    )


async def _build(
    datasette: Any, request: Any, name: str, builder: Builder, row_id: int
) -> tuple[View, WebPage]:
    root, tables = datasette.urls.path(ROOT), datasette.urls.database(name)
    is_1_0 = hasattr(datasette, "add_query")
    query, shape = (f"{tables}/-/query", "objects") if is_1_0 else (tables, "arrays")
    addresses = Addresses(str(root), f"{root}/{tilde_encode(name)}", str(tables), str(query), shape)

    def build() -> tuple[View, WebPage]:
        # Our own connection: it sees one state of the file, in the latest format.
        with reading(Path(datasette.get_database(name).path)) as db:
            view = View(db, addresses, parse_qs(request.query_string))
            return view, builder(view, row_id)

    return await asyncio.to_thread(build)


async def _respond(datasette: Any, request: Any, built: list[tuple[View, WebPage]]) -> Any:
    figures = [figure for _, page in built for figure in page.figures]
    drawings = await asyncio.gather(*(lay_out(figure.dot) for figure in figures))
    for figure, svg in zip(figures, drawings, strict=True):
        figure.svg = svg
        if svg and request.args.get("download") == figure.slug:
            return _download(datasette, WebPage(figure.title), f"{figure.slug}.svg", svg)
    return _html(datasette, built[0][1].template, built[0][1].status, built=built)


def _html(datasette: Any, template: str, status: int, **context: Any) -> Any:
    html = _TEMPLATES.get_template(template).render(root=datasette.urls.path(ROOT), **context)
    return Response.html(html, status=status, headers=dict(_HEADERS))


ROUTES = [
    (rf"^{ROOT}/?$", all_sites),
    (rf"^{ROOT}/static/(?P<name>browse\.css|browse\.js)$", static),
    (rf"^{ROOT}/(?P<database>[^/]+)/(?P<kind>{'|'.join(_BUILDERS)})/(?P<id>\d{{1,15}})$", one_page),
    (rf"^{ROOT}/", no_such_page),
]
