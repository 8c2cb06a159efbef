"""Whether a site would have shown a thing, which its version and its options decide."""

from collections import Counter
from posixpath import splitext

from index.analysis.compare.compat.library import Library, Member
from index.analysis.compare.snapshot import BARE_CONSTRUCTOR, plain
from index.domain.coverage import Fact, Status
from index.domain.model import ClassRow, MemberRow
from index.domain.names import bare_name

_OPTIONAL = ("private", "package", "static", "friend", "related")
_RARE = 3  # so few that a library may simply have lost them all


class Visibility:
    def __init__(self, old: Library, new: Library) -> None:
        self._other = {old: new, new: old}
        self._sorts: dict[Library, Counter[str]] = {}
        # Format 1 has no templates, specifiers or values.
        self.has_detail = all(
            side.site.coverage_of(Fact.VALUES).status != Status.UNKNOWN for side in (old, new)
        )
        versions = {side.site.about.doxygen_version for side in (old, new)}
        self.is_one_version = len(versions) == 1 and self.has_detail
        self._shows_all = {side: side.snapshot.has_all(Fact.UNDOCUMENTED) for side in (old, new)}
        self._is_alike = self._shows_all[old] == self._shows_all[new] and self.is_one_version
        self._extensions = {
            side: {splitext(path)[1] for path in side.snapshot.files} for side in (old, new)
        }

    def sorts(self, library: Library) -> Counter[str]:
        """How many members it shows of each sort that an option can hide."""
        if library not in self._sorts:
            rows = library.site.members.values()
            self._sorts[library] = Counter(map(library.snapshot.sort_of, rows))
        return self._sorts[library]

    def _shows(self, lacking: Library, sort: str) -> bool:
        is_rare = self._is_alike and self.sorts(self._other[lacking])[sort] < _RARE
        return bool(self.sorts(lacking)[sort]) or is_rare

    def would_read(self, lacking: Library, row: ClassRow[int] | MemberRow[int]) -> bool:
        """Versions differ in the files that they read, and options hide what has no text."""
        if not self.is_one_version and self._is_misplaced(lacking, row):
            return False
        path = self._other[lacking].site.file_labels.get(row.file_id or 0)
        is_read = not path or splitext(path)[1] in self._extensions[lacking] or self._is_alike
        is_described = row.description.text or row.description.brief
        hides_more = self._shows_all[self._other[lacking]] and not self._shows_all[lacking]
        return is_read and (bool(is_described) or not hides_more)

    def _is_misplaced(self, lacking: Library, row: ClassRow[int] | MemberRow[int]) -> bool:
        """Whether versions disagree on its owner, on modules, or on what `using` copies."""
        if row.module_id and not lacking.site.modules:
            return True
        if isinstance(row, MemberRow):
            return any(
                other.row.qualified_name == row.qualified_name
                and (other.row.owner[0] != row.owner[0] or "[" in other.scope)
                for other in lacking.anywhere(row.name)
                if other.declared.kind == row.declaration.kind
            )
        classes = self._other[lacking].classes.values()
        twins = (c for c in classes if row.file_id in (None, c.file_id))
        return any(
            c is not row
            and "<" not in c.name + row.name
            and bare_name(c.name) == bare_name(row.name)
            for c in twins
        )

    def would_show(self, lacking: Library, member: Member) -> bool:
        row, having = member.row, self._other[lacking]
        if row.class_id:
            owner = lacking.snapshot.classes.get(plain(having.site.classes[row.class_id].name))
            if not owner or owner.refid not in lacking.snapshot.pages_read:
                return False
        elif not self._has_page_for(lacking, member):
            return False
        sort = having.snapshot.sort_of(row)
        is_fickle = member.declared.kind == "using" or sort == BARE_CONSTRUCTOR
        return (
            self.would_read(lacking, row)
            and (self._is_alike or not is_fickle)
            and (sort not in _OPTIONAL or self._shows(lacking, sort))
            and (self.has_detail or bool(row.anchor))
        )

    def _has_page_for(self, lacking: Library, member: Member) -> bool:
        """Whether it has a page that would list a member that is outside any class."""
        snapshot, row = lacking.snapshot, member.row
        namespaces = (n for n in lacking.site.namespaces.values() if plain(n.name) == member.scope)
        if row.namespace_id and any(n.refid in snapshot.pages_read for n in namespaces):
            return True
        path = self._other[lacking].snapshot.file(row.file_id)
        if file := snapshot.files.get(path or ""):
            return file.refid in snapshot.pages_read
        return snapshot.has_all(Fact.FILES if path else Fact.MEMBERS)
