"""Models one site of a database, from which all its entities come."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...domain import model
from ...store.read import StoredSite
from .classes import Class
from .containers import Concept, Directory, File, Group, Guide, Module, Namespace
from .entity import Collection, Entity
from .include_paths import IncludePaths
from .members import Member

_ABOUT_A_MEMBER: tuple[tuple[Any, str], ...] = (
    (model.SubjectRow, "member_id"),
    (model.ParameterRow, "member_id"),
    (model.MemberFileRow, "member_id"),
    (model.HeadingRow, "member_id"),
    (model.OverrideRow, "member_id"),
    (model.OverrideRow, "overridden_id"),
    (model.ReferenceRow, "member_id"),
    (model.ReferenceRow, "referenced_id"),
)


class Site:
    """Holds a collection of each kind of entity in a stored site."""

    def __init__(self, stored: StoredSite, others: "dict[int, Site] | None" = None) -> None:
        self.stored, self.id, self.name, self.about = stored, stored.id, stored.name, stored.about
        self._others = {} if others is None else others
        self._others[self.id] = self
        self.include_paths = IncludePaths(stored)
        self.classes = Collection(self, Class)
        self.concepts = Collection(self, Concept)
        self.namespaces = Collection(self, Namespace)
        self.modules = Collection(self, Module)
        self.files = Collection(self, File)
        self.groups = Collection(self, Group)
        self.guides = Collection(self, Guide)
        self.directories = Collection(self, Directory)
        self.members = Collection(self, Member, keeps=False)  # there can be a million

    def collection(self, table: str) -> Collection[Entity]:
        """Returns the entities of a table, for one that came from SQL as a table and an id."""
        collections: dict[str, Collection[Any]] = {
            "classes": self.classes,
            "concepts": self.concepts,
            "namespaces": self.namespaces,
            "modules": self.modules,
            "files": self.files,
            "groups": self.groups,
            "guides": self.guides,
            "directories": self.directories,
            "members": self.members,
        }
        return collections[table]

    def compounds(self) -> Iterator[Entity]:
        """Yields every entity that is not a member."""
        for type_ in (Class, Concept, Namespace, Module, File, Group, Guide, Directory):
            yield from self.collection(type_.table)

    def other(self, site_id: int) -> "Site":
        """Returns another site of the same database."""
        return self._others.get(site_id) or Site(StoredSite(self.stored.db, site_id), self._others)

    def read_ahead(self, members: Iterable[Member]) -> None:
        """Reads in a few queries what these members would otherwise read in thousands."""
        ids = [member.id for member in members]
        for record, column in _ABOUT_A_MEMBER:
            self.stored.read_ahead(record, column, ids)
        subject_rows = (
            self.stored.where(model.SubjectRow[int], member_id=row_id) for row_id in ids
        )
        subjects = {row_id: row for rows in subject_rows for row_id, row in rows.items()}
        self.stored.read_ahead(model.LinkRow, "subject_id", subjects)
        texts = {row.text_id for row in subjects.values() if row.text_id}
        self.stored.read_ahead(model.TextRow, "id", texts)
