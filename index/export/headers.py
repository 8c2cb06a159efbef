"""Writes the stored headers back, each where an `#include` finds it."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from doxygen_to_sqlite.analysis.model import File, Site
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.names import is_header
from doxygen_to_sqlite.domain.source_code import read_includes
from doxygen_to_sqlite.export.folder import Folder


def export_headers(site: Site, folder: Folder) -> list[str]:
    """Returns the paths of the files that belong there too, but have no listing."""
    texts = {file: text for file in site.files if (text := file.source) is not None}
    if not texts:
        reason = site.stored.coverage_of(Fact.SOURCES).reason
        raise Error(f"{site.name} has no headers to write: {reason}")
    paths = _include_paths(site, texts)
    if clashes := [path for path, times in Counter(paths.values()).items() if times > 1]:
        raise Error(f"the site has several files named {clashes[0]}, and does not say where")
    for file, text in texts.items():
        folder.write(paths[file], text)
    return sorted(set(_missing(site, texts, paths)))


def _site_path(file: File) -> str:
    return "/".join(part for part in file.name.split("/") if part not in ("", ".", ".."))


def _spellings(site: Site, texts: dict[File, str]) -> Iterator[tuple[File, str]]:
    """Each way in which a header is named from an include root, and not from its neighbour."""
    for file in site.files:
        beside = posixpath.dirname(_site_path(file))
        styles = dict(read_includes(texts.get(file, "")))
        for row in file.includes:
            if row.spelling and (included := site.files.get(row.included_id)) in texts and included:
                is_beside = posixpath.join(beside, row.spelling) == _site_path(included)
                if not is_beside or styles.get(row.spelling) == "<":
                    yield included, row.spelling
    for class_ in site.classes:
        # Doxygen's default is the bare name, which says nothing of the directory.
        if class_.include and "/" in class_.include and class_.file in texts and class_.file:
            yield class_.file, class_.include[1:-1]


def _include_paths(site: Site, texts: dict[File, str]) -> dict[File, str]:
    """The paths on the site, less the directories that a compiler would be given with -I."""
    shown = {file: _site_path(file) for file in texts}
    roots, longer = Counter[str](), Counter[str]()
    for file, spelling in _spellings(site, texts):
        if f"/{shown[file]}".endswith(f"/{spelling}"):
            roots[shown[file].removesuffix(spelling)] += 1
        elif spelling.endswith(f"/{shown[file]}") and not spelling.startswith((".", "/")):
            longer[spelling.removesuffix(shown[file])] += 1  # the site cut too much off
    if longer.total() > roots.total():
        prefix = longer.most_common(1)[0][0]
        return {file: prefix + path for file, path in shown.items()}
    if not roots:
        common = posixpath.commonpath([posixpath.dirname(path) for path in shown.values()])
        before, include, _ = f"/{common}/".rpartition("/include/")
        roots[(before + include if include else f"/{common}/").lstrip("/")] = 1
    ranked = sorted(roots, key=lambda root: (-roots[root], root))
    paths = {
        file: path.removeprefix(next(filter(path.startswith, ranked), ""))
        for file, path in shown.items()
    }
    times = Counter(paths.values())
    return {file: path if times[path] == 1 else shown[file] for file, path in paths.items()}


def _missing(site: Site, texts: dict[File, str], paths: dict[File, str]) -> Iterator[str]:
    """What the site names as its own, and what an include seeks in one of the folders written."""
    written = set(paths.values())
    tops = {path.partition("/")[0] for path in written if "/" in path}
    sought = set()
    for file, text in texts.items():
        for spelling, style in read_includes(text):
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(paths[file]), spelling))
            is_there = spelling in written or (style == '"' and beside in written)
            if not is_there and (style == '"' or spelling.partition("/")[0] in tops):
                sought.add(posixpath.basename(spelling))
                yield spelling
    for file in site.files:
        is_own = file.origin != "external" and "." in file.row.name and is_header(file.row.name)
        if is_own and file not in texts and file.row.name not in sought:
            yield file.name
