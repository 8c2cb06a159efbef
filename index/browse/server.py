"""Runs Datasette on loopback, with `/` leading to the overview."""

import os
import socket
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import pygraphviz  # noqa: F401  # so that its absence is reported now, and not on each graph
import rich
import uvicorn
from datasette import Response
from datasette.app import Datasette
from datasette.database import Database

from doxygen_to_sqlite.browse.catalog import ROOT
from doxygen_to_sqlite.domain.errors import Error

_LOOPBACK = "127.0.0.1"


class _AnyPath(Database):  # type: ignore[misc]
    """Datasette puts the path in a URI unescaped, so it misreads `#`, `?` and `%`."""

    def connect(self, write: bool = False) -> sqlite3.Connection:
        uri = f"{Path(self.path).absolute().as_uri()}?mode=ro"
        return sqlite3.connect(uri, uri=True, check_same_thread=False)


class _App:
    """Starts a new Datasette when the file is replaced or migrated, as one keeps what it opened."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._state: object = None
        self._datasette: Any = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"] == "/":
            await Response.redirect(ROOT).asgi_send(send)
        elif not self._database.exists():
            gone = f"{self._database} is gone. Crawl into it again, and reload this page."
            await Response.text(gone, status=503).asgi_send(send)
        else:
            await self._current()(scope, receive, send)

    def _current(self) -> Any:
        status = self._database.stat()
        with closing(_AnyPath(None, str(self._database)).connect()) as db:
            state = status.st_dev, status.st_ino, db.execute("pragma user_version").fetchall()
        if state != self._state:
            datasette = Datasette([])
            datasette.remove_database("_memory")
            datasette.add_database(_AnyPath(datasette, str(self._database), is_mutable=True))
            self._state, self._datasette = state, datasette.app()
        return self._datasette


def serve(database: Path, port: int, announce: Callable[[str], None]) -> None:
    """Serves until interrupted. It only reads, and shows what a later crawl writes."""
    rich.reconfigure(quiet=True)  # if it is installed, 0.65 prints a traceback for every 404
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise Error(f"cannot listen on port {port} ({cause}); choose another with --port") from None
    announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}{ROOT}")
    uvicorn.Server(uvicorn.Config(_App(database), lifespan="off", log_level="warning")).run(
        [listener]
    )
