"""Writes a description's tree as CommonMark, or as plain text."""

import re
import textwrap
from collections.abc import Callable, Sequence
from urllib.parse import quote

from index.domain.description import Element, Tag
from index.domain.target import Target

Inline = Sequence[Element | str]

# Not `_` inside a word, nor `&` that starts no entity. A pattern that starts with a set is quick.
_SYNTAX = re.compile(r"[\\`*\[\]<$~_&](?<![^\W_]_(?=[^\W_]))(?<!&(?!#?\w+;))")
_BLOCK_SYNTAX = re.compile(r"[-+#>=|:]|\d+[.)](?= |$)")
_MARKS = {Tag.EMPHASIS: "*", Tag.STRONG: "**", Tag.STRUCK: "~~"}
_SIGNS = {Tag.SUPERSCRIPT: "^", Tag.SUBSCRIPT: "_"}
_LISTS = (Tag.LIST, Tag.NUMBERED_LIST)
_BULLETED = (*_LISTS, Tag.TERMS)
_PARAGRAPHS = (Tag.PARAGRAPH, Tag.BRIEF)
_LINKS = (Tag.REFERENCE, Tag.LINK)
_STYLED = (*_MARKS, Tag.CODE)


def destination(address: str) -> str:
    return quote(address, safe="/:#?&=%@+,;!$'*~")


def _fence(code: str, shortest: str) -> str:
    """A run of backticks that is longer than any in the code."""
    return max(re.findall(f"{shortest}+", code), key=len) + "`" if shortest in code else shortest


def fenced(code: str, language: str = "") -> str:
    fence = _fence(code, "```")
    return f"{fence}{language}\n{code}\n{fence}"


def code_span(code: str) -> str:
    fence = _fence(code, "`")
    pad = " " * (code[0] == "`" or code[-1] == "`") if code else " "
    return f"{fence}{pad}{code}{pad}{fence}"


def escape(text: str) -> str:
    return _SYNTAX.sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    """With a backslash before its last character."""
    return f"{found[0][:-1]}\\{found[0][-1]}"


