"""Keeps what Datasette's hooks ask for again and again, for the length of one request."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_CURRENT: ContextVar[dict[object, Any]] = ContextVar("doxygen_request_cache")


def request_cache() -> dict[object, Any]:
    """Returns the cache of this request. Outside of one, nothing is kept."""
    return _CURRENT.get({})


@contextmanager
def new_request_cache() -> Iterator[None]:
    """Gives the block a cache of its own, and closes the connections that it put there."""
    token = _CURRENT.set({})
    try:
        yield
    finally:
        for value in _CURRENT.get().values():
            if isinstance(value, sqlite3.Connection):
                value.close()
        _CURRENT.reset(token)
