"""Writes a site's model over its old rows, by key, so that ids stay and nothing else moves."""

import sqlite3
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import chain
from typing import Any, cast

from sqlite_utils import Database

from index.errors import Error
from index.model import Model
from index.store.sites import SEARCHED, TABLES, Site, site_named

Ids = dict[str | None, int | None]

_MOST_NEWLY_UNREADABLE = 5
_ROWS_AT_ONCE = 200  # each statement pays for AUTOINCREMENT, however many rows it holds

# These change no value. Without them, sqlite3 searches at length for an adapter on every use.
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(type(None), lambda value: value)


def check_source(db: Database, name: str, source: str) -> None:
    old = site_named(db, name)
    if old and old["source"] != source:
        raise Error(f"the site '{name}' was made by `{old['source']}`; choose another with --name")


def write_site(db: Database, name: str, source: str, model: Model, force: bool = False) -> int:
    check_source(db, name, source)
    old = site_named(db, name)
    if old and source == "crawl" and not force:
        _check_is_no_worse(db, old, model)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    values = {"name": name, "source": source, "crawled_at": now, **model.site._asdict()}
    sites = db.table("sites")
    site_id = cast(int, (sites.update(old["id"], values) if old else sites.insert(values)).last_pk)
    ids: dict[str, Ids] = {}
    gone = {table: _write_table(db, table, site_id, getattr(model, table), ids) for table in TABLES}
    for table in reversed(TABLES):
        changed, old_ids = gone[table]
        db.conn.executemany(f'delete from "{table}" where id = ?', [(id_,) for id_ in old_ids])
        if table in SEARCHED and (changed or old_ids):
            db.table(table).rebuild_fts()
    return site_id


def _check_is_no_worse(db: Database, old: Site, model: Model) -> None:
    advice = "crawl in the database was kept; try again later, or replace it with --force"
    if old["complete"] and not model.site.complete:
        first = next(row for row in model.problems.values() if row.kind == "unavailable")
        cause = f"{first.path}: {first.message}"
        raise Error(f"some documents could not be fetched ({cause}), so the complete {advice}")
    # A site that is half copied or half published would take rows, and users' links, with it.
    damaged = {row.path: row for row in model.problems.values() if row.kind == "unreadable"}
    were_read = db.execute(
        "select path from artifacts where site_id = :id"
        " except select path from problems where site_id = :id and kind = 'unreadable'",
        {"id": old["id"]},
    )
    newly = [damaged[path] for (path,) in were_read if path in damaged]
    if len(newly) > _MOST_NEWLY_UNREADABLE:
        cause = f"{newly[0].path}: {newly[0].message}"
        raise Error(f"{len(newly):,} documents have become unreadable ({cause}), so the {advice}")


def _write_table(
    db: Database, table: str, site_id: int, rows: Mapping[str, Any], ids: dict[str, Ids]
) -> tuple[bool, list[int]]:
    """Returns whether it wrote anything, and the ids of the rows that are gone."""
    old = dict(db.execute(f'select key, id from "{table}" where site_id = ?', [site_id]).fetchall())
    [(last_id,)] = db.execute(
        "select ifnull(max(seq), 0) from sqlite_sequence where name = ?", [table]
    )
    # Ids are handed out first, as a row can point at a later row of its own table.
    new_keys = [key for key in rows if key not in old]
    ids[table] = {None: None, **old, **{key: n for n, key in enumerate(new_keys, last_id + 1)}}
    if not rows:
        return False, list(old.values())
    columns = next(iter(rows.values()))._fields
    targets = {key.column: ids.get(key.other_table) for key in db.table(table).foreign_keys}

    def values(keys: list[str]) -> Iterator[tuple[Any, ...]]:
        """Column by column, which leaves the loops to C."""
        cells = zip(columns, zip(*map(rows.__getitem__, keys), strict=True), strict=False)
        stored = [
            map(target.__getitem__, cell) if (target := targets.get(column)) else cell
            for column, cell in cells
        ]
        return zip(*stored, keys, map(ids[table].__getitem__, keys), strict=True)

    names = ", ".join(f'"{column}"' for column in (*columns, "key"))
    marks = ", ".join(f"?{number}" for number in range(1, len(columns) + 2))
    before = db.conn.total_changes
    db.conn.executemany(
        f'update "{table}" set ({names}) = ({marks}) where id = ? and ({names}) is not ({marks})',
        values([key for key in rows if key in old]),
    )
    row = f"({'?, ' * (len(columns) + 2)}{site_id})"
    for start in range(0, len(new_keys), _ROWS_AT_ONCE):
        keys = new_keys[start : start + _ROWS_AT_ONCE]
        db.execute(
            f'insert into "{table}" ({names}, id, site_id) values {", ".join([row] * len(keys))}',
            [*chain.from_iterable(values(keys))],
        )
    return db.conn.total_changes != before, [id_ for key, id_ in old.items() if key not in rows]
