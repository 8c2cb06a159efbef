"""A user's source files, and what each can see through its includes."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from doxygen_to_sqlite.domain.errors import WrongUsage
from doxygen_to_sqlite.domain.graph import Digraph
from doxygen_to_sqlite.domain.names import has_includes, last_part
from doxygen_to_sqlite.parse.source.client import ClientFile, UserClass, Variable

LARGEST_MB = 16


def is_spelled(path: str, spelling: str) -> bool:
    """Whether an include can mean this file. A site can show more of a path, or less."""
    path, spelling = f"/{path}", "/" + spelling.rpartition("../")[2].removeprefix("./")
    return path.endswith(spelling) or spelling.endswith(path)


class ProjectFile(ClientFile):
    def __init__(self, path: Path) -> None:
        if path.stat().st_size > LARGEST_MB << 20:
            raise WrongUsage(f"{path} is over {LARGEST_MB} MB; leave it out of --used-by")
        super().__init__(path.read_text(encoding="utf-8-sig", errors="replace"))
        if "\0" in self.code:
            raise WrongUsage(f"{path} is not text in UTF-8; it may be in UTF-16")
        self.path = path.as_posix()
        self.seen: list[ProjectFile] = [self]  # with the project's headers that it includes

    def declared(self, name: str, place: int) -> list[Variable]:
        """The declarations that a variable's name may mean there."""
        own = self.variables.get(name, [])
        above = [v for v in own[-200:] if v.place < place]
        # A parameter stands outside its function's block, so it seems to last to the file's end.
        nearest = next((v for v in reversed(above) if self.end_of_block(v.place) > place), None)
        others = [v for source in self.seen[1:] for v in source.variables.get(name, ())]
        return [nearest, *others] if nearest else [*own, *others]

    @cached_property
    def visible_classes(self) -> list[UserClass]:
        return [class_ for source in self.seen for class_ in source.classes]

    @cached_property
    def visible_aliases(self) -> dict[str, list[str]]:
        return {name: meant for source in self.seen for name, meant in source.aliases.items()}

    @cached_property
    def visible_namespaces(self) -> set[str]:
        return {name for source in self.seen for name in source.opened}

    @cached_property
    def visible_includes(self) -> set[str]:
        return {include.spelling for source in self.seen for include in source.includes}


def read_project(paths: Sequence[Path]) -> list[ProjectFile]:
    try:
        files = {file.resolve(): file for path in paths for file in _files_in(path)}
        sources = {file.as_posix(): ProjectFile(file) for file in sorted(files.values())}
    except OSError as error:
        raise WrongUsage(f"cannot read {error.filename}: {error.strerror}") from None
    by_name = defaultdict(list)
    for path in sources:
        by_name[last_part(path)].append(path)
    graph = Digraph(
        (),
        (
            (path, other)
            for path, source in sources.items()
            for include in source.includes
            for other in by_name[last_part(include.spelling)]
            if is_spelled(other, include.spelling)
        ),
    )
    for path, source in sources.items():
        source.seen += (sources[other] for other in graph.reached_from(path))
    return list(sources.values())


def _files_in(path: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    if not path.is_dir():
        yield path
        return
    is_empty = True
    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(folder, name) for name in names if "." in name[1:]):
            if has_includes(file.name.lower()) and file.is_file():
                is_empty = False
                yield file
    if is_empty:
        raise WrongUsage(f"there is no C or C++ file in {path}")
