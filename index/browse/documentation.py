"""A manual page as HTML: declarations with their types linked, and rendered text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from index.analysis.manual.pages import blocks_of
from index.analysis.manual.things import Thing
from index.browse.view import View, slug_of, web_link
from index.domain import model
from index.domain.manual import Item, Listing
from index.domain.names import split_scope
from index.store.bridges import Sites, absolute, thing_at
from index.store.read import StoredSite
from index.text.describe import address_of
from index.text.markdown import destination
from index.text.prose import Markdown

_RENDERER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


class _ForThePage(Markdown):
    """A page loads nothing from another host, so an image is a link, and a formula its source."""

    def image(self, text: str, address: str | None) -> str:
        return self.link(f"(image: {text})" if text else "(image)", address, "")

    def formula(self, tex: str) -> str:
        return self.code(tex)


@dataclass
class Line:
    item: Item
    href: str
    label: Markup
    text: Markup | str | None
    marks: list[str]


@dataclass
class Part:
    slug: str
    title: str
    href: str | None = None
    is_compact: bool = False  # names only
    lines: list[Line] = field(default_factory=list)


class Documentation:
    def __init__(self, view: View) -> None:
        self._view = view
        self._links: dict[tuple[str, int], dict[tuple[str, str], tuple[str, str | None]]] = {}

    @cached_property
    def _sites(self) -> Sites:
        return Sites(self._view.db)

    def _read_links(self, site: StoredSite, table: str, ids: list[int]) -> None:
        """Each thing's links by place and address, with their texts and where they lead."""
        subjects = site.where(model.SubjectRow, **{model.DESCRIBED[table]: ids})
        links = site.where(model.LinkRow, subject_id=subjects).values()
        targets = site.where(model.SubjectRow, id={link.target_id for link in links})
        self._links |= {(table, row_id): {} for row_id in ids}
        for link in links:
            if link.target_id:
                href: str | None = self._view.href_of(*targets[link.target_id].thing)
            elif (found := self._sites.follow(site, link.address)) and (there := thing_at(*found)):
                href = self._view.href_of(*there)
            else:
                href = web_link(absolute(site.about, link.address))
            key = link.place, link.text if link.place == "signature" else link.address
            self._links[subjects[link.subject_id].thing][key] = link.text, href

    def _links_of(
        self, site: StoredSite, table: str, row_id: int, place: str
    ) -> dict[str, str | None]:
        if (table, row_id) not in self._links and table in model.DESCRIBED:
            self._read_links(site, table, [row_id])
        found = self._links.get((table, row_id), {})
        return {key: href for (where, key), (_, href) in found.items() if where == place}

    def text(self, thing: Thing) -> Markup | str | None:
        """Its description; in a site that an earlier release read, its brief."""
        if not (blocks := blocks_of(thing)):
            return thing.row.description.brief or None
        about = thing.site.about
        links = self._links_of(thing.site, thing.table, thing.id, "description")
        writer = _ForThePage(
            lambda to: links.get(destination(address_of(to, about.page_extension or ".html"))),
            lambda address: links.get(destination(address)) or web_link(absolute(about, address)),
            top_level=2 if thing.table != "members" else 4,
        )
        return Markup(_RENDERER.render(writer.blocks(blocks)))

    def signature(self, site: StoredSite, item: Item, href: str | None = None) -> Markup:
        """With its name in bold, leading to `href`."""
        links = self._links_of(site, item.table, item.id, "signature")
        text, name = item.signature or item.name, split_scope(item.name)[1]
        place = re.search(rf"(?<![\w~]){re.escape(name)}(?=\()", text) or re.search(
            rf"(?<![\w:]){re.escape(name)}(?!\w|::)", text
        )
        start, end = place.span() if place else (0, len(text))
        own = Markup("<b>{}</b>").format(text[start:end])
        own = Markup('<a href="{}">{}</a>').format(href, own) if href else own
        return _linked(text[:start], links) + own + _linked(text[end:], links)

    def parts(self, listings: Iterable[Listing], with_text: dict[int, Thing]) -> list[Part]:
        """`with_text` are the members whose whole descriptions belong on this page."""
        return [self._part(listing, with_text) for listing in listings]

    def _part(self, listing: Listing, with_text: dict[int, Thing]) -> Part:
        view, base = self._view, listing.inherited_from
        is_declared = bool(listing.holds_own or base)
        site = next(s for s in self._sites.by_id.values() if s.name == listing.items[0].site)
        if is_declared:
            self._read_links(site, "members", [item.id for item in listing.items])
        href = view.href_of(base.table, base.id) if base else None
        is_compact = not is_declared and listing.items[0].table == "members"
        part = Part(slug_of(listing.title), listing.title, href, is_compact)
        for item in listing.items:
            href = view.href_of(item.table, item.id)
            whole = with_text.get(item.id) if listing.holds_own else None
            label = Markup('<a href="{}">{}</a>').format(href, item.name)
            marks = ["deprecated"] * (item.deprecated is not None)
            marks += [item.protection or ""] * (bool(base) and item.protection != "public")
            marks += [f"in {item.site}"] * (item.site != view.site.name)
            part.lines.append(
                Line(
                    item,
                    href,
                    self.signature(site, item, href) if is_declared else label,
                    self.text(whole) if whole else None if is_compact else item.brief,
                    marks,
                )
            )
        return part


def _linked(text: str, links: dict[str, str | None]) -> Markup:
    names = sorted((name for name in links if name and links[name] and name in text), key=len)
    if not names:
        return escape(text)
    pieces = re.split(rf"(?<!\w)({'|'.join(map(re.escape, reversed(names)))})(?!\w)", text)
    return Markup().join(
        Markup('<a class="type" href="{}">{}</a>').format(links[piece], piece) if n % 2 else piece
        for n, piece in enumerate(pieces)
    )
