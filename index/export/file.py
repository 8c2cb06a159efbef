"""Writes an export that is one file. Its last line is a checksum, which shows if it was edited."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from ..domain.errors import Error

_SQLITE = b"SQLite format 3\0"
_INVENTORY = b"# Sphinx inventory"
INVENTORY_MARK = b"# The remainder of this file is compressed using zlib. From doxygen-to-sqlite.\n"


def stamped(body: bytes) -> bytes:
    """Appends a checksum, so that a later edit can be noticed."""
    if body.startswith(_INVENTORY):  # it is compressed, so nobody edits it
        return body
    body = body[:-2] if body.startswith(b"{") and body.endswith(b"\n}\n") else body
    stamp = f"doxygen-to-sqlite {hashlib.sha256(body).hexdigest()[:16]}"
    if body.startswith(b"{"):  # which has no comments
        return body + f', "written_by": "{stamp}"}}\n'.encode()
    return body + (f"<!-- {stamp} -->\n" if body.startswith(b"<") else f"// {stamp}\n").encode()


def write_file(path: Path, body: bytes, force: bool = False) -> None:
    """Writes the new file in full before it takes the place of the old one."""
    if path.exists() and not path.is_file():  # a pipe or a device, where nothing can be lost
        path.write_bytes(stamped(body))
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise Error(f"cannot write {path}: its folder does not exist; make it first")
    if target.exists():
        _check_may_replace(path, body, force)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=target.parent) as temporary:
        new = Path(temporary, target.name)
        new.write_bytes(stamped(body))
        if target.exists():
            shutil.copymode(target, new)
        os.replace(new, target)


def check_is_replaceable(path: Path) -> None:
    """Refuses to overwrite a folder or a database, even with --force."""
    if path.is_dir():
        raise Error(f"{path} is a folder, where the export needs a file; move it")
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) == _SQLITE:
            raise Error(f"{path} is a database; move it, or export to another place")


def _check_may_replace(path: Path, body: bytes, force: bool) -> None:
    check_is_replaceable(path)
    old = b"" if force else path.read_bytes().replace(b"\r\n", b"\n")
    if old.startswith(_INVENTORY) and body.startswith(_INVENTORY) and INVENTORY_MARK in old:
        return
    if old not in (b"", body) and old != stamped(old[: old.rfind(b"\n", 0, -1) + 1]):
        raise Error(f"{path} was edited, or is not from an export; move it, or give --force")
