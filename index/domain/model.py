"""Defines a record for the rows of each table.

A field is stored in the column of the same name, which schema.sql explains. So are the fields of a
nested record. `Id` is what points at another row: its key until it is stored, and then its id.
Records hold no cycles, so `gc=False` spares the collector from visiting them.
"""

import hashlib
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct, msgpack

from .coverage import Status
from .declaration import Declaration, Parameter
from .description import UNDESCRIBED, Description, Packed, Section

Id = TypeVar("Id", str, int)


class SiteRow(Struct, frozen=True, kw_only=True, gc=False):
    url: str | None = None
    project: str | None = None
    version: str | None = None
    doxygen_version: str | None = None
    page_extension: str | None = None
    complete: bool = True
    location: str | None = None
    address: str | None = None
    options: str | None = None
    is_snapshot: bool = False


class ArtifactRow(Struct, frozen=True, kw_only=True, gc=False):
    path: str
    url: str | None = None
    kind: str
    size: int
    sha256: str
    truncated: bool = False


class DirectoryRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str
    name: str
    path: str | None = None
    parent_id: Id | None = None
    description: Description = UNDESCRIBED
    url: str | None = None

    @property
    def label(self) -> str:
        return self.path or self.name


class FileRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str | None = None
    name: str
    path: str | None = None
    directory_id: Id | None = None
    origin: str
    has_page: bool | None = None
    description: Description = UNDESCRIBED
    url: str | None = None
    external_url: str | None = None

    @property
    def label(self) -> str:
        return self.path or self.name


class NamespaceRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str | None = None
    name: str
    parent_id: Id | None = None
    description: Description = UNDESCRIBED
    url: str | None = None


class ClassRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str | None = None
    name: str
    kind: str | None = None
    origin: str
    template_id: Id | None = None
    namespace_id: Id | None = None
    file_id: Id | None = None
    anchor: str | None = None
    description: Description = UNDESCRIBED
    url: str | None = None
    template_parameters: str | None = None
    specifiers: str | None = None
    signature: str | None = None
    line: int | None = None
    include: str | None = None
    module_id: Id | None = None
    original_id: Id | None = None
    external_url: str | None = None
    requires: str | None = None


class MemberRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    class_id: Id | None = None
    namespace_id: Id | None = None
    file_id: Id | None = None
    page: str
    anchor: str
    name: str
    qualified_name: str
    declaration: Declaration
    description: Description = UNDESCRIBED
    url: str | None = None
    signature: str
    line: int | None = None
    definition_file_id: Id | None = None
    position: int | None = None
    enum_id: Id | None = None
    module_id: Id | None = None
    original_id: Id | None = None
    from_listing: bool = False

    @property
    def owner(self) -> tuple[str, Id | None]:
        """Returns the table and the id of its class, else its namespace, else its file."""
        if self.class_id:
            return "classes", self.class_id
        return ("namespaces", self.namespace_id) if self.namespace_id else ("files", self.file_id)


class GroupRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str
    name: str
    parent_id: Id | None = None
    description: Description = UNDESCRIBED
    url: str | None = None


class GroupItemRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    group_id: Id
    class_id: Id | None = None
    member_id: Id | None = None
    file_id: Id | None = None
    namespace_id: Id | None = None
    directory_id: Id | None = None
    subgroup_id: Id | None = None
    concept_id: Id | None = None


class InheritanceRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    derived_id: Id
    base_id: Id
    protection: str | None = None
    is_virtual: bool | None = None
    doubtful: bool = False
    artifact_id: Id
    position: int | None = None
    from_listing: bool = False


class CollaborationRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    owner_id: Id
    target_id: Id
    member: str
    artifact_id: Id


class IncludeRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    file_id: Id
    included_id: Id | None
    spelling: str | None = None
    inferred: bool = False
    from_listing: bool = False
    artifact_id: Id
    line: int | None = None

    @property
    def is_certain(self) -> bool:
        return not (self.inferred or self.from_listing)


class DirectoryEdgeRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    source_id: Id
    target_id: Id
    count: int
    artifact_id: Id
    counted: int | None = None


class DirectoryIncludeRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    source_id: Id | None
    target_id: Id | None
    count: int


class CallRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    caller_id: Id
    callee_id: Id
    artifact_id: Id


class GuideRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str
    title: str
    kind: str
    parent_id: Id | None = None
    position: int
    description: Description = UNDESCRIBED
    url: str | None = None


class ConceptRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    refid: str
    name: str
    namespace_id: Id | None = None
    file_id: Id | None = None
    template_parameters: str | None = None
    value: str | None = None
    signature: str | None = None
    line: int | None = None
    description: Description = UNDESCRIBED
    url: str | None = None


class ModuleRow(Struct, frozen=True, kw_only=True, gc=False):
    refid: str
    name: str
    description: Description = UNDESCRIBED
    url: str | None = None


class ImageRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    path: str
    content: bytes
    artifact_id: Id


class SourceRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    file_id: Id
    text: str
    artifact_id: Id


class SourceLineRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("source_id", "class_id", "member_id")
    source_id: Id
    class_id: Id | None = None
    member_id: Id | None = None
    line: int


class ParameterRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("member_id", "position")
    member_id: Id
    position: int
    parameter: Parameter
    direction: str | None = None
    description: str | None = None


class MemberFileRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("member_id", "file_id")
    member_id: Id
    file_id: Id


class OverrideRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("member_id", "overridden_id")
    member_id: Id
    overridden_id: Id


class ReferenceRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("member_id", "referenced_id")
    member_id: Id
    referenced_id: Id


class TypeUseRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("member_id", "class_id", "type_id", "role")
    member_id: Id
    class_id: Id | None = None
    role: str
    type_id: Id | None = None


# Each table of things that have a description, and the column that points at its rows.
DESCRIBED = {
    "classes": "class_id",
    "members": "member_id",
    "files": "file_id",
    "namespaces": "namespace_id",
    "groups": "group_id",
    "guides": "guide_id",
    "concepts": "concept_id",
    "modules": "module_id",
}


class TextRow(Struct, frozen=True, gc=False):
    identity: ClassVar = ("brief", "words", "tree")
    brief: str | None
    words: str | None
    tree: Packed | None

    @property
    def key(self) -> str:
        return hashlib.sha256(msgpack.encode(self)).hexdigest()


def subject_key(table: str, key: str) -> str:
    return key if table == "members" else f"{table} {key}"


class SubjectRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = tuple(DESCRIBED.values())
    class_id: Id | None = None
    member_id: Id | None = None
    file_id: Id | None = None
    namespace_id: Id | None = None
    group_id: Id | None = None
    guide_id: Id | None = None
    concept_id: Id | None = None
    module_id: Id | None = None
    kind: str
    name: str | None
    name_words: str
    text_id: Id | None = None

    @property
    def described(self) -> tuple[str, Id]:
        """Returns the table and the id of the entity that it stands for."""
        ids = ((table, getattr(self, column)) for table, column in DESCRIBED.items())
        return next(pair for pair in ids if pair[1] is not None)


class SectionRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("subject_id", "position")
    subject_id: Id
    position: int
    section: Section


class LinkRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("subject_id", "position")
    subject_id: Id
    position: int
    place: str
    text: str
    address: str
    target_id: Id | None = None


class HeadingRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    identity: ClassVar = ("member_id",)
    member_id: Id
    title: str
    description: str | None = None
    tree: Packed | None = None


class ProblemRow(Struct, frozen=True, kw_only=True, gc=False):
    path: str
    kind: str
    message: str


class CoverageRow(Struct, frozen=True, kw_only=True, gc=False):
    fact: str
    status: str
    reason: str

    @property
    def is_shown(self) -> bool:
        """Tells whether the site shows this fact, so that having no rows means having none."""
        return self.status in (Status.COMPLETE, Status.PARTIAL)

    @property
    def is_unknown(self) -> bool:
        """Tells whether the site was never read for this fact."""
        return self.status == Status.UNKNOWN


class FileMetricsRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    file_id: Id
    includes: int | None
    included_by: int
    pulls_in: int | None
    pulled_in_by: int


class DirectoryMetricsRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    directory_id: Id | None
    fan_in: int | None
    fan_out: int | None
    instability: float | None
    layer: int | None


class CycleRow(Struct, frozen=True, kw_only=True, gc=False):
    kind: str
    size: int
    loop: str
    is_certain: bool


class CycleMemberRow(Struct, Generic[Id], frozen=True, kw_only=True, gc=False):
    cycle_id: Id
    file_id: Id | None = None
    directory_id: Id | None = None
    step: int | None = None


def key_of(*parts: str | None) -> str:
    return "\t".join([part or "" for part in parts])
