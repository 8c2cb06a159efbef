"""Works out how a user includes a header, going by how the site's own files do.

Doxygen shows only a header's name, unless its authors set STRIP_FROM_INC_PATH.
"""

import posixpath
from collections import Counter
from functools import cache

from ...domain.model import DirectoryRow
from ...store.read import StoredSite

_SPELLINGS = """select i.spelling, a.directory_id is f.directory_id from files f
    join includes i on i.included_id = f.id join files a on a.id = i.file_id
    where f.directory_id is ? and +f.site_id = ? and f.id = ifnull(?, f.id)
        and f.origin != 'external' and i.spelling not null"""
_DEEPEST = 64


class IncludePaths:
    def __init__(self, site: StoredSite) -> None:
        self._site = site
        self._cached = cache(self._prefix_of)

    def prefix_of(self, file_id: int, directory_id: int | None) -> str | None:
        """Finds what stands before a header's name. Files of no known directory share nothing."""
        return self._cached(directory_id, 0, None if directory_id else file_id)

    def _prefix_of(
        self, directory_id: int | None, depth: int = 0, file_id: int | None = None
    ) -> str | None:
        """Finds what stands before the names of a directory's headers. None if nothing shows it."""
        votes: Counter[str] = Counter()
        for spelling, is_beside in self._site.db.execute(
            _SPELLINGS, [directory_id, self._site.id, file_id]
        ):
            prefix = posixpath.dirname(spelling.replace("\\", "/"))
            # A file finds its neighbours, and `../` its relatives, with no include path.
            if not spelling.startswith(".") and (prefix or not is_beside):
                votes[prefix] += 1
        own = max(sorted(votes), key=lambda prefix: (len(prefix), votes[prefix]), default=None)
        row = self._site.where(DirectoryRow[int], id=directory_id).get(directory_id or 0)
        above = (
            self._cached(row.parent_id, depth + 1)
            if row and row.parent_id and depth < _DEEPEST
            else None
        )
        if not (row and above):
            return own
        inherited = f"{above}/{row.name}"  # which the parent's files may write only the end of
        return inherited if own is None or (own and inherited.endswith(own)) else own
