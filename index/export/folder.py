"""Writes an export into a folder, without touching anything that it did not write."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from index.domain.errors import Error

MANIFEST = ".doxygen-to-sqlite.json"


class Folder:
    """All names are checked before the first is written. The last export's others are removed."""

    def __init__(self, path: Path, names: Iterable[str]) -> None:
        self._root, names = path.resolve(), set(names)
        if path.exists() and not path.is_dir():
            raise Error(f"{path} is a file; this format needs a folder")
        earlier = self._earlier()
        for name in (MANIFEST, *names, *earlier):
            file = self._root / name
            if file.resolve() != file or not file.is_relative_to(self._root) or ".." in file.parts:
                raise Error(f"{name} would lead out of {path}, so nothing was written")
            if name in names and name not in earlier and file.exists():
                raise Error(
                    f"{path / name} is not from an export; move it, or choose another folder"
                )
        for name in earlier - names:
            (self._root / name).unlink(missing_ok=True)
        self.write(MANIFEST, json.dumps(sorted(names), indent=0))

    def _earlier(self) -> set[str]:
        manifest = self._root / MANIFEST
        try:
            return set(map(str, json.loads(manifest.read_bytes()))) if manifest.exists() else set()
        except (ValueError, TypeError):
            raise Error(
                f"{manifest} is damaged; choose another folder, or empty this one"
            ) from None

    @contextmanager
    def open(self, name: str) -> Iterator[IO[str]]:
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        with (self._root / name).open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text)
