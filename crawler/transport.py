"""A single HTTP exchange: no retry, no redirect."""

import asyncio
import re
import ssl
import zlib
from functools import lru_cache
from typing import NamedTuple

import aiohttp
import httpx
from httpx_aiohttp import HttpxAiohttpClient

from crawler.address import origin_of
from crawler.body import read_body
from crawler.credentials import Credentials
from crawler.errors import CrawlError, Unavailable
from crawler.pacing import Pacer
from crawler.settings import Settings

_SILENCE = 150  # times the backoff
_PLAIN_PATH = re.compile(r"(?:/\w[\w.-]*)+", re.ASCII)
_NO_BODY = httpx.ByteStream(b"")


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes


class NoAnswer(Exception):
    """The exchange broke down, and is worth another try."""

    def __init__(self, reason: str, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.timed_out = timed_out


class _BareClient(HttpxAiohttpClient):
    async def send_once(self, request: httpx.Request) -> httpx.Response:
        """`send` spends a tenth of a crawl on cookies, auth and redirects, which we don't use."""
        return await self._transport_for_url(request.url).handle_async_request(request)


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
        try:
            self._client = _BareClient(
                limits=httpx.Limits(max_connections=settings.concurrency, keepalive_expiry=15)
            )
        except (OSError, ValueError, httpx.InvalidURL) as error:
            # The library's message may quote a proxy's password.
            which = "SSL_CERT_FILE or SSL_CERT_DIR" if isinstance(error, OSError) else "a proxy"
            raise CrawlError(f"{which} is set in the environment, but not usable") from None

    async def close(self) -> None:
        await self._client.aclose()

    async def exchange(self, url: str, extra: dict[str, str], timeout: float) -> Answer:
        headers = self._headers | self._credentials.headers_for(origin_of(url)) | extra
        try:
            request = httpx.Request(
                "GET", _parse(url), headers=headers, stream=_NO_BODY, extensions=self._extensions
            )
            request.read()
        except (httpx.InvalidURL, ValueError):
            raise Unavailable("not a valid address") from None
        await self._pacer.turn()
        try:
            async with asyncio.timeout(timeout):
                return await self._send(request)
        except (TimeoutError, httpx.TimeoutException):
            raise NoAnswer("timed out; --timeout raises the limit", timed_out=True) from None
        except (httpx.HTTPError, aiohttp.ClientError, OSError, zlib.error, ValueError) as error:
            raise _explain(error) from None

    async def _send(self, request: httpx.Request) -> Answer:
        response = await self._client.send_once(request)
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
            return Answer(response.status_code, headers, body)
        finally:
            await response.aclose()


def _parse(url: str) -> httpx.URL:
    """httpx takes a sixth of a request to check a URL. A plain path needs no checking."""
    origin = origin_of(url)
    path = url[len(origin) :]
    if not _PLAIN_PATH.fullmatch(path):
        return httpx.URL(url)
    parsed = httpx.URL(_parse_origin(origin))
    parsed._uri_reference = parsed._uri_reference._replace(path=path)
    return parsed


_parse_origin = lru_cache(maxsize=16)(httpx.URL)


def _explain(error: BaseException) -> Exception:
    """Our own words, since a library's can quote request headers or a proxy's login."""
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
