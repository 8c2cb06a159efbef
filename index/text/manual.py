"""Writes a manual page as text, Markdown or JSON."""

import textwrap
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin, urlsplit

import msgspec

from index.domain.manual import Entry, Item, Listing, Manual
from index.domain.names import split_scope, tidy
from index.text.describe import address_of
from index.text.markdown import code_block, code_span, destination, literal
from index.text.plain_prose import PlainText
from index.text.portable_prose import Portable
from index.text.terminal import json_text, safe

_PLACES = ("files", "directories", "guides", "groups")


def render_manual(manual: Manual, format_: str, width: int = 100) -> str:
    if format_ == "json":
        return json_text(as_record(manual))
    if format_ == "markdown":
        pages = [_web_markdown(manual, entry) for entry in manual.entries]
        return "\n\n".join([*pages, *map(literal, manual.notes)])
    pages = [_text(entry, manual.site, width) for entry in manual.entries]
    return "\n\n\n".join([*pages, *filter(None, ["\n".join(map(safe, manual.notes))])])


def as_record(manual: Manual) -> dict[str, Any]:
    record: dict[str, Any] = msgspec.to_builtins(manual)
    del record["roots"]
    for entry in record["entries"]:
        del entry["blocks"]
    return record


def _facts(entry: Entry) -> list[tuple[str, str]]:
    facts = [
        ("Include", entry.include),
        ("Declared in", ", ".join(entry.files)),
        ("Defined at", entry.defined_at),
    ]
    return [(label, value) for label, value in facts if value]


def _marks(item: Item, site: str, listing: Listing | None = None) -> list[str]:
    says_access = item.protection not in (None, "public") and not (listing and listing.holds_own)
    says_site = item.site != site and not (listing and listing.inherited_from)
    return [
        *[item.protection or ""] * says_access,
        *["deprecated"] * (item.deprecated is not None),
        *[f"in {item.site}"] * says_site,
    ]


def _noted(marks: list[str]) -> str:
    return f" ({', '.join(marks)})" if marks else ""


def _label(item: Item, listing: Listing) -> str:
    """A part of the thing is written as it is declared. Anything else is named."""
    is_part = listing.holds_own or listing.inherited_from
    return tidy(item.signature if is_part and item.signature else item.name)


def _title(listing: Listing, site: str) -> str:
    base = listing.inherited_from
    return listing.title + (f" (in {base.site})" if base and base.site != site else "")


def _text(entry: Entry, site: str, width: int) -> str:
    def indented(text: str) -> str:
        return textwrap.indent(text, "  ")

    prose = PlainText(width - 2)
    blocks = [safe(entry.name + _noted([*filter(None, [entry.kind]), *_marks(entry, site)]))]
    if entry.signature:
        blocks.append(prose.code_block(entry.signature, ""))
    blocks.append(indented(prose.blocks(entry.blocks) or prose.paragraph(safe(entry.brief or ""))))
    facts = _facts(entry) + [("Page", entry.url or "")] * bool(entry.url)
    blocks.append("\n".join(f"  {label}: {safe(value)}" for label, value in facts))
    briefs = PlainText(width - 6)
    for listing in entry.lists:
        lines = [safe(_title(listing, site))]
        for item in listing.items:
            lines.append("  " + safe(_label(item, listing) + _noted(_marks(item, site, listing))))
            if item.brief and listing.holds_own:
                lines.append(textwrap.indent(briefs.paragraph(safe(item.brief)), " " * 6))
        blocks.append("\n".join(lines))
    return "\n\n".join(filter(None, [*blocks, *map(safe, entry.notes)]))


def web_address(root: str | None, address: str) -> str | None:
    """None if it would lead nowhere, or run something."""
    found = urljoin(root or "", address)
    return found if urlsplit(found).scheme in ("http", "https", "mailto", "ftp", "file") else None


def _web_markdown(manual: Manual, entry: Entry) -> str:
    root, extension = manual.roots[entry.site]
    prose = Portable(
        lambda target: web_address(root, address_of(target, extension)),
        lambda address: web_address(root, address),
        top_level=2,
    )
    page = MarkdownPage(manual.site, prose, lambda item: item.url)
    return "\n\n".join([page.heading(entry, 1), *page.body(entry), *page.lists(entry, 2)])


class MarkdownPage:
    """The parts of an entry, as blocks. `locate` gives the address of an item's page."""

    def __init__(self, site: str, prose: Portable, locate: Callable[[Item], str | None]) -> None:
        self._site, self._prose, self._locate = site, prose, locate

    def heading(self, entry: Entry, level: int) -> str:
        is_short = level > 1 and entry.table not in _PLACES
        name = (split_scope(entry.name)[1] if is_short else entry.name) or entry.kind or ""
        return self._prose.heading(
            level, self._prose.escape(tidy(name) + _noted(_marks(entry, self._site)))
        )

    def body(self, entry: Entry, with_facts: bool = True) -> list[str]:
        facts = [f"{label}: {code_span(tidy(value))}" for label, value in _facts(entry)]
        if entry.url:
            facts.append(f"[Its page]({destination(entry.url)})")
        blocks = [
            code_block(entry.signature) if entry.signature else "",
            self._prose.blocks(entry.blocks)
            or self._prose.paragraph(self._prose.escape(entry.brief or "")),
            "  \n".join(facts) if with_facts else "",
            *map(literal, entry.notes),
        ]
        return list(filter(None, blocks))

    def lists(self, entry: Entry, level: int) -> list[str]:
        return [block for listing in entry.lists for block in self.listing(listing, level)]

    def listing(self, listing: Listing, level: int) -> list[str]:
        lines = [
            f"- {self.link(item, _label(item, listing))}"
            + self._prose.escape(_noted(_marks(item, self._site, listing)))
            + (f": {self._prose.escape(tidy(item.brief))}" if item.brief else "")
            for item in listing.items
        ]
        return [
            self._prose.heading(level, self._prose.escape(_title(listing, self._site))),
            "\n".join(lines),
        ]

    def link(self, item: Item, label: str) -> str:
        text = literal(label) if item.table in ("guides", "groups") else code_span(label)
        return self._prose.link(text, self._locate(item), "")
