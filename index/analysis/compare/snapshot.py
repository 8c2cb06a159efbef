"""One site's facts by name and path, so that another site's can be laid over them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from index.domain.coverage import Fact, Problem, Status
from index.domain.declaration import DEFINITION, OUTSIDER_KINDS
from index.domain.graph import Digraph
from index.domain.model import (
    ClassRow,
    CycleRow,
    DirectoryEdgeRow,
    DirectoryIncludeRow,
    FileRow,
    InheritanceRow,
    MemberRow,
)
from index.domain.names import bare_name, last_part, split_scope, squeeze, stem_of
from index.domain.paths import differing_prefixes, prefixes_of
from index.domain.quirks import Quirk
from index.store.read import StoredSite

BARE_CONSTRUCTOR = "default constructor or destructor with no brief"


class Include(NamedTuple):
    spelling: str | None
    target: str | None
    from_listing: bool


class Base(NamedTuple):
    name: str  # of the template, for an instance
    instances: tuple[str, ...]  # as written; a class can derive from several of one template
    edge: InheritanceRow[int]
    shown_in: str  # the kind of document

    @property
    def written(self) -> str:
        return ", ".join(sorted(self.instances))


def plain(name: str) -> str:
    """The name without spaces and with one separator, as both vary with the version of Doxygen."""
    return squeeze(name).replace("::", ".")


class Snapshot:
    def __init__(self, site: StoredSite) -> None:
        self.site, self.name = site, site.name
        unread = {row.path for row in site.problems.values() if row.kind == Problem.UNREADABLE}
        paths = (row.path for row in site.artifacts.values())
        self.pages_read = set(map(stem_of, paths)) - set(map(stem_of, unread))
        self.own_files = {id_: row for id_, row in site.files.items() if row.origin != "external"}
        self.prefix: str | None = ""  # dropped from every path; None leaves only file names

    def has_all(self, fact: Fact) -> bool:
        return self.site.coverage_of(fact).status == Status.COMPLETE

    def has(self, quirk: Quirk) -> bool:
        return quirk.affects(self.site.about.doxygen_version)

    def _aligned(self, path: str) -> str:
        if self.prefix is None:
            return last_part(path)
        if f"{path}/".startswith(self.prefix):
            return path[len(self.prefix) :] or "."
        return "../" * self.prefix.count("/") + path

    def file(self, file_id: int | None) -> str | None:
        if file_id is None:
            return None
        row = self.site.files[file_id]
        return row.name if row.origin == "external" else self._aligned(row.label)

    def directory(self, directory_id: int) -> str:
        return self._aligned(self.site.directories[directory_id].label)

    @cached_property
    def files(self) -> dict[str, FileRow[int]]:
        return {self._aligned(row.label): row for row in self.own_files.values()}

    @cached_property
    def classes(self) -> dict[str, ClassRow[int]]:
        return {plain(row.name): row for row in self.site.classes.values() if row.origin == "site"}

    @cached_property
    def members(self) -> dict[str, list[MemberRow[int]]]:
        """By owner. Every owner whose page was read is a key, even with no member."""
        site = self.site
        owners: dict[tuple[str, int | None], tuple[str, str | None]] = {}
        owners |= {("classes", n): (plain(r.name), r.refid) for n, r in site.classes.items()}
        owners |= {
            ("namespaces", n): (f"{plain(r.name)}.", r.refid) for n, r in site.namespaces.items()
        }
        owners |= {("files", n): (f"/{self.file(n)}", r.refid) for n, r in self.own_files.items()}
        found: dict[str, list[MemberRow[int]]] = {
            name: [] for name, refid in owners.values() if refid in self.pages_read
        }
        for row in site.members.values():
            if row.name and row.declaration.kind != DEFINITION:
                found.get(owners.get(row.owner, ("",))[0], []).append(row)
        return found

    @cached_property
    def shown_sorts(self) -> set[str]:
        return {self.sort_of(row) for rows in self.members.values() for row in rows} | {"ordinary"}

    @staticmethod
    def sort_of(member: MemberRow[int]) -> str:
        """Groups members by the option of Doxygen that decides whether they are shown."""
        declared = member.declaration
        if declared.kind in OUTSIDER_KINDS:  # HIDE_FRIEND_COMPOUNDS; format 1 had neither
            return declared.kind
        if not member.anchor:
            return "undocumented enumerator"
        if declared.protection in ("private", "package"):
            return declared.protection
        if (declared.args or "").startswith(("()", "(void)")) and not member.description.brief:
            scope, name = split_scope(member.qualified_name)
            if name.lstrip("~") == bare_name(scope):
                return BARE_CONSTRUCTOR
        return "static" if declared.is_static and not member.class_id else "ordinary"

    @cached_property
    def bases(self) -> dict[str, dict[str, Base]]:
        """By class and base. One with no page goes by its bare name, as spellings of it vary."""
        found: dict[str, dict[str, Base]] = defaultdict(dict)
        classes = self.site.classes
        for edge in self.site.inheritance.values():
            written = classes[edge.base_id]
            base = classes[written.template_id or edge.base_id]
            key = plain(base.name) if base.origin == "site" else bare_name(base.name)
            bases = found[plain(classes[edge.derived_id].name)]
            bases[key] = Base(
                name=base.name,
                instances=(written.name, *(bases[key].instances if key in bases else ())),
                edge=edge,
                shown_in=self.site.artifacts[edge.artifact_id].kind,
            )
        return found

    @cached_property
    def hierarchy(self) -> Digraph[str]:
        return Digraph((), ((name, base) for name, bases in self.bases.items() for base in bases))

    @cached_property
    def includes(self) -> dict[str, list[Include]]:
        """By file. Every file whose includes are known is a key, even with none."""
        rows = self.site.includes.values()
        pages_have_lists = any(self.site.files[row.file_id].has_page for row in rows)
        found: dict[str, list[Include]] = {
            path: []
            for path, row in self.files.items()
            if (pages_have_lists and row.refid in self.pages_read)
            or f"{row.refid}_source" in self.pages_read
        }
        for row in rows:
            include = Include(row.spelling, self.file(row.included_id), row.from_listing)
            found.get(self.file(row.file_id) or "", []).append(include)
        return found

    def counts(
        self, rows: Iterable[DirectoryEdgeRow[int] | DirectoryIncludeRow[int]]
    ) -> dict[tuple[str, str], int]:
        return {
            (self.directory(row.source_id), self.directory(row.target_id)): row.count
            for row in rows
            if row.source_id != row.target_id
        }

    @cached_property
    def cycles(self) -> list[tuple[CycleRow, set[str]]]:
        members: dict[int, set[str]] = defaultdict(set)
        for row in self.site.cycle_members.values():
            members[row.cycle_id].add(
                self.file(row.file_id) or self.directory(row.directory_id or 0)
            )
        return [(row, members[id_]) for id_, row in self.site.cycles.items()]

    def is_nested(self, name: str) -> bool:
        return plain(split_scope(name)[0]) in self.classes


def align(old: Snapshot, new: Snapshot) -> None:
    """Drops the leading directories that come from where each site was built."""
    sides = [[row.label for row in site.own_files.values()] for site in (old, new)]
    is_vague = any(f.path is None for site in (old, new) for f in site.own_files.values())
    if is_vague or not all(any("/" in path for path in paths) for paths in sides):
        old.prefix = new.prefix = None
        return
    votes = differing_prefixes(*sides)
    shared = [set.intersection(*(set(prefixes_of(path)) for path in paths)) for paths in sides]
    # Unless one side has it on every path, a prefix is a directory that really moved.
    eligible = [pair for pair in votes if pair[0] in shared[0] or pair[1] in shared[1]]
    best = max(
        eligible, key=lambda pair: (votes[pair], -len("".join(pair)), pair), default=("", "")
    )
    old.prefix, new.prefix = best
