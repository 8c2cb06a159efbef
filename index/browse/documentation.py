"""Writes a manual page as HTML: declarations with their types linked, and rendered text."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import Markup

from ..analysis.model import Class, Entity, Member, Site
from ..domain import model
from ..domain.manual import Item, ItemList
from ..domain.names import MEMBER_ANCHOR
from ..domain.signatures.splitting import split_scope
from ..domain.target import Target
from ..store.bridges import Sites, absolute, row_shown_at
from ..text.describe import address_of
from ..text.html_prose import HtmlWriter
from ..text.markdown import destination
from ..text.type_links import linked_pieces
from .view import View, slug_of, web_link

_OWN_ANCHOR = "at-"  # keeps an author's anchors apart from our ids


class _ForThePage(HtmlWriter):
    def anchor(self, name: str) -> str:
        return super().anchor(name and _OWN_ANCHOR + name)


@dataclass
class Line:
    item: Item
    href: str
    label: Markup
    text: Markup | str | None


@dataclass
class PageSection:
    slug: str
    title: str
    href: str | None = None
    is_compact: bool = False  # names only
    text: Markup | None = None
    lines: list[Line] = field(default_factory=list)


class Documentation:
    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def _sites(self) -> Sites:
        return Sites(self._view.db)

    def _href(self, site: Site, link: model.LinkRow[int]) -> str | None:
        if link.target_id:
            subjects = site.stored.where(model.SubjectRow[int], id=link.target_id)
            return self._view.href_of(*subjects[link.target_id].described)
        followed = self._sites.follow(site.stored, link.address)
        if there := followed and row_shown_at(*followed):
            return self._view.href_of(*there)
        return web_link(absolute(site.about, link.address))

    def text(self, entity: Entity) -> Markup | str | None:
        """Renders an entity's description, or its brief if the site shows nothing more."""
        if not (blocks := entity.blocks):
            return entity.brief or None
        about = entity.site.about
        links = {
            link.address: self._href(entity.site, link) for link in entity.links("description")
        }

        def locate(target: Target) -> str | None:
            href = links.get(destination(address_of(target, about.page_extension or ".html")))
            is_in_text = target.anchor and not MEMBER_ANCHOR.match(target.anchor)
            return (
                f"{href}#{_OWN_ANCHOR}{target.anchor}"
                if href and is_in_text and "://" not in href
                else href
            )

        writer = _ForThePage(
            locate,
            lambda address: links.get(destination(address)) or web_link(absolute(about, address)),
            4 if isinstance(entity, Member) else 2,
            entity.language.highlighter,
            lambda path: self._picture(entity.site, path),
        )
        return Markup(writer.blocks(blocks))

    def _picture(self, site: Site, path: str) -> str | None:
        sql = "select id from images where site_id = :site and key = :path"
        pictures = self._view.rows(sql, site=site.id, path=path)
        return self._view.href("picture", pictures[0]["id"]) if pictures else None

    def signature(self, entity: Entity, href: str | None = None) -> Markup:
        """Writes a declaration with its name in bold, leading to `href`."""
        links = {link.text: self._href(entity.site, link) for link in entity.links("signature")}
        for _, base, _ in entity.bases if isinstance(entity, Class) else ():
            links[base.name] = self._view.href("class", base.documented.id)
        text, name = entity.signature or entity.name, re.escape(split_scope(entity.name)[1])
        place = re.search(rf"(?<![\w~]){name}(?=\()", text) or re.search(
            rf"(?<![\w:]){name}(?!\w|::)", text
        )
        start, end = place.span() if place else (0, len(text))
        own = Markup("<b>{}</b>").format(text[start:end])
        own = Markup('<a href="{}">{}</a>').format(href, own) if href else own
        return _linked(text[:start], links) + own + _linked(text[end:], links)

    def section(self, item_list: ItemList, with_text: bool = False) -> PageSection:
        """Writes one list. `with_text` gives the page's own members their whole descriptions."""
        view, base = self._view, item_list.inherited_from
        members = {}
        if item_list.shows_declarations:
            site = view.site_named(item_list.items[0].site)
            members = {m.id: m for m in site.members.among(item.id for item in item_list.items)}
            site.read_ahead(members.values())
        is_compact = not members and item_list.items[0].table == Member.table
        href = view.href_of(base.table, base.id) if base else None
        section = PageSection(slug_of(item_list.title), item_list.title, href, is_compact)
        if item_list.blocks:
            writer = _ForThePage(
                lambda _: None, web_link, 3, view.site.language.highlighter, lambda _: None
            )
            section.text = Markup(writer.blocks(item_list.blocks))
        for item in item_list.items:
            href, text = view.href_of(item.table, item.id), None if is_compact else item.summary
            label = Markup('<a href="{}">{}</a>').format(href, item.name)
            if member := members.get(item.id):
                label = self.signature(member, href)
                text = self.text(member) if with_text and item_list.holds_own else text
            section.lines.append(Line(item, href, label, text))
        return section


def _linked(text: str, links: dict[str, str | None]) -> Markup:
    return Markup().join(
        Markup('<a class="type" href="{}">{}</a>').format(href, piece) if href else piece
        for piece, href in linked_pieces(text, links)
    )
