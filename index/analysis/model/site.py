"""Models one site of a database, from which all its entities come."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...domain import model
from ...store.read import StoredSite
from .classes import Class
from .containers import Concept, Directory, File, Group, Guide, Module, Namespace
from .entity import Collection, E, Entity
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
        self._collections: dict[str, Collection[Any]] = {}
        self.classes = self._collect(Class)
        self.concepts = self._collect(Concept)
        self.namespaces = self._collect(Namespace)
        self.modules = self._collect(Module)
        self.files = self._collect(File)
        self.groups = self._collect(Group)
        self.guides = self._collect(Guide)
        self.directories = self._collect(Directory)
        self.members = self._collect(Member, keeps=False)  # there can be a million

    def _collect(self, type_: type[E], keeps: bool = True) -> Collection[E]:
        return self._collections.setdefault(type_.table, Collection(self, type_, keeps))

    def collection(self, table: str) -> Collection[Entity]:
        """Returns the entities of a table, for one that came from SQL as a table and an id."""
        return self._collections[table]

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
        subject_rows = (self.stored.where(model.SubjectRow[int], member_id=id_) for id_ in ids)
        subjects = {row_id: row for rows in subject_rows for row_id, row in rows.items()}
        self.stored.read_ahead(model.LinkRow, "subject_id", subjects)
        texts = {row.text_id for row in subjects.values() if row.text_id}
        self.stored.read_ahead(model.TextRow, "id", texts)
