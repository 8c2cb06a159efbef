"""Markdown that CommonMark and MkDocs's older dialect read alike."""

import re

from index.text.prose import Markdown, escape

# That dialect knows fewer backslash escapes, so it would take `\<b>` for a tag.
_UNKNOWN_ESCAPE = re.compile(r"\\(.)")
_ENTITIES = {"<": "&lt;", "&": "&amp;", "~": "&#126;", "$": "&#36;", "=": "&#61;", ":": "&#58;"}


def _with_entities(text: str) -> str:
    return _UNKNOWN_ESCAPE.sub(lambda found: _ENTITIES.get(found[1], found[0]), text)


class Portable(Markdown):
    def escape(self, text: str) -> str:
        return _with_entities(escape(text))

    def hanging(self, marker: str, text: str) -> str:
        """It nests by four spaces, and has no fences inside a list, where code is indented."""
        return super().hanging(marker.ljust(4), _FENCED.sub(_indented, text))


_FENCED = re.compile(r"^(`{3,})\w*\n(.*?)\n\1$", re.M | re.S)


def _indented(fence: re.Match[str]) -> str:
    lead = "&nbsp;\n\n" if not fence.start() else ""  # an item cannot start with indented code
    return lead + "\n".join(f"    {line}" for line in fence[2].split("\n"))
