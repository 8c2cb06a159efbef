"""What can go wrong while fetching.

CrawlError              ends the crawl
  Unreachable           the host never answered
  Interrupted           the host went away or asked us to leave; the next run carries on
FetchError              concerns one document
  Missing               it is not there
  Unavailable           it may be there, but could not be had
    NotCached           we are offline, and never had it
    Refused             the host, or its robots.txt, withheld it
      Disallowed        robots.txt
"""

import re


class CrawlError(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))


def without_secrets(text: str) -> str:
    """Takes the login and the query, which can hold a token, out of each address in the text."""
    return re.sub(r"\S+", _without_secrets, re.sub(r"(?<=://)[^/\s]*@", "", text))


def _without_secrets(word: re.Match[str]) -> str:
    address, _, query = word[0].partition("?")
    if "://" not in address and "=" not in query:  # a glob, say
        return word[0]
    return address + query[len(query.rstrip(":;,')")) :]


class Unreachable(CrawlError):
    pass


class Interrupted(CrawlError):
    pass


class FetchError(Exception):
    pass


class Missing(FetchError):
    pass


class Unavailable(FetchError):
    pass


class NotCached(Unavailable):
    pass


class Refused(Unavailable):
    pass


class Disallowed(Refused):
    pass


class IsArchive(Exception):
    """The address is that of an archive, which has now been downloaded."""

    def __init__(self, body: bytes) -> None:
        self.body = body
