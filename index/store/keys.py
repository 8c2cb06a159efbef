"""Stores a member's key as a short digest wherever it is a part of another row's key.

A member's key has about 60 characters, and its parameters, links and uses would each hold it twice:
in the row and in the index. A key that is stored in full means the same, as in an older database.
"""

import sqlite3
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import blake2b

from doxygen_to_sqlite.store.tables import Table

_MARK = "\x02"  # starts no other part of a key


def _digest(key: str) -> str:
    return _MARK + b64encode(blake2b(key.encode(), digest_size=9).digest()).decode()


def _is_about_members(table: Table) -> bool:
    return table.name != "members" and not {"members", "_subjects"}.isdisjoint(
        table.targets.values()
    )


def _replaced(key: str, parts: dict[str, str]) -> str:
    return "\t".join([parts.get(part, part) for part in key.split("\t")])


class Keys:
    def __init__(self, member_keys: Iterable[str]) -> None:
        self._digests = {key: _digest(key) for key in member_keys}

    @classmethod
    def of_site(cls, db: sqlite3.Connection, site_id: int) -> "Keys":
        rows = db.execute("select key from members where site_id = ?", [site_id])
        return cls(key for (key,) in rows)

    @cached_property
    def _members(self) -> dict[str, str]:
        return {digest: key for key, digest in self._digests.items()}

    def to_store(self, table: Table, keys: Iterable[str]) -> Iterable[str]:
        return (_replaced(key, self._digests) for key in keys) if _is_about_members(table) else keys

    def read(self, db: sqlite3.Connection, table: Table, site_id: int) -> Iterator[tuple[int, str]]:
        """Each row's id, and its key in full."""
        rows = db.execute(f'select id, key from "{table.name}" where site_id = ?', [site_id])
        for row_id, key in rows.fetchall():
            yield row_id, _replaced(key, self._members) if _MARK in key else key
