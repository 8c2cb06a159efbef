"""Writes a description's tree as CommonMark. Subclasses write other dialects, and plain text."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from ..domain.description import Element, Tag
from ..domain.names import tidy
from ..domain.target import Target
from . import markdown
from .numerals import numbers_of, numeral

Inline = Sequence[Element | str]

_MARKS = {Tag.EMPHASIS: "*", Tag.STRONG: "**", Tag.STRUCK: "~~"}
_SIGNS = {Tag.SUPERSCRIPT: "^", Tag.SUBSCRIPT: "_"}
_TASK_MARKS = {"☑ ": "[x] ", "☐ ": "[ ] "}
_LISTS = (Tag.LIST, Tag.NUMBERED_LIST)
_BULLETED = (*_LISTS, Tag.TERMS)
_LINKS = (Tag.REFERENCE, Tag.LINK)
_STYLED = (*_MARKS, Tag.CODE)


class Markdown:
    """Writes CommonMark. `locate` gives a target's address, or None to leave it unlinked."""

    is_portable = False
    cell_break = "<br>"  # between the lines of a table's cell

    def __init__(
        self,
        locate: Callable[[Target], str | None],
        outside: Callable[[str], str | None] = lambda address: address,
        top_level: int = 1,
        language: str = "",
        picture: Callable[[str], str | None] = lambda address: None,
    ) -> None:
        self._locate, self._outside, self._picture = locate, outside, picture
        self._top_level = top_level
        self.language = language  # of the code blocks
        self.nesting = 0  # the number of lists and quotes round what is being written

    def blocks(self, blocks: Sequence[Element]) -> str:
        texts: list[str] = []
        last, alternate = None, False
        for block in blocks:
            would_merge = last is not None and _would_merge(last, block)
            # Two lists in a row stay apart if their markers differ, but not in Python-Markdown.
            alternate = would_merge and not alternate and not self.is_portable
            if text := self._block(block, alternate):
                texts += ["<!-- -->", text] if would_merge and self.is_portable else [text]
                last = block
        return "\n\n".join(texts)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self.nesting += 1
        yield
        self.nesting -= 1

    def _block(self, block: Element, alternate: bool) -> str:
        match block.tag:
            case Tag.PARAGRAPH | Tag.BRIEF:
                return self._paragraph(block)
            case Tag.HEADING:
                title = self._line(block.children)
                level = min(int(block.value) + self._top_level - 1, 6)
                return title and self.anchor(block.anchor) + self.heading(level, title)
            case Tag.LIST | Tag.NUMBERED_LIST:
                return self._list(block, alternate)
            case Tag.TERMS:
                return self._terms(block, "* " if alternate else "- ")
            case Tag.TABLE:
                return self._table(block)
            case Tag.CODE_BLOCK | Tag.VERBATIM:
                language = self.language if block.tag == Tag.CODE_BLOCK else "text"
                return self.code_block(block.text, self.language and language)
            case Tag.DISPLAYED_FORMULA:
                return self.code_block(block.text, "math")
            case Tag.QUOTE:
                with self._nested():
                    return textwrap.indent(self.blocks(block.elements), "> ", lambda _: True)
            case Tag.RULE:
                return "___"
            case Tag.SECTION:
                return self.section(block)
        return self._paragraph(block)

    def _paragraph(self, block: Element) -> str:
        marks = (part.anchor for part in block.elements if part.tag == Tag.ANCHOR)
        text = self.paragraph(self.inline(block.children).strip(" \n"))
        return ("".join(map(self.anchor, marks)) + text).rstrip("\n")

    def _list(self, block: Element, alternate: bool) -> str:
        bullet, dot = "*)" if alternate else "-."
        items = block.elements
        if block.tag == Tag.LIST:
            return self._items((f"{bullet} ", self._bulleted_item(item)) for item in items)
        numbers = numbers_of(block)
        # Markdown counts on in digits from the first number, which Python-Markdown takes for 1.
        first = numbers[0] if numbers and not self.is_portable else 1
        if not block.value and numbers == list(range(first, first + len(numbers))):
            pairs = zip(numbers, items, strict=True)
            return self._items((f"{n}{dot} ", self._item(item.elements)) for n, item in pairs)
        labels = (f"({numeral(number, block.value)})" for number in numbers)
        return self._items(
            (f"{bullet} ", self._labelled([label], item.elements))
            for label, item in zip(labels, items, strict=True)
        )

    def _items(self, lazy_items: Iterable[tuple[str, str]]) -> str:
        """Writes a list from each item's marker and text."""
        with self._nested():
            items = list(lazy_items)
        is_loose = any("\n\n" in text for _, text in items)
        return ("\n\n" if is_loose else "\n").join(self.hanging(*item) for item in items)

    def _bulleted_item(self, item: Element) -> str:
        """Writes an item, and its check box as in a task list, which Python-Markdown lacks."""
        text = self._item(item.elements)
        return text if self.is_portable else _TASK_MARKS.get(text[:2], text[:2]) + text[2:]

    def _item(self, blocks: list[Element]) -> str:
        if (
            len(blocks) == 2
            and (self.nesting or not self.is_portable)
            and blocks[0].tag == Tag.PARAGRAPH
            and blocks[1].tag in _LISTS
            and blocks[1].text
            and not blocks[1].elements[0].value  # only a list from 1 can interrupt a paragraph
        ):
            return "\n".join(filter(None, (self.blocks([block]) for block in blocks)))
        return self.blocks(blocks)

    def _labelled(self, label: Inline, blocks: list[Element]) -> str:
        """Writes blocks with a label, which shares the first paragraph's line."""
        if blocks and blocks[0].tag == Tag.PARAGRAPH:
            first = Element(Tag.PARAGRAPH, (*label, " ", *blocks[0].children))
            return self._item([first, *blocks[1:]])
        return self.blocks([Element(Tag.PARAGRAPH, tuple(label)), *blocks])

    def _terms(self, block: Element, marker: str) -> str:
        entries: list[tuple[Inline, list[Element]]] = []
        for part in block.elements:
            if part.tag == Tag.TITLE or not entries:
                term: list[Element | str] = [Element(Tag.STRONG, part.children)]
                term += [" –"] if self.is_portable else []
                entries.append((term if part.tag == Tag.TITLE else [], []))
            if part.tag != Tag.TITLE:
                entries[-1][1].extend(part.elements)
        return self._items((marker, self._labelled(*entry)) for entry in entries)

    def section(self, section: Element) -> str:
        title, *body = section.elements
        label = [Element(Tag.STRONG, (f"{title.text}:",))] if title.text else []
        if not body or body[0].tag != Tag.FIELD:
            return self._labelled(label, body)
        fields = self._items(("- ", self._field(field)) for field in body)
        return "\n\n".join(filter(None, (self.inline(label), fields)))

    def _field(self, field: Element) -> str:
        names = [part for part in field.elements if part.tag == Tag.NAME]
        label = [part for name in names for part in (", ", Element(Tag.CODE, name.children))][1:]
        blocks = field.elements[len(names) :]
        ending = (f" ({field.value})" if field.value else "") + (":" if blocks and label else "")
        return self._labelled([*label, ending], blocks)

    def _table(self, table: Element) -> str:
        rows = [[self._cell(cell) for cell in row.elements] for row in table.elements]
        width = max(map(len, rows), default=0)
        if not width:
            return ""
        has_header = all(cell.tag == Tag.HEADER_CELL for cell in table.elements[0].elements)
        rows = [row + [""] * (width - len(row)) for row in rows]
        return self.table(rows.pop(0) if has_header else [""] * width, rows)

    def _cell(self, cell: Element) -> str:
        return self.cell_break.join(filter(None, self._cell_lines(cell)))

    def _cell_lines(self, block: Element) -> list[str]:
        """Writes a block as lines of inline text, since a cell cannot hold blocks."""
        match block.tag:
            case Tag.PARAGRAPH | Tag.BRIEF | Tag.HEADING | Tag.TITLE | Tag.NAME:
                return [tidy(line) for line in self.inline(block.children).split("\n")]
            case Tag.CODE_BLOCK | Tag.VERBATIM if self.is_portable and "\n" in block.text.strip():
                with self._nested():  # where it is one line of HTML
                    return [self._block(block, False)]
            case Tag.CODE_BLOCK | Tag.VERBATIM:
                return [_around(tidy(line), self.code) for line in block.text.split("\n")]
            case Tag.DISPLAYED_FORMULA:
                return [_around(tidy(block.text), self.formula if self.is_portable else self.code)]
            case Tag.ROW:
                return [self.escape(" | ").join(map(self._cell, block.elements))]
            case Tag.LIST:
                return [f"- {self._cell(item)}" for item in block.elements]
            case Tag.NUMBERED_LIST:
                items = zip(numbers_of(block), block.elements, strict=True)
                return [f"{numeral(n, block.value)}. {self._cell(item)}" for n, item in items]
        return [line for inner in block.elements for line in self._cell_lines(inner)]

    def _line(self, parts: Inline) -> str:
        return tidy(self.inline(parts))

    def inline(self, parts: Inline, before: str = "", after: str = "") -> str:
        if len(parts) == 1 and isinstance(parts[0], str):
            return self.escape(parts[0])
        parts = _merged(parts)
        pieces: list[str] = []
        for part, following in zip(parts, [*parts[1:], after], strict=False):
            if isinstance(part, str):
                piece = self.escape(part)
            elif part.tag in _MARKS:
                around = pieces[-1][-1] if pieces else before, self._first_character(following)
                piece = self.marked(_MARKS[part.tag], self.inline(part.children, *around), *around)
            else:
                piece = self._span(part)
            self._append(pieces, piece)
        return "".join(pieces)

    def _append(self, pieces: list[str], piece: str) -> None:
        if piece and pieces:
            pieces[-1] = self.before(pieces[-1], piece)
        if piece:
            pieces.append(piece)

    def _first_character(self, part: Element | str) -> str:
        """Returns the character that follows a closing mark, which a letter would keep open."""
        while isinstance(part, Element):
            is_plain = part.tag in _MARKS or (part.tag in _LINKS and not self._address(part))
            part = part.children[0] if is_plain and part.children else "("
        return part[:1].strip("*~")

    def _span(self, span: Element) -> str:
        match span.tag:
            case tag if tag in _LINKS:
                return self._link(span, self._line(_unlinked(span.children)))
            case Tag.CODE:
                return self._code(span.children)
            case Tag.BREAK:
                return "\n"
            case Tag.FORMULA:
                return self.formula(span.text)
            case Tag.IMAGE:
                address = self._picture(span.value) or self._outside(span.value)
                return self.image(self.escape(span.text), address)
            case Tag.SUPERSCRIPT | Tag.SUBSCRIPT:
                return self.raised_or_lowered(span, self.inline(span.children))
        return self.inline(span.children)

    def _code(self, parts: Inline) -> str:
        """Writes a code span. Links cannot stand inside code, so code goes inside each link."""
        pieces: list[str] = []
        for is_link, run in groupby(parts, self._is_link):
            if not is_link:
                text = "".join(part if isinstance(part, str) else part.text for part in run)
                self._append(pieces, _around(text, self.code))
                continue
            for link in (part for part in run if isinstance(part, Element)):
                label = tidy(_around(link.text, self.code))
                self._append(pieces, self._link(link, label))
        return "".join(pieces)

    def _is_link(self, part: Element | str) -> bool:
        return isinstance(part, Element) and part.tag in _LINKS and bool(self._address(part))

    def _link(self, link: Element, label: str) -> str:
        return self.link(label, self._address(link), link.text)

    def _address(self, link: Element) -> str | None:
        return self._locate(link.target) if link.tag == Tag.REFERENCE else self._outside(link.value)

    # What differs between Markdown and plain text.

    def anchor(self, name: str) -> str:
        """Returns what stands before a block that a link can lead to."""
        return ""

    def raised_or_lowered(self, span: Element, text: str) -> str:
        return self.escape(_SIGNS[span.tag]) + (text if text.isalnum() else f"({text})")

    def escape(self, text: str) -> str:
        return markdown.escape(text, self.is_portable)

    def hanging(self, marker: str, text: str) -> str:
        if "\n" in text:
            text = textwrap.indent(text, " " * len(marker))[len(marker) :]
        return (marker + text).rstrip()

    def before(self, text: str, following: str) -> str:
        """Returns the text, changed so that it does not combine with what follows."""
        if text.endswith("!") and following.startswith("["):  # which would make it an image
            return f"{text[:-1]}\\!"
        # Two code spans would share their backticks.
        return f"{text} " if text.endswith("`") and following.startswith("`") else text

    def paragraph(self, text: str) -> str:
        lines = filter(None, map(str.strip, text.split("\n")))
        return "  \n".join(markdown.escape_line_start(line, self.is_portable) for line in lines)

    def heading(self, level: int, title: str) -> str:
        return f"{'#' * level} " + re.sub(r"#$", r"\\#", title)

    def marked(self, mark: str, text: str, before: str, after: str) -> str:
        """Leaves the mark off where CommonMark would not take it for one."""
        inner = text.strip()
        before = before if text[:1] == inner[:1] else ""
        after = after if text[-1:] == inner[-1:] else ""
        if not inner or before in ("*", "~") or inner[0] in "*~" or inner[-1] in "*~":
            return text
        cannot_open = before.isalnum() and not inner[0].isalnum()
        cannot_close = after.isalnum() and not inner[-1].isalnum()
        if cannot_open or cannot_close or mark in inner.replace("\\*", ""):
            return text
        return _around(text, lambda core: f"{mark}{core}{mark}")

    def code(self, text: str) -> str:
        return markdown.code_span(text, self.is_portable)

    def code_block(self, code: str, language: str) -> str:
        return markdown.code_block(code, language, self.is_portable)

    def formula(self, tex: str) -> str:
        return f"${self.code(tex)}$"

    def link(self, text: str, address: str | None, raw: str) -> str:
        linked = f"[{text}]({markdown.destination(address)})" if address and text else text
        opening = " " if raw.startswith(" ") else ""
        return opening + linked + (" " if raw.endswith(" ") and text else "")

    def image(self, text: str, address: str | None) -> str:
        return f"![{text}]({markdown.destination(address)})" if address else text

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        lines = (header, ["---"] * len(header), *rows)
        return "\n".join(
            "| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines
        )


