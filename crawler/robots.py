"""Reads robots.txt as RFC 9309 says, and its Crawl-delay."""

from protego import Protego

from .errors import Disallowed

PRODUCT = "doxygen-to-sqlite"
_MAX_SIZE = 512 * 1024  # the RFC lets a crawler stop reading at 500 KiB


class Robots:
    def __init__(self, body: bytes) -> None:
        text = body[:_MAX_SIZE].decode("utf-8-sig", errors="replace")
        self._rules = Protego.parse(text) if text else None

    @property
    def delay(self) -> float:
        return float(self._rules and self._rules.crawl_delay(PRODUCT) or 0)

    def check(self, url: str) -> None:
        if self._rules and not self._rules.can_fetch(url, PRODUCT):
            raise Disallowed("robots.txt forbids it; --ignore-robots overrides that")
