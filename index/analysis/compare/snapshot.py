"""Indexes one site's facts, and what a compiler read, by names and paths that another shares."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...domain.coverage import LOSSES, Fact, Problem, Status
from ...domain.directories import TOP
from ...domain.graph import Digraph
from ...domain.known_includes import files_with_known_includes
from ...domain.model import CycleRow, DirectoryEdgeRow, DirectoryIncludeRow, InheritanceRow
from ...domain.names import last_part, stem_of
from ...domain.paths import differing_prefixes, prefixes_of
from ...domain.quirks import Quirk
from ...domain.signatures.splitting import bare_name
from ...parse.source.interface import HeaderClass, Interface
from ..compiler.command import Compiler
from ..compiler.header_tree import HeaderTree
from ..model import Class, Entity, File, Member, Site


class IncludeLine(NamedTuple):
    """Holds one `#include`: as it is spelled, and the path of the file that it means."""

    spelling: str | None
    target: str | None
    from_listing: bool


class NamedBase(NamedTuple):
    """Holds one direct base of a class."""

    name: str  # of the template, for an instance
    instances: tuple[str, ...]  # as written; a class can derive from several of one template
    edge: InheritanceRow[int]
    shown_in: str  # the kind of document

    @property
    def written(self) -> str:
        return ", ".join(sorted(self.instances))


@dataclass
class CompiledHeaders:
    """Holds what a compiler read in a site's listings, which takes the place of the pages."""

    is_used: bool = False  # both sites have listings
    headers: dict[str, Interface] = field(default_factory=dict)
    classes: dict[str, HeaderClass] = field(default_factory=dict)
    # With what the pages show of each, and its scope with any inline namespaces.
    members: dict[Member, tuple[Member | None, str]] = field(default_factory=dict)
    doubts: set[str] = field(default_factory=set)  # the words of all that was skipped or not read
    compiler: Compiler | None = None
    folder: Path | None = None  # for its tree, which `listings.tree_of` writes
    tree: HeaderTree | None = None
    paths: dict[str, str] = field(default_factory=dict)  # from the tree's paths to the snapshot's

    @cached_property
    def compiling(self) -> set[str]:
        """Names the headers that the compiler accepts."""
        return {self.paths[path] for path in self.tree.compiling} if self.tree else set()

    def has(self, entity: Entity) -> bool:
        """Tells whether the entity's declaration comes from the compiler."""
        return entity.key in self.classes if isinstance(entity, Class) else entity in self.members

    def on_pages(self, entity: Entity) -> Entity | None:
        """Returns the stored entity that it stands for, or None if only a header has it."""
        if isinstance(entity, Member) and entity in self.members:
            return self.members[entity][0]
        return entity if entity.id > 0 else None


class Snapshot:
    """Holds one site's files, classes, bases and includes, by keys that another site shares."""

    def __init__(self, model: Site) -> None:
        self.model, self.site, self.name = model, model.stored, model.name
        site = model.stored
        unread = {row.path for row in site.problems.values() if row.kind == Problem.UNREADABLE}
        paths = (row.path for row in site.artifacts.values())
        self.pages_read = set(map(stem_of, paths)) - set(map(stem_of, unread))
        self.pages_lost = site.pages_with(LOSSES)
        self.prefix: str | None = ""  # dropped from every path; None leaves only file names
        self.members = list(model.members)
        self.compiled = CompiledHeaders()

    def has_all(self, fact: Fact) -> bool:
        """Tells whether the site shows all of a fact."""
        return self.site.coverage_of(fact).status == Status.COMPLETE

    def has(self, quirk: Quirk) -> bool:
        """Tells whether the site's version of Doxygen has a fault."""
        return quirk.affects(self.site.about.doxygen_version)

    def _aligned(self, path: str) -> str:
        if self.prefix is None:
            return last_part(path)
        if f"{path}/".startswith(self.prefix):
            return path[len(self.prefix) :] or "."
        return "../" * self.prefix.count("/") + path

    def file(self, file_id: int | None) -> str | None:
        """Returns a file's path, without the prefix that `align` dropped."""
        if file_id is None:
            return None
        row = self.site.files[file_id]
        return row.name if row.origin == "external" else self._aligned(row.label)

    def directory(self, directory_id: int | None) -> str:
        return self._aligned(self.site.directories[directory_id].label) if directory_id else TOP

    @cached_property
    def sources(self) -> dict[str | None, str]:
        """Maps the path of each header that has a listing to its text."""
        return {self.file(row.file_id): row.text for row in self.site.sources.values()}

    @cached_property
    def files(self) -> dict[str, File]:
        return {self._aligned(f.name): f for f in self.model.files if f.origin != "external"}

    @cached_property
    def classes(self) -> dict[str, Class]:
        return {class_.key: class_ for class_ in self.model.classes if class_.origin == "site"}

    @cached_property
    def bases(self) -> dict[str, dict[str, NamedBase]]:
        """Maps each class to its bases.

        One with no page goes by its bare name, as spellings vary.
        """
        by_class: dict[str, dict[str, NamedBase]] = defaultdict(dict)
        classes = {class_.id: class_ for class_ in self.model.classes}
        for edge in self.site.inheritance.values():
            written = classes[edge.base_id]
            base = classes[written.row.template_id or edge.base_id]
            key = base.key if base.origin == "site" else bare_name(base.name)
            bases = by_class[classes[edge.derived_id].key]
            bases[key] = NamedBase(
                name=base.name,
                instances=(written.name, *(bases[key].instances if key in bases else ())),
                edge=edge,
                shown_in=self.site.artifacts[edge.artifact_id].kind,
            )
        return by_class

    @cached_property
    def hierarchy(self) -> Digraph[str]:
        return Digraph((), ((name, base) for name, bases in self.bases.items() for base in bases))

    @cached_property
    def includes(self) -> dict[str, list[IncludeLine]]:
        """Maps each file whose includes are known to them, even if it has none."""
        rows = self.site.includes.values()
        known = files_with_known_includes(self.site)
        by_file: dict[str, list[IncludeLine]] = {
            path: [] for path, file in self.files.items() if file.id in known
        }
        for row in rows:
            include = IncludeLine(row.spelling, self.file(row.included_id), row.from_listing)
            by_file.get(self.file(row.file_id) or "", []).append(include)
        return by_file

    def counts(
        self, rows: Iterable[DirectoryEdgeRow[int] | DirectoryIncludeRow[int]]
    ) -> dict[tuple[str, str], int]:
        """Maps each pair of directories to the number of includes from one to the other."""
        return {
            (self.directory(row.source_id), self.directory(row.target_id)): row.count
            for row in rows
            if row.source_id != row.target_id
        }

    @cached_property
    def cycles(self) -> list[tuple[CycleRow, set[str]]]:
        """Lists each cycle with the paths of its members."""
        members: dict[int, set[str]] = defaultdict(set)
        for row in self.site.cycle_members.values():
            members[row.cycle_id].add(self.file(row.file_id) or self.directory(row.directory_id))
        return [(row, members[id_]) for id_, row in self.site.cycles.items()]


def align(old: Snapshot, new: Snapshot) -> None:
    """Drops the leading directories that come from where each site was built."""
    own = [[file for file in side.model.files if file.origin != "external"] for side in (old, new)]
    sides = [[file.name for file in files] for files in own]
    is_vague = any(file.row.path is None for files in own for file in files)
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
