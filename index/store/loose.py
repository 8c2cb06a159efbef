"""Keeps the files that `load` was given, so that it can rebuild their site."""

import sqlite3
import zlib


def kept_files(db: sqlite3.Connection, name: str) -> dict[str, bytes]:
    rows = db.execute(
        "select path, body from _loose_files join sites on sites.id = site_id where name = ?",
        [name],
    )
    return {path: zlib.decompress(body) for path, body in rows}


def keep_files(db: sqlite3.Connection, site_id: int, bodies: dict[str, bytes]) -> None:
    rows = ((site_id, path, zlib.compress(body)) for path, body in bodies.items())
    db.executemany("replace into _loose_files values (?, ?, ?)", rows)
