"""Finds a site's files in the repository that a CI job has checked out."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...domain.paths import differing_prefixes


def repository_paths(site_paths: Sequence[str]) -> dict[str, str]:
    """Each site path that was found, as a path from the top of the repository."""
    top = Path(os.environ.get("GITHUB_WORKSPACE", "."))
    found = set()
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        found |= {Path(folder, name).relative_to(top).as_posix() for name in names}
    paths: dict[str, str] = {}
    # STRIP_FROM_PATH can list several directories, so each round settles one of them.
    while left := [path for path in site_paths if path not in paths]:
        votes = differing_prefixes(left, found)
        whole = [pair for pair in votes if not all(pair)]  # one path must be the end of the other
        if not whole:
            break
        ours, theirs = max(whole, key=lambda pair: (votes[pair], -len("".join(pair)), pair))
        moved = {path: theirs + path[len(ours) :] for path in left if path.startswith(ours)}
        paths |= {path: there for path, there in moved.items() if there in found}
    return paths
