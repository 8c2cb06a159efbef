"""Turns an address into a place in the tree. No other module reads addresses."""

import re
from functools import lru_cache
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from index.domain.names import SUBDIR, stem_of, tidy
from index.domain.target import Link, Target

# Doxygen writes only at the root and in its two-level folders. Any other link is another site's.
_INSIDE = re.compile(rf"(\.\./\.\./)?((?:{SUBDIR})?[^/\\:?\x00-\x1f]+)\.(\w+)")
_NOT_PAGES = ("png", "gif", "jpg", "svg", "dot", "pdf")


@lru_cache(maxsize=8192)
def _locate(address: str, from_subdir: bool) -> tuple[str, str] | None:
    found = _INSIDE.fullmatch(unquote(address))
    if not found or bool(found[1]) != from_subdir:
        return None
    return found[2], found[3]


class Links:
    """Resolves the links of one document."""

    def __init__(self, path: str) -> None:
        self.stem = stem_of(path)
        self.in_subdir = "/" in path

    def locate(self, address: str) -> tuple[str, str] | None:
        """The stem and extension of a document of this tree."""
        return _locate(address, self.in_subdir)

    def target(self, href: str | None) -> Target | None:
        if not href:
            return None
        address, _, anchor = href.partition("#")
        page = self.stem
        if address:
            found = self.locate(address)
            if not found or found[1] in _NOT_PAGES:
                return None
            page = found[0]
        return Target(page, "" if anchor == "details" else anchor)

    def of(self, node: LexborNode) -> Link:
        """For an <a>, or for the <b> that stands where there is no page."""
        attributes = node.attributes
        foreign = attributes.get("class") in ("elRef", "codeRef")
        return Link(None if foreign else self.target(attributes.get("href")), tidy(node.text()))


FROM_ROOT = Links("index.html")
