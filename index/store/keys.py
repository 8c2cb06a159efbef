"""Says which stored row stands for which row of a model, with as little stored as will do.

Most rows have a `key`, which is built from page names. Two kinds need none, so that a large site is
a sixth smaller. Where their table has the column, it only repeats the row's id.

- A member that is on its owner's page is known by that page and its anchor.
- A detail, such as a parameter, is known by the columns that its record names as its `identity`.
"""

import sqlite3
from typing import Any

from ..domain.model import MemberRow
from ..domain.target import Target
from .tables import Table

_MEMBER_KEY = "iif(key = cast(id as text), page || '#' || anchor, key)"
_MEMBER_AT = """select id from members where site_id = :site and key = :key
    union all select id from members where page = :page and anchor = :anchor
    and key = cast(id as text)
    and (class_id = (select id from classes where site_id = :site and key = :page)
        or namespace_id = (select id from namespaces where site_id = :site and key = :page)
        or file_id = (select id from files where site_id = :site and key = :page))"""


def stored_keys(db: sqlite3.Connection, table: Table, site_id: int) -> dict[int, str]:
    """Maps each row's id to its key in full. The table must not have an `identity`."""
    key = _MEMBER_KEY if table.name == "members" else "key"
    return dict(db.execute(f'select id, {key} from "{table.name}" where site_id = ?', [site_id]))


def key_to_store(table: Table, key: str, row: Any, row_id: int) -> str:
    is_implied = (
        table.record is MemberRow
        and key == f"{row.page}#{row.anchor}"
        and row.page in (row.class_id, row.namespace_id, row.file_id)
    )
    return str(row_id) if is_implied else key


def member_at(db: sqlite3.Connection, site_id: int, target: Target) -> int | None:
    """Returns the id of the member whose key is this place."""
    values = {"site": site_id, "key": target.key, "page": target.page, "anchor": target.anchor}
    return next((row_id for (row_id,) in db.execute(_MEMBER_AT, values).fetchall()), None)
