"""Works out Doxygen's own ids for compounds, members and places in a text."""

import re

from ...analysis.model import Class, Entity, Member, Namespace, Site
from ...domain.names import enum_anchor, file_refid, scoped
from ...domain.target import Target

_LINE = re.compile(r"l\d{5,}")


class Ids:
    def __init__(self, site: Site) -> None:
        self.compounds: dict[Entity, str] = {}
        self._by_page: dict[str, str] = {}
        taken = {"index"}
        for compound in site.compounds():
            if (page := _page_of(compound)) and page not in self._by_page:
                refid = page
                while refid.lower() in taken:  # an id names a file, and some disks ignore case
                    refid += "_"
                taken.add(refid.lower())
                self.compounds[compound] = self._by_page[page] = refid

    def of(self, compound: Entity | None) -> str | None:
        return self.compounds.get(compound) if compound else None

    def of_member(self, member: Member) -> str:
        """Returns a member's id. An enumerator with no anchor gets the one Doxygen would give."""
        anchor = member.row.anchor
        if not anchor and (enum := member.enum):
            definition = "" if "scoped" in enum.declared.marks else f"@ {member.name}"
            anchor = enum.row.anchor + enum_anchor(definition, member.short_name)
        return self.inside(member.row.page, anchor)

    def inside(self, page: str, anchor: str) -> str:
        return f"{self._by_page.get(page, page)}_1{anchor}"

    def at(self, target: Target) -> tuple[str, str] | None:
        """Returns the id that a link leads to, and whether that is a compound or a member."""
        page, anchor = "indexpage" if target.page == "index" else target.page, target.anchor
        if anchor in self._by_page:  # a struct shown inside the page
            return self._by_page[anchor], "compound"
        if anchor and anchor != "details" and not _LINE.fullmatch(anchor):
            is_known = page.removesuffix(f"_{anchor}") in self._by_page
            return (self.inside(page, anchor), "member") if is_known else None
        refid = self._by_page.get(page) or self._by_page.get(file_refid(page))
        return (refid, "compound") if refid else None


def _page_of(compound: Entity) -> str | None:
    if isinstance(compound, Namespace) and not compound.refid:
        return "namespace" + re.sub(r"\W", "_1", scoped(compound.name).replace("_", "__"))
    if compound.origin != "site":
        return None
    if isinstance(compound, Class) and compound.row.anchor:
        return compound.row.anchor
    return "indexpage" if compound.refid == "index" else compound.refid
