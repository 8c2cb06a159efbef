"""Tries again after a passing fault, and notices when the whole host has gone."""

import asyncio
import random
import time

from .errors import Interrupted, Unavailable
from .pacing import Pacer, retry_after
from .settings import Settings
from .transport import NoAnswer, Response, Transport

ATTEMPTS = 7
_TIMEOUT_COST = 3  # attempts
_SUSPICIOUS_FAILURES = 24
# A cache in front of a dead host answers for the page that we check with, and for little else.
_LOST_IN_A_ROW = 8  # documents; from then on each gets one attempt
# These three are multiples of the backoff. With the transport's silence limit, they total 53 s.
_SUSPICIOUS_SILENCE = 100
_CHECK_WAITS = (0, 10, 30, 60)
_CHECK_TIMEOUT = 70


class Retrier:
    def __init__(self, transport: Transport, pacer: Pacer, settings: Settings) -> None:
        self._transport = transport
        self._pacer = pacer
        self._settings = settings
        self._known_good: tuple[str, dict[str, str]] | None = None
        self._last_answer = time.monotonic()
        self._failures = 0
        self._lost_in_a_row = 0
        self._last_document = time.monotonic()
        self._checking = asyncio.Lock()
        self._slots = asyncio.Semaphore(settings.concurrency)

    async def get(self, url: str, headers: dict[str, str]) -> Response:
        """Returns any answer that is not a passing fault."""
        # A URL keeps its slot while it waits, so a failing host is not sent ever more of them.
        async with self._slots:
            answer = await self._persist(url, headers)
        await asyncio.sleep(0)  # the next request leaves before this answer is worked on
        return answer

    async def _persist(self, url: str, headers: dict[str, str]) -> Response:
        spent = 0
        while True:
            pause = self._settings.backoff * 2**spent
            try:
                answer = await self._attempt(url, headers, pause, self._settings.timeout)
                self._lost_in_a_row, self._last_document = 0, time.monotonic()
                return answer
            except NoAnswer as fault:
                spent += _TIMEOUT_COST if fault.timed_out else 1
                await self._check_host()
                if spent >= ATTEMPTS or self._lost_in_a_row >= _LOST_IN_A_ROW:
                    self._note_lost(fault)
                    raise Unavailable(str(fault)) from None
            await asyncio.sleep(pause * random.uniform(1, 1.25))

    async def _attempt(
        self, url: str, headers: dict[str, str], pause: float, timeout: float
    ) -> Response:
        answer = await self._transport.exchange(url, headers, timeout)
        if answer.status in (429, 503):
            asked = retry_after(answer.headers.get("retry-after"), answer.headers.get("date"))
            self._pacer.slow_down(max(asked, min(pause, 20 * self._settings.backoff)))
        if answer.status in (408, 429) or answer.status >= 500:
            raise NoAnswer(f"HTTP {answer.status}")
        self._pacer.recover()
        self._failures, self._last_answer = 0, time.monotonic()
        if self._known_good is None or answer.status in (200, 304):
            self._known_good = url, headers
        return answer

    def _note_lost(self, fault: NoAnswer) -> None:
        self._lost_in_a_row += 1
        waited = time.monotonic() - self._last_document
        if self._lost_in_a_row >= 2 * _LOST_IN_A_ROW and waited > self._settings.timeout / 3:
            raise _gone(fault)

    async def _check_host(self) -> None:
        """Ends the crawl if the host is gone. A page that worked tells that from many bad ones."""
        self._failures += 1
        unit = self._settings.backoff
        async with self._checking:
            silent = time.monotonic() - self._last_answer > _SUSPICIOUS_SILENCE * unit
            if not self._known_good or not (silent or self._failures >= _SUSPICIOUS_FAILURES):
                return
            for wait in _CHECK_WAITS:
                await asyncio.sleep(wait * unit)
                try:
                    await self._attempt(*self._known_good, unit, _CHECK_TIMEOUT * unit)
                    return
                except NoAnswer as fault:
                    reason = fault
            raise _gone(reason)


def _gone(fault: NoAnswer) -> Interrupted:
    return Interrupted(
        f"the host has stopped answering ({fault}); run the same command to carry on"
    )
