"""Reads the bare lists of pages: doxygen_crawl.html, and the scripts that draw the menus."""

import re

from ...domain.facts import PageList
from ..links import Links
from .markup import build_dom

_QUOTED = re.compile(r"""["']([^"'\s]+)["']""")
_PARTS = re.compile(r"NAVTREEINDEX\s*=\s*\[([^\]]*)")


def read_page_list(path: str, body: bytes, links: Links, max_tags: int) -> PageList:
    scripts: tuple[str, ...] = ()
    if path.endswith(".js"):
        text = body.decode(errors="replace")
        addresses = [quoted for quoted in _QUOTED.findall(text) if "." in quoted]
        if parts := _PARTS.search(text):
            scripts = tuple(f"navtreeindex{n}.js" for n in range(len(_QUOTED.findall(parts[1]))))
    else:
        addresses = [a.attributes["href"] or "" for a in build_dom(body, max_tags).css("a[href]")]
    targets = filter(None, map(links.target, addresses))
    return PageList(tuple(sorted({target.page for target in targets})), scripts)
