"""Doxygen's own ids for compounds, members and places in a text."""

import re

from index.analysis.manual.things import RECORDS, Thing
from index.domain.model import MemberRow
from index.domain.names import enum_anchor, file_refid, scoped
from index.domain.target import Target
from index.store.read import StoredSite

_LINE = re.compile(r"l\d{5,}")


class Ids:
    def __init__(self, site: StoredSite) -> None:
        self.things: dict[str, Thing] = {}
        self._refids: dict[tuple[str, int | None], str] = {}
        for table in (table for table in RECORDS if table != "members"):
            for row_id, row in getattr(site, table).items():
                thing = Thing(site, table, row_id, row)
                if (refid := _refid(thing)) and refid not in self.things:
                    self.things[refid], self._refids[table, row_id] = thing, refid

    def of(self, table: str, row_id: int | None) -> str | None:
        return self._refids.get((table, row_id))

    def at(self, target: Target) -> tuple[str, str] | None:
        """The id that a link leads to, and whether that is a compound or a member."""
        page, anchor = "indexpage" if target.page == "index" else target.page, target.anchor
        if anchor in self.things:  # a struct shown inside the page
            return anchor, "compound"
        if anchor and anchor != "details" and not _LINE.fullmatch(anchor):
            is_known = page.removesuffix(f"_{anchor}") in self.things
            return (f"{page}_1{anchor}", "member") if is_known else None
        found = (refid for refid in (page, file_refid(page)) if refid in self.things)
        return next(((refid, "compound") for refid in found), None)


def _refid(thing: Thing) -> str | None:
    row = thing.row
    if thing.table == "namespaces" and not row.refid:
        return "namespace" + re.sub(r"\W", "_1", scoped(row.name).replace("_", "__"))
    if getattr(row, "origin", "site") != "site":
        return None
    refid = getattr(row, "anchor", None) or row.refid
    return "indexpage" if refid == "index" else str(refid)


def member_id(row: MemberRow[int], enum: MemberRow[int] | None = None) -> str:
    """An enumerator that has no anchor gets the one that Doxygen works out for it."""
    if row.anchor or not enum:
        return f"{row.page}_1{row.anchor}"
    definition = "" if "scoped" in enum.declaration.marks else f"@ {row.qualified_name}"
    return f"{row.page}_1{enum.anchor}{enum_anchor(definition, row.name)}"
