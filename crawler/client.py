"""Gets a URL politely: robots.txt first, and redirects only where they are allowed to lead."""

import asyncio

from crawler.address import Address, origin_of
from crawler.credentials import Credentials
from crawler.errors import Missing, Refused, Unavailable, Unreachable
from crawler.links import follow
from crawler.pacing import Pacer
from crawler.retry import Retrier
from crawler.robots import Robots
from crawler.settings import Settings
from crawler.transport import Answer, Transport

_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_HOPS = 10


class Client:
    def __init__(self, address: Address, settings: Settings) -> None:
        self._settings = settings
        self._pacer = Pacer(settings.delay, settings.backoff)
        self._transport = Transport(settings, Credentials(address, settings.headers), self._pacer)
        self._retrier = Retrier(self._transport, self._pacer, settings)
        self._robots: dict[str, Robots] = {}
        self._reading_robots = asyncio.Lock()

    async def close(self) -> None:
        await self._transport.close()

    async def get(self, url: str, validators: dict[str, str], within: str) -> tuple[str, Answer]:
        """The final URL and its answer, 200 or 304. Redirects must start with `within`."""
        obey = not self._settings.ignore_robots
        url, answer = await self._follow(url, validators, within, obey_robots=obey)
        if answer.status == 200 or (answer.status == 304 and validators):
            return url, answer
        if answer.status in (404, 410):
            raise Missing(f"HTTP {answer.status}")
        hint = "; --header or netrc can supply a login" if answer.status in (401, 403) else ""
        raise Refused(f"HTTP {answer.status}{hint}")

    async def _follow(
        self, url: str, headers: dict[str, str], within: str, *, obey_robots: bool
    ) -> tuple[str, Answer]:
        visited: set[str] = set()
        while url not in visited and len(visited) < _MAX_HOPS:
            visited.add(url)
            if obey_robots:
                await self._check_robots(url)
            answer = await self._retrier.get(url, headers)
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
                    self._pacer.require_delay(self._robots[origin].delay)
        self._robots[origin].check(url)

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
