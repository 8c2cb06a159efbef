"""Decides which requests carry the user's headers and login."""

import base64
from urllib.parse import urlsplit

from .address import Address, origin_of
from .netrc import login_for


class Credentials:
    """Gives the user's headers and login to the origin that they typed and its https twin alone."""

    def __init__(self, address: Address, headers: tuple[tuple[str, str], ...]) -> None:
        origin = origin_of(address.url)
        self._origins = {origin, origin.replace("http://", "https://", 1)}
        self._headers = {name.lower(): value for name, value in headers}
        if "authorization" not in self._headers and (
            login := address.login or login_for(urlsplit(address.url).hostname or "")
        ):
            token = base64.b64encode(":".join(login).encode()).decode()
            self._headers["authorization"] = f"Basic {token}"

    def headers_for(self, origin: str) -> dict[str, str]:
        return self._headers if origin in self._origins else {}
