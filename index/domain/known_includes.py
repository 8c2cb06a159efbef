"""Tells which files a site has shown the includes of, so that having none is a fact."""

from .coverage import GAPS
from .model import Id
from .names import has_includes, stem_of
from .registry import Tables


def pages_list_includes(site: Tables[Id]) -> bool:
    """Tells whether the pages of files list includes, which SHOW_INCLUDE_FILES=NO turns off."""
    rows = site.includes.values()
    return any(site.files[row.file_id].has_page and not row.from_listing for row in rows)


def files_with_known_includes(site: Tables[Id]) -> set[Id]:
    """Returns the files whose listing, or whose page with its list of includes, was read."""
    read_paths = {row.path for row in site.artifacts.values()}
    read_paths -= {row.path for row in site.problems.values() if row.kind in GAPS}
    stems = {stem_of(path).replace("-source", "_source") for path in read_paths}
    pages_have_lists = pages_list_includes(site)
    return {
        file_id
        for file_id, file in site.files.items()
        if has_includes(file.name)
        and ((pages_have_lists and file.refid in stems) or f"{file.refid}_source" in stems)
    }
