"""Makes a single HTTP exchange, with no retry and no redirect."""

import asyncio
import ssl
import zlib
from typing import NamedTuple

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport

from .address import origin_of
from .body import read_body
from .credentials import Credentials
from .errors import CrawlError, Unavailable
from .pacing import Pacer
from .proxies import proxy_for
from .settings import Settings

_SILENCE = 150  # times the backoff
_LONGEST_HEADER = 300 * 1024  # as in curl; a content security policy can be long


class Response(NamedTuple):
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes


class NoAnswer(Exception):
    """Says that an exchange broke down, and is worth another try."""

    def __init__(self, reason: str, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.timed_out = timed_out


class Transport:
    def __init__(self, settings: Settings, credentials: Credentials, pacer: Pacer) -> None:
        self._settings = settings
        self._credentials = credentials
        self._pacer = pacer
        self._large_body = asyncio.Lock()
        self._headers = {
            "user-agent": settings.user_agent,
            "accept": "*/*",
            "accept-encoding": "gzip",
        }
        silence = max(_SILENCE * settings.backoff, settings.timeout / 8)
        self._extensions = {"timeout": {"connect": silence, "read": silence}}
        # httpx's client would add cookies, logins and redirects, which we handle ourselves.
        self._routes: dict[str, AiohttpTransport] = {}

    async def close(self) -> None:
        for route in self._routes.values():
            await route.aclose()

    def _route(self, origin: str) -> AiohttpTransport:
        if origin not in self._routes:
            try:
                proxy = proxy_for(origin)
                route = AiohttpTransport(proxy=httpx.Proxy(proxy) if proxy else None)
            except (OSError, ValueError, httpx.InvalidURL) as error:
                # The library's message may quote a proxy's password.
                which = "SSL_CERT_FILE or SSL_CERT_DIR" if isinstance(error, OSError) else "a proxy"
                raise CrawlError(f"{which} in the environment is not usable; correct it") from None
            route.client = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=self._settings.concurrency, keepalive_timeout=15, ssl=route.ssl_context
                ),
                cookie_jar=aiohttp.DummyCookieJar(),
                max_line_size=_LONGEST_HEADER,
                max_field_size=_LONGEST_HEADER,
                middlewares=(_drop_reason,),
            )
            self._routes[origin] = route
        return self._routes[origin]

    async def exchange(self, url: str, extra: dict[str, str], timeout: float) -> Response:
        headers = self._headers | self._credentials.headers_for(origin_of(url)) | extra
        try:
            request = httpx.Request("GET", url, headers=headers, extensions=self._extensions)
        except (httpx.InvalidURL, ValueError):
            raise Unavailable("not a valid address") from None
        await self._pacer.turn()
        try:
            async with asyncio.timeout(timeout):
                return await self._send(self._route(origin_of(url)), request)
        except (TimeoutError, httpx.TimeoutException):
            raise NoAnswer("timed out; --timeout raises the limit", timed_out=True) from None
        except (httpx.HTTPError, aiohttp.ClientError, OSError, zlib.error, ValueError) as error:
            raise _explain(error) from None

    async def _send(self, route: AiohttpTransport, request: httpx.Request) -> Response:
        response = await route.handle_async_request(request)
        try:
            # Other bodies are read only when short, to keep the connection.
            headers = dict(response.headers.items())
            length = headers.get("content-length", "")
            body = b""
            if response.status_code == 200:
                body = await read_body(response, headers, self._settings, self._large_body)
            elif length.isdecimal() and 0 < int(length) < 65536:
                async for _ in response.aiter_raw():
                    pass
            return Response(response.status_code, headers, body)
        finally:
            await response.aclose()


async def _drop_reason(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Discards the reason phrase, as httpx-aiohttp fails on one that is not UTF-8."""
    response = await send(request)
    response.reason = None
    return response


def _explain(error: BaseException) -> Exception:
    """Puts a fault in our own words, since a library's can quote headers or a proxy's login."""
    cause = error.__cause__ or error
    if isinstance(cause, aiohttp.ClientConnectorCertificateError):
        return Unavailable("its TLS certificate is not trusted; SSL_CERT_FILE can name your CA")
    if isinstance(cause, ssl.SSLError) and isinstance(cause, aiohttp.ClientConnectorError):
        return Unavailable("TLS failed; if the site is plain HTTP, write http:// before it")
    if isinstance(error, httpx.ProxyError):
        return NoAnswer("the proxy did not let us through")
    if isinstance(cause, aiohttp.ClientConnectorDNSError):
        return NoAnswer("its host name was not found")
    if isinstance(cause, aiohttp.ClientConnectorError):
        return NoAnswer("the connection was refused or failed")
    return NoAnswer("the connection was reset, or the answer cut off or garbled")
