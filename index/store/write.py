"""Writes a site's model over its old rows, so that ids stay and nothing else moves."""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

from msgspec.structs import asdict

from ..domain.registry import Model
from .allocation import Allocator
from .bridges import rebuild_bridges
from .checksums import Checksum, is_as_written
from .identity import follow_moved_pages
from .keys import key_to_store
from .member_bridges import rebuild_member_bridges
from .receipts import now
from .search import index_site, rebuild_indexes, unindex
from .sites import site_named
from .tables import TABLES, Table

Columns = dict[str, list[Any]]
Batch = tuple[Table, Columns]


def write_site(db: sqlite3.Connection, name: str, source: str, model: Model) -> int:
    """Writes a site's rows, brings the indexes and bridges up to date, and returns its id."""
    old = site_named(db, name)
    can_unindex = not old or is_as_written(db, old.id)
    if old and can_unindex:
        unindex(db, old.id)
    if old:
        follow_moved_pages(old, model)
    site_id = _write_site_row(db, name, source, model)
    allocator, checksum = Allocator(db, site_id, model), Checksum(db, site_id)
    allocations = {table: allocator.allocation(table) for table in TABLES}

    def prepared() -> Iterator[Batch]:
        for table in TABLES:
            for columns in _batches(table, model, allocator):
                checksum.add(table, columns)
                yield table, columns

    for table, columns in _one_ahead(prepared()):
        if columns["id"][0] < allocations[table].first_new_id:
            _update(db, table, columns)
        else:
            _insert(db, table, site_id, columns)
    for table, allocation in reversed(allocations.items()):
        gone = [(row_id,) for row_id in allocation.gone]
        db.executemany(f'delete from "{table.name}" where id = ?', gone)
    if can_unindex:
        index_site(db, site_id)
    else:
        rebuild_indexes(db)
    rebuild_bridges(db)
    rebuild_member_bridges(db)
    checksum.keep()
    return site_id


def _write_site_row(db: sqlite3.Connection, name: str, source: str, model: Model) -> int:
    values = {"name": name, "source": source, "crawled_at": now(), **asdict(model.site)}
    names, marks = ", ".join(values), ", ".join(f":{column}" for column in values)
    update = f"update sites set ({names}) = ({marks}) where name = :name returning id"
    insert = f"insert into sites ({names}) values ({marks}) returning id"
    [(site_id,)] = db.execute(update, values).fetchall() or db.execute(insert, values).fetchall()
    return int(site_id)


def _one_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Prepares each batch while SQLite, which lets other threads run, writes the one before."""
    with ThreadPoolExecutor(1) as helper:
        coming = helper.submit(next, batches, None)
        while batch := coming.result():
            coming = helper.submit(next, batches, None)
            yield batch


def _batches(table: Table, model: Model, allocator: Allocator) -> Iterator[Columns]:
    """Yields rows in order of id, each batch all old or all new. Columns leave the loops to C."""
    rows, (ids, first_new_id, _) = table.rows_in(model), allocator.allocation(table)
    keys = [] if table.identity else list(getattr(model, table.attribute))
    order = (
        range(len(ids)) if isinstance(ids, range) else sorted(range(len(ids)), key=ids.__getitem__)
    )
    kept = bisect_left(order, first_new_id, key=ids.__getitem__)
    for part in (order[:kept], order[kept:]):
        for start in range(0, len(part), table.rows_at_once):
            places = part[start : start + table.rows_at_once]
            batch = list(map(rows.__getitem__, places))
            columns: Columns = {"id": list(map(ids.__getitem__, places))}
            if keys:
                own = map(keys.__getitem__, places)
                columns["key"] = list(map(partial(key_to_store, table), own, batch, columns["id"]))
            elif table.has_key:
                columns["key"] = columns["id"]
            columns |= {name: list(allocator.cells(table, name, batch)) for name in table.getters}
            for name in table.flags:
                columns[name] = [None if flag is None else int(flag) for flag in columns[name]]
            yield columns


def _update(db: sqlite3.Connection, table: Table, columns: Columns) -> None:
    names = ", ".join(f'"{column}"' for column in list(columns)[1:])
    marks = ", ".join(f"?{number}" for number in range(2, len(columns) + 1))
    db.executemany(
        f'update "{table.name}" set ({names}) = ({marks})'
        f" where id = ?1 and ({names}) is not ({marks})",
        zip(*columns.values(), strict=True),
    )


def _insert(db: sqlite3.Connection, table: Table, site_id: int, columns: Columns) -> None:
    """Inserts a batch with one statement, as each statement pays for AUTOINCREMENT."""
    size = len(columns["id"])
    # Python takes several times as long to bind None as to bind anything else.
    filled = {name: cells for name, cells in columns.items() if cells.count(None) < size}
    names = ", ".join(f'"{column}"' for column in filled)
    row = f"({'?, ' * len(filled)}{site_id})"
    db.execute(
        f'insert into "{table.name}" ({names}, site_id) values {", ".join([row] * size)}',
        [*chain.from_iterable(zip(*filled.values(), strict=True))],
    )
