"""Keeps what was downloaded, compressed, in a SQLite file that may be lost at any time."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_LARGEST_BATCH = 64
_SETUP = """
pragma journal_mode = wal;
pragma synchronous = off;
create table if not exists documents (
    key blob primary key, url text, etag text, modified text, body blob, seal integer);
-- The pages that led to a tree. They can lie outside it, and --offline needs them.
create table if not exists landings (root text, key blob, primary key (root, key)) without rowid;
"""


class CachedDocument(NamedTuple):
    url: str  # after redirects
    body: bytes | None  # None: the host said that there is no such document
    etag: str | None = None
    modified: str | None = None
    is_fresh: bool = False  # the host has sent or confirmed it during this run


def _key(url: str) -> bytes:
    """Hashes a URL, because its query can hold a token."""
    return hashlib.sha256(url.encode(errors="replace")).digest()[:16]


def _seal(key: bytes, url: object, etag: object, modified: object, packed: object) -> int:
    """Returns a row's checksum, as SQLite does not notice a changed byte. A body has zlib's."""
    return zlib.crc32(ascii((url, etag, modified, packed is None)).encode(), zlib.crc32(key))


class Cache:
    """Stores documents. It writes nothing before `begin`, so a wrong address leaves no file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._held: list[tuple[str, tuple[object, ...]]] = []
        self._writes = 0
        self._has_begun = False
        self._fresh: set[bytes] = set()
        if path.exists():
            self._connect()

    def begin(self, root: str) -> None:
        """Starts writing once the tree is found, and notes the pages that led to it."""
        if not self._connection:
            self._connect()
        self._held += [("replace into landings values (?, ?)", (root, k)) for k in self._fresh]
        self._has_begun = True
        self._flush()

    def prune(self, root: str, other_roots: Sequence[str]) -> None:
        """Drops what lies under `root`, unless this run used it or another site may."""
        self._flush()
        self._execute(
            """delete from documents where instr(url, ?1) = 1
            and not exists (select 1 from json_each(?2) where instr(url, value) = 1)
            and hex(key) not in (select value from json_each(?3))
            and key not in (
                select key from landings where root in (select value from json_each(?4)))""",
            (
                root,
                json.dumps([other for other in other_roots if other.startswith(root)]),
                json.dumps([key.hex().upper() for key in self._fresh]),
                json.dumps(list(other_roots)),
            ),
        )

    def keep_only(self, roots: Sequence[str], forgotten: str | None) -> None:
        """Erases every trace of all but these trees. The `forgotten` one may lie inside them."""
        kept = (json.dumps(list(roots)),)
        if forgotten and forgotten not in roots:
            # A tree's landings can be pages of a tree around it; an archive is nobody else's.
            if forgotten.endswith("/"):
                self.prune(forgotten, roots)
            else:
                self._execute(
                    """delete from documents
                    where key in (select key from landings where root = ?2) and key not in (
                        select l.key from landings l join json_each(?1) j on j.value = l.root)""",
                    (*kept, forgotten),
                )
        self._execute(
            "delete from landings where root not in (select value from json_each(?))", kept
        )
        self._execute(
            """delete from documents where key not in (select key from landings)
            and not exists (
                select 1 from json_each(?) where value like '%/' and instr(url, value) = 1)""",
            kept,
        )
        self._execute("vacuum", ())
        self._execute("pragma wal_checkpoint(truncate)", ())
        if not (roots and self._connection):  # a failed statement has closed it
            self._delete_files()

    def close(self) -> None:
        self._flush()
        self._disconnect()

    def get(self, url: str) -> CachedDocument | None:
        key = _key(url)
        sql = "select url, etag, modified, body, seal from documents where key = ?"
        if not (row := self._execute(sql, (key,))):
            return None
        final, etag, modified, packed, seal = row
        if seal != _seal(key, final, etag, modified, packed):
            return None
        try:
            body = None if packed is None else zlib.decompress(packed)
        except (zlib.error, TypeError):
            return None
        return CachedDocument(final, body, etag, modified, key in self._fresh)

    def put(self, url: str, entry: CachedDocument) -> None:
        packed = None if entry.body is None else zlib.compress(entry.body, 1)
        values = _key(url), entry.url.partition("?")[0], entry.etag, entry.modified, packed
        self._write("replace into documents values (?, ?, ?, ?, ?, ?)", (*values, _seal(*values)))
        self.confirm(url)

    def confirm(self, url: str) -> None:
        self._fresh.add(_key(url))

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
        self._delete_files()
        self._connect(may_discard=False)

    def _delete_files(self) -> None:
        self._disconnect()
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
