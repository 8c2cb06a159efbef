"""Opens a database for reading or writing, and refuses one that is not ours."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from index.errors import Error
from index.store.schema import APPLICATION_ID, bring_up_to_date, current_version

_LOCK_WAIT = 60


def check_is_ours(path: Path) -> None:
    with _connected(path) as db:
        _version(db, path)


@contextmanager
def reading(path: Path) -> Iterator[Database]:
    """One consistent view, whatever a crawl does meanwhile."""
    _check_exists(path)
    with _connected(path) as db:
        version = _version(db, path)
        if version == 0:
            raise Error(f"{path} is empty; fill it with `crawl` or `load`")
        if version < current_version():
            with writing(path):
                pass
        # Not opened read-only, which could not roll back the journal of a killed crawl.
        db.execute("pragma query_only = on")
        db.begin()
        yield db


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """One transaction. The file changes only if the block ends well."""
    with _connected(path) as db:
        db.execute("pragma foreign_keys = on")
        # A spill takes the exclusive lock early, which would shut out readers such as Datasette.
        db.execute("pragma cache_spill = off")
        db.execute("pragma page_size = 16384")  # only a new file takes it; it writes faster
        db.execute("begin immediate")
        db.execute("pragma defer_foreign_keys = on")
        bring_up_to_date(db, _version(db, path))
        yield db
        try:
            db.commit()
        except sqlite3.IntegrityError:
            tables = sorted({row[0] for row in db.execute("pragma foreign_key_check")})
            raise Error(
                f"rows of your table {', '.join(tables)} point at rows that would be deleted, so "
                "nothing was changed; update them, or give that foreign key an ON DELETE action"
            ) from None


def changing(path: Path) -> AbstractContextManager[Database]:
    """Like `writing`, but never creates the file."""
    _check_exists(path)
    return writing(path)


def _check_exists(path: Path) -> None:
    if not path.exists():
        raise Error(f"{path} does not exist; make it with `crawl` or `load`")


@contextmanager
def _connected(path: Path) -> Iterator[Database]:
    """Closing rolls back whatever was not committed."""
    if path.is_dir():
        raise Error(f"{path} is a folder; DB comes first, and names a database file")
    try:
        with closing(sqlite3.connect(path.absolute(), timeout=_LOCK_WAIT)) as connection:
            yield Database(connection, recursive_triggers=False, execute_plugins=False)
    except sqlite3.DatabaseError as error:
        raise Error(_explain(error, path)) from None


def _version(db: Database, path: Path) -> int:
    """0 for an empty database."""
    [(application, version, objects)] = db.execute(
        "select *, (select count(*) from sqlite_master)"
        " from pragma_application_id, pragma_user_version"
    )
    if application == APPLICATION_ID and version > current_version():
        raise Error(f"{path} is from a newer release of doxygen-to-sqlite; upgrade to use it")
    if application == APPLICATION_ID and version > 0:
        return int(version)
    # SQLite takes a file of one byte for an empty database.
    if objects or application or path.stat().st_size == 1:
        raise Error(f"{path} is not a doxygen-to-sqlite database; choose another file")
    return 0


def _explain(error: sqlite3.DatabaseError, path: Path) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return f"{path} is not a SQLite database; choose another file"
        case sqlite3.SQLITE_BUSY:
            return f"{path} is locked by another crawl or program; run this again when it is done"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"cannot write {path} ({error}), so it is unchanged; is the disk full?"
        case sqlite3.SQLITE_CORRUPT:
            return f"{path} is damaged ({error}); restore it, or crawl into a new file"
    if "trigram" in str(error) or "fts5" in str(error):
        return f"this Python has SQLite {sqlite3.sqlite_version}; we need 3.35 or later, with FTS5"
    return f"cannot use {path}: {error}"
