"""Gives each page a file name that is safe anywhere, and each member a place on one."""

import hashlib
import re
from collections import Counter

from index.analysis.manual.things import RECORDS, Thing
from index.domain.manual import Item
from index.domain.names import file_refid
from index.domain.target import Target
from index.store.read import StoredSite

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index|readme|")
_PAGELESS = ("external", "instance")
_LONGEST = 80


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:_LONGEST]


class Places:
    def __init__(self, site: StoredSite) -> None:
        self._site = site
        self.pages: dict[str, Thing] = {}
        self._paths: dict[tuple[str, int | None], str] = {}
        self._targets: dict[Target, str] = {}
        self.members: dict[str, list[int]] = {}  # those that each page documents
        for table in (table for table in RECORDS if table not in ("members", "directories")):
            rows = getattr(site, table).items()
            found = (Thing(site, table, *pair) for pair in rows)
            self._name([t for t in found if getattr(t.row, "origin", "") not in _PAGELESS])
        for row_id, owners, page, anchor in site.member_homes():
            paths = (self._paths.get(owner) for owner in owners)
            if path := next(filter(None, paths), self._targets.get(Target(page))):
                self.members[path].append(row_id)
                self._paths["members", row_id] = (
                    f"{path}#{anchor if anchor.isalnum() else f'm{row_id}'}"
                )
                if anchor:
                    self._targets.setdefault(Target(page, anchor), self._paths["members", row_id])

    def _name(self, found: list[Thing]) -> None:
        taken = Counter(_slug(thing.name) for thing in found)
        for thing in found:
            slug, refid = _slug(thing.name), thing.row.refid
            target = Target(refid or "", getattr(thing.row, "anchor", None) or "")
            if taken[slug] > 1 or _RESERVED.fullmatch(slug):
                identity = f"{thing.name} {target.key}".encode(errors="replace")
                slug += "-" * bool(slug) + hashlib.sha256(identity).hexdigest()[:10]
            path = f"{thing.table}/{slug}.md"
            self.pages[path], self.members[path] = thing, []
            self._paths[thing.table, thing.id] = self._targets[target] = path

    def of(self, table: str, row_id: int) -> str | None:
        return self._paths.get((table, row_id))

    def of_item(self, item: Item) -> str | None:
        return self.of(item.table, item.id) if item.site == self._site.name else None

    def at(self, target: Target) -> str | None:
        """A place in a text that has no anchor here gives the top of its page."""
        tries = (target, Target(target.page), Target(file_refid(target.page)))
        return next(filter(None, map(self._targets.get, tries)), None)


def from_page(path: str | None) -> str | None:
    """Every page is one folder down."""
    return path and f"../{path}"
