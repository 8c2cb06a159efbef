"""The deprecated things of one release that a user's code uses."""

from collections.abc import Sequence
from pathlib import Path

from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.compare.listings import read_deprecations
from doxygen_to_sqlite.analysis.compare.snapshot import Snapshot
from doxygen_to_sqlite.analysis.model import Entity, File, Member, Site
from doxygen_to_sqlite.analysis.uses.finder import Finder
from doxygen_to_sqlite.analysis.uses.names import Names
from doxygen_to_sqlite.analysis.uses.project import read_project
from doxygen_to_sqlite.domain.verdicts import Use
from doxygen_to_sqlite.store.read import StoredSite

COLUMNS = ["kind", "name", "args", "file", "deprecated", "uses"]


def used_deprecations(site: StoredSite, paths: Sequence[Path]) -> list[tuple[object, ...]]:
    sources, snapshot = read_project(paths), Snapshot(Site(site))
    read_deprecations(snapshot)
    library = Library(snapshot, public_only=True)
    members = (member for scope in list(library.scopes) for member in library.members_of(scope))
    entities: list[Entity] = [*library.classes.values(), *members, *snapshot.files.values()]
    marked = {e: text for e in entities if (text := library.deprecation_of(e)) is not None}
    names, uses = Names(library), {entity: dict[tuple[str, int], bool]() for entity in marked}
    for source in sources:
        finder = Finder(source, names)
        for entity, found in uses.items():
            if isinstance(entity, File):
                found.update(((source.path, line), False) for line in finder.includes(entity))
                continue
            for place, is_doubtful in finder.uses(entity):
                where = source.path, source.line_at(place)
                found[where] = found.get(where, True) and is_doubtful
    return [
        (
            entity.kind,
            entity.name,
            entity.declared.args if isinstance(entity, Member) else None,
            entity.file.name if entity.file else entity.name,
            marked[entity],
            [Use(*place, found[place]) for place in sorted(found)],
        )
        for entity, found in sorted(uses.items(), key=lambda pair: pair[0].name)
        if found
    ]
