"""Defines how to behave towards a host, and how much to take from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .errors import Unavailable

MEGABYTE = 1024 * 1024
_HEADER = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*([\t -~]*?)\s*", re.ASCII)


def header_from(line: str) -> tuple[str, str] | None:
    """Splits `Name: value`, or returns None unless it is that, in ASCII, on one line."""
    header = _HEADER.fullmatch(line)
    return (header[1], header[2]) if header else None


@dataclass(frozen=True)
class Settings:
    concurrency: int = 8
    delay: float = 0
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    user_agent: str = "doxygen-to-sqlite"
    ignore_robots: bool = False
    offline: bool = False
    lean: bool = False  # fetch a graph only where it can add a fact
    structure_only: bool = False  # leave members and text out
    base_url: str | None = None  # where a folder or an archive is published
    max_document_mb: int = 64
    max_documents: int = 500_000
    timeout: float = 120
    # Seconds. Every retry, pause and silence limit is a multiple of this.
    backoff: float = 0.1
    warn: Callable[[str], None] = lambda message: None

    def check_size(self, size: int) -> None:
        if size > self.max_document_mb * MEGABYTE:
            raise Unavailable(
                f"larger than {self.max_document_mb} MB; --max-document-mb raises the limit"
            )
