"""Gives each row of a model its id: the one that it has, or else one that was never used."""

import sqlite3
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from ..domain.registry import Model
from .keys import stored_keys
from .tables import Table, table_named


class Allocation(NamedTuple):
    ids: Sequence[int]  # in the order of the model's rows
    first_new_id: int
    gone: list[int]


class Allocator:
    """Allocates ids. Ask for every table's before any is written, as rows point across tables."""

    def __init__(self, db: sqlite3.Connection, site_id: int, model: Model) -> None:
        self._db, self._site_id, self._model = db, site_id, model
        self._allocations: dict[str, Allocation] = {}
        self._ids: dict[str, dict[str | None, int | None]] = {}

    def allocation(self, table: Table) -> Allocation:
        if table.name not in self._allocations:
            self._allocations[table.name] = self._allocate(table)
        return self._allocations[table.name]

    def cells(self, table: Table, column: str, rows: Iterable[Any]) -> Iterable[Any]:
        """Returns a column as it is stored, with ids in place of keys."""
        cells, target = map(table.getters[column], rows), table.targets.get(column)
        return map(self._ids_by_key(target).__getitem__, cells) if target else cells

    def _ids_by_key(self, name: str) -> dict[str | None, int | None]:
        if name not in self._ids:
            table = table_named(name)
            keys, ids = getattr(self._model, table.attribute), self.allocation(table).ids
            self._ids[name] = dict(chain([(None, None)], zip(keys, ids, strict=True)))
        return self._ids[name]

    def _allocate(self, table: Table) -> Allocation:
        sql = "select ifnull(max(seq), 0) + 1 from sqlite_sequence where name = ?"
        [(first,)] = self._db.execute(sql, [table.name])
        rows, old = table.rows_in(self._model), self._stored(table)
        if not old:
            return Allocation(range(first, first + len(rows)), first, [])
        names: Iterable[Hashable] = getattr(self._model, table.attribute)
        if table.identity:
            names = zip(*(self.cells(table, name, rows) for name in table.identity), strict=True)
        unclaimed, new = {name: row_id for row_id, name in old.items()}, count(first)
        ids = [unclaimed.pop(name, None) or next(new) for name in names]
        return Allocation(ids, first, sorted(old.keys() - ids))

    def _stored(self, table: Table) -> dict[int, Any]:
        """Maps each stored row's id to its key, or to its identifying columns."""
        if not table.identity:
            return stored_keys(self._db, table, self._site_id)
        sql = f'select id, {", ".join(table.identity)} from "{table.name}" where site_id = ?'
        return {row[0]: row[1:] for row in self._db.execute(sql, [self._site_id])}
