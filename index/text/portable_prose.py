"""Writes a description's tree as Markdown that CommonMark and MkDocs read alike."""

from ..domain.description import Element
from . import markdown
from .prose import Markdown


class Portable(Markdown):
    is_portable = True

    def hanging(self, marker: str, text: str) -> str:
        """Indents by the four spaces that Python-Markdown needs, and leaves no item empty."""
        return super().hanging(marker.ljust(4), text or "&nbsp;")

    def marked(self, mark: str, text: str, before: str, after: str) -> str:
        if mark == "~~":
            return f"<del>{text}</del>" if text.strip() else text
        return super().marked(mark, text, before, after)

    def raised_or_lowered(self, span: Element, text: str) -> str:
        return f"<{span.tag.value}>{text}</{span.tag.value}>"

    def code_block(self, code: str, language: str) -> str:
        if self.nesting:
            return markdown.nested_code_block(code, language)
        return super().code_block(code, language)
