"""What can go wrong while fetching.

CrawlError              ends the crawl
  BadAddress            what was typed is no address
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

# Parameters that choose a release or a format. Any other may be a credential.
_PUBLIC_PARAMETER = re.compile(
    r"(?:ref|ref_type|tag|branch|version|release|rev|revision|job|format|raw|download|dl|inline)"
    r"(?:=[\w./:+-]{0,40})?",
    re.I | re.A,
)


def public_query(query: str) -> str:
    """Returns the parameters of a query that cannot be a credential."""
    return "&".join(filter(_PUBLIC_PARAMETER.fullmatch, query.split("&")))


class CrawlError(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))


def without_secrets(text: str) -> str:
    """Takes the login, and what may be a token in the query, out of each address in the text."""
    return re.sub(r"\S+", _without_secrets, re.sub(r"(?<=://)[^/\s]*@", "", text))


def _without_secrets(word: re.Match[str]) -> str:
    address, _, query = word[0].partition("?")
    if "://" not in address and "=" not in query:  # a glob, say
        return word[0]
    bare = re.sub(r"(?:#query-[0-9a-f]{8})?[:;,')]*$", "", query, count=1)
    return f"{address}?{public_query(bare)}".removesuffix("?") + query[len(bare) :]


class BadAddress(CrawlError):
    pass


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
