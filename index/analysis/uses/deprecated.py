"""Finds the deprecated things of one release that a user's code uses."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...store.read import StoredSite
from ..compare.library import Library
from ..compare.listings import read_deprecations
from ..compare.snapshot import Snapshot
from ..model import Entity, Member, Site
from .builds import Project
from .project import read_project

COLUMNS = ["kind", "name", "args", "file", "deprecated", "uses"]


def used_deprecations(site: StoredSite, paths: Sequence[Path]) -> list[tuple[object, ...]]:
    """Returns a row of `COLUMNS` for each deprecated thing that the files at `paths` use."""
    project, snapshot = Project(read_project(paths), paths), Snapshot(Site(site))
    with TemporaryDirectory() as folder:
        read_deprecations(snapshot, Path(folder, "site"))
        library = Library(snapshot, public_only=True)
        members = (member for scope in list(library.scopes) for member in library.members_of(scope))
        entities: list[Entity] = [*library.classes.values(), *members, *snapshot.files.values()]
        marked = {e: text for e in entities if (text := library.deprecation_of(e)) is not None}
        named = [e for e in marked if any(f.mentions(e, e.name) for f in project.files)]
        can_compile = snapshot.compiled.compiler and named
        runs = project.compile_all(project.prepare(snapshot)) if can_compile else {}
        units = [file for file, run in runs.items() if not (run.errors or run.has_hit_limit)]
        checked = {file for unit in units for file in (unit, *project.files_opened_by(runs[unit]))}
        certain = project.uses_of(snapshot, named, units) if units else {}
    rows: list[tuple[object, ...]] = []
    for entity in sorted(named, key=lambda entity: entity.name):
        files = (file for file in project.files if entity not in certain or file not in checked)
        uses = {
            *certain.get(entity, ()),
            *(u for f in files for u in f.mentions(entity, entity.name)),
        }
        arguments = entity.declared.args if isinstance(entity, Member) else None
        header = entity.file.name if entity.file else entity.name
        in_order = sorted(uses, key=lambda use: (use.file, use.line))
        if uses:
            rows.append((entity.kind, entity.name, arguments, header, marked[entity], in_order))
    return rows
