"""Gives each page a file name that is safe anywhere, and each member a place on one."""

import hashlib
import re
from collections import Counter
from urllib.parse import unquote

from ...analysis.model import Class, Entity, File, Guide, Member, Site
from ...domain.description import Element, Tag
from ...domain.manual import Item
from ...domain.names import file_refid, last_part, picture_extension, stem_of
from ...domain.target import Target
from ..folder import Folder
from ..pictures import pictures_of

_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|index|readme|")
_LONGEST = 80
TABLES = ("guides", "groups", "modules", "namespaces", "classes", "concepts", "files")
SAFE_ANCHOR = re.compile(r"[A-Za-z0-9_-]+")


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:_LONGEST]


class Places:
    def __init__(self, site: Site, extension: str) -> None:
        self._site, self.extension = site, extension
        self.members: dict[str, list[int]] = {}  # those that each page documents
        self._paths: dict[tuple[str, int], str] = {}
        self._targets: dict[Target, str] = {}
        self.by_table: dict[str, list[tuple[str, Entity]]] = {}  # each page's path and subject
        self.main_page = next(iter(site.guides.where(refid="index")), None)
        if self.main_page:
            home = f"index{extension}"
            self._paths["guides", self.main_page.id] = self._targets[Target("index")] = home
            self._add_anchors(self.main_page, "index", home)
        compounds = [
            compound
            for compound in site.compounds()
            if compound.table in TABLES and compound != self.main_page
            if compound.origin not in ("external", "instance")
        ]
        taken = Counter((compound.table, _slug(compound.name)) for compound in compounds)
        for compound in sorted(compounds, key=_rank):
            self._add_page(compound, taken[compound.table, _slug(compound.name)] > 1)
        self.pages = [page for pages in self.by_table.values() for page in pages]
        for member in site.members.one_by_one():
            if not member.row.from_listing:
                self._add_member(member)
        self.pictures = {
            path: _picture_name(path) for path, content in pictures_of(site.stored) if content
        }

    def write_pictures(self, folder: Folder, prefix: str = "") -> None:
        for path, content in pictures_of(self._site.stored):
            if content:
                folder.write_bytes(prefix + self.pictures[path], content)
            else:
                folder.left_out.append(path)

    def _add_page(self, compound: Entity, is_shared: bool) -> None:
        anchor = compound.row.anchor if isinstance(compound, Class) else None
        slug, target = _slug(compound.name), Target(compound.refid or "", anchor or "")
        if is_shared or _RESERVED.fullmatch(slug):
            digest = hashlib.sha256(f"{compound.name} {target.key}".encode(errors="replace"))
            slug = f"{slug}-{digest.hexdigest()[:10]}".lstrip("-")
        path = f"{compound.table}/{slug}{self.extension}"
        self.members[path] = []
        self.by_table.setdefault(compound.table, []).append((path, compound))
        self._paths[compound.table, compound.id] = self._targets[target] = path
        self._add_anchors(compound, target.page, path)

    def _add_member(self, member: Member) -> None:
        owner, page, anchor = member.owner, member.row.page, member.row.anchor
        own_page = self._paths.get((owner.table, owner.id)) if owner else None
        source_page = self._targets.get(Target(page), "")
        # A C library is read by its groups, and not by its headers.
        is_grouped = source_page.startswith("groups/") and isinstance(owner, File)
        if (path := source_page if is_grouped else own_page or source_page) in self.members:
            self.members[path].append(member.id)
            place = f"{path}#{anchor if anchor.isalnum() else f'm{member.id}'}"
            self._paths[member.table, member.id] = place
            if anchor:  # a member of no class has that anchor on each page that lists it
                self._targets.setdefault(Target(page if member.row.class_id else "", anchor), place)
            if member.row.description.text and "#" in member.row.description.text:
                self._add_anchors(member, page, path)

    def _add_anchors(self, entity: Entity, page: str, path: str) -> None:
        for place in (place for block in entity.blocks for place in _outermost_anchors(block)):
            if SAFE_ANCHOR.fullmatch(place.anchor):
                self._targets.setdefault(Target(page, place.anchor), f"{path}#{place.anchor}")

    def of(self, thing: Item | Entity) -> str | None:
        home = thing.site if isinstance(thing, Item) else thing.site.name
        return self._paths.get((thing.table, thing.id)) if home == self._site.name else None

    def at_address(self, address: str) -> str | None:
        page, _, anchor = unquote(address).partition("#")
        return self.at(Target(stem_of(page), anchor))

    def at(self, target: Target) -> str | None:
        """Returns the path that a link leads to. An anchor that we lack gives its page's top."""
        tries = (
            target,
            Target("", target.anchor),
            Target(target.page),
            Target(file_refid(target.page)),
        )
        return next(filter(None, map(self._targets.get, tries)), None)


def _outermost_anchors(block: Element) -> list[Element]:
    """Returns the anchors that a page keeps. Markdown has no room for one in a list or table."""
    if block.tag == Tag.HEADING:
        return [block] if block.text.strip() else []
    is_paragraph = block.tag in (Tag.PARAGRAPH, Tag.BRIEF)
    return [part for part in block.elements if part.tag == Tag.ANCHOR and is_paragraph]


def _rank(entity: Entity) -> tuple[int, int, str]:
    position = entity.row.position if isinstance(entity, Guide) else 0
    return TABLES.index(entity.table), position, entity.name


def _picture_name(path: str) -> str:
    digest = hashlib.sha256(path.encode(errors="replace")).hexdigest()[:8]
    return f"images/{_slug(stem_of(last_part(path)))}-{digest}.{picture_extension(path)}"
