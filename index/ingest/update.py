"""Chooses the sites that `update` crawls again, and says what a crawl changed."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from doxygen_to_sqlite.crawler.address import lacks_query

from ..domain.errors import Error
from ..store.database import reading
from ..store.read import StoredSite
from ..store.sites import all_sites, choose_site
from ..text.terminal import count

_DECLARED = {
    "class": "select name, signature from classes where site_id = ? and origin = 'site'",
    "member": "select qualified_name, signature from members where site_id = ?",
    "file": "select coalesce(path, name), '' from files where site_id = ? and origin = 'site'",
}
_EXAMPLES = 3


class Planned(NamedTuple):
    name: str
    address: str
    reason_to_skip: str | None


def plan_update(database: Path, names: Sequence[str]) -> list[Planned]:
    with reading(database) as db:
        sites = all_sites(db)
        chosen = [choose_site(db, name) for name in names] or sites
        plans = [
            Planned(s.name, s.about.address or "", _reason_to_skip(s, sites, database))
            for s in chosen
        ]
    for plan in plans if names else ():
        if plan.reason_to_skip:
            raise Error(f"{plan.name} was not updated, because {plan.reason_to_skip}")
    return list(dict.fromkeys(plans))


def _reason_to_skip(site: StoredSite, sites: list[StoredSite], database: Path) -> str | None:
    if site.source != "crawl" or not site.about.address:
        return "it was not crawled from an address"
    if site.about.is_snapshot:
        command = shlex.join(["crawl", str(database), site.about.address, "--name", site.name])
        return f"it is kept as a snapshot; to make it follow its address, run once: {command}"
    twins = [s for s in sites if s.about.address == site.about.address and not s.about.is_snapshot]
    last = max(twins, key=lambda twin: (twin.crawled_at, twin.id))
    return f"{last.name} was crawled from its address later" if last.id != site.id else None


def check_address_is_whole(address: str) -> None:
    """Refuses an address that would fetch something else without the query that we left out."""
    if lacks_query(address):
        raise Error(
            "its address had a query that was not stored, as it may hold a token; run `crawl` "
            "with the whole address and --name"
        )


class Contents:
    """Holds enough of a site to say what its next crawl changes."""

    def __init__(self, database: Path, name: str) -> None:
        with reading(database) as db:
            site = choose_site(db, name)
            self.about = site.about
            self.declared = {
                noun: set(db.execute(sql, [site.id])) for noun, sql in _DECLARED.items()
            }
            self.documents = {(row.path, row.sha256) for row in site.artifacts.values()}

    def changes_since(self, old: "Contents") -> Iterator[str]:
        if old.about.version != self.about.version:
            yield "version {} → {}".format(*(s.about.version or "not shown" for s in (old, self)))
        for noun, after in self.declared.items():
            before = old.declared[noun]
            was, now = ({name for name, _ in side} for side in (before, after))
            changed = {name for name, _ in before ^ after} & was & now
            for verb, names in (("added", now - was), ("removed", was - now), ("changed", changed)):
                examples = ", ".join(sorted(names)[:_EXAMPLES]) + ", …" * (len(names) > _EXAMPLES)
                yield from [f"{count(len(names), noun)} {verb}: {examples}"] if names else ()
        if paths := {path for path, _ in old.documents ^ self.documents}:
            yield f"{count(len(paths), 'document')} added, removed or changed"
