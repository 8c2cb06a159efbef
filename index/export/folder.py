"""Writes an export into a folder, and never destroys what a person has put or changed there."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec

from ..domain.errors import Error
from .file import check_is_replaceable

MANIFEST = ".doxygen-to-sqlite.json"


class _Manifest(msgspec.Struct):
    format: str
    files: dict[str, str]  # each one's SHA-256


class Folder:
    """Holds the files of an export until all are written."""

    def __init__(self, staging: Path) -> None:
        self._staging = staging
        self.names: list[str] = []
        self.left_out: list[str] = []  # files of the site that it would not be safe to write

    def _new(self, name: str) -> Path:
        file = _inside(self._staging, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        self.names.append(name)
        return file

    def open(self, name: str) -> IO[str]:
        return self._new(name).open("x", encoding="utf-8", errors="replace", newline="")

    def write_bytes(self, name: str, content: bytes) -> None:
        with self._new(name).open("xb") as file:
            file.write(content)

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text)


@contextmanager
def export_folder(path: Path, format_: str, force: bool = False) -> Iterator[Folder]:
    """Yields a folder whose files replace the last export's when the block ends well."""
    if path.exists() and not path.is_dir():
        raise Error(f"{path} is a file, and this format needs a folder; choose another place")
    root = path.resolve()
    earlier = _earlier_files(root, format_, force)
    existing_ancestor = next(
        place for place in (root, *root.parents) if place.exists()
    )  # on the same disk
    with tempfile.TemporaryDirectory(prefix=".export-", dir=existing_ancestor) as temporary:
        staging = Path(temporary)
        yield (folder := Folder(staging))
        files = {name: _digest(staging / name) for name in sorted(folder.names)}
        for name in sorted(files.keys() | earlier.keys()):
            if not (file := _inside(root, name)).exists():
                continue
            if name in earlier and name.endswith(".dsidx"):
                continue  # a docset's index, which its viewer changes
            check_is_replaceable(path / name)
            if not force and _digest(file) not in (files.get(name), earlier.get(name)):
                cause = (
                    "was edited after the export" if name in earlier else "is not from an export"
                )
                raise Error(f"{path / name} {cause}; move it, or replace it with --force")
        folder.write(
            MANIFEST, msgspec.json.format(msgspec.json.encode(_Manifest(format_, files))).decode()
        )
        for name in earlier.keys() - files.keys():
            (root / name).unlink(missing_ok=True)
        for name in folder.names:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(staging / name, root / name)


def _earlier_files(root: Path, format_: str, force: bool) -> dict[str, str]:
    file = _inside(root, MANIFEST)
    if not file.exists():
        return {}
    try:
        manifest = msgspec.json.decode(file.read_bytes(), type=_Manifest)
    except msgspec.DecodeError:
        return {}  # then no file is known to be ours, and none is replaced or removed
    if manifest.format != format_ and not force:
        raise Error(f"{root} holds an export as {manifest.format}; choose another folder")
    return manifest.files


def _inside(root: Path, name: str) -> Path:
    file = root / name
    if file.resolve() != file or not file.is_relative_to(root) or ".." in file.parts:
        raise Error(f"{name} would lead out of the folder, so nothing was written; use a new one")
    return file


def _digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
