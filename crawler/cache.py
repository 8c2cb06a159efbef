"""Keeps what was downloaded, compressed, in a SQLite file that may be lost at any time."""

import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_RESUME_WITHIN = 24 * 3600
_LARGEST_BATCH = 64
_SETUP = """
pragma journal_mode = wal;
pragma synchronous = off;
create table if not exists documents (
    key blob primary key, url text, etag text, modified text, body blob, seal integer);
-- Apart, so that confirming a document does not write its body again.
create table if not exists checks (key blob primary key, at real) without rowid;
create table if not exists unfinished (key blob primary key, started real);
"""


class Entry(NamedTuple):
    url: str  # after redirects
    body: bytes | None  # None: the host said that there is no such document
    etag: str | None = None
    modified: str | None = None
    is_fresh: bool = False  # already checked by the run that we are resuming


def _key(url: str) -> bytes:
    """A hash of the URL, because a query string can hold a token."""
    return hashlib.sha256(url.encode(errors="replace")).digest()[:16]


def _seal(key: bytes, url: object, etag: object, modified: object, packed: object) -> int:
    """A checksum of a row, as SQLite does not notice a changed byte. A body has zlib's own."""
    return zlib.crc32(ascii((url, etag, modified, packed is None)).encode(), zlib.crc32(key))


class Cache:
    """Writes nothing before `begin`, so that a wrong address leaves no file behind."""

    def __init__(self, path: Path, address: str) -> None:
        self._path = path
        self._run = _key(address)
        self._connection: sqlite3.Connection | None = None
        self._held: list[tuple[str, tuple[object, ...]]] = []
        self._writes = 0
        self._has_begun = False
        if path.exists():
            self._connect()
        row = self._execute("select started from unfinished where key = ?", (self._run,))
        resumable = row and isinstance(row[0], float) and 0 <= time.time() - row[0] < _RESUME_WITHIN
        self._started: float = row[0] if row and resumable else time.time()

    def begin(self) -> None:
        if not self._connection:
            self._connect()
        self._has_begun = True
        self._write("replace into unfinished values (?, ?)", (self._run, self._started))

    def finish(self) -> None:
        """The next run starts afresh, and checks every document with the host."""
        self._write("delete from unfinished where key = ?", (self._run,))

    def prune(self, root: str, spared: Sequence[str], keep_used: bool = True) -> None:
        """Drops what lies under `root`, unless it is one of the `spared` sites' own."""
        self._flush()
        inner = json.dumps([other for other in spared if other.startswith(root)])
        self._execute(
            """delete from documents where instr(url, ?1) = 1
            and not exists (select 1 from json_each(?2) where instr(url, value) = 1)
            and key not in (select key from checks where ?3 and at >= ?4)""",
            (root, inner, keep_used, self._started),
        )
        self._execute("delete from checks where key not in (select key from documents)", ())

    def close(self) -> None:
        self._flush()
        self._disconnect()

    def get(self, url: str) -> Entry | None:
        key = _key(url)
        row = self._execute(
            "select url, etag, modified, body, seal, at >= ?"
            " from documents join checks using (key) where key = ?",
            (self._started, key),
        )
        if not row:
            return None
        final, etag, modified, packed, seal, is_fresh = row
        if seal != _seal(key, final, etag, modified, packed):
            return None
        try:
            body = None if packed is None else zlib.decompress(packed)
        except (zlib.error, TypeError):
            return None
        return Entry(final, body, etag, modified, bool(is_fresh))

    def put(self, url: str, entry: Entry) -> None:
        packed = None if entry.body is None else zlib.compress(entry.body, 1)
        values = _key(url), entry.url.partition("?")[0], entry.etag, entry.modified, packed
        self._write("replace into documents values (?, ?, ?, ?, ?, ?)", (*values, _seal(*values)))
        self.confirm(url)

    def confirm(self, url: str) -> None:
        self._write("replace into checks values (?, ?)", (_key(url), time.time()))

    def _write(self, sql: str, values: tuple[object, ...]) -> None:
        self._held.append((sql, values))
        self._writes += 1
        # In batches, but a kill loses at most a hundredth of the work.
        if len(self._held) > min(self._writes // 100, _LARGEST_BATCH):
            self._flush()

    def _flush(self) -> None:
        if self._has_begun:
            held, self._held = self._held, []
            for sql, values in (("begin immediate", ()), *held, ("commit", ())):
                self._execute(sql, values)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _execute(self, sql: str, values: tuple[object, ...]) -> sqlite3.Row | None:
        """Runs a statement. A full disk or a damaged file costs a download, never the crawl."""
        if self._connection:
            try:
                row: sqlite3.Row | None = self._connection.execute(sql, values).fetchone()
                return row
            except (sqlite3.DatabaseError, UnicodeError) as error:
                if _is_damage(error):
                    self._start_again()
                else:
                    self._disconnect()  # which rolls back, and frees the lock
        return None

    def _connect(self, may_discard: bool = True) -> None:
        try:
            self._connection = sqlite3.connect(self._path, isolation_level=None, timeout=30)
            self._connection.executescript(_SETUP)
        except (sqlite3.DatabaseError, UnicodeError) as error:
            self._disconnect()
            if may_discard and _is_damage(error):
                self._start_again()

    def _start_again(self) -> None:
        self._disconnect()
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()
        self._connect(may_discard=False)


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
