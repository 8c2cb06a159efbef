"""Runs Datasette on loopback, with `/` leading to the overview."""

import os
import socket
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pygraphviz  # noqa: F401  # so that its absence is reported now, and not on each graph
import uvicorn
from datasette import Response
from datasette.app import Datasette

from index.browse.catalog import ROOT
from index.domain.errors import Error

_LOOPBACK = "127.0.0.1"


def serve(database: Path, port: int, announce: Callable[[str], None]) -> None:
    """Datasette reads through read-only connections, and still sees what a later crawl writes."""
    # Finding rich installed, 0.65 prints a traceback for every 404, and fails on some.
    vars(import_module("datasette.handle_exception"))["rich"] = None
    datasette = Datasette([str(database)]).app()

    async def app(scope: Any, receive: Any, send: Any) -> None:
        if scope.get("path") == "/":
            await Response.redirect(ROOT).asgi_send(send)
        else:
            await datasette(scope, receive, send)

    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise Error(f"cannot listen on port {port} ({cause}); choose another with --port") from None
    announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}{ROOT}")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
