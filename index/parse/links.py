"""Turns an href into a place in the tree."""

import re
from functools import lru_cache
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from index.facts import Link
from index.names import SUBDIR, stem_of, tidy

# Doxygen writes only at the root and in its two-level folders. Any other link is another site's.
_INSIDE = re.compile(rf"(\.\./\.\./)?((?:{SUBDIR})?[^/\\:?\x00-\x1f]+)\.(\w+)")
_NOT_PAGES = ("png", "gif", "jpg", "svg", "dot", "pdf")


@lru_cache(maxsize=8192)
def locate(address: str, from_subdir: bool) -> tuple[str, str] | None:
    """The stem and extension of a document of this tree."""
    found = _INSIDE.fullmatch(unquote(address))
    if not found or bool(found[1]) != from_subdir:
        return None
    return found[2], found[3]


class Links:
    """Resolves the links of one document."""

    def __init__(self, path: str) -> None:
        self.stem = stem_of(path)
        self.in_subdir = "/" in path

    def target(self, href: str | None) -> str | None:
        if not href:
            return None
        address, _, anchor = href.partition("#")
        page = self.stem
        if address:
            found = locate(address, self.in_subdir)
            if not found or found[1] in _NOT_PAGES:
                return None
            page = found[0]
        return f"{page}#{anchor}" if anchor and anchor != "details" else page

    def of(self, node: LexborNode) -> Link:
        """For an <a>, or for the <b> that stands where there is no page."""
        attributes = node.attributes
        foreign = attributes.get("class") in ("elRef", "codeRef")
        return Link(None if foreign else self.target(attributes.get("href")), tidy(node.text()))
