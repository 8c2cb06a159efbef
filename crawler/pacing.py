"""Paces all workers by one clock: it keeps the delay, and slows down when the host asks."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache

from .errors import CrawlError, Interrupted

LONGEST_WAIT = 300


class Pacer:
    def __init__(self, delay: float, backoff: float) -> None:
        self.delay = delay
        self._backoff = backoff
        self._penalty = 0.0
        self._last_start = float("-inf")
        self._paused_until = 0.0

    def require_delay(self, seconds: float) -> None:
        """Takes on the Crawl-delay of robots.txt, unless no crawl could ever end."""
        if seconds > max(LONGEST_WAIT, self.delay):
            raise CrawlError(
                f"robots.txt asks for {duration(seconds)} between requests, so even a site of 100 "
                f"documents would take {duration(100 * seconds)}; ask its owner for a copy, or "
                "give --ignore-robots with a --delay"
            )
        self.delay = max(self.delay, seconds)

    async def turn(self) -> None:
        """Returns when a request may start."""
        while (wait := self._next_start() - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._last_start = time.monotonic()

    def _next_start(self) -> float:
        return max(self._paused_until, self._last_start + max(self.delay, self._penalty))

    def slow_down(self, pause: float) -> None:
        """Stops everybody for a while, and spaces out the requests that follow."""
        if pause > LONGEST_WAIT:
            when = datetime.now().astimezone() + timedelta(seconds=min(pause, 1e9))
            raise Interrupted(
                f"the host asks us to wait {min(pause, 1e9) / 60:,.0f} minutes; "
                f"come back after {when:%Y-%m-%d %H:%M %Z} and run the same command"
            )
        now = time.monotonic()
        if now >= self._paused_until:  # refusals of requests that were in flight count once
            self._penalty = min(max(2 * self._penalty, self._backoff / 2), 10 * self._backoff)
        self._paused_until = max(self._paused_until, now + pause)

    def recover(self) -> None:
        self._penalty = self._penalty * 0.8 if self._penalty > 0.002 else 0


def duration(seconds: float) -> str:
    units = (("days", 86400), ("hours", 3600), ("minutes", 60))
    unit, size = next((pair for pair in units if seconds >= 2 * pair[1]), ("s", 1))
    return f"{round(seconds / size, 1):,g} {unit}"


def retry_after(value: str | None, host_date: str | None) -> float:
    """Returns the seconds to wait. A date is measured on the host's clock, as ours may be off."""
    if value and value.strip().isdecimal():
        return float(value)
    until, now = parse_http_date(value), parse_http_date(host_date) or datetime.now(UTC)
    return (until - now).total_seconds() if until else 0


@lru_cache(maxsize=256)  # a site's answers share a few dates
def parse_http_date(text: str | None) -> datetime | None:
    try:
        date = parsedate_to_datetime(text or "")
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
