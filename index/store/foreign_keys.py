"""Decides whether SQLite can enforce foreign keys, given the ones that a user has added."""

import sqlite3

from .schema import blank_database


def enforce_foreign_keys(db: sqlite3.Connection) -> None:
    """Switches them on, so that users' ON DELETE actions run.

    A key such as `references classes(name)` names a column that is not unique. SQLite cannot
    enforce it, and refuses every write to `classes` while it tries. If a user's keys into our
    tables are all like that, enforcing gains nothing, and stays off.
    """
    ours = {name for (name,) in blank_database().execute("select name from sqlite_master")}
    keys = db.execute(
        """select m.name, lower(k."table"), lower(coalesce(k."to", 'id'))
        from sqlite_master m, pragma_foreign_key_list(m.name) k where m.type = 'table'"""
    )
    targets = {column for table, parent, column in keys if table not in ours and parent in ours}
    if not targets or "id" in targets:
        db.execute("pragma foreign_keys = on")
