"""Matches paths as `--exclude` does in SQL: from any directory down, a directory with all in it."""

import fnmatch
import re
from collections.abc import Callable, Iterable


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    cleaned = (glob.strip().replace("\\", "/").removeprefix("./").strip("/ ") for glob in globs)
    patterns = [
        fnmatch.translate(f"*/{glob.replace('[^', '[!')}{ending}")
        for glob in filter(None, cleaned)
        for ending in ("", "/*")
    ]
    pattern = re.compile("|".join(patterns) or "(?!)")
    return lambda path: bool(pattern.match(f"/{path}"))
