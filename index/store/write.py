"""Writes a site's model over its old rows, by key, so that ids stay and nothing else moves."""

import sqlite3
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import asdict

from index.domain.model import Model
from index.store.bridges import rebuild_bridges
from index.store.receipts import now
from index.store.search import reindex, unindex
from index.store.tables import TABLES, Table

_ROWS_AT_ONCE = 200  # each statement pays for AUTOINCREMENT, however many rows it holds


class Allocation(NamedTuple):
    """How one table's keys stand to the rows that it has."""

    ids: dict[str | None, int | None]
    kept: list[str]
    new: list[str]
    gone: list[int]


def write_site(db: sqlite3.Connection, name: str, source: str, model: Model) -> int:
    """Returns the site's id."""
    site_id = _write_site_row(db, name, source, model)
    # All ids come first, as a row can point at any table, its own and later ones too.
    plans = {t.name: _allocate(db, t, site_id, getattr(model, t.attribute)) for t in TABLES}
    for table in TABLES:
        unindex(db, table, site_id)
        _write_table(db, table, site_id, getattr(model, table.attribute), plans)
    for table in reversed(TABLES):
        gone = plans[table.name].gone
        db.executemany(f'delete from "{table.name}" where id = ?', [(id_,) for id_ in gone])
        reindex(db, table, site_id)
    rebuild_bridges(db)
    return site_id


def _write_site_row(db: sqlite3.Connection, name: str, source: str, model: Model) -> int:
    values = {"name": name, "source": source, "crawled_at": now(), **asdict(model.site)}
    names, marks = ", ".join(values), ", ".join(f":{column}" for column in values)
    update = f"update sites set ({names}) = ({marks}) where name = :name returning id"
    insert = f"insert into sites ({names}) values ({marks}) returning id"
    [(site_id,)] = db.execute(update, values).fetchall() or db.execute(insert, values).fetchall()
    return int(site_id)


def _allocate(
    db: sqlite3.Connection, table: Table, site_id: int, rows: Mapping[str, Any]
) -> Allocation:
    old = dict(db.execute(f'select key, id from "{table.name}" where site_id = ?', [site_id]))
    [(last_id,)] = db.execute(
        "select ifnull(max(seq), 0) from sqlite_sequence where name = ?", [table.name]
    )
    kept = {key: old[key] for key in rows if key in old}
    new = [key for key in rows if key not in old]
    ids: dict[str | None, int | None] = {None: None}
    ids.update(kept.items())
    ids.update((key, id_) for id_, key in enumerate(new, last_id + 1))
    return Allocation(ids, list(kept), new, [id_ for key, id_ in old.items() if key not in rows])


def _write_table(
    db: sqlite3.Connection,
    table: Table,
    site_id: int,
    rows: Mapping[str, Any],
    plans: Mapping[str, Allocation],
) -> None:
    plan = plans[table.name]

    def values(keys: list[str]) -> Iterator[tuple[Any, ...]]:
        """Column by column, which leaves the loops to C."""
        records, columns = [rows[key] for key in keys], []
        for name, getter in table.getters.items():
            cells, target = map(getter, records), table.targets.get(name)
            columns.append(map(plans[target].ids.__getitem__, cells) if target else cells)
        return zip(*columns, keys, map(plan.ids.__getitem__, keys), strict=True)

    names = ", ".join(f'"{column}"' for column in (*table.getters, "key"))
    marks = ", ".join(f"?{number}" for number in range(1, len(table.getters) + 2))
    db.executemany(
        f'update "{table.name}" set ({names}) = ({marks})'
        f" where id = ? and ({names}) is not ({marks})",
        values(plan.kept),
    )
    row = f"({'?, ' * (len(table.getters) + 2)}{site_id})"
    for start in range(0, len(plan.new), _ROWS_AT_ONCE):
        keys = plan.new[start : start + _ROWS_AT_ONCE]
        db.execute(
            f'insert into "{table.name}" ({names}, id, site_id)'
            f" values {', '.join([row] * len(keys))}",
            [*chain.from_iterable(values(keys))],
        )
