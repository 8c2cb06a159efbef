"""Decides which requests carry the user's headers and login."""

import base64
import netrc
import os
from urllib.parse import urlsplit

from crawler.address import Address, origin_of
from crawler.errors import CrawlError


class Credentials:
    """The user's headers and login, for the origin that they typed and its https twin alone."""

    def __init__(self, address: Address, headers: tuple[tuple[str, str], ...]) -> None:
        origin = origin_of(address.url)
        self._origins = {origin, origin.replace("http://", "https://", 1)}
        self._headers = {name.lower(): value for name, value in headers}
        if "authorization" not in self._headers and (login := address.login or _netrc(address)):
            token = base64.b64encode(":".join(login).encode()).decode()
            self._headers["authorization"] = f"Basic {token}"

    def headers_for(self, origin: str) -> dict[str, str]:
        return self._headers if origin in self._origins else {}


def _netrc(address: Address) -> tuple[str, str] | None:
    try:
        entry = netrc.netrc(os.environ.get("NETRC")).authenticators(
            urlsplit(address.url).hostname or ""
        )
    except OSError:
        return None
    except netrc.NetrcParseError as error:
        # The library's message quotes the offending word, which may be a password.
        raise CrawlError(
            f"{error.filename or '~/.netrc'} is malformed, or readable by other users; correct it"
        ) from None
    return (entry[0], entry[2] or "") if entry else None
