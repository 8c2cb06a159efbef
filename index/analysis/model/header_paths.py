"""Works out where each stored header must lie, so that an `#include` finds it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from ...domain.source_code import SourceFile
from .containers import File
from .site import Site

# A build makes such a file, so one of that name in another directory is probably not the one meant.
GENERATED = re.compile(r"(?:\w*[-_])?(?:config|version|export)\.h\w*", re.I)
_QUOTED_IN_TEXT = re.compile(r'#\s*include\s*[<"]([\w.+-]+/[\w./+-]+)[>"]')
_TEXTS = "select words from _texts where site_id = ? and words like '%#%include%/%'"


def header_paths(site: Site) -> dict[File, str]:
    """Gives the paths on the site, less the directories that a compiler would be given with -I."""
    texts = {file: text for file in site.files if (text := file.source) is not None}
    site_paths = {file: _site_path(file) for file in texts}
    roots, longer = Counter[str](), Counter[str]()
    for file, spelling in _spellings(site, texts):
        if f"/{site_paths[file]}".endswith(f"/{spelling}"):
            roots[site_paths[file].removesuffix(spelling)] += 1
        elif spelling.endswith(f"/{site_paths[file]}") and not spelling.startswith((".", "/")):
            longer[spelling.removesuffix(site_paths[file])] += 1  # the site cut too much off
    if longer.total() > roots.total():
        prefix = longer.most_common(1)[0][0]
        return {file: prefix + path for file, path in site_paths.items()}
    if site_paths and not roots:
        common = posixpath.commonpath([posixpath.dirname(path) for path in site_paths.values()])
        before, include, _ = f"/{common}/".rpartition("/include/")
        roots[(before + include if include else f"/{common}/").lstrip("/")] = 1
    ranked = sorted(roots, key=lambda root: (-roots[root], root))
    paths = {
        file: path.removeprefix(next(filter(path.startswith, ranked), ""))
        for file, path in site_paths.items()
    }
    times = Counter(paths.values())
    return {file: path if times[path] == 1 else site_paths[file] for file, path in paths.items()}


def _site_path(file: File) -> str:
    return "/".join(part for part in file.name.split("/") if part not in ("", ".", ".."))


def _spellings(site: Site, texts: dict[File, str]) -> Iterator[tuple[File, str]]:
    """Yields each spelling that names a header from an include root, not from its neighbour."""
    for file in site.files:
        beside = posixpath.dirname(_site_path(file))
        styles = {i.spelling: i.style for i in SourceFile(texts.get(file, "")).includes()}
        for row in file.includes:
            if row.spelling and (included := site.files.get(row.included_id)) in texts and included:
                is_beside = posixpath.join(beside, row.spelling) == _site_path(included)
                is_rooted = not is_beside or styles.get(row.spelling) == "<"
                if is_rooted and (is_beside or not GENERATED.fullmatch(row.spelling)):
                    yield included, row.spelling
    for class_ in site.classes:
        # Doxygen's default is the bare name, which says nothing of the directory.
        if class_.include and "/" in class_.include and class_.file in texts and class_.file:
            yield class_.file, class_.include[1:-1]
    # The authors' examples show the top folder, where the site leaves it off.
    project = (site.about.project or "").casefold()
    by_name = {file.row.name: file for file in texts}
    examples = (words for (words,) in site.stored.db.execute(_TEXTS, [site.id]))
    for text in (*examples, *texts.values()):
        for spelling in _QUOTED_IN_TEXT.findall(text):
            is_own = spelling.partition("/")[0].casefold() in project
            if is_own and (header := by_name.get(posixpath.basename(spelling))):
                yield header, spelling
