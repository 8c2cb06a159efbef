"""Finds the linked names in a declaration."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

Destination = TypeVar("Destination")


def linked_pieces(
    text: str, links: Mapping[str, Destination]
) -> Iterator[tuple[str, Destination | None]]:
    """Yields the text in pieces, each with where it leads. `links` is keyed by name."""
    names = sorted((name for name in links if name and name in text), key=len, reverse=True)
    if not names:
        yield text, None
        return
    pieces = _pattern(tuple(names)).split(text)
    for number, piece in enumerate(pieces):
        yield piece, links[piece] if number % 2 else None


@lru_cache(maxsize=1 << 13)  # the cache of `re` is too small for a large API
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)")
