"""Reads a tree in a .zip or a .tar.*, without writing out its files."""

import io
import os
import posixpath
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ..documents import Document, Request, Tree
from ..errors import CrawlError, FetchError, Missing, Unavailable
from ..recognise import ARCHIVE, IMAGE_EXTENSIONS, INDEX_NAMES, PAGE_EXTENSIONS, describe_packed
from ..settings import MEGABYTE, Settings
from .folder import extension_of_tree, only_tree

_DOCUMENT_EXTENSIONS = (*PAGE_EXTENSIONS, *IMAGE_EXTENSIONS, ".dot", ".svg", ".js")
_DAMAGE: tuple[type[Exception], ...] = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,  # for a password, or an unknown method
)
with suppress(ImportError):  # Python can be built without it
    import lzma

    _DAMAGE += (lzma.LZMAError,)
# An archive also holds documents that no crawl reads, such as lists by kind.
_FILES_A_DOCUMENT = 10


class PackedFile(NamedTuple):
    size: int
    read: Callable[[], bytes]


class ArchiveSource:
    def __init__(self, files: dict[Path, PackedFile], root: Path, settings: Settings) -> None:
        self._files, self._root, self._settings = files, root, settings

    async def fetch(self, request: Request) -> Document:
        return Document(request, self.read(self._root / request.path))

    def read(self, path: Path) -> bytes:
        if path not in self._files:
            raise Missing("no such file")
        self._settings.check_size(self._files[path].size)
        try:
            return self._files[path].read()
        except _DAMAGE as error:
            raise Unavailable(f"it cannot be unpacked: {error}") from None

    def peek(self, path: Path) -> bytes:
        with suppress(FetchError):
            return self.read(path)
        return b""


def _archive_of(path: Path) -> Path | None:
    file = next((place for place in (path, *path.parents) if place.is_file()), None)
    if not file:
        return None
    with file.open("rb") as opened:
        return file if describe_packed(opened.read(512)) == ARCHIVE else None


def is_in_archive(path: Path) -> bool:
    """Tells whether a path is an archive, or a folder inside one."""
    return _archive_of(path) is not None


@contextmanager
def open_archive(start: Path, settings: Settings, body: bytes | None = None) -> Iterator[Tree]:
    """Yields the tree in an archive. With a downloaded `body`, `start` only names it."""
    archive = start if body else _archive_of(start) or start
    with ExitStack() as stack:
        files: dict[Path, PackedFile] = {}
        try:
            file = io.BytesIO(body) if body else stack.enter_context(archive.open("rb"))
            for name, packed in _members(file, stack, settings):
                files[archive / posixpath.normpath(f"/{name}").lstrip("/")] = packed
                if len(files) > _FILES_A_DOCUMENT * settings.max_documents:
                    raise CrawlError(
                        f"{archive} has too many files; --max-documents raises the limit"
                    )
        except _DAMAGE as error:
            if "module is not available" in str(error):
                raise CrawlError(
                    f"cannot read the archive {archive}: it is damaged, or this Python lacks the "
                    "module for its compression; unpack it and give the folder"
                ) from None
            cause = str(error).splitlines()[0].rstrip(":")
            message = f"cannot read the archive {archive} ({cause}); get a whole copy"
            raise CrawlError(message) from None
        peek = ArchiveSource(files, archive, settings).peek
        folders = {path.parent for path in files if path.stem in INDEX_NAMES}
        trees: dict[Path, str] = {}
        for folder in sorted(folder for folder in folders if folder.is_relative_to(start)):
            # A site inside a site is crawled only when asked for.
            is_outermost = trees.keys().isdisjoint(folder.parents)
            if is_outermost and (suffix := extension_of_tree(folder, peek)):
                trees[folder] = suffix
        root, extension = only_tree(start, trees, (peek(p) for p in files if p.stem == "index"))
        yield Tree(str(start), None, extension, ArchiveSource(files, root, settings))


def _members(
    file: IO[bytes], stack: ExitStack, settings: Settings
) -> Iterator[tuple[str, PackedFile]]:
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if not is_zip:
        yield from _tar_members(file, stack, settings)
        return
    zipped = stack.enter_context(zipfile.ZipFile(file))
    entries = zipped.infolist()
    if len(entries) == 1 and ".tar" in entries[0].filename:  # as GitHub wraps a Pages artifact
        yield from _tar_members(stack.enter_context(zipped.open(entries[0])), stack, settings)
    for entry in entries:
        if entry.filename.lower().endswith(_DOCUMENT_EXTENSIONS):
            read = partial(_unzip, zipped, entry)
            yield entry.filename.replace("\\", "/"), PackedFile(entry.file_size, read)


def _unzip(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Reads no more than the size that was checked, whatever the data would grow to."""
    with zipped.open(entry) as opened:
        return opened.read(entry.file_size + 1)


def _tar_members(
    file: IO[bytes], stack: ExitStack, settings: Settings
) -> Iterator[tuple[str, PackedFile]]:
    """Yields a tar's documents. It reads only in order, so they wait in a temporary file."""
    spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

    def read(offset: int, length: int) -> bytes:
        spool.seek(offset)
        return zlib.decompress(spool.read(length))

    def keep(entry: tarfile.TarInfo) -> PackedFile:
        offset = spool.seek(0, os.SEEK_END)
        with suppress(Unavailable):  # it is refused again if it is asked for
            settings.check_size(entry.size)
            spool.write(zlib.compress(body.read() if (body := tar.extractfile(entry)) else b"", 1))
        return PackedFile(entry.size, partial(read, offset, spool.tell() - offset))

    files: dict[str, PackedFile] = {}
    links: dict[str, str] = {}
    with tarfile.open(fileobj=file, mode="r:*") as tar:
        for entry in tar:
            name = posixpath.normpath(entry.name)
            if name.lower().endswith(_DOCUMENT_EXTENSIONS) and (entry.islnk() or entry.issym()):
                start = posixpath.dirname(name) if entry.issym() else ""
                links[name] = posixpath.normpath(posixpath.join(start, entry.linkname))
            elif name.lower().endswith(_DOCUMENT_EXTENSIONS) and entry.isfile():
                files[name] = keep(entry)
                yield name, files[name]
        _read_to_the_end(tar)
        skipped = set(links.values()) - files.keys()  # their own names are not a document's
        for entry in tar.getmembers():
            if entry.isfile() and (name := posixpath.normpath(entry.name)) in skipped:
                files[name] = keep(entry)
    yield from ((name, files[target]) for name, target in links.items() if target in files)


def _read_to_the_end(tar: tarfile.TarFile) -> None:
    """Checks a tar's end, as tarfile stops quietly at a bad header and before gzip's checksum."""
    assert tar.fileobj
    if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # the second of two
        raise tarfile.ReadError("it is cut short, or one of its headers is damaged")
    while tar.fileobj.read(MEGABYTE):
        pass
