"""Has a compiler read the headers of two releases, and lays what they declare over the pages.

A compiler sees the same, whatever Doxygen's options were. It is slow, so it reads only the headers
that differ, and those that include them.
"""

from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ...domain.languages import Language
from ...domain.source_code import words_in
from ...parse.source.compiler_output import CompilerOutput
from ...parse.source.interface import read_interfaces
from ..compiler.command import find_compiler
from ..compiler.header_tree import HeaderTree
from ..model.header_paths import header_paths
from .overlay import Overlay
from .snapshot import Snapshot


def has_headers(side: Snapshot) -> bool:
    """Tells whether a site has C or C++ listings, and shows a path for each."""
    return side.site.language == Language.CPP and 0 < len(side.sources) == len(side.site.sources)


def read_listings(old: Snapshot, new: Snapshot, folder: Path) -> None:
    """Replaces, in both snapshots, what the pages show of each changed header."""
    if not (has_headers(old) and has_headers(new)):
        return
    compiler = find_compiler()
    for side, name in ((old, "old"), (new, "new")):
        side.compiled.is_used, side.compiled.compiler = True, compiler
        side.compiled.folder = folder / name
    paths, differing = old.sources.keys() | new.sources.keys(), _shown_otherwise(old, new)
    changed = {path for path in paths if old.sources.get(path) != new.sources.get(path)}
    changed |= paths if None in differing else paths & differing
    if not (compiler and changed):
        return
    with ThreadPoolExecutor(2) as pool:
        outputs = list(
            pool.map(_preprocess, [tree_of(old), tree_of(new)], _affected(old, new, changed))
        )
    # What only one site has a listing of, or one compiler run could not read, goes by its pages.
    unread = {path for side in (old, new) for path in side.files.keys() - side.sources.keys()}
    unread |= {side.compiled.paths[path] for side in (old, new) for path in tree_of(side).refused}
    for side, output in zip((old, new), outputs, strict=True):
        _lay_over(side, output, unread)


def read_deprecations(side: Snapshot, folder: Path) -> None:
    """Reads the headers of one site, which may mark by an attribute what its pages do not."""
    side.compiled.is_used, side.compiled.folder = True, folder
    side.compiled.compiler = find_compiler() if has_headers(side) else None
    if side.compiled.compiler:
        tree = tree_of(side)
        _lay_over(side, _preprocess(tree, tree.texts), set())


def tree_of(side: Snapshot) -> HeaderTree:
    """Writes a site's headers out for its compiler, the first time that they are needed."""
    compiled = side.compiled
    if not compiled.tree:
        assert compiled.compiler and compiled.folder
        compiled.paths = {p: side.file(f.id) or "" for f, p in header_paths(side.model).items()}
        texts = {path: side.sources[site_path] for path, site_path in compiled.paths.items()}
        compiled.tree = HeaderTree(compiled.compiler, texts, compiled.folder.resolve())
    return compiled.tree


def _affected(old: Snapshot, new: Snapshot, changed: set[str | None]) -> list[set[str]]:
    """Finds, in each tree, the changed headers and those that include one in either release."""

    def changed_in(side: Snapshot) -> set[str]:
        return {path for path, site_path in side.compiled.paths.items() if site_path in changed}

    includers = [(side, tree_of(side).includes.reversed()) for side in (old, new)]
    included = [(side, tree_of(side).includes) for side in (old, new)]  # both must read the same
    for side, graph in (*includers, *included):
        reached = graph.reached_from_any(changed_in(side))
        changed = changed | {side.compiled.paths[path] for path in reached}
    return [changed_in(old), changed_in(new)]


def _preprocess(tree: HeaderTree, wanted: Collection[str]) -> CompilerOutput:
    return CompilerOutput(tree.preprocess(wanted), tree.path_of)


def _lay_over(side: Snapshot, output: CompilerOutput, unread: set[str]) -> None:
    """Reads the declarations in the preprocessor's output, and puts them into the snapshot."""
    compiled, tree = side.compiled, tree_of(side)
    for path, interface in read_interfaces(output, tree.texts).items():
        if compiled.paths[path] not in unread:
            compiled.headers[compiled.paths[path]] = interface
            compiled.doubts |= interface.unread | interface.skipped
    for path in tree.refused:
        compiled.doubts |= words_in(tree.texts[path])
    Overlay(side, output.macro_names).apply()


def _shown_otherwise(old: Snapshot, new: Snapshot) -> set[str | None]:
    """Finds the files of what one site's pages show and the other's do not."""
    sides = []
    for side in (old, new):
        by_file = defaultdict(set)
        for entity in (*side.members, *side.classes.values()):
            by_file[entity.file_id].add((entity.name, entity.signature, entity.protection))
        sides.append(
            {side.file(file_id): declarations for file_id, declarations in by_file.items()}
        )
    before, after = sides
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}
