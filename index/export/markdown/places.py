"""Gives each page a file name that is safe anywhere, and each member a place on one."""

import hashlib
import re
from collections import Counter

from doxygen_to_sqlite.analysis.model import Class, Directory, Entity, Member, Site
from doxygen_to_sqlite.domain.description import Element, Tag
from doxygen_to_sqlite.domain.manual import Item
from doxygen_to_sqlite.domain.names import file_refid
from doxygen_to_sqlite.domain.target import Target

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index|readme|")
_LONGEST = 80
SAFE_ANCHOR = re.compile(r"[A-Za-z0-9_-]+")


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:_LONGEST]


class Places:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.pages: dict[str, Entity] = {}
        self.members: dict[str, list[int]] = {}  # those that each page documents
        self._paths: dict[tuple[str, int], str] = {}
        self._targets: dict[Target, str] = {}
        compounds = [
            compound
            for compound in site.compounds()
            if not isinstance(compound, Directory)
            and compound.origin not in ("external", "instance")
        ]
        taken = Counter((compound.table, _slug(compound.name)) for compound in compounds)
        for compound in compounds:
            self._add_page(compound, taken[compound.table, _slug(compound.name)] > 1)
        for member in site.members.one_by_one():
            if not member.row.from_listing:
                self._add_member(member)

    def _add_page(self, compound: Entity, is_shared: bool) -> None:
        anchor = compound.row.anchor if isinstance(compound, Class) else None
        slug, target = _slug(compound.name), Target(compound.refid or "", anchor or "")
        if is_shared or _RESERVED.fullmatch(slug):
            digest = hashlib.sha256(f"{compound.name} {target.key}".encode(errors="replace"))
            slug = f"{slug}-{digest.hexdigest()[:10]}".lstrip("-")
        path = f"{compound.table}/{slug}.md"
        self.pages[path], self.members[path] = compound, []
        self._paths[compound.table, compound.id] = self._targets[target] = path
        self._add_anchors(compound, target.page, path)

    def _add_member(self, member: Member) -> None:
        owner, page, anchor = member.owner, member.row.page, member.row.anchor
        own_page = self._paths.get((owner.table, owner.id)) if owner else None
        if path := own_page or self._targets.get(Target(page)):
            self.members[path].append(member.id)
            place = f"{path}#{anchor if anchor.isalnum() else f'm{member.id}'}"
            self._paths[member.table, member.id] = place
            if anchor:
                self._targets.setdefault(Target(page, anchor), place)
            if member.row.description.text and "#" in member.row.description.text:
                self._add_anchors(member, page, path)

    def _add_anchors(self, entity: Entity, page: str, path: str) -> None:
        for place in (place for block in entity.blocks for place in _outermost_anchors(block)):
            if SAFE_ANCHOR.fullmatch(place.anchor):
                self._targets.setdefault(Target(page, place.anchor), f"{path}#{place.anchor}")

    def of_item(self, item: Item) -> str | None:
        return self._paths.get((item.table, item.id)) if item.site == self._site.name else None

    def at(self, target: Target) -> str | None:
        """A place in a text that has no anchor here gives the top of its page."""
        tries = (target, Target(target.page), Target(file_refid(target.page)))
        return next(filter(None, map(self._targets.get, tries)), None)


def _outermost_anchors(block: Element) -> list[Element]:
    """Those that a page has: Markdown has no room for one inside a list or a table."""
    if block.tag == Tag.HEADING:
        return [block] if block.text.strip() else []
    is_paragraph = block.tag in (Tag.PARAGRAPH, Tag.BRIEF)
    return [part for part in block.elements if part.tag == Tag.ANCHOR and is_paragraph]


def from_page(path: str | None) -> str | None:
    """Every page is one folder down."""
    return path and f"../{path}"
