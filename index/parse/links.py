"""Turns an address into a place in the tree.

Hosts and mirroring tools rewrite links: absolute, from the host's root, with `./`, or without the
extension. A *root* is how such links start on one site: `//host/docs/` or `/docs/`.
"""

import posixpath
import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from doxygen_to_sqlite.crawler.recognise import PAGE_EXTENSIONS

from ..domain.names import SUBDIR, stem_of, tidy
from ..domain.target import Link, Target

Roots = frozenset[str]
NO_ROOTS: Roots = frozenset()

# Doxygen writes only at the root and in its two-level folders. Any other link is another site's.
_INSIDE = re.compile(rf"((?:{SUBDIR})?[^/\\:\x00-\x1f]+?)(\.\w+)?")
_PLAIN = re.compile(r"([\w-]+)(\.\w+)")
_ROOT = re.compile(rf"(.*?/)(?:{SUBDIR})?[^/]+")
_HAS_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")
_FROM_A_ROOT = ("/", "http://", "https://")
# Links that Doxygen never lets lead to another project.
_SURELY_OWN = (
    "table.directory td.entry > a.el, td.indexkey > a.el, li.navelem > a.el, div.summary > a,"
    ' link[href*="doxygen.css"]'
)


def _without_scheme(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.netloc and '//'}{parts.netloc.lower()}{unquote(parts.path)}"


def roots_of(url: str | None) -> Roots:
    """Returns the ways in which a link can start from the root at this address."""
    return frozenset((_without_scheme(url), unquote(urlsplit(url).path))) if url else NO_ROOTS


def roots_shown(dom: LexborHTMLParser) -> Roots:
    """Returns the roots that a page's own links start from, wherever the page is now."""
    roots = set()
    for node in dom.css('[href^="/"], [href^="http"]'):  # few, and quicker to find than our own
        href = node.attributes.get("href") or ""
        match = _ROOT.fullmatch(href.partition("#")[0]) if href.startswith(_FROM_A_ROOT) else None
        if match and match[1] not in roots and node.css_matches(_SURELY_OWN):
            roots.add(match[1])
    return NO_ROOTS.union(*map(roots_of, roots))


def _locate(address: str, folder: str, roots: Roots) -> tuple[str, str] | None:
    if not folder and (plain := _PLAIN.fullmatch(address)):  # nearly all of them
        return plain[1], plain[2]
    try:
        path = _without_scheme(address)
    except ValueError:
        return None
    if address.startswith(_FROM_A_ROOT):
        matching_roots = [root for root in roots if path.startswith(root)]
        if not matching_roots:
            return None
        folder, path = "", path.removeprefix(max(matching_roots, key=len))
    elif urlsplit(address).scheme:
        return None
    path = posixpath.normpath(posixpath.join(folder, path))
    match = _INSIDE.fullmatch("index" if path == "." else path)
    return (match[1], match[2] or "") if match and path != ".." else None


@lru_cache(maxsize=16384)  # which also keeps one copy of each page's name
def _page_at(address: str, folder: str, roots: Roots) -> Target | None:
    document = _locate(address.strip(), folder, roots)
    return Target(document[0]) if document and document[1] in (*PAGE_EXTENSIONS, "") else None


def _target_at(href: str, folder: str, roots: Roots) -> Target | None:
    address, _, anchor = href.partition("#")
    page = _page_at(address, folder, roots)
    return Target(page.page, anchor) if page and anchor not in ("", "details") else page


@lru_cache(maxsize=8192)
def _link_to(href: str, text: str, folder: str, roots: Roots) -> Link:
    return Link(_target_at(href, folder, roots), tidy(text))


class Links:
    """Resolves the links of one document."""

    def __init__(self, path: str, roots: Roots = NO_ROOTS) -> None:
        self.stem, self.roots = stem_of(path), roots
        self.in_subdir = "/" in path
        self.extension = path[len(self.stem) :]
        self._folder = posixpath.dirname(path)

    def locate(self, address: str) -> tuple[str, str] | None:
        """Returns the stem and any extension of a document, or None if it is outside the tree."""
        return _locate(address.strip(), self._folder, self.roots)

    def target(self, href: str | None) -> Target | None:
        if not href:
            return None
        if href[0] == "#":
            return Target(self.stem, "" if href == "#details" else href[1:])
        return _target_at(href, self._folder, self.roots)

    def of(self, node: LexborNode) -> Link:
        """Reads the link of an <a>, or the label of the <b> that stands where there is no page."""
        attributes = node.attributes
        href = attributes.get("href")
        if href and is_foreign(attributes.get("class")):
            return Link(None, tidy(node.text()), self.from_root(href))
        if not href or href[0] == "#":
            return shared_link(self.target(href), tidy(node.text()))
        return _link_to(href, node.text(), self._folder, self.roots)

    def from_root(self, address: str) -> str:
        """Rewrites an address as it would be written in a page at the root."""
        address = address.strip()
        if _HAS_SCHEME.match(address) or address.startswith("/"):
            document = self.locate(address)
            return "".join(document) if document else address
        return posixpath.normpath(posixpath.join(self._folder, address)) if address else ""


# Documents repeat one another's links. One copy of each saves memory, and is quick to send.
shared_link = lru_cache(maxsize=8192)(Link)


def is_foreign(css_class: str | None) -> bool:
    """Tells whether a link of this CSS class leads to another project, through a tag file."""
    return (css_class or "").startswith(("elRef", "codeRef"))


FROM_ROOT = Links("index.html")
