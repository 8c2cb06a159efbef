"""Finds the file that an unlinked name stands for, and adds files that have no page."""

import posixpath
import re
from collections import defaultdict

from ..domain.facts import Include
from ..domain.model import FileRow
from ..domain.names import SYSTEM_HEADER, file_refid, last_part
from ..domain.registry import Model
from ..domain.target import Link

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


class FileFinder:
    """Returns files' keys: a refid, `!path` for one with no page, or `<name>` if external."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._directory_at = {row.path: key for key, row in model.directories.items()}
        for key, row in model.files.items():
            self._by_name[row.name].append(key)

    def linked(self, target: str | None) -> str | None:
        """Returns the file whose page or listing a link leads to."""
        key = file_refid(target) if target else None
        return key if key in self._model.files else None

    def external(self, spelling: str, url: str | None = None) -> str:
        """Adds a file from outside the project, and returns its key."""
        key = f"<{spelling}>"
        if url or key not in self._model.files:
            self._model.files[key] = FileRow(name=spelling, origin="external", external_url=url)
        return key

    def at(self, path: str) -> str | None:
        """Returns the file that has exactly this path."""
        named = self._by_name.get(last_part(path), [])
        return next((key for key in named if self._model.files[key].path == path), None)

    def of_project(self, link: Link) -> str | None:
        """Finds or adds a file that the site shows as its own, whether it is linked or not."""
        if key := self.linked(link.page):
            return key
        if not link.label:
            return None
        path = self._as_the_site_shows(link.label)
        matches = self._ending_in(path)
        if len(matches) > 1:
            return self.at(path)
        return matches[0] if matches else self.undocumented(path)

    def _as_the_site_shows(self, path: str) -> str:
        """Drops the start of an absolute path, down to the top directory of the site's index."""
        if not _ABSOLUTE.match(path):
            return path
        parts = path.split("/")
        for end in range(len(parts) - 1, 0, -1):  # the deepest known directory decides
            for start in range(end):
                if "/".join(parts[start:end]) in self._directory_at:
                    return "/".join(parts[start:])
        return path

    def beside(self, includer: str, include: Include) -> str | None:
        """Returns the file that a quoted include names from its includer's directory."""
        own_path = self._model.files[includer].path
        if include.style != '"' or not own_path:
            return None
        spelling = include.spelling.replace("\\", "/")
        included = self.at(
            posixpath.normpath(posixpath.join(posixpath.dirname(own_path), spelling))
        )
        return None if included == includer else included

    def undocumented(self, path: str) -> str:
        """Adds a file of the project that has no page, and returns its key."""
        key, name = f"!{path}", last_part(path)
        if key not in self._model.files:
            directory = self._directory_at.get(path.rpartition("/")[0])
            self._model.files[key] = FileRow(
                name=name, path=path, directory_id=directory, origin="undocumented", has_page=False
            )
            self._by_name[name].append(key)
        return key

    def candidates(self, includer: str, include: Include) -> list[str]:
        """Lists the project's files that an unlinked include could mean."""
        spelling = include.spelling.replace("\\", "/")
        if include.style == "import":
            spelling = spelling.replace(".", "/") + ".java"
        if include.style == "<" and SYSTEM_HEADER.fullmatch(spelling):
            return []
        if neighbour := self.beside(includer, include):  # where compilers look first
            return [neighbour]
        tail = posixpath.normpath(spelling).rpartition("../")[2]
        return [key for key in self._ending_in(tail) if key != includer]

    def _ending_in(self, tail: str) -> list[str]:
        """Lists the files whose path ends so, or is the end of it, as STRIP_FROM_PATH leaves it."""
        keys = []
        for key in self._by_name.get(last_part(tail), []):
            path = self._model.files[key].path or ""
            if f"/{path}".endswith(f"/{tail}") or ("/" in path and tail.endswith(f"/{path}")):
                keys.append(key)
        return keys