class Markdown:
    """`locate` gives the address of a place in the site, or None to leave its text unlinked."""

    def __init__(
        self,
        locate: Callable[[Target], str | None],
        outside: Callable[[str], str | None] = lambda address: address,
        top_level: int = 1,
    ) -> None:
        self._locate, self._outside, self._top_level = locate, outside, top_level

    def blocks(self, blocks: Sequence[Element]) -> str:
        texts, last, alternate = [], None, False
        for block in blocks:
            # Two lists in a row would run together, unless their markers differ.
            alternate = (
                not alternate and block.tag in _BULLETED and last is not None and _has_bullets(last)
            )
            if text := self._block(block, alternate):
                texts.append(text)
                last = block
        return "\n\n".join(texts)

    def _block(self, block: Element, alternate: bool) -> str:
        if block.tag in _PARAGRAPHS:
            return self._paragraph(block)
        match block.tag:
            case Tag.HEADING:
                title = self._line(block.children)
                return title and self.heading(min(int(block.value) + self._top_level - 1, 6), title)
            case Tag.LIST | Tag.NUMBERED_LIST:
                return self._list(block, alternate)
            case Tag.TERMS:
                return self._terms(block, "* " if alternate else "- ")
            case Tag.TABLE:
                return self._table(block)
            case Tag.CODE_BLOCK | Tag.VERBATIM:
                return self.code_block(block.text, "")
            case Tag.DISPLAYED_FORMULA:
                return self.code_block(block.text, "math")
            case Tag.QUOTE:
                return textwrap.indent(self.blocks(block.elements), "> ", lambda _: True)
            case Tag.RULE:
                return "___"
            case Tag.SECTION:
                return self._section(block)
        return self._paragraph(block)

    def _paragraph(self, block: Element) -> str:
        return self.paragraph(self.inline(block.children).strip(" \n"))

    def _list(self, block: Element, alternate: bool) -> str:
        bullet, dot = "*)" if alternate else "-."
        items = [self._item(item.elements) for item in block.elements]
        markers = (
            f"{bullet} " if block.tag == Tag.LIST else f"{n}{dot} "
            for n in range(1, len(items) + 1)
        )
        return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(
            map(self.hanging, markers, items)
        )

    def _item(self, blocks: list[Element]) -> str:
        if (
            len(blocks) == 2
            and blocks[0].tag == Tag.PARAGRAPH
            and blocks[1].tag in _LISTS
            and blocks[1].text
        ):
            return "\n".join(filter(None, (self.blocks([block]) for block in blocks)))
        return self.blocks(blocks)

    def _labelled(self, label: Inline, blocks: list[Element]) -> str:
        """The label, and on its line the first paragraph."""
        if blocks and blocks[0].tag == Tag.PARAGRAPH:
            return self._item(
                [Element(Tag.PARAGRAPH, (*label, " ", *blocks[0].children)), *blocks[1:]]
            )
        return self.blocks([Element(Tag.PARAGRAPH, tuple(label)), *blocks])

    def _terms(self, block: Element, marker: str) -> str:
        entries: list[tuple[Inline, list[Element]]] = []
        for part in block.elements:
            if part.tag == Tag.TITLE or not entries:
                entries.append(
                    ([Element(Tag.STRONG, part.children)] if part.tag == Tag.TITLE else [], [])
                )
            if part.tag != Tag.TITLE:
                entries[-1][1].extend(part.elements)
        return "\n".join(self.hanging(marker, self._labelled(*entry)) for entry in entries)

    def _section(self, section: Element) -> str:
        title, *body = section.elements
        label = [Element(Tag.STRONG, (f"{title.text}:",))] if title.text else []
        if not body or body[0].tag != Tag.FIELD:
            return self._labelled(label, body)
        fields = (self.hanging("- ", self._field(field)) for field in body)
        return "\n\n".join(filter(None, (self.inline(label), "\n".join(fields))))

    def _field(self, field: Element) -> str:
        names = [part for part in field.elements if part.tag == Tag.NAME]
        label: list[Element | str] = []
        for name in names:
            label += [", "] * bool(label) + [Element(Tag.CODE, name.children)]
        blocks = field.elements[len(names) :]
        ending = (f" ({field.value})" if field.value else "") + ":" * bool(blocks and label)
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
        """Its blocks on one line, which is all that a cell can hold."""
        parts: list[Element | str] = []
        for block in cell.walk():
            if block.tag in (Tag.PARAGRAPH, Tag.HEADING, Tag.TITLE, Tag.NAME):
                parts += [*block.children, " "]
            elif block.tag in (Tag.CODE_BLOCK, Tag.VERBATIM, Tag.DISPLAYED_FORMULA):
                parts += [Element(Tag.CODE, (" ".join(block.text.split()),)), " "]
        return self._line(parts)

    def _line(self, parts: Inline) -> str:
        return " ".join(self.inline(parts).split())

    def inline(self, parts: Inline, before: str = "", after: str = "") -> str:
        if len(parts) == 1 and isinstance(parts[0], str):
            return self.escape(parts[0])
        parts = _merged(parts)
        pieces = [self.escape(p) if isinstance(p, str) else self._span(p) for p in parts]
        text = ""
        for number, part in enumerate(parts):
            piece = pieces[number]
            if not isinstance(part, str) and part.tag in _MARKS:
                around = (
                    text[-1:] or before,
                    "".join(pieces[number + 1 :]).lstrip("*~")[:1] or after,
                )
                if part.elements:  # a mark inside it has the same neighbours
                    piece = self.inline(part.children, *around)
                piece = self.marked(_MARKS[part.tag], piece, *around)
            text = self.joined(text, piece) if text else piece
        return text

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
                return self.image(self.escape(span.text), self._outside(span.value))
            case Tag.SUPERSCRIPT | Tag.SUBSCRIPT:
                text = self.inline(span.children)
                return self.escape(_SIGNS[span.tag]) + (text if text.isalnum() else f"({text})")
        return self.inline(span.children)

    def _code(self, parts: Inline) -> str:
        """Links cannot stand inside code, so code goes inside each link."""
        text = plain = ""
        for part in parts:
            if isinstance(part, str):
                plain += part
            elif part.tag in _LINKS and self._address(part):
                label = " ".join(_around(part.text, self.code).split())
                text, plain = text + _around(plain, self.code) + self._link(part, label), ""
            else:
                plain += part.text
        return text + _around(plain, self.code)

    def _link(self, link: Element, label: str) -> str:
        return self.link(label, self._address(link), link.text)

    def _address(self, link: Element) -> str | None:
        return self._locate(link.target) if link.tag == Tag.REFERENCE else self._outside(link.value)

    # What differs between Markdown and plain text.

    def escape(self, text: str) -> str:
        return escape(text)

    def hanging(self, marker: str, text: str) -> str:
        if "\n" in text:
            text = textwrap.indent(text, " " * len(marker))[len(marker) :]
        return (marker + text).rstrip()

    def joined(self, text: str, piece: str) -> str:
        if text.endswith("!") and piece.startswith("["):  # which would make it an image
            return f"{text[:-1]}\\!{piece}"
        # Two code spans would share their backticks.
        return text + " " * (text.endswith("`") and piece.startswith("`")) + piece

    def paragraph(self, text: str) -> str:
        lines = filter(None, map(str.strip, text.split("\n")))
        return "  \n".join(map(_unlike_a_block, lines))

    def heading(self, level: int, title: str) -> str:
        return f"{'#' * level} " + re.sub(r"#$", r"\\#", title)

    def marked(self, mark: str, text: str, before: str, after: str) -> str:
        """Leaves the mark off where CommonMark would not take it for one."""
        inner = text.strip()
        before, after = (
            before if text[:1] == inner[:1] else "",
            after if text[-1:] == inner[-1:] else "",
        )
        if not inner or before in ("*", "~") or inner[0] in "*~" or inner[-1] in "*~":
            return text
        if (before.isalnum() and not inner[0].isalnum()) or (
            after.isalnum() and not inner[-1].isalnum()
        ):
            return text
        return (
            text
            if mark in inner.replace("\\*", "")
            else _around(text, lambda core: f"{mark}{core}{mark}")
        )

    def code(self, text: str) -> str:
        return code_span(text)

    def code_block(self, code: str, language: str) -> str:
        return fenced(code, language)

    def formula(self, tex: str) -> str:
        return f"${code_span(tex)}$"

    def link(self, text: str, address: str | None, raw: str) -> str:
        linked = f"[{text}]({destination(address)})" if address and text else text
        return " " * raw.startswith(" ") + linked + " " * (raw.endswith(" ") and bool(text))

    def image(self, text: str, address: str | None) -> str:
        return f"![{text}]({destination(address)})" if address else text

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        lines = (header, ["---"] * len(header), *rows)
        return "\n".join(
            "| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines
        )


def _unlike_a_block(line: str) -> str:
    found = _BLOCK_SYNTAX.match(line)
    return _escaped(found) + line[found.end() :] if found else line


def _has_bullets(block: Element) -> bool:
    """Whether its Markdown ends in a list."""
    if block.tag == Tag.SECTION:
        return block.elements[-1].tag == Tag.FIELD or _has_bullets(block.elements[-1])
    return block.tag in _BULLETED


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
    for part in parts:
        last = merged[-1] if merged else None
        if isinstance(part, str) and isinstance(last, str):
            merged[-1] = last + part
        elif (
            isinstance(part, Element)
            and isinstance(last, Element)
            and part.tag == last.tag in _STYLED
        ):
            merged[-1] = Element(part.tag, last.children + part.children)
        elif isinstance(part, str) or part.tag != Tag.ANCHOR:
            merged.append(part)
    return merged
