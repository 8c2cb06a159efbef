"""Reads the links on pages outside the tree, and scores where they lead."""

import re
from urllib.parse import quote, unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from .recognise import PAGE_EXTENSIONS

_HINTS = re.compile(r"doxygen|annotated|\bapi|reference|\bdoc|c\+\+|cpp|/html\b|classes", re.I)
_STRONG_HINTS = re.compile(r"doxygen|annotated|\bapi", re.I)
_OTHER_FILE = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,4}$")
_MAX_PAGE = 2 * 1024 * 1024


def follow(base: str, href: str) -> str | None:
    """Returns a link's http(s) URL without login or fragment. None if it hides a `..`."""
    try:
        parts = urlsplit(urljoin(base, href.strip()))
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or ".." in re.split(r"[/\\]", unquote(parts.path)):
        return None
    host = parts.netloc.rpartition("@")[2].lower()
    host = host.removesuffix(":443" if parts.scheme == "https" else ":80")
    path = quote(parts.path or "/", safe="/%:@!$&'()*+,;=")
    return parts._replace(netloc=host, path=path, fragment="").geturl()


def page_links(url: str, body: bytes) -> dict[str, int]:
    """Scores each page that this one leads to, by how much it looks like API documentation."""
    page = LexborHTMLParser(body[:_MAX_PAGE])
    if base := page.css_first("base[href]"):
        url = follow(url, base.attributes["href"] or "") or url
    scores: dict[str, int] = {}
    for node in page.css("a[href], frame[src], iframe[src], meta[http-equiv=refresh i]"):
        href = node.attributes.get("href") or node.attributes.get("src") or ""
        if node.tag == "meta":
            href = (node.attributes.get("content") or "").partition("=")[2].strip("'\" ")
        target = follow(url, href)
        if not target or not is_page(urlsplit(target).path):
            continue
        words = f"{target} {node.text()}"
        score = len(_HINTS.findall(words)) + 2 * len(_STRONG_HINTS.findall(words))
        score += 10 * (node.tag == "meta")
        scores[target] = max(score, scores.get(target, 0))
    return scores


def is_page(path: str) -> bool:
    return path.endswith(PAGE_EXTENSIONS) or not _OTHER_FILE.search(path)
