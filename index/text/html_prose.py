"""Writes a description's tree as HTML, with the same methods as the writers of Markdown."""

import html
import re
from collections.abc import Callable, Iterable, Sequence

from ..domain.description import Element, Tag
from ..domain.target import Target
from .highlight import as_mathml, highlighted, linked_declaration
from .markdown import destination
from .terminal import safe

_PLAIN = {
    **{tag: tag.value for tag in (Tag.PARAGRAPH, Tag.LIST, Tag.ROW, Tag.CELL, Tag.HEADER_CELL)},
    **{tag: tag.value for tag in (Tag.CODE, Tag.STRUCK, Tag.SUPERSCRIPT, Tag.SUBSCRIPT)},
    Tag.BRIEF: "p",
    Tag.EMPHASIS: "em",
    Tag.STRONG: "strong",
    Tag.QUOTE: "blockquote",
    Tag.TABLE: "table",
}


class HtmlWriter:
    """Writes HTML. `picture` locates a stored picture; any other is a link, and loads nothing."""

    def __init__(
        self,
        locate: Callable[[Target], str | None],
        outside: Callable[[str], str | None],
        top_level: int,
        language: str,
        picture: Callable[[str], str | None],
    ) -> None:
        self._locate, self._outside, self._picture = locate, outside, picture
        self._top_level, self._language = top_level, language

    def blocks(self, parts: Sequence[Element | str]) -> str:
        return "".join(self.escape(p) if isinstance(p, str) else self._element(p) for p in parts)

    def on_one_line(self, blocks: Sequence[Element]) -> str:
        return self.blocks(blocks)

    def _element(self, element: Element) -> str:
        tag, children = element.tag, element.children
        if name := _PLAIN.get(tag):
            return f"<{name}>{self.blocks(children)}</{name}>"
        match tag:
            case Tag.HEADING:
                level = min(int(element.value) + self._top_level - 1, 6)
                return self.anchor(element.anchor) + self.heading(level, self.blocks(children))
            case Tag.NUMBERED_LIST | Tag.ITEM:
                key = "value" if tag == Tag.ITEM else "type"
                attribute = f' {key}="{html.escape(element.value)}"' if element.value else ""
                return f"<{tag.value}{attribute}>{self.blocks(children)}</{tag.value}>"
            case Tag.TERMS:
                return self._terms(
                    ("dt" if p.tag == Tag.TITLE else "dd", p.children) for p in element.elements
                )
            case Tag.SECTION:
                return self._section(element)
            case Tag.CODE_BLOCK | Tag.VERBATIM:
                return highlighted(element.text, self._language * (tag == Tag.CODE_BLOCK))
            case Tag.FORMULA | Tag.DISPLAYED_FORMULA:
                return as_mathml(element.text, tag != Tag.FORMULA) or self.code(element.text)
            case Tag.REFERENCE:
                return self.link(self.blocks(children), self._locate(element.target))
            case Tag.LINK:
                return self.link(self.blocks(children), self._outside(element.value))
            case Tag.IMAGE:
                return self._image(element)
            case Tag.ANCHOR:
                return self.anchor(element.anchor)
            case Tag.BREAK | Tag.RULE:
                return f"<{tag.value}>"
        return self.blocks(children)

    def _terms(self, parts: Iterable[tuple[str, Sequence[Element | str]]]) -> str:
        return f"<dl>{''.join(f'<{tag}>{self.blocks(part)}</{tag}>' for tag, part in parts)}</dl>"

    def _section(self, section: Element) -> str:
        title, *body = section.elements
        if body and body[0].tag == Tag.FIELD:
            inner = f'<table class="fields">{"".join(map(self._field, body))}</table>'
        else:
            inner = self.blocks(body)
        label = f'<p class="label">{self.escape(title.text)}</p>' if title.text else ""
        return f'<div class="section {re.sub("[^a-z]", "-", section.value)}">{label}{inner}</div>'

    def _field(self, field: Element) -> str:
        names = [self.code(part.text) for part in field.elements if part.tag == Tag.NAME]
        label = ", ".join(names) + (self.escape(f" ({field.value})") if field.value else "")
        return f"<tr><td>{label}</td><td>{self.blocks(field.elements[len(names) :])}</td></tr>"

    def _image(self, image: Element) -> str:
        if address := self._picture(image.value):
            return (
                f'<img src="{html.escape(destination(address))}" alt="{html.escape(image.text)}">'
            )
        text = f"(image: {image.text})" if image.text else "(image)"
        return self.link(self.escape(text), self._outside(image.value))

    def escape(self, text: str) -> str:
        return html.escape(
            text if text.isprintable() else " ".join(map(safe, text.split("\n"))), False
        )

    def code(self, text: str) -> str:
        return f"<code>{self.escape(text)}</code>"

    def strong(self, markup: str) -> str:
        return f"<strong>{markup}</strong>"

    def link(self, markup: str, address: str | None, raw: str = "") -> str:
        return f'<a href="{html.escape(destination(address))}">{markup}</a>' if address else markup

    def anchor(self, name: str) -> str:
        return f'<a id="{html.escape(name)}"></a>' if name else ""

    def heading(self, level: int, markup: str) -> str:
        return f"<h{level}>{markup}</h{level}>"

    def paragraph(self, markup: str) -> str:
        return "<p>{}</p>".format(markup.replace("\n", "<br>")) if markup else ""

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        return f"<table><tr><th>{'</th><th>'.join(header)}</th></tr>{body}</table>"

    def declaration(self, pieces: list[tuple[str, str | None]]) -> str:
        return linked_declaration(pieces, self._language)
