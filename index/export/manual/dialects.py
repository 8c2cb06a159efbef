"""Defines the two kinds of Markdown in which a manual is written."""

import re
import textwrap
from collections.abc import Sequence

from ...domain.description import Element, Tag
from ...text.highlight import as_mathml, highlighted, linked_declaration
from ...text.markdown import html_text
from ...text.portable_prose import Portable
from ...text.terminal import safe
from .places import SAFE_ANCHOR

_ADMONITIONS = {
    **dict.fromkeys(("note", "remark", "since", "pre", "post", "invariant"), "note"),
    **dict.fromkeys(("warning", "attention", "important", "deprecated"), "warning"),
    "bug": "bug",
    "todo": "info",
}


class Plain(Portable):
    """Writes Markdown for CommonMark and GitHub, and for MkDocs with no extension."""

    def anchor(self, name: str) -> str:
        is_wanted = SAFE_ANCHOR.fullmatch(name) and not self.nesting
        return f'<a id="{name}"></a>\n\n' if is_wanted else ""

    def strong(self, markup: str) -> str:
        return f"**{markup}**"

    def on_one_line(self, blocks: Sequence[Element]) -> str:
        return self._cell(Element(Tag.CELL, tuple(blocks)))

    def declaration(self, pieces: list[tuple[str, str | None]]) -> str:
        """Writes a fenced block and then links to its types, as a block can hold no link."""
        types = {text: address for text, address in pieces if address}
        links = ", ".join(self.link(self.code(text), to, "") for text, to in types.items())
        block = self.code_block("".join(text for text, _ in pieces), self.language)
        return f"{block}\n\nTypes: {links}" if links else block


class Material(Plain):
    """Writes Markdown for the MkDocs export, with its theme and its extensions."""

    def declaration(self, pieces: list[tuple[str, str | None]]) -> str:
        """Writes a declaration as HTML. Its links end in .html, as MkDocs will not correct them."""
        linked = ((text, to and re.sub(r"\.md(?=#|$)", ".html", to)) for text, to in pieces)
        return linked_declaration(linked, self.language)

    def code_block(self, code: str, language: str) -> str:
        if language == "math" and (formula := as_mathml(code, True)):
            return f'<div class="formula">{formula}</div>'
        language = "tex" if language == "math" else language
        return highlighted(code, language) if self.nesting else super().code_block(code, language)

    def image(self, text: str, address: str | None) -> str:
        """Shows a picture that we have, and links to any other, so nothing loads from elsewhere."""
        if address and "://" not in address:
            return super().image(text, address)
        return self.link(f"(image: {text})" if text else "(image)", address, "")

    def formula(self, tex: str) -> str:
        return as_mathml(tex, False) or self.code(tex)

    def section(self, section: Element) -> str:
        title, *body = section.elements
        if not (kind := _ADMONITIONS.get(section.value)) or self.nesting or not body:
            return super().section(section)
        with self._nested():
            text = textwrap.indent(self.blocks(body), "    ")
        return f'!!! {kind} "{html_text(safe(title.text or section.value.capitalize()))}"\n\n{text}'
