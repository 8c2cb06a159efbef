"""Writes a site's model over its old rows, by key, so that ids stay and nothing else moves."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count, filterfalse
from typing import Any, NamedTuple

from msgspec.structs import asdict

from doxygen_to_sqlite.domain.model import Model
from doxygen_to_sqlite.store.bridges import rebuild_bridges
from doxygen_to_sqlite.store.checksums import is_as_written, keep_checksum
from doxygen_to_sqlite.store.identity import follow_moved_pages
from doxygen_to_sqlite.store.keys import Keys
from doxygen_to_sqlite.store.member_bridges import rebuild_member_bridges
from doxygen_to_sqlite.store.receipts import now
from doxygen_to_sqlite.store.search import index_site, rebuild_indexes, unindex
from doxygen_to_sqlite.store.sites import site_named
from doxygen_to_sqlite.store.tables import TABLES, Table

Ids = dict[str | None, int | None]  # by key
Columns = dict[str, Iterable[Any]]

_ROWS_AT_ONCE = 200  # each statement pays for AUTOINCREMENT, however many rows it holds


class Allocation(NamedTuple):
    """How one table's keys stand to the rows that it has."""

    kept: dict[str, int]
    new: list[str]  # whose ids follow one another
    first_new_id: int
    gone: list[int]

    def ids(self) -> Ids:
        return dict(
            chain([(None, None)], self.kept.items(), zip(self.new, count(self.first_new_id)))
        )


def write_site(db: sqlite3.Connection, name: str, source: str, model: Model) -> int:
    """Returns the site's id."""
    old = site_named(db, name)
    can_unindex = not old or is_as_written(db, old.id)
    if old and can_unindex:
        unindex(db, old.id)
    if old:
        follow_moved_pages(old, model)
    site_id = _write_site_row(db, name, source, model)
    # All ids come first, as a row can point at any table, its own and later ones too.
    keys = Keys(model.members)
    plans = {t.name: _allocate(db, t, site_id, getattr(model, t.attribute), keys) for t in TABLES}
    targets = {name for table in TABLES for name in table.targets.values()}
    ids = {name: plan.ids() for name, plan in plans.items() if name in targets}
    for table in TABLES:
        rows = getattr(model, table.attribute)
        _write_table(db, table, site_id, rows, plans[table.name], ids, keys)
    for table in reversed(TABLES):
        gone = plans[table.name].gone
        db.executemany(f'delete from "{table.name}" where id = ?', [(id_,) for id_ in gone])
    if can_unindex:
        index_site(db, site_id)
    else:
        rebuild_indexes(db)
    rebuild_bridges(db)
    rebuild_member_bridges(db)
    keep_checksum(db, site_id)
    return site_id


def _write_site_row(db: sqlite3.Connection, name: str, source: str, model: Model) -> int:
    values = {"name": name, "source": source, "crawled_at": now(), **asdict(model.site)}
    names, marks = ", ".join(values), ", ".join(f":{column}" for column in values)
    update = f"update sites set ({names}) = ({marks}) where name = :name returning id"
    insert = f"insert into sites ({names}) values ({marks}) returning id"
    [(site_id,)] = db.execute(update, values).fetchall() or db.execute(insert, values).fetchall()
    return int(site_id)


def _allocate(
    db: sqlite3.Connection, table: Table, site_id: int, rows: Mapping[str, Any], keys: Keys
) -> Allocation:
    old = {key: id_ for id_, key in keys.read(db, table, site_id)}
    [(last_id,)] = db.execute(
        "select ifnull(max(seq), 0) from sqlite_sequence where name = ?", [table.name]
    )
    kept = {key: id_ for key, id_ in old.items() if key in rows}
    new = list(filterfalse(old.__contains__, rows))
    return Allocation(kept, new, last_id + 1, [id_ for key, id_ in old.items() if key not in rows])


def _write_table(
    db: sqlite3.Connection,
    table: Table,
    site_id: int,
    rows: Mapping[str, Any],
    plan: Allocation,
    ids: Mapping[str, Ids],
    short: Keys,
) -> None:
    def columns(keys: Collection[str]) -> Columns:
        """Column by column, which leaves the loops to C."""
        records, found = list(map(rows.__getitem__, keys)), Columns(key=short.to_store(table, keys))
        for name, getter in table.getters.items():
            cells, target = map(getter, records), table.targets.get(name)
            found[name] = map(ids[target].__getitem__, cells) if target else cells
        return found

    if plan.kept:
        _update(db, table, columns(plan.kept), plan.kept.values())
    for start in range(0, len(plan.new), _ROWS_AT_ONCE):
        keys = plan.new[start : start + _ROWS_AT_ONCE]
        first = plan.first_new_id + start
        _insert(db, table, site_id, columns(keys), range(first, first + len(keys)))


def _update(db: sqlite3.Connection, table: Table, columns: Columns, ids: Iterable[int]) -> None:
    names = ", ".join(f'"{column}"' for column in columns)
    marks = ", ".join(f"?{number}" for number in range(1, len(columns) + 1))
    db.executemany(
        f'update "{table.name}" set ({names}) = ({marks})'
        f" where id = ? and ({names}) is not ({marks})",
        zip(*columns.values(), ids, strict=True),
    )


def _insert(
    db: sqlite3.Connection, table: Table, site_id: int, columns: Columns, ids: range
) -> None:
    names = ", ".join(f'"{column}"' for column in columns)
    row = f"({'?, ' * (len(columns) + 1)}{site_id})"
    db.execute(
        f'insert into "{table.name}" ({names}, id, site_id) values {", ".join([row] * len(ids))}',
        [*chain.from_iterable(zip(*columns.values(), ids, strict=True))],
    )
