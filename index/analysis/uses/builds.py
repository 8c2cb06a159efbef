"""Compiles a user's files with the headers of one release."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ...domain.names import SYSTEM_HEADER, is_c_source
from ...domain.source_code import words_in
from ...domain.verdicts import Use
from ..compare.listings import tree_of
from ..compare.snapshot import Snapshot
from ..compiler.command import Compilation, Diagnostic, find_compiler
from ..compiler.flags import flags_by_file
from ..compiler.header_tree import HeaderTree, write_file
from ..model import Class, Entity, Member
from .project import ProjectFile, word_for

_SECONDS = 120
# GCC 12 only warns of these in C, and later versions refuse them.
_C_ERRORS = [
    f"-Werror={w}"
    for w in ("implicit-function-declaration", "incompatible-pointer-types", "int-conversion")
]
_MARK = re.compile(r"dts_mark(\d+)")
WITHHELD = "(the message is withheld, as a header includes a file from outside the include folders)"


class Project:
    """Holds a user's files, and the flags of each."""

    def __init__(self, files: Sequence[ProjectFile], paths: Sequence[Path]) -> None:
        self.files = files
        self._by_path = {str(file.real_path): file for file in files}
        self._folders = [str((p if p.is_dir() else p.parent).resolve()) for p in paths]
        self._flags = flags_by_file(paths)

    def place_of(self, diagnostic: Diagnostic) -> tuple[ProjectFile, int] | None:
        """Finds the line of the user's that a message is about, or that led to it."""
        places = ((self.file_at(path), line) for path, line in diagnostic.places)
        return next(((file, line) for file, line in places if file), None)

    def file_at(self, path: str) -> ProjectFile | None:
        return self._by_path.get(path) or self._by_path.get(os.path.realpath(path))

    def files_opened_by(self, run: Compilation) -> set[ProjectFile]:
        return {file for _, path in run.opened if (file := self.file_at(path))}

    def prepare(self, side: Snapshot, removed: Iterable[str] = ()) -> HeaderTree:
        """Lets the user's includes find a tree's headers, however much of the path they spell."""
        tree, project = tree_of(side), (side.site.about.project or "").casefold()
        own = {file.real_path.name for file in self.files}
        for spelling in {include.spelling for file in self.files for include in file.includes}:
            meant = [] if tree.find(spelling) or spelling in own else tree.ending_in(spelling)
            if len(meant) == 1 and not re.match(r"/|.*\.\.", spelling):
                text = f'#include "{tree.root / meant[0]}"\n'
                if "/" in spelling and spelling.partition("/")[0].casefold() in project:
                    write_file(tree.front / spelling, text)
                else:
                    tree.add_stub(spelling, text)
        for path in removed:  # it may still be installed on this machine
            if not ((tree.root / path).exists() or SYSTEM_HEADER.fullmatch(path)):
                write_file(tree.front / path, f"#error the header {path} was removed\n")
        return tree

    def compile(
        self, tree: HeaderTree, files: Sequence[ProjectFile], *flags: str
    ) -> dict[ProjectFile, Compilation]:
        """Checks the syntax of each file against a tree's headers, a few files at a time."""

        def run(file: ProjectFile) -> Compilation:
            is_c = file.path.endswith(".c") or (file.path.endswith(".h") and self._is_all_c)
            if not (compiler := find_compiler("c" if is_c else "c++")):
                return Compilation(
                    "", [Diagnostic(True, "there is no compiler for C; set CC", [])], [], False
                )
            own = self._flags.get(file.real_path, [])
            usual = _C_ERRORS if is_c else [f"-std={tree.standard}"]
            folders = [f"-idirafter{folder}" for folder in self._folders]
            arguments = [*usual, *folders, *tree.flags, *compiler.flags, *own, *flags]
            arguments += ["-fsyntax-only", str(file.real_path)]
            done = compiler.run(arguments, tree.folder, _SECONDS)
            given = (re.sub(r"^-(?:I|isystem|iquote|idirafter|include)", "", flag) for flag in own)
            allowed = [
                *self._folders,
                *compiler.folders,
                *given,
                *map(os.path.dirname, self._by_path),
            ]
            if tree.is_tainted(done, allowed):
                hidden = [
                    d._replace(message=WITHHELD) if d.is_error else d for d in done.diagnostics
                ]
                return done._replace(diagnostics=hidden)
            return done

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            return dict(zip(files, pool.map(run, files), strict=True))

    @property
    def _is_all_c(self) -> bool:
        suffixes = {file.real_path.suffix for file in self.files}
        return suffixes == {".c", ".h"}

    def compile_all(self, tree: HeaderTree) -> dict[ProjectFile, Compilation]:
        """Compiles each source file, and then each header that none of them includes."""
        runs = self.compile(tree, [f for f in self.files if is_c_source(f.path.lower())])
        reached = {file for run in runs.values() for file in self.files_opened_by(run)}
        return runs | self.compile(
            tree, [f for f in self.files if f not in runs and f not in reached]
        )

    def uses_of(
        self, side: Snapshot, entities: Sequence[Entity], units: Sequence[ProjectFile]
    ) -> Mapping[Entity, set[Use]]:
        """Marks declarations as deprecated, and gives the warnings of each that it could mark."""
        tree = tree_of(side)
        paths = {site_path: path for path, site_path in side.compiled.paths.items()}
        texts: dict[str, list[str]] = {}
        marked: dict[int, Entity] = {}
        for number, entity in enumerate(entities):
            if (path := paths.get(side.file(entity.file_id) or "")) and side.compiled.has(entity):
                if path not in texts:
                    texts[path] = (tree.root / path).read_text("utf-8").split("\n")
                marked |= {number: entity} if _mark(texts[path], entity, number) else {}
        for path, lines in texts.items():
            write_file(tree.root / path, "\n".join(lines))
        uses: dict[Entity, set[Use]] = {entity: set() for entity in marked.values()}
        by_word = defaultdict(list)
        for entity in (entity for entity in uses if entity.deprecated is not None):
            by_word[word_for(entity.name)].append(entity)
        flags = "-Wdeprecated-declarations", "-Wno-error"
        for run in self.compile(tree, units, *flags).values() if marked else ():
            if run.has_hit_limit or any(tree.path_of(error.places[0][0]) for error in run.errors):
                return {}
            for warning in run.diagnostics:
                file = self.file_at(warning.places[0][0])
                if not file or "deprecated" not in warning.message:
                    continue
                # The library's own attribute can take the place of ours.
                mark = _MARK.search(warning.message)
                words = words_in(warning.message.partition(" is ")[0])
                meant = (
                    [marked.get(int(mark[1]))] if mark else (e for w in words for e in by_word[w])
                )
                for entity in filter(None, meant):
                    uses[entity].add(Use(file.path, warning.places[0][1], False))
        return uses


def _mark(lines: list[str], entity: Entity, number: int) -> bool:
    """Puts an attribute beside the name in a declaration, and tells whether it could."""
    category = entity.category if isinstance(entity, Member) else None
    if category == "define" or (isinstance(entity, Member) and "operator" in entity.short_name):
        return False
    word = re.escape(word_for(entity.name))
    if isinstance(entity, Class) or category == "enum":
        pattern = rf"\b(class|struct|union|enum)(?=\s+(?:[A-Z_]+\s+)?{word}\b)"
        replacement = rf'\1 __attribute__((deprecated("dts_mark{number}")))'
    elif isinstance(entity, Member):
        pattern = rf"\b{word}\b(?!\s*(?:::|\[\[))"
        replacement = rf'\g<0> [[deprecated("dts_mark{number}")]]'
    else:
        return False
    for place in range((entity.line or 1) - 1, min((entity.line or 0) + 2, len(lines))):
        lines[place], count = re.subn(pattern, replacement, lines[place], count=1)
        if count:
            return True
    return False
