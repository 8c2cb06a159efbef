"""Notices that somebody has edited a site's rows since we wrote them."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from ..domain.model import SiteRow
from .tables import TABLES, Table

_NOT_READ = ("address", "options", "is_snapshot")  # from the site


class Checksum:
    """Digests a site's rows: our own columns, and not those that a user has added.

    It is taken while the rows are written, which is quicker than reading them back.
    """

    def __init__(self, db: sqlite3.Connection, site_id: int) -> None:
        self._db, self._site_id = db, site_id
        self._digests: dict[tuple[str, str], Any] = defaultdict(hashlib.sha256)

    def add(self, table: Table, columns: Mapping[str, Sequence[Any]]) -> None:
        """Takes some rows, in order of id. Where the batches end makes no difference."""
        for name in ("id", *table.getters):
            digest = self._digests[table.name, name]
            digest.update(memoryview(msgspec.json.encode(columns[name]))[1:-1])
            digest.update(b",")

    def value(self) -> str:
        read = (field for field in SiteRow.__struct_fields__ if field not in _NOT_READ)
        about = self._db.execute(
            f"select {', '.join(read)} from sites where id = ?", [self._site_id]
        )
        columns = sorted((name, digest.digest()) for name, digest in self._digests.items())
        return hashlib.sha256(repr((about.fetchall(), columns)).encode()).hexdigest()

    def keep(self) -> None:
        self._db.execute("replace into _checksums values (?, ?)", [self._site_id, self.value()])


def is_as_written(db: sqlite3.Connection, site_id: int) -> bool:
    """Tells whether a site's rows match their checksum. Before 0.3, none was kept."""
    kept = db.execute("select checksum from _checksums where site_id = ?", [site_id]).fetchall()
    try:
        return bool(kept) and kept[0][0] == _read_checksum(db, site_id)
    except sqlite3.OperationalError as error:
        if "UTF-8" in str(error):  # which we never write
            return False
        raise


def _read_checksum(db: sqlite3.Connection, site_id: int) -> str:
    checksum = Checksum(db, site_id)
    for table in TABLES:
        names = ("id", *table.getters)
        ends = f"select min(id), max(id) from {table.name} where site_id = ?"
        sql = f"""select "{'", "'.join(names)}" from {table.name}
            where id between ? and ? and +site_id = ? order by id"""
        cursor = db.execute(sql, [*db.execute(ends, [site_id]).fetchall()[0], site_id])
        while rows := cursor.fetchmany(table.rows_at_once):
            checksum.add(table, dict(zip(names, zip(*rows, strict=True), strict=True)))
    return checksum.value()
