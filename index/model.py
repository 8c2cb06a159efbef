"""One site's rows, ready to store. Fields are columns; a field ending in `_id` holds a key."""

from dataclasses import dataclass, field
from typing import NamedTuple

from index.facts import Problem


class SiteRow(NamedTuple):
    url: str | None
    project: str | None
    version: str | None
    doxygen_version: str | None
    page_extension: str | None
    complete: bool


class ArtifactRow(NamedTuple):
    path: str
    url: str | None
    kind: str
    size: int
    sha256: str
    truncated: bool


class DirectoryRow(NamedTuple):
    refid: str
    name: str
    path: str | None
    parent_id: str | None
    brief: str | None
    url: str | None


class FileRow(NamedTuple):
    refid: str | None
    name: str
    path: str | None
    directory_id: str | None
    origin: str
    has_page: bool | None = None
    brief: str | None = None
    url: str | None = None


class NamespaceRow(NamedTuple):
    refid: str | None
    name: str
    parent_id: str | None
    brief: str | None
    url: str | None


class ClassRow(NamedTuple):
    refid: str | None
    name: str
    kind: str | None
    origin: str
    template_id: str | None = None
    namespace_id: str | None = None
    file_id: str | None = None
    anchor: str | None = None
    brief: str | None = None
    url: str | None = None


class MemberRow(NamedTuple):
    class_id: str | None
    namespace_id: str | None
    file_id: str | None
    page: str
    anchor: str
    name: str
    qualified_name: str
    kind: str
    protection: str | None
    is_static: bool
    virtualness: str | None
    type: str | None
    args: str | None
    brief: str | None
    url: str | None


class GroupRow(NamedTuple):
    refid: str
    name: str
    parent_id: str | None
    brief: str | None
    url: str | None


class GroupItemRow(NamedTuple):
    group_id: str
    class_id: str | None = None
    member_id: str | None = None
    file_id: str | None = None
    namespace_id: str | None = None
    directory_id: str | None = None
    subgroup_id: str | None = None


class InheritanceRow(NamedTuple):
    derived_id: str
    base_id: str
    protection: str | None
    is_virtual: bool | None
    doubtful: bool
    artifact_id: str


class CollaborationRow(NamedTuple):
    owner_id: str
    target_id: str
    member: str
    artifact_id: str


class IncludeRow(NamedTuple):
    file_id: str
    included_id: str | None
    spelling: str | None
    inferred: bool
    from_listing: bool
    artifact_id: str


class DirectoryEdgeRow(NamedTuple):
    source_id: str
    target_id: str
    count: int  # type: ignore[assignment]  # hides tuple.count
    artifact_id: str


class DirectoryIncludeRow(NamedTuple):
    source_id: str
    target_id: str
    count: int  # type: ignore[assignment]


class CallRow(NamedTuple):
    caller_id: str
    callee_id: str
    artifact_id: str


class CoverageRow(NamedTuple):
    fact: str
    status: str
    reason: str


class FileMetricsRow(NamedTuple):
    file_id: str
    includes: int
    included_by: int
    pulls_in: int
    pulled_in_by: int


class DirectoryMetricsRow(NamedTuple):
    directory_id: str
    fan_in: int
    fan_out: int
    instability: float | None
    layer: int


class CycleRow(NamedTuple):
    kind: str
    size: int
    loop: str
    is_certain: bool


class CycleMemberRow(NamedTuple):
    cycle_id: str
    file_id: str | None
    directory_id: str | None
    step: int | None


@dataclass
class Model:
    """Each dict is a table, by key. A table comes after those that it points at."""

    site: SiteRow
    artifacts: dict[str, ArtifactRow] = field(default_factory=dict)
    directories: dict[str, DirectoryRow] = field(default_factory=dict)
    files: dict[str, FileRow] = field(default_factory=dict)
    namespaces: dict[str, NamespaceRow] = field(default_factory=dict)
    classes: dict[str, ClassRow] = field(default_factory=dict)
    members: dict[str, MemberRow] = field(default_factory=dict)
    groups: dict[str, GroupRow] = field(default_factory=dict)
    group_items: dict[str, GroupItemRow] = field(default_factory=dict)
    inheritance: dict[str, InheritanceRow] = field(default_factory=dict)
    collaborations: dict[str, CollaborationRow] = field(default_factory=dict)
    includes: dict[str, IncludeRow] = field(default_factory=dict)
    directory_edges: dict[str, DirectoryEdgeRow] = field(default_factory=dict)
    directory_includes: dict[str, DirectoryIncludeRow] = field(default_factory=dict)
    calls: dict[str, CallRow] = field(default_factory=dict)
    problems: dict[str, Problem] = field(default_factory=dict)
    coverage: dict[str, CoverageRow] = field(default_factory=dict)
    file_metrics: dict[str, FileMetricsRow] = field(default_factory=dict)
    directory_metrics: dict[str, DirectoryMetricsRow] = field(default_factory=dict)
    cycles: dict[str, CycleRow] = field(default_factory=dict)
    cycle_members: dict[str, CycleMemberRow] = field(default_factory=dict)

    def report(self, path: str, kind: str, message: str) -> None:
        self.problems[key_of(path, kind, message)] = Problem(path, kind, message)


def key_of(*parts: str | None) -> str:
    return "\t".join([part or "" for part in parts])
