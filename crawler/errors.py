"""Defines what can go wrong while fetching, and keeps credentials out of the messages."""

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
    """Ends the crawl."""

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
    """Says that what was typed is no address."""


class Unreachable(CrawlError):
    """Says that the host never answered."""


class Interrupted(CrawlError):
    """Says that the host went away or asked us to leave. The next run carries on."""


class FetchError(Exception):
    """Says that one document could not be fetched. The crawl goes on."""


class Missing(FetchError):
    """Says that a document is not there."""


class Unavailable(FetchError):
    """Says that a document may be there, but could not be had."""


class NotCached(Unavailable):
    """Says that we are offline, and never had the document."""


class Refused(Unavailable):
    """Says that the host, or its robots.txt, withheld a document."""


class Disallowed(Refused):
    """Says that robots.txt forbids a document."""


class IsArchive(Exception):
    """Says that the address is that of an archive, and carries its downloaded body."""

    def __init__(self, body: bytes) -> None:
        self.body = body
