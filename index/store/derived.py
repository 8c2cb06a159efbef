"""Works out, for the sites of a migrated database, the rows that their release did not store."""

import sqlite3
from collections.abc import Iterable

from ..domain.directories import top_files
from ..domain.metrics import measure_directories, recount_published
from ..domain.registry import Model
from .keys import stored_keys
from .sites import all_sites
from .tables import table_named

_DERIVED = "directory_edges directory_includes directory_metrics cycles cycle_members".split()
_INPUTS = "artifacts directories files includes file_metrics".split()


def fill_derived_rows(db: sqlite3.Connection) -> None:
    for site in all_sites(db):
        if site.directories:
            model = site.as_model([*_INPUTS, *_DERIVED])
            if site.source == "crawl":
                recount_published(model)
            if model.includes and top_files(model):
                _forget_directory_cycles(model)
                measure_directories(model)
            _write(db, site.id, model, _DERIVED)


def _forget_directory_cycles(model: Model) -> None:
    model.cycles = {key: row for key, row in model.cycles.items() if row.kind != "directory"}
    members = model.cycle_members.items()
    model.cycle_members = {key: row for key, row in members if row.cycle_id in model.cycles}


def _write(db: sqlite3.Connection, site_id: int, model: Model, names: Iterable[str]) -> None:
    """Writes some of a model's tables over the stored ones. A row that stays keeps its id."""

    def ids_in(name: str) -> dict[str, int]:
        return {key: row_id for row_id, key in stored_keys(db, table_named(name), site_id).items()}

    gone = []
    for table in map(table_named, names):
        ids = {name: ids_in(name) for name in {table.name, *table.targets.values()} - {"sites"}}
        rows, columns = getattr(model, table.attribute), ", ".join(table.getters)
        marks = ", ".join(f":{column}" for column in table.getters)
        update = f"update {table.name} set ({columns}) = ({marks}) where id = :id"
        insert = f"insert into {table.name} (site_id, key, {columns}) values (:site, :key, {marks})"
        for key, row in rows.items():
            values = {column: get(row) for column, get in table.getters.items()}
            values |= {column: ids[name][target] for column, name, target in table.references(row)}
            values |= {"site": site_id, "key": key, "id": ids[table.name].get(key)}
            db.execute(update if values["id"] else insert, values)
        gone += [(table.name, row_id) for key, row_id in ids[table.name].items() if key not in rows]
    for name, row_id in reversed(gone):
        db.execute(f"delete from {name} where id = ?", [row_id])
