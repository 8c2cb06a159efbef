"""Relates two lists of paths that start from different directories."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable


def prefixes_of(path: str) -> list[str]:
    """Returns the directory prefixes of a path: `a/b/c.h` gives "", `a/` and `a/b/`."""
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))]


def differing_prefixes(ours: Iterable[str], theirs: Iterable[str]) -> Counter[tuple[str, str]]:
    """Counts, for each pair of prefixes, the paths that are equal once those are taken off."""
    tails: dict[str, list[str]] = defaultdict(list)
    for path in theirs:
        for prefix in prefixes_of(path):
            tails[path[len(prefix) :]].append(prefix)
    return Counter(
        (prefix, other)
        for path in ours
        for prefix in prefixes_of(path)
        for other in tails.get(path[len(prefix) :], ())
    )
