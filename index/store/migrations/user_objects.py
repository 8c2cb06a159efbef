"""Carries a user's triggers, indexes, columns and views through a step, or refuses the step."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from ...domain.errors import Error

_probes = count()


@contextmanager
def keeping_user_objects(
    db: sqlite3.Connection, script: str, our_indexes: set[str], is_copy: bool
) -> Iterator[None]:
    """Guards the block that runs `script`. A copy is only read, so it may lose things."""
    for statement in list(_renames_needed(db, script)):
        if not is_copy:
            raise Error(
                "this release needs a name that you have used in the database, so nothing was "
                f"changed; rename or remove yours, for example with: {statement}"
            )
        db.execute(statement)
    if not is_copy:
        _check_foreign_keys(db, script)
    triggers, indexes = _definitions(db, "trigger"), _definitions(db, "index")
    columns = {table: _columns(db, table) for table in _definitions(db, "table")}
    working = [use for use in _uses(db) if _compiles(db, use[2])]
    # We have no triggers. A user's would fire during the step, or be dropped with their table.
    for name in triggers:
        db.execute(f"drop trigger {_quoted(name)}")
    yield
    if is_copy:
        for kind, name, statement in working:
            if kind == "view" and not _compiles(db, statement):
                db.execute(f"drop view if exists {_quoted(name)}")  # it would stop an ALTER TABLE
        return
    for table, names in columns.items():
        for name in sorted(names - _columns(db, table) - {"key"}):
            raise _refusal("column", f"{table}.{name}")
    replaced = "|".join(_dropped(script, "TABLE"))
    spared = {*_dropped(script, "INDEX"), *_definitions(db, "index")}
    spared |= {
        name for name in our_indexes if re.search(rf" ON ({replaced})\(", indexes.get(name, ""))
    }
    lost = {name: sql for name, sql in indexes.items() if name not in spared}
    for kind, definitions in (("index", lost), ("trigger", triggers)):
        for name, sql in definitions.items():
            try:
                db.execute(sql)
            except sqlite3.OperationalError:
                raise _refusal(kind, name) from None
    for kind, name, statement in working:
        if not _compiles(db, statement):
            raise _refusal(kind, name)


def _refusal(kind: str, name: str) -> Error:
    return Error(
        f"your {kind} {name} depends on a table or a view that this release changes, so nothing "
        "was changed; save it elsewhere and drop it, then run this again"
    )


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _definitions(db: sqlite3.Connection, kind: str) -> dict[str, str]:
    sql = """select name, sql from sqlite_master
        where type = ? and sql not null and rootpage is not iif(type = 'table', 0, -1)"""
    return dict(db.execute(sql, [kind]).fetchall())  # without virtual tables, which have no page


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute("select name from pragma_table_xinfo(?)", [table])}


def _dropped(script: str, kind: str) -> list[str]:
    return re.findall(rf"^DROP {kind} IF EXISTS (\w+)", script, re.M)


def _uses(db: sqlite3.Connection) -> Iterator[tuple[str, str, str]]:
    """Yields the kind and name of each view and trigger, with statements that put it to work."""
    for name in _definitions(db, "view"):
        yield "view", name, f"select * from {_quoted(name)}"
    sql = """select group_concat(name, ' or '), tbl_name from sqlite_master
        where type = 'trigger' group by lower(tbl_name)"""
    for names, table in db.execute(sql).fetchall():
        if _compiles(db, f"select * from {_quoted(table)}"):
            yield "trigger", names, f"insert into {_quoted(table)} default values"
            yield "trigger", names, f"delete from {_quoted(table)}"
            for column in map(_quoted, _columns(db, table) - {"key"}):
                yield "trigger", names, f"update {_quoted(table)} set {column} = null"


def _compiles(db: sqlite3.Connection, statement: str) -> bool:
    try:
        # The number keeps Python from reusing what it compiled for the earlier schema.
        db.execute(f"explain {statement} /* {next(_probes)} */").fetchall()
    except sqlite3.OperationalError:
        return False
    return True


def _check_foreign_keys(db: sqlite3.Connection, script: str) -> None:
    """Refuses to drop a private table if that would run the ON DELETE action of a user's key."""
    dropped = _dropped(script, "TABLE")
    sql = """select m.name, lower(k."table") from sqlite_master m, pragma_foreign_key_list(m.name) k
        where m.type = 'table'"""
    for table, target in db.execute(sql).fetchall():
        if target in dropped and table not in dropped:
            raise Error(
                f"your table {table} has a foreign key to our private table {target}, which this "
                "release replaces, so nothing was changed; point it at a public table, or remove it"
            )


def _renames_needed(db: sqlite3.Connection, script: str) -> Iterator[str]:
    """Yields a statement for each thing of a user's that has a name which the script takes."""
    taken = set(re.findall(r"^CREATE (?:VIRTUAL )?\w+ (\w+)", script, re.M))
    taken -= set(_dropped(script, r"\w+"))  # which are ours
    for kind, name in db.execute("select type, lower(name) from sqlite_master").fetchall():
        if name in taken and kind == "table":
            yield f"alter table {name} rename to my_{name}"
        elif name in taken and kind != "trigger":
            yield f"drop {kind} {name} /* once you have made it again under another name */"
    for table, name in re.findall(r"^ALTER TABLE (\w+) ADD COLUMN (\w+)", script, re.M):
        if name in map(str.lower, _columns(db, table)):
            yield f"alter table {table} rename column {name} to my_{name}"
