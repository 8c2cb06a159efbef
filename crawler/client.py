"""Gets a URL politely: robots.txt first, and redirects only where they are allowed to lead."""

import asyncio

from .address import Address, origin_of
from .credentials import Credentials
from .errors import Missing, Refused, Unavailable, Unreachable
from .links import follow
from .pacing import Pacer, duration
from .retry import Retrier
from .robots import Robots
from .settings import Settings
from .transport import Response, Transport

_NOTABLE_DELAY = 1  # seconds
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_HOPS = 10
# Headers by address, without its query. At another, a date or a tag would mean something else.
Validators = dict[str, dict[str, str]]


class Client:
    def __init__(self, address: Address, settings: Settings) -> None:
        self._settings = settings
        self._pacer = Pacer(settings.delay, settings.backoff)
        self._transport = Transport(settings, Credentials(address, settings.headers), self._pacer)
        self._retrier = Retrier(self._transport, self._pacer, settings)
        self._robots: dict[str, Robots] = {}
        self._reading_robots = asyncio.Lock()

    @property
    def delay(self) -> float:
        return self._pacer.delay

    async def close(self) -> None:
        await self._transport.close()

    async def get(self, url: str, validators: Validators, within: str) -> tuple[str, Response]:
        """Returns the final URL and its answer, 200 or 304. Redirects must stay `within`."""
        obey = not self._settings.ignore_robots
        url, answer = await self._follow(url, validators, within, obey_robots=obey)
        if answer.status == 200 or (answer.status == 304 and validators.get(url.partition("?")[0])):
            return url, answer
        if answer.status in (404, 410):
            raise Missing(f"HTTP {answer.status}")
        hint = "; --header or netrc can supply a login" if answer.status in (401, 403) else ""
        raise Refused(f"HTTP {answer.status}{hint}")

    async def _follow(
        self, url: str, validators: Validators, within: str, *, obey_robots: bool
    ) -> tuple[str, Response]:
        visited: set[str] = set()
        while url not in visited and len(visited) < _MAX_HOPS:
            visited.add(url)
            if obey_robots:
                await self._check_robots(url)
            answer = await self._retrier.get(url, validators.get(url.partition("?")[0], {}))
            if answer.status not in _REDIRECTS:
                return url, answer
            target = follow(url, answer.headers.get("location", ""))
            if not target or not target.startswith(within):
                raise Refused("it redirects out of the tree")
            url = target
        raise Refused("it redirects in a loop")

    async def _check_robots(self, url: str) -> None:
        origin = origin_of(url)
        if origin not in self._robots:
            async with self._reading_robots:
                if origin not in self._robots:
                    self._robots[origin] = await self._read_robots(origin)
                    self._obey_delay(self._robots[origin].delay)
        self._robots[origin].check(url)

    def _obey_delay(self, seconds: float) -> None:
        is_news = seconds >= max(_NOTABLE_DELAY, self.delay)
        self._pacer.require_delay(seconds)
        if is_news:
            self._settings.warn(
                f"robots.txt asks for {duration(seconds)} between requests, so each 100 documents "
                f"will take {duration(100 * seconds)}"
            )

    async def _read_robots(self, origin: str) -> Robots:
        try:
            _, answer = await self._follow(f"{origin}/robots.txt", {}, "http", obey_robots=False)
        except Refused:  # the RFC treats endless redirects like a 4xx
            return Robots(b"")
        except Unavailable as error:
            raise Unreachable(
                f"cannot reach {origin}: {error}. Check the address; if only its robots.txt "
                "is broken, which forbids everything, --ignore-robots goes on without it"
            ) from None
        return Robots(answer.body)
