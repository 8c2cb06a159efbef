"""Lists the tables that hold a site's rows, and defines a site that is not yet stored."""

from typing import Generic

from . import model
from .coverage import Problem
from .model import Id, key_of


class Tables(Generic[Id]):
    """Names the tables whose rows have keys. Each is written, read and forgotten with its site."""

    artifacts: dict[Id, model.ArtifactRow]
    directories: dict[Id, model.DirectoryRow[Id]]
    files: dict[Id, model.FileRow[Id]]
    namespaces: dict[Id, model.NamespaceRow[Id]]
    classes: dict[Id, model.ClassRow[Id]]
    members: dict[Id, model.MemberRow[Id]]
    groups: dict[Id, model.GroupRow[Id]]
    group_items: dict[Id, model.GroupItemRow[Id]]
    inheritance: dict[Id, model.InheritanceRow[Id]]
    collaborations: dict[Id, model.CollaborationRow[Id]]
    includes: dict[Id, model.IncludeRow[Id]]
    directory_edges: dict[Id, model.DirectoryEdgeRow[Id]]
    directory_includes: dict[Id, model.DirectoryIncludeRow[Id]]
    calls: dict[Id, model.CallRow[Id]]
    guides: dict[Id, model.GuideRow[Id]]
    concepts: dict[Id, model.ConceptRow[Id]]
    modules: dict[Id, model.ModuleRow]
    images: dict[Id, model.ImageRow[Id]]
    sources: dict[Id, model.SourceRow[Id]]
    texts: dict[Id, model.TextRow]
    subjects: dict[Id, model.SubjectRow[Id]]
    problems: dict[Id, model.ProblemRow]
    coverage: dict[Id, model.CoverageRow]
    file_metrics: dict[Id, model.FileMetricsRow[Id]]
    directory_metrics: dict[Id, model.DirectoryMetricsRow[Id]]
    cycles: dict[Id, model.CycleRow]
    cycle_members: dict[Id, model.CycleMemberRow[Id]]


class DetailTables:
    """Names the tables whose rows nothing points at, and so need no keys.

    Each record's `identity` names the columns that tell its rows apart.
    """

    source_lines: list[model.SourceLineRow[str]]
    parameters: list[model.ParameterRow[str]]
    member_files: list[model.MemberFileRow[str]]
    overrides: list[model.OverrideRow[str]]
    member_references: list[model.ReferenceRow[str]]
    type_uses: list[model.TypeUseRow[str]]
    sections: list[model.SectionRow[str]]
    links: list[model.LinkRow[str]]
    headings: list[model.HeadingRow[str]]


class Model(Tables[str], DetailTables):
    """Holds the rows of a site that is not yet stored."""

    def __init__(self, site: model.SiteRow) -> None:
        self.site = site
        for table in Tables.__annotations__:
            setattr(self, table, {})
        for table in DetailTables.__annotations__:
            setattr(self, table, [])

    def report(self, path: str, kind: Problem, message: str) -> None:
        row = model.ProblemRow(path=path, kind=kind.value, message=message)
        self.problems[key_of(path, kind, message)] = row
