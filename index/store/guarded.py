"""Lets somebody else's SQL read the database, and do nothing else."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from index.domain.errors import Error

SECONDS = 3
_LARGEST_VALUE = 10_000_000
_READING_PRAGMAS = """data_version table_info table_xinfo table_list index_list index_info
    foreign_key_list""".split()
_REFUSED = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION)


def _authorise(action: int, name: str | None, *_: str | None) -> int:
    """Writing is already stopped by `query_only`, which this keeps on."""
    is_setting = action == sqlite3.SQLITE_PRAGMA and (name or "").lower() not in _READING_PRAGMAS
    return sqlite3.SQLITE_DENY if is_setting or action in _REFUSED else sqlite3.SQLITE_OK


@contextmanager
def guarded(db: sqlite3.Connection) -> Iterator[None]:
    """For a connection from `reading`, which is of no other use afterwards."""
    deadline = time.monotonic() + SECONDS
    db.set_authorizer(_authorise)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_VALUE)
    db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    try:
        yield
    except sqlite3.Error as error:
        is_late = time.monotonic() > deadline
        cause = f"it ran for more than {SECONDS} seconds" if is_late else error
        raise Error(f"the query failed ({cause}); give one statement that only reads") from None
