"""What a search found, what makes one thing likelier to be meant, and what takes one row."""

import json
from collections import defaultdict
from collections.abc import Collection
from enum import IntEnum
from functools import cache
from math import log1p

from msgspec import Struct

from ...store.read import StoredSite

_IDS = "(select value from json_each(?))"
_BY_KIND = {
    **dict.fromkeys(("class", "struct", "interface", "concept"), 1.3),
    **dict.fromkeys(("function", "slot", "property"), 1.0),
    **dict.fromkeys(("namespace", "module", "union"), 0.9),
    **dict.fromkeys(("file", "directory", "friend"), 0.55),
}
_OTHER_KINDS = 0.75
_DEEPEST = 100  # overrides of overrides


class Tier(IntEnum):
    """The best first."""

    NAME = 0
    NAME_IN_OTHER_CASE = 1
    PART_OF_NAME = 2
    WORDS = 3
    PART_OF_TEXT = 4
    BY_CHANCE = 5


class Hit(Struct, frozen=True, order=True, gc=False):
    """The least is the best."""

    tier: Tier
    cost: float
    name: str
    table: str
    id: int
    is_deprecated: bool = False


def is_special(name: str) -> bool:
    """A constructor or a destructor, which only repeats its class's name."""
    scope, _, last = name.replace(".", "::").rpartition("::")
    last = last.lstrip("~")
    return last in scope and scope.partition("<")[0].rpartition("::")[2] == last


@cache
def prior(kind: str | None, is_deprecated: bool, is_hidden: bool) -> float:
    """How likely it is to be meant, whatever was typed. `is_hidden` if it is not public."""
    weight = _BY_KIND.get(kind or "class", _OTHER_KINDS)
    return weight * (0.6 if is_deprecated else 1) * (0.7 if is_hidden else 1)


def popularity(site: StoredSite, table: str, ids: Collection[int]) -> dict[int, float]:
    """Above 1, by the log of how many others link to it or use it in a signature."""
    column = {"classes": "class_id", "members": "member_id"}.get(table)
    sql = f"""select s.{column}, count(*) from _subject_rows s join _links l on l.target_id = s.id
        where s.{column} in {_IDS} group by 1"""
    rows = site.db.execute(sql, [json.dumps(list(ids))]) if column and ids else ()
    return {row_id: 1 + 0.05 * log1p(links) for row_id, links in rows}


def fold(site: StoredSite, hits: list[Hit]) -> list[tuple[Hit, int]]:
    """In order. The best of a function's overloads and overrides stands for the others."""
    roots = _roots(site, {hit.id for hit in hits if hit.table == "members"})
    best: dict[object, Hit] = {}
    others: dict[object, set[int]] = defaultdict(set)
    for hit in sorted(hits):
        key = roots.get(hit.id, hit.name) if hit.table == "members" else (hit.table, hit.id)
        if best.setdefault(key, hit).id != hit.id:
            others[key].add(hit.id)
    return [(hit, len(others.get(key, ()))) for key, hit in best.items()]


def _roots(site: StoredSite, ids: set[int]) -> dict[int, str]:
    """For each that overrides another, the name of the method at the top."""
    sql = f"""select member_id, min(overridden_id), m.qualified_name
        from overrides join members m on m.id = overridden_id
        where member_id in {_IDS} group by 1"""
    above: dict[int, tuple[int, str]] = {}
    waiting = ids
    while waiting:
        rows = site.db.execute(sql, [json.dumps(list(waiting))]).fetchall()
        above.update((member, (parent, name)) for member, parent, name in rows)
        waiting = {parent for _, parent, _ in rows} - above.keys()
    roots = {}
    for member in ids & above.keys():
        top, steps = member, 0
        while top in above and steps < _DEEPEST:
            (top, roots[member]), steps = above[top], steps + 1
    return roots
