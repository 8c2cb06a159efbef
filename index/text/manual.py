"""Writes a manual page as text, Markdown or JSON."""

import textwrap
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

import msgspec

from ..domain.manual import Item, ItemList, Manual, ManualEntry
from ..domain.names import tidy
from ..domain.signatures.splitting import split_scope
from .declarations import wrapped_at_parameters
from .describe import address_of
from .markdown import code_block, code_span, destination, literal
from .plain_prose import PlainText
from .portable_prose import Portable
from .terminal import json_text, safe

_MOST_OUTLINED, _MOST_INHERITED = 120, 8  # names in one list


def render_manual(manual: Manual, format_: str, width: int = 100) -> str:
    if format_ == "json":
        return json_text(as_record(manual))
    if format_ == "markdown":
        pages = [_web_markdown(manual, entry) for entry in manual.entries]
        return "\n\n".join([*pages, *map(literal, manual.notes)])
    pages = [_text(entry, manual.site, width) for entry in manual.entries]
    return "\n\n\n".join([*pages, *filter(None, ["\n".join(map(safe, manual.notes))])])


def outline(manual: Manual) -> list[str]:
    """Returns a few lines that name all that a long page lists."""
    lines = []
    for entry in manual.entries:
        lines += [
            f"{entry.name} ({entry.noun}): {entry.brief or ''}",
            *(f"{f.label}: {f.text}" for f in entry.facts),
        ]
        for listing in entry.lists:
            names = list(dict.fromkeys(split_scope(item.name)[1] for item in listing.items))
            most = _MOST_INHERITED if listing.inherited_from else _MOST_OUTLINED
            rest = f", and {len(names) - most:,} more" if names[most:] else ""
            lines.append(f"{listing.title}: {', '.join(names[:most])}{rest}")
    return list(map(safe, lines))


def as_record(manual: Manual) -> dict[str, Any]:
    record: dict[str, Any] = msgspec.to_builtins(manual)
    del record["roots"], record["language"]
    for entry in record["entries"]:
        del entry["blocks"], entry["facts"]
        for listing in entry["lists"]:
            del listing["blocks"]
    return record


def _in_brackets(marks: list[str]) -> str:
    return f" ({', '.join(marks)})" if marks else ""


def _label(item: Item, listing: ItemList) -> str:
    return tidy(item.signature if listing.shows_declarations and item.signature else item.name)


def _title(listing: ItemList, site: str) -> str:
    base = listing.inherited_from
    return listing.title + (f" (in {base.site})" if base and base.site != site else "")


def _text(entry: ManualEntry, site: str, width: int) -> str:
    indented = partial(textwrap.indent, prefix="  ")
    prose = PlainText(width - 2)
    blocks = [safe(entry.name + _in_brackets([*filter(None, [entry.noun]), *entry.badges]))]
    if entry.signature:
        signature = wrapped_at_parameters(entry.signature, split_scope(entry.name)[1], width - 4)
        blocks.append(prose.code_block(signature, ""))
    blocks.append(indented(prose.blocks(entry.blocks) or prose.paragraph(safe(entry.brief or ""))))
    facts = [f"{fact.label}: {fact.text}" for fact in entry.facts]
    if entry.url:
        facts.append(f"Page: {entry.url}")
    blocks.append("\n".join(f"  {safe(fact)}" for fact in facts))
    blocks.append(prose.code_block(entry.source, "") if entry.source else "")
    briefs = PlainText(width - 6)
    for listing in entry.lists:
        lines = [safe(_title(listing, site))]
        if introduction := prose.blocks(listing.blocks):
            lines.append(indented(introduction))
        for item in listing.items:
            lines.append("  " + safe(_label(item, listing) + _in_brackets(item.badges)))
            if item.summary and listing.holds_own:
                lines.append(textwrap.indent(briefs.paragraph(safe(item.summary)), " " * 6))
            if item.enumerators:
                values = briefs.paragraph(safe(f"{{ {', '.join(item.enumerators)} }}"))
                lines.append(textwrap.indent(values, " " * 6))
        blocks.append("\n".join(lines))
    return "\n\n".join(filter(None, [*blocks, *map(safe, entry.notes)]))


def web_address(root: str | None, address: str) -> str | None:
    """Joins an address to its root, or returns None if it would lead nowhere or run something."""
    url = urljoin(root or "", address)
    return url if urlsplit(url).scheme in ("http", "https", "mailto", "ftp", "file") else None


def _web_markdown(manual: Manual, entry: ManualEntry) -> str:
    root, extension = manual.roots[entry.site]
    prose = Portable(
        lambda target: web_address(root, address_of(target, extension)),
        lambda address: web_address(root, address),
        top_level=2,
        language=manual.language,
    )
    page = MarkdownPage(manual.site, prose, lambda item: item.url)
    lists = (block for listing in entry.lists for block in page.listing(listing))
    return "\n\n".join([page.heading(entry), *page.body(entry), *lists])


class MarkdownPage:
    """Writes the parts of an entry as blocks. `locate` gives the address of an item's page."""

    def __init__(self, site: str, prose: Portable, locate: Callable[[Item], str | None]) -> None:
        self._site, self._prose, self._locate = site, prose, locate

    def heading(self, entry: ManualEntry) -> str:
        name = entry.name or entry.kind or ""
        return self._prose.heading(1, self._prose.escape(tidy(name) + _in_brackets(entry.badges)))

    def body(self, entry: ManualEntry) -> list[str]:
        facts = [f"{fact.label}: {code_span(tidy(fact.text))}" for fact in entry.facts]
        if entry.url:
            facts.append(f"[Its page]({destination(entry.url)})")
        blocks = [
            code_block(entry.signature, self._prose.language) if entry.signature else "",
            self._prose.blocks(entry.blocks)
            or self._prose.paragraph(self._prose.escape(entry.brief or "")),
            "  \n".join(facts),
            code_block(entry.source) if entry.source else "",
            *map(literal, entry.notes),
        ]
        return list(filter(None, blocks))

    def listing(self, listing: ItemList) -> list[str]:
        lines = [
            f"- {self.link(item, _label(item, listing))}"
            + self._prose.escape(_in_brackets(item.badges))
            + (f": {self._prose.escape(tidy(item.summary))}" if item.summary else "")
            + "".join(f" {code_span(value)}" for value in item.enumerators)
            for item in listing.items
        ]
        return [
            self._prose.heading(2, self._prose.escape(_title(listing, self._site))),
            *([text, "<!-- -->"] if (text := self._prose.blocks(listing.blocks)) else ()),
            "\n".join(lines),
        ]

    def link(self, item: Item, label: str) -> str:
        text = literal(label) if item.table in ("guides", "groups") else code_span(label)
        return self._prose.link(text, self._locate(item), "")
