"""Writes a description's tree for the terminal."""

import textwrap
from itertools import chain, zip_longest

from ..domain.names import tidy
from .prose import Markdown
from .terminal import safe, table


class PlainText(Markdown):
    cell_break = "\n"

    def __init__(self, width: int) -> None:
        super().__init__(lambda _: None)
        self._width = width

    def escape(self, text: str) -> str:
        return safe(text)

    def before(self, text: str, following: str) -> str:
        return text

    def paragraph(self, text: str) -> str:
        wrapper = textwrap.TextWrapper(self._width, break_long_words=False, break_on_hyphens=False)
        return "\n".join(wrapper.fill(line.strip()) for line in text.split("\n") if line.strip())

    def heading(self, level: int, title: str) -> str:
        return f"{title}\n{('=' if level == 1 else '-') * len(title)}"

    def marked(self, mark: str, text: str, before: str, after: str) -> str:
        return text

    def code(self, text: str) -> str:
        return safe(text)

    def code_block(self, code: str, language: str) -> str:
        return "\n".join(f"    {safe(line)}".rstrip() for line in code.expandtabs(4).split("\n"))

    def formula(self, tex: str) -> str:
        return f"${safe(tex)}$"

    def link(self, text: str, address: str | None, raw: str) -> str:
        is_news = address and address.startswith(("http://", "https://")) and address != raw
        return super().link(f"{text} <{safe(address)}>" if is_news else text, None, raw)

    def image(self, text: str, address: str | None) -> str:
        return f"[image: {text or safe(address)}]"

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        lines = (zip_longest(*(cell.split("\n") for cell in row), fillvalue="") for row in rows)
        titles = list(map(tidy, header)) if any(header) else []
        return table(titles, chain.from_iterable(lines))
