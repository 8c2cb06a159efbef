"""Writes the stored headers back, each where an `#include` finds it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from ..analysis.model import File, Site
from ..analysis.model.header_paths import header_paths
from ..domain.coverage import Fact
from ..domain.errors import Error
from ..domain.names import has_includes, is_header
from ..domain.source_code import SourceFile
from .folder import Folder

# What other libraries include, beside the usual extensions of C and C++.
_FRAGMENT = re.compile(
    r".*\.(?:def|ii|i|ixx|icc|ih|impl|imp|hp|hcc|tpl|tmpl|tbl|x|gen|h\.in)", re.I
)
# Files with no extension that a tool reads or runs because of their name.
_RUN_BY_TOOLS = re.compile(
    r"""\w*(?:makefile|cmakelists)|(?:docker|container|jenkins|vagrant|rake|gem|just|proc|snake|brew
    |pod|pip|tilt|earth|doxy|jam|task|fast|guard|cap|berks)file|jamroot|scons(?:truct|cript)|wscript
    |k(?:build|config)|(?-i:configure|bootstrap|gradlew|mvnw|HEAD|BUILD|BUCK|WORKSPACE|PKGBUILD)""",
    re.I | re.X,
)


def _is_safe_to_write(path: str) -> bool:
    """Tells whether a path is that of C or C++ source, and not one that a tool would run."""
    name = posixpath.basename(path)
    is_source = has_includes(name) or bool(_FRAGMENT.fullmatch(name))
    return is_source and "/." not in f"/{path}" and not _RUN_BY_TOOLS.fullmatch(name)


def export_headers(site: Site, folder: Folder) -> list[str]:
    """Writes the headers, and returns the paths of those that are needed but have no listing."""
    paths = header_paths(site)
    texts = {file: file.source or "" for file in paths}
    if not texts:
        reason = site.stored.coverage_of(Fact.SOURCES).reason
        raise Error(f"{site.name} has no headers to write: {reason}")
    if clashes := [path for path, times in Counter(paths.values()).items() if times > 1]:
        raise Error(
            f"the site has several files named {clashes[0]}, and does not say where they lie; "
            "take the headers from the project's source"
        )
    for file, text in texts.items():
        if _is_safe_to_write(paths[file]):
            folder.write(paths[file], text)
        else:
            folder.left_out.append(paths[file])
    return sorted(set(_missing(site, texts, paths)))


def _missing(site: Site, texts: dict[File, str], paths: dict[File, str]) -> Iterator[str]:
    """Yields the site's own headers, and those that its includes seek, that were not written."""
    written = set(paths.values())
    tops = {path.partition("/")[0] for path in written if "/" in path}
    sought = set()
    for file, text in texts.items():
        for spelling, style, *_ in SourceFile(text).includes():
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(paths[file]), spelling))
            is_there = spelling in written or (style == '"' and beside in written)
            if not is_there and (style == '"' or spelling.partition("/")[0] in tops):
                sought.add(posixpath.basename(spelling))
                yield spelling
    for file in site.files:
        is_own = file.origin != "external" and "." in file.row.name and is_header(file.row.name)
        if is_own and file not in texts and file.row.name not in sought:
            yield file.name
