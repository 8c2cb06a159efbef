"""Opens a database for reading or writing, and refuses one that is not ours."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from ..domain.errors import Error
from .foreign_keys import enforce_foreign_keys
from .migrations import EMPTY, bring_up_to_date, format_of, latest_format
from .releases import mark_newest
from .schema import with_utils

_LOCK_WAIT = 60
_OLDEST_SQLITE = (3, 35)


def _check_sqlite() -> None:
    """Refuses a SQLite that lacks what the schema and the queries need."""
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("create virtual table probe using fts5(text, tokenize = 'trigram')")
        if sqlite3.sqlite_version_info >= _OLDEST_SQLITE:
            return
    except sqlite3.OperationalError:
        pass
    raise Error(
        f"this Python has SQLite {sqlite3.sqlite_version}; use one with 3.35 or later, and FTS5"
    )


def check_can_fill(path: Path) -> None:
    """Refuses a bad destination before a crawl, so that an hour of fetching is not lost."""
    _check_sqlite()
    folder = path.absolute().parent
    if not folder.is_dir():
        raise Error(f"cannot create {path}: the folder {path.parent} does not exist; make it")
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise Error(f"cannot write to {path}; check its permissions and its folder's")
    _format_of_file(path)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Yields one consistent view in the latest format, whatever a crawl does meanwhile."""
    _check_exists(path)
    # Not opened read-only, which could not roll back the journal of a killed crawl.
    with _connected(path) as db:
        db.execute("pragma query_only = on")
        db.execute("begin")
        format_ = _format(db, path)
        if format_ == EMPTY:
            raise Error(f"{path} is empty; fill it with `crawl` or `load`")
        if format_ == latest_format():
            yield db
            return
        with closing(_migrated_copy(db, format_)) as copy:
            db.rollback()
            yield copy


def open_read_only(path: Path) -> sqlite3.Connection:
    """Returns a connection for the caller to keep. It holds no lock, so a crawl can still write."""
    check_can_read(path)
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=_LOCK_WAIT)
    if (format_ := _format(db, path)) == latest_format():
        return db
    with closing(db):
        return _migrated_copy(db, format_)


def check_can_read(path: Path) -> None:
    """Refuses a file that is not ours, before anything is served from it."""
    with reading(path):
        pass


def _migrated_copy(db: sqlite3.Connection, format_: int) -> sqlite3.Connection:
    """Migrates an older file into a nameless temporary one, since reading must not write."""
    copy = sqlite3.connect("", isolation_level=None)
    db.backup(copy)
    copy.execute("begin")
    bring_up_to_date(copy, format_, is_copy=True)
    mark_newest(copy)
    copy.commit()
    copy.execute("pragma query_only = on")
    return copy


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """Yields a transaction, migration included, that is committed only if the block ends well."""
    with _connected(path) as db:
        # A spill saves memory, but takes the exclusive lock early. Only a new file has no readers.
        db.execute(f"pragma cache_spill = {'off' if path.stat().st_size else 'on'}")
        db.execute("pragma page_size = 16384")  # only a new file takes it; it writes faster
        enforce_foreign_keys(db)
        db.execute("begin immediate")
        db.execute("pragma defer_foreign_keys = on")
        bring_up_to_date(db, _format(db, path))
        yield db
        mark_newest(db)
        try:
            db.commit()
        except sqlite3.IntegrityError:
            tables = sorted({row[0] for row in db.execute("pragma foreign_key_check")})
            raise Error(
                f"rows of your table {', '.join(tables)} point at rows that would be deleted, so "
                "nothing was changed; update them, or give that foreign key an ON DELETE action"
            ) from None


def compact(path: Path) -> bool:
    """Writes the file anew, so that no deleted text is left in its free pages or its log.

    Returns False if that could not be done, as when the disk has no room for a second copy.
    """
    try:
        with _connected(path) as db:
            with_utils(db).vacuum()
            db.execute("pragma wal_checkpoint(truncate)")
    except Error:
        return False
    return True


def has_sites(path: Path) -> bool:
    return _format_of_file(path) != EMPTY


def is_older(path: Path) -> bool:
    """Tells whether a file is one of our databases, in an older format."""
    try:
        return EMPTY < _format_of_file(path) < latest_format()
    except Error:
        return False


def _format_of_file(path: Path) -> int:
    if not path.exists():
        return EMPTY
    with _connected(path) as db:
        return _format(db, path)


def changing(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    """Does what `writing` does, but never creates the file."""
    _check_exists(path)
    return writing(path)


def _check_exists(path: Path) -> None:
    _check_sqlite()
    if not path.exists():
        raise Error(f"{path} does not exist; make it with `crawl` or `load`")


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Yields a connection, explains SQLite's errors, and rolls back what was not committed."""
    if path.is_dir():
        raise Error(f"{path} is a folder; DB comes first, and names a database file")
    try:
        db = sqlite3.connect(path.absolute(), timeout=_LOCK_WAIT, isolation_level=None)
        with closing(db):
            yield db
    except sqlite3.DatabaseError as error:
        raise Error(_explain(error, path)) from None


def _format(db: sqlite3.Connection, path: Path) -> int:
    format_ = format_of(db)
    # SQLite takes a file of one byte for an empty database.
    if format_ is None or path.stat().st_size == 1:
        raise Error(f"{path} is not a doxygen-to-sqlite database; choose another file")
    if format_ > latest_format():
        raise Error(f"{path} is from a newer release of doxygen-to-sqlite; upgrade to use it")
    return format_


def _explain(error: sqlite3.DatabaseError, path: Path) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return f"{path} is not a SQLite database; choose another file"
        case sqlite3.SQLITE_BUSY:
            return f"{path} is locked by another crawl or program; run this again when it is done"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"cannot write {path} ({error}), so it is unchanged; check for a full disk"
        case sqlite3.SQLITE_CORRUPT:
            return f"{path} is damaged ({error}); restore it, or crawl into a new file"
    if "foreign key mismatch" in str(error):
        return (
            f"a foreign key of yours names a column that is not unique ({error}), so nothing was "
            "changed; make it point at id"
        )
    return f"cannot use {path}: {error}"
