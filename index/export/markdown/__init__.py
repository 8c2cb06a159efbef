"""Writes a site as Markdown: a page for each entity, an index, and the two files of llms.txt."""

import re
from collections.abc import Iterator
from itertools import groupby

from doxygen_to_sqlite.analysis.caveats import caveats
from doxygen_to_sqlite.analysis.manual.pages import entry_of
from doxygen_to_sqlite.analysis.model import Class, Entity, Guide, Member, Site
from doxygen_to_sqlite.analysis.model.members import in_source_order
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.manual import Item, ManualEntry
from doxygen_to_sqlite.domain.names import tidy
from doxygen_to_sqlite.export.folder import Folder
from doxygen_to_sqlite.export.markdown.places import SAFE_ANCHOR, Places, from_page
from doxygen_to_sqlite.text.manual import MarkdownPage, web_address
from doxygen_to_sqlite.text.portable_prose import Portable

_ORDER = ("guides", "groups", "modules", "namespaces", "classes", "concepts", "files")
_NEEDS = (Fact.CLASSES, Fact.MEMBERS, Fact.INHERITANCE, Fact.DESCRIPTIONS)
_ANCHOR_LINE = re.compile(r'^<a id="[\w-]+"></a>\n\n', re.M)


def export_markdown(site: Site, folder: Folder) -> None:
    places = Places(site)
    pages = sorted(places.pages.items(), key=lambda p: (_ORDER.index(p[1].table), _rank(p[1])))
    writer = _Writer(site, places)
    opening = "\n\n".join(writer.opening())
    folder.write("index.md", "\n\n".join([opening, *writer.contents(pages, "Files")]) + "\n")
    folder.write("llms.txt", "\n\n".join([opening, *writer.contents(pages, "Optional")]) + "\n")
    with folder.open("llms-full.txt") as everything:
        everything.write(opening + "\n")
        for name, entity in pages:
            text = "\n\n".join(writer.page(name, entity)) + "\n"
            folder.write(name, text)
            everything.write("\n" + writer.from_top(_ANCHOR_LINE.sub("", text)))


def _rank(entity: Entity) -> tuple[int, str]:
    return entity.row.position if isinstance(entity, Guide) else 0, entity.name


class _WithAnchors(Portable):
    def anchor(self, name: str) -> str:
        is_wanted = SAFE_ANCHOR.fullmatch(name) and not self.nesting
        return f'<a id="{name}"></a>\n\n' if is_wanted else ""


class _Writer:
    def __init__(self, site: Site, places: Places) -> None:
        self._site, self._places = site, places
        self._prose, deeper = (
            _WithAnchors(lambda target: from_page(places.at(target)), self._outside, level)
            for level in (2, 4)
        )
        self._page = MarkdownPage(site.name, self._prose, self._locate)
        self._part = MarkdownPage(site.name, deeper, self._locate)

    def _outside(self, address: str) -> str | None:
        """Never a path on this machine."""
        found = web_address(self._site.about.url, address)
        return None if not found or found.startswith("file:") else found

    def _locate(self, item: Item) -> str | None:
        return from_page(self._places.of_item(item)) or (item.url and self._outside(item.url))

    @staticmethod
    def from_top(text: str) -> str:
        return re.sub(rf"\]\(\.\./(?=(?:{'|'.join(_ORDER)})/[\w-]+\.md)", "](", text)

    def opening(self) -> Iterator[str]:
        about, escape = self._site.about, self._prose.escape
        title = escape(tidy(" ".join(filter(None, (about.project, about.version))) or "API"))
        yield f"# {title}"
        source = f" at {escape(about.url)}" if about.url else ""
        yield f"> The API of {title}, rebuilt from its Doxygen site{source}."
        yield from (escape(note) for notes in caveats(self._site.stored, _NEEDS) for note in notes)

    def contents(self, pages: list[tuple[str, Entity]], files_title: str) -> Iterator[str]:
        escape = self._prose.escape
        for table, listed in groupby(pages, lambda page: page[1].table):
            yield f"## {files_title if table == 'files' else table.title()}"
            yield "\n".join(
                f"- [{escape(tidy(entity.name)) or name}]({name})"
                + (f": {escape(tidy(brief))}" if (brief := entity.brief) else "")
                for name, entity in listed
            )

    def page(self, name: str, entity: Entity) -> Iterator[str]:
        members = in_source_order(self._site.members.among(self._places.members[name]))
        self._site.read_ahead(members)
        own = {member.id: member for member in members}
        entry = entry_of(entity, self._site, is_exported=True)
        yield self._page.heading(entry, 1)
        yield from self._page.body(entry)
        for listing in entry.lists:
            if not listing.holds_own or any(item.id not in own for item in listing.items):
                yield from self._page.listing(listing, 2)
                continue
            yield f"## {listing.title}"
            for item in listing.items:
                yield from self._member(own.pop(item.id), own, entity)
        if own:
            yield "## In detail"
        while own:
            yield from self._member(own.pop(next(iter(own))), own, entity)

    def _member(self, member: Member, own: dict[int, Member], page: Entity) -> Iterator[str]:
        entry = entry_of(member, self._site)
        yield from self._entry(entry, 3, with_facts=not isinstance(page, Class))
        for listing in entry.lists:
            if not listing.holds_own:
                links = (self._part.link(item, item.name) for item in listing.items)
                yield f"**{listing.title}:** {', '.join(links)}"
        for item in (
            item for listing in entry.lists if listing.holds_own for item in listing.items
        ):
            if value := own.pop(item.id, None):
                yield from self._entry(entry_of(value, self._site), 4, with_facts=False)

    def _entry(self, entry: ManualEntry, level: int, with_facts: bool) -> Iterator[str]:
        anchor = (self._places.of_item(entry) or "").partition("#")[2]
        yield f'<a id="{anchor}"></a>'
        yield self._part.heading(entry, level)
        yield from self._part.body(entry, with_facts)
