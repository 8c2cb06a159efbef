"""Finds a tree in a folder on disk, and reads its documents."""

import os
import stat
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path

from ..documents import Document, Request, Tree
from ..errors import CrawlError, Missing, Unavailable
from ..recognise import (
    INDEX_NAMES,
    PAGE_EXTENSIONS,
    describe_packed,
    describe_remade,
    is_doxygen_page,
    root_of,
)
from ..settings import MEGABYTE, Settings

_MAX_FOLDERS = 20_000


class FolderSource:
    def __init__(self, root: Path, settings: Settings) -> None:
        self._root = root
        self._settings = settings

    async def fetch(self, request: Request) -> Document:
        file = os.path.join(self._root, request.path)
        try:
            status = os.lstat(file)
            if stat.S_ISLNK(status.st_mode) or "/" in request.path:
                if not Path(os.path.realpath(file)).is_relative_to(self._root):
                    raise Missing("it leads out of the folder")
                status = os.stat(file)
        except PermissionError as error:
            raise Unavailable(error.strerror) from None
        except (OSError, ValueError):
            raise Missing("no such file") from None
        if not stat.S_ISREG(status.st_mode):
            raise Missing("not a file")
        self._settings.check_size(status.st_size)
        return Document(request, file, modified=str(status.st_mtime_ns))


def locate_folder(path: Path, settings: Settings) -> Tree:
    """Returns the tree that holds this file, or the one at or below this folder."""
    start = path
    if not path.exists():
        raise CrawlError(f"{path} is not a folder here, and does not look like a URL; check it")
    if not path.is_dir():
        head = _head(path)
        if packed := describe_packed(head):
            raise CrawlError(f"{path} is {packed}")
        if path.suffix not in (*PAGE_EXTENSIONS, ".svg", ".dot"):
            raise CrawlError(f"{path} is not a page of a Doxygen site; give the site's folder")
        start = Path(root_of(path.as_posix()))
    trees = _trees_below(start)
    fronts = islice(chain(start.glob("index.html"), start.glob("*/index.html")), 20)
    root, extension = only_tree(start, trees, map(_head, fronts))
    return Tree(str(root), None, extension, FolderSource(root, settings), str(root))


def _trees_below(start: Path) -> dict[Path, str]:
    trees = {}
    for visited, (folder, subfolders, _) in enumerate(os.walk(start)):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        if extension := extension_of_tree(Path(folder), _head):
            trees[Path(folder)] = extension
            subfolders.clear()  # a site inside a site is crawled only when asked for
        if visited == _MAX_FOLDERS:
            raise CrawlError(f"{start} has too many folders to search; give one nearer the site")
    return trees


def only_tree(start: Path, trees: dict[Path, str], fronts: Iterable[bytes]) -> tuple[Path, str]:
    """Returns the one tree's root and extension. If there is none, `fronts` may show why."""
    if len(trees) > 1:
        roots = ", ".join(str(root) for root in trees)
        raise CrawlError(f"found several Doxygen sites; give one of them as SITE: {roots}")
    for tree in trees.items():
        return tree
    for remade in filter(None, map(describe_remade, fronts)):
        raise CrawlError(f"{start} holds {remade}")
    raise CrawlError(f"found no Doxygen site in {start}; give the folder with its index pages")


def extension_of_tree(folder: Path, read: Callable[[Path], bytes]) -> str | None:
    for name in INDEX_NAMES:
        for extension in PAGE_EXTENSIONS:
            if is_doxygen_page(read(folder / f"{name}{extension}")):
                return extension
    return None


def _head(file: Path) -> bytes:
    if not os.path.isfile(file):
        return b""
    with file.open("rb") as opened:
        return opened.read(MEGABYTE)
