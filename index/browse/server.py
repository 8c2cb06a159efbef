"""Runs Datasette, with `/` leading to the overview."""

import os
import re
import socket
import sqlite3
from collections.abc import Callable
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import pygraphviz  # noqa: F401  # so that its absence is reported now, and not on each graph
import rich
import uvicorn
from datasette import Response
from datasette.app import Datasette
from datasette.database import Database

from ..domain.errors import Error, WrongUsage
from .catalog import ROOT

_THIS_MACHINE = re.compile(rb"(?:(?:[\w-]+\.)*localhost\.?|127(?:\.\d+){3}|\[::1\])(?::\d+)?", re.I)


class _AnyPath(Database):  # type: ignore[misc]
    """Opens a file whose path has `#`, `?` or `%`, which Datasette would misread in a URI."""

    def connect(self, write: bool = False) -> sqlite3.Connection:
        uri = f"{Path(self.path).absolute().as_uri()}?mode=ro"
        return sqlite3.connect(uri, uri=True, check_same_thread=False)


class _App:
    """Starts a new Datasette when the file is replaced or migrated, as one keeps what it opened."""

    def __init__(self, database: Path, is_private: bool) -> None:
        self._database, self._is_private = database, is_private
        self._state: object = None
        self._datasette: Any = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A web page can point its own name at 127.0.0.1, and then read what is served there.
        host = dict(scope["headers"]).get(b"host", b"")
        if self._is_private and not _THIS_MACHINE.fullmatch(host):
            refusal = "This server answers only to localhost. To share it, use serve --host."
            await Response.text(refusal, status=403).asgi_send(send)
        elif scope["path"] == "/":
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


def serve(
    database: Path,
    host: str,
    port: int,
    announce: Callable[[str], None],
    warn: Callable[[str], None],
) -> None:
    """Serves until interrupted. It only reads, and shows what a later crawl writes."""
    rich.reconfigure(quiet=True)  # if it is installed, 0.65 prints a traceback for every 404
    listener = _listen(host.strip().strip("[]"), port)
    address, port = listener.getsockname()[:2]
    is_private = ip_address(address).is_loopback
    if not is_private:
        warn(f"anyone who can reach port {port} of {address} can read all of {database}")
    if ip_address(address).is_unspecified:  # it stands for every address, and no browser opens it
        address = "::1" if ":" in address else "127.0.0.1"
    announce(f"http://{f'[{address}]' if ':' in address else address}:{port}{ROOT}")
    config = uvicorn.Config(_App(database, is_private), lifespan="off", log_level="warning")
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host:  # which, from an unset variable, would mean every address
        raise WrongUsage("--host is empty; give an address, such as 0.0.0.0 for all")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Error(
            f"cannot listen on port {port} of {host} ({cause}); choose another --port or --host"
        ) from None
