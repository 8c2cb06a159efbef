"""Finds the members that use a type of another site, or override one of its methods."""

import re
import sqlite3
from collections.abc import Iterator
from functools import cache

from ..domain.declaration import NOT_VIRTUAL
from ..domain.model import MemberRow
from ..domain.signatures.signature import signature_of
from ..domain.signatures.splitting import bare_name
from .bridges import Sites, row_shown_at

_LINKS_OUT = """select l.site_id, m.id, m.kind, m.type, m.args, l.text, l.address from _links l
    join _subjects s on s.id = l.subject_id join members m on m.id = s.member_id
    where l.target_id is null and l.place = 'signature' and m.kind != 'define'"""
# Each class that derives from one in another site, with all its ancestors there.
_ANCESTORS = """with recursive below(id, base) as (
        select derived_id, x.target_id from _bridges x join inheritance on base_id = x.class_id
        union select derived_id, base from below join inheritance on base_id = below.id),
    above(id, base, depth) as (
        select id, base, 0 from below
        union select above.id, coalesce(x.target_id, b.template_id, b.id), depth + 1
        from above join inheritance i on i.derived_id = base join classes b on b.id = i.base_id
        left join _bridges x on x.class_id = b.id where depth < 100)
    select c.site_id, c.id, b.site_id, b.id from above
    join classes c on c.id = above.id join classes b on b.id = base
    where c.site_id != b.site_id group by c.id, b.id order by c.id, min(depth)"""
_ROLES = {"variable": "holds", "property": "holds", "typedef": "names"}

Bridge = tuple[int, int, str, str, int]  # as in the table


def rebuild_member_bridges(db: sqlite3.Connection) -> None:
    """Fills `_member_bridges` anew. Call it after `rebuild_bridges`."""
    db.execute("delete from _member_bridges")
    sites = Sites(db)
    if len(sites.by_id) > 1:
        rows = sorted({*_type_uses(db, sites), *_overrides(db, sites)})
        db.executemany("insert into _member_bridges values (?, ?, ?, ?, ?)", rows)


def _type_uses(db: sqlite3.Connection, sites: Sites) -> Iterator[Bridge]:
    @cache
    def target(site_id: int, address: str) -> tuple[str, int] | None:
        destination = sites.follow(sites.by_id[site_id], address)
        return row_shown_at(*destination) if destination else None

    for site_id, member, kind, type_, args, text, address in db.execute(_LINKS_OUT).fetchall():
        if there := target(site_id, address):
            word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
            for role, part in (("returns", type_), ("takes", args)):
                if word.search(part or ""):
                    yield site_id, member, _ROLES.get(kind, role), *there


def _overrides(db: sqlite3.Connection, sites: Sites) -> Iterator[Bridge]:
    """Pairs each method with the nearest base's that has the same name and parameters."""

    @cache
    def methods(site_id: int, class_id: int) -> dict[object, tuple[int, MemberRow[int]]]:
        rows = sites.by_id[site_id].where(MemberRow[int], class_id=class_id).items()
        return {_key(row): (id_, row) for id_, row in rows if row.declaration.is_callable}

    done = {member for (member,) in db.execute("select member_id from overrides")}
    for site_id, class_id, base_site_id, base_id in db.execute(_ANCESTORS).fetchall():
        theirs = methods(base_site_id, base_id)
        for key, (member, _) in methods(site_id, class_id).items():
            base = theirs.get(key) if member not in done else None
            if base and base[1].declaration.virtualness not in (None, NOT_VIRTUAL):
                done.add(member)
                yield site_id, member, "overrides", "members", base[0]


def _key(row: MemberRow[int]) -> object:
    """Identifies an overload without its types' scopes, which another project writes out."""
    types, qualifiers = signature_of(row.declaration).key
    return row.name, tuple(t._replace(name=bare_name(t.name)) for t in types), qualifiers
