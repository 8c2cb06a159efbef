"""Finds a site's files in the repository that a CI job has checked out."""

import os
from collections.abc import Sequence
from pathlib import Path

from ...domain.paths import differing_prefixes


def repository_paths(site_paths: Sequence[str]) -> dict[str, str]:
    """Maps each site path that the repository has to its path from the repository's top."""
    top = Path(os.environ.get("GITHUB_WORKSPACE", "."))
    checked_out = set()
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        checked_out |= {Path(folder, name).relative_to(top).as_posix() for name in names}
    paths: dict[str, str] = {}
    # STRIP_FROM_PATH can list several directories, so each round settles one of them.
    while unplaced := [path for path in site_paths if path not in paths]:
        votes = differing_prefixes(unplaced, checked_out)
        whole = [pair for pair in votes if not all(pair)]  # one path must be the end of the other
        if not whole:
            break
        ours, theirs = max(whole, key=lambda pair: (votes[pair], -len("".join(pair)), pair))
        moved = {path: theirs + path[len(ours) :] for path in unplaced if path.startswith(ours)}
        paths |= {path: there for path, there in moved.items() if there in checked_out}
    return paths
