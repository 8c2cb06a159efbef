"""Matches paths as `--exclude` does in SQL: from any directory down, a directory with all in it."""

import fnmatch
import re
from collections.abc import Callable, Iterable

from .errors import WrongUsage

_ANY_DIRECTORIES = "/**/"
_MOST = 6  # of those in one glob, since each doubles the number of patterns


def clean_glob(glob: str) -> str:
    if glob.count("**/") > _MOST:
        raise WrongUsage(f"'{glob}' has more than {_MOST} of `**/`; write a simpler glob")
    return glob.strip().replace("\\", "/").removeprefix("./").strip("/ ")


def _expanded(glob: str) -> list[str]:
    """Rewrites each `**/` as two plain globs: one for no directory, and one for any number."""
    head, separator, tail = glob.partition(_ANY_DIRECTORIES)
    if not separator:
        return [glob]
    return [head + middle + rest for middle in ("", "/*") for rest in _expanded(f"/{tail}")]


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """Returns a function that tells whether a path matches any of the globs."""
    patterns = [
        fnmatch.translate(pattern)
        for glob in filter(None, map(clean_glob, globs))
        for ending in ("", "/*")
        for pattern in _expanded(f"*/{glob.replace('[^', '[!')}{ending}")
    ]
    pattern = re.compile("|".join(patterns) or "(?!)")
    return lambda path: bool(pattern.match(f"/{path}"))
