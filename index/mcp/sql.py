"""Runs an assistant's SQL in a process of its own, which may read the database and nothing else.

SQLite cannot be interrupted inside one long function call, so only ending a process is a limit.
"""

import json
import os
import sqlite3
import subprocess
import sys
import threading
from itertools import chain
from pathlib import Path

from ..domain.errors import Error
from ..store.database import reading
from ..store.sites import all_sites, choose_site
from .paging import paged, row_line

SECONDS = 3
_MEGABYTES = 200
_LARGEST_VALUE = 10_000_000
_TIMED_OUT = 124
_READING_PRAGMAS = """data_version table_info table_xinfo table_list index_list index_info
    foreign_key_list""".split()
_REFUSED = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION)
_WHEN_EMPTY = "An empty table may be one that the site does not show: see `completeness`."


def run_sql(path: Path, query: str, site: str | None, page: int) -> str:
    request = json.dumps([str(path), query, site, page])
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=request, capture_output=True, text=True)
    if done.returncode:
        is_late = done.returncode == _TIMED_OUT
        raise _failure(f"it ran for more than {SECONDS} seconds" if is_late else "its process died")
    answer: dict[str, str] = json.loads(done.stdout)
    if "error" in answer:
        raise Error(answer["error"])
    return answer["text"]


def _failure(cause: object) -> Error:
    return Error(f"the query failed ({cause}); give one statement that only reads")


def _authorise(action: int, name: str | None, *_: str | None) -> int:
    """Allows only reading. `query_only` already stops writing, and this keeps it on."""
    is_setting = action == sqlite3.SQLITE_PRAGMA and (name or "").lower() not in _READING_PRAGMAS
    return sqlite3.SQLITE_DENY if is_setting or action in _REFUSED else sqlite3.SQLITE_OK


def _answer(path: str, query: str, site: str | None, page: int) -> str:
    with reading(Path(path)) as db:
        sites = [choose_site(db, site)] if site else all_sites(db)
        values = {"site": sites[0].name, "site_id": sites[0].id} if len(sites) == 1 else {}
        db.execute(f"pragma hard_heap_limit = {_MEGABYTES * 2**20}")
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_VALUE)
        db.set_authorizer(_authorise)
        timer = threading.Timer(SECONDS, os._exit, [_TIMED_OUT])
        timer.daemon = True
        timer.start()
        try:
            rows = db.execute(query, values)
            head, first = (
                row_line(column[0] for column in rows.description or ()),
                rows.fetchmany(1),
            )
            notes = [] if first else [_WHEN_EMPTY]
            return paged(map(row_line, chain(first, rows)), page, head, notes)
        except MemoryError:
            raise _failure(f"it needs more than {_MEGABYTES} MB") from None
        except (sqlite3.Error, ValueError) as error:
            if "parameter :site" in str(error):
                raise Error("the query has :site, and there are several; give `site`") from None
            raise _failure(error) from None


if __name__ == "__main__":
    try:
        print(json.dumps({"text": _answer(*json.load(sys.stdin))}))
    except Error as error:
        print(json.dumps({"error": str(error)}))