def _would_merge(last: Element, block: Element) -> bool:
    """Tells whether the block would be read as more of the list or quote that ends `last`."""
    if last.tag == Tag.SECTION:
        return _would_merge(last.elements[-1], block)
    if block.tag == Tag.SECTION:  # with no title, it starts with its body
        title, *body = block.elements
        return not title.text and bool(body) and _would_merge(last, body[0])
    return {last.tag, block.tag} <= {*_BULLETED, Tag.FIELD} or last.tag == block.tag == Tag.QUOTE


def _around(text: str, wrap: Callable[[str], str]) -> str:
    """Wraps the text, but for the white space at its ends."""
    core = text.strip()
    return text.replace(core, wrap(core), 1) if core else text


def _unlinked(parts: Inline) -> Inline:
    return [
        p.text if isinstance(p, Element) and any(e.tag in _LINKS for e in p.walk()) else p
        for p in parts
    ]


def _merged(parts: Inline) -> Inline:
    """Joins neighbouring texts, and neighbouring spans of one style."""
    merged: list[Element | str] = []
    visible = (part for part in parts if isinstance(part, str) or part.tag != Tag.ANCHOR)
    for tag, run in groupby(visible, lambda part: None if isinstance(part, str) else part.tag):
        if tag is None:
            merged.append("".join(map(str, run)))
        elif tag in _STYLED:
            spans = (part for part in run if isinstance(part, Element))
            merged.append(Element(tag, tuple(child for span in spans for child in span.children)))
        else:
            merged += run
    return merged
