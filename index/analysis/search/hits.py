"""Weighs what a search found, and folds what belongs together into one row."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from enum import IntEnum
from functools import cache
from itertools import islice
from math import log1p

from msgspec import Struct
from msgspec.structs import replace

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
_MOST_FOLDED = 100  # the best hits, among which copies are looked for
_BASES = """select derived_id, ifnull(c.template_id, base_id)
    from inheritance i join classes c on c.id = base_id where i.site_id = ?"""


class Tier(IntEnum):
    """Says how a hit matches, the best way first."""

    NAME = 0
    NAME_IN_OTHER_CASE = 1
    PART_OF_NAME = 2
    WORDS = 3
    PART_OF_TEXT = 4
    BY_CHANCE = 5


class Hit(Struct, frozen=True, order=True, gc=False):
    """Holds one match. The least is the best."""

    tier: Tier
    cost: float
    name: str
    table: str
    id: int
    is_deprecated: bool = False
    section: str = ""  # of a guide: the anchor of its heading


def is_special(name: str) -> bool:
    """Tells whether it is a constructor or a destructor, which only repeats its class's name."""
    scope, _, last = name.replace(".", "::").rpartition("::")
    last = last.lstrip("~")
    return last in scope and scope.partition("<")[0].rpartition("::")[2] == last


@cache
def prior(kind: str | None, is_deprecated: bool, is_hidden: bool) -> float:
    """Says how likely a thing is to be meant, whatever was typed. It is hidden if not public."""
    weight = _BY_KIND.get(kind or "class", _OTHER_KINDS)
    return weight * (0.6 if is_deprecated else 1) * (0.7 if is_hidden else 1)


def popularity(site: StoredSite, table: str, ids: Collection[int]) -> dict[int, float]:
    """Weighs each above 1, by the log of how many others link to it or use it in a signature."""
    column = {"classes": "class_id", "members": "member_id"}.get(table)
    sql = f"""select s.{column}, count(*) from _subject_rows s join _links l on l.target_id = s.id
        where s.{column} in {_IDS} group by 1"""
    rows = site.db.execute(sql, [json.dumps(list(ids))]) if column and ids else ()
    return {row_id: 1 + 0.05 * log1p(links) for row_id, links in rows}


def fold(site: StoredSite, hits: list[Hit], is_qualified: bool) -> list[tuple[Hit, int]]:
    """Sorts the hits. The best of a function's overloads and overrides stands for the others."""
    hits.sort()
    originals = {} if is_qualified else _originals(site, hits)
    roots = _roots(site, {originals.get(h.id, (h.id,))[0] for h in hits if h.table == "members"})
    best: dict[object, Hit] = {}
    others: dict[object, set[int]] = defaultdict(set)
    for hit in hits:
        own_id = hit.id
        if hit.table == "members" and hit.id in originals:
            hit = replace(hit, id=originals[hit.id][0], name=originals[hit.id][1])
        key = (
            roots.get(hit.id, hit.name)
            if hit.table == "members"
            else (hit.table, hit.id, hit.section)
        )
        if best.setdefault(key, hit).id != own_id:
            others[key].add(own_id)
    return [(hit, len(others.get(key, ()))) for key, hit in best.items()]


def _originals(site: StoredSite, hits: list[Hit]) -> dict[int, tuple[int, str]]:
    """Maps each member that only repeats one of an ancestor to the id and name of the topmost."""
    names = Counter(h.name.rpartition("::")[2] for h in hits[:_MOST_FOLDED] if h.table == "members")
    sql = f"""select id, qualified_name, class_id, name || ifnull(args, ''), brief from members
        where +site_id = ? and class_id not null and name in {_IDS}"""
    repeated = [name for name, times in names.items() if times > 1]
    rows = site.db.execute(sql, [site.id, json.dumps(repeated)]).fetchall() if repeated else []
    bases = defaultdict(list)
    for derived, base in site.db.execute(_BASES, [site.id]) if rows else ():
        bases[derived].append(base)
    declared = {(row[2], row[3].removesuffix(" override")): row for row in rows}
    originals = dict[int, tuple[int, str]]()
    for (class_id, signature), row in declared.items():
        ancestors, top = list(bases[class_id]), row
        for ancestor in islice(ancestors, _DEEPEST):  # which grows as it is walked
            ancestors += bases[ancestor]
            if (above := declared.get((ancestor, signature))) and row[4] in (None, above[4]):
                top = above
        originals |= {row[0]: (top[0], top[1])} if top is not row else {}
    return originals


def _roots(site: StoredSite, ids: set[int]) -> dict[int, str]:
    """Gives each that overrides another the name of the method at the top."""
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
