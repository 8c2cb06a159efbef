"""Finds a user's source files, and the words and the includes in each."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...domain.errors import WrongUsage
from ...domain.names import has_includes
from ...domain.signatures.splitting import bare_name, split_scope
from ...domain.source_code import SourceFile, code_lines
from ...domain.verdicts import Use
from ..model import Entity, File, Member

LARGEST_MB = 16


class ProjectFile:
    """Holds one of the user's source files, with the lines on which each word stands."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > LARGEST_MB << 20:
            raise WrongUsage(f"{path} is over {LARGEST_MB} MB; leave it out of --used-by")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        if "\0" in text:
            raise WrongUsage(f"{path} is not text in UTF-8; if it is in UTF-16, convert it")
        self.path, self.real_path = path.as_posix(), path.resolve()
        self.includes, self.lines = SourceFile(text).includes(), code_lines(text)
        self.lines_by_word: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines, 1):
            if "include" not in line[:20] or "#" not in line:
                for word in set(re.findall(r"\w+", line)):
                    self.lines_by_word[word].append(number)

    def mentions(self, entity: Entity, name: str, is_doubtful: bool = True) -> list[Use]:
        """Lists the lines that have a thing's name as a word, or that include it."""
        if not isinstance(entity, File):
            lines = self.lines_by_word.get(word_for(name, entity), ())
            return [Use(self.path, line, is_doubtful) for line in lines]
        spellings = (
            (f"/{i.spelling.rpartition('../')[2].removeprefix('./')}", i.line)
            for i in self.includes
        )
        path = f"/{entity.name}"  # a site can show more of a path, or less
        return [
            Use(self.path, n, False) for s, n in spellings if path.endswith(s) or s.endswith(path)
        ]


def word_for(name: str, entity: Entity | None = None) -> str:
    """Returns the word by which code names a thing. An operator goes by its class, or operand's."""
    scope, last = split_scope(name)
    if not re.match(r"operator\b", last):
        return bare_name(last).lstrip("~").rpartition(".")[2]
    if '"' in last:  # a literal's suffix
        return last.rpartition('"')[2].strip()
    if isinstance(entity, Member) and not entity.row.class_id:
        types = (type_ for type_ in entity.parsed.key.types if not type_.is_number)
        scope = min((type_.name for type_ in types), key=lambda t: t[:5] == "std::", default="")
    return bare_name(scope).rpartition(".")[2]


def read_project(paths: Sequence[Path]) -> list[ProjectFile]:
    """Reads these files, and the C and C++ files in these folders."""
    try:
        files = {file.resolve(): file for path in paths for file in _files_in(path)}
        return [ProjectFile(file) for file in sorted(files.values())]
    except OSError as error:
        raise WrongUsage(f"cannot read {error.filename}: {error.strerror}") from None


def _files_in(path: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    if not path.is_dir():
        yield path
        return
    is_empty, visited = True, set()
    for folder, folders, names in os.walk(path, onerror=refuse, followlinks=True):
        is_new = os.path.realpath(folder) not in visited  # links can form a loop
        visited.add(os.path.realpath(folder))
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        for file in (Path(folder, name) for name in names if is_new and "." in name[1:]):
            if has_includes(file.name.lower()) and file.is_file():
                is_empty = False
                yield file
    if is_empty:
        raise WrongUsage(f"there is no C or C++ file in {path}; give --used-by your source folder")
