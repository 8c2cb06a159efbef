"""Defines what all documented things have in common, and the collections that hold them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from ...domain.description import Blocks, Description, unpack
from ...domain.languages import Language
from ...domain.model import DESCRIBED, GroupItemRow, LinkRow, SubjectRow, TextRow
from ...domain.names import is_header
from ...text.markdown import first_sentence

if TYPE_CHECKING:
    from .containers import File, Group
    from .members import Member
    from .site import Site


class _Row(Protocol):
    @property
    def description(self) -> Description: ...

    @property
    def url(self) -> str | None: ...


class Entity:
    """Stands for anything that has a manual page. A subclass overrides what applies to it."""

    table: ClassVar[str]
    record: ClassVar[Any]
    row: _Row

    name: str  # qualified; for a file or a directory, its path
    kind: str | None
    refid: str | None = None
    signature: str | None = None
    protection: str | None = None
    value: str | None = None
    include: str | None = None
    template_parameters: str | None = None
    file_id: int | None = None
    line: int | None = None
    origin = "site"  # as in the tables `classes` and `files`

    def __init__(self, site: "Site", row_id: int, row: Any) -> None:
        self.site, self.id, self.row = site, row_id, row
        self.brief = self.row.description.brief
        self.deprecated: str | None = self.row.description.deprecated
        self._read_row(row)

    def _read_row(self, row: Any) -> None:
        """Sets `name`, `refid` and whichever other attributes its row has."""
        self.name, self.refid = row.name, row.refid

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and (self.table, self.id) == (other.table, other.id)

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    @property
    def url(self) -> str | None:
        return self.row.url

    @property
    def summary(self) -> str | None:
        """Returns its brief, or if its authors wrote none, the first sentence of its text."""
        described = self.row.description
        returns = f"Returns {described.returns}" if described.returns else ""
        return self.brief or first_sentence(described.text or "") or first_sentence(returns)

    @property
    def noun(self) -> str | None:
        """Returns its kind, as its language says it."""
        return self.kind

    @property
    def include_line(self) -> str | None:
        """Returns what follows `#include`, if the site or its listings spell it."""
        file, shown = self.file, self.include
        is_includable = file and is_header(file.row.name) and self.language == Language.CPP
        if not (file and is_includable) or (shown and shown[1:-1] != file.row.name):
            return shown  # its authors chose it
        prefix = self.site.include_paths.prefix_of(file.id, file.row.directory_id)
        if prefix is None:
            return shown
        return f"<{prefix}/{file.row.name}>" if prefix else shown or f"<{file.row.name}>"

    @property
    def language(self) -> Language:
        return self.site.stored.language_in(self.file_id)

    @property
    def file(self) -> "File | None":
        """Returns the file that declares it."""
        return self.site.files.get(self.file_id)

    @property
    def files(self) -> "list[File]":
        return [self.file] if self.file else []

    @property
    def defined_in(self) -> "File | None":
        """Returns the file that `line` is in."""
        return self.file

    @property
    def owner(self) -> "Entity | None":
        return None

    @property
    def members(self) -> "list[Member]":
        """Lists its members, with the enumerators of its enums, in the source's order."""
        return []

    @property
    def listed_members(self) -> "list[Member]":
        """Lists what only a listing shows, which is not among `members`, nor in any export."""
        return []

    @property
    def parts(self) -> "list[Entity]":
        """Lists what it holds apart from members, such as classes."""
        return []

    @property
    def groups(self) -> "list[Group]":
        """Lists the groups that hold it."""
        column = {"classes": "class_id", "members": "member_id"}.get(self.table)
        items = self.site.stored.where(GroupItemRow[int], **{column: self.id}) if column else {}
        return self.site.groups.among(item.group_id for item in items.values())

    @property
    def original(self) -> "Entity | None":
        """Returns what a `using` declaration copied it from."""
        return None

    def followed(self) -> "Entity":
        """Returns the same thing in the site that documents it, if the database has that site."""
        return self

    @property
    def subject(self) -> tuple[int, SubjectRow[int]] | None:
        column = DESCRIBED.get(self.table)
        found = self.site.stored.where(SubjectRow[int], **{column: self.id}) if column else {}
        return next(iter(found.items()), None)

    @property
    def blocks(self) -> Blocks:
        """Returns its description, as a tree."""
        text_id = subject[1].text_id if (subject := self.subject) else None
        return unpack(self.site.stored.where(TextRow, id=text_id)[text_id].tree) if text_id else ()

    def links(self, place: str) -> list[LinkRow[int]]:
        """Lists the links in its `signature`, or in its `description`."""
        subject = self.subject
        found = self.site.stored.where(LinkRow[int], subject_id=subject[0]) if subject else {}
        return [link for link in found.values() if link.place == place]


E = TypeVar("E", bound=Entity)


class Collection(Generic[E]):
    """Holds a site's entities of one type."""

    def __init__(self, site: "Site", type_: type[E], keeps: bool = True) -> None:
        """Starts empty. Without `keeps`, it holds on to nothing until all are asked for at once."""
        self._site, self._type, self._keeps = site, type_, keeps
        self._known: dict[int, E] = {}

    def where(self, **wanted: str | int | Iterable[int | None] | None) -> list[E]:
        """Reads those whose columns have these values, or one of several ids."""
        rows = self._site.stored.where(self._type.record, **wanted).items()
        found = [self._known.get(id_) or self._type(self._site, id_, row) for id_, row in rows]
        if self._keeps:
            self._known.update((entity.id, entity) for entity in found)
        return found

    def add(self, row_id: int, row: Any) -> E:
        """Adds an entity that is not stored, which `get` then finds."""
        self._known[row_id] = entity = self._type(self._site, row_id, row)
        return entity

    def among(self, ids: Iterable[int | None]) -> list[E]:
        wanted = [row_id for row_id in ids if row_id]
        return self.where(id=wanted) if wanted else []

    def get(self, row_id: int | None) -> E | None:
        if row_id is None or row_id in self._known:
            return self._known.get(row_id or 0)
        return next(iter(self.where(id=row_id)), None)

    def __getitem__(self, row_id: int) -> E:
        return self._known.get(row_id) or self.where(id=row_id)[0]

    def one_by_one(self) -> Iterator[E]:
        """Yields all of them, with only a few in memory at a time."""
        sql = f"select id from {self._type.table} where site_id = ? order by id"
        ids = [row_id for (row_id,) in self._site.stored.db.execute(sql, [self._site.id])]
        for start in range(0, len(ids), 1000):
            yield from self.among(ids[start : start + 1000])

    def __iter__(self) -> Iterator[E]:
        return iter(self._all)

    @cached_property
    def _all(self) -> list[E]:
        self._keeps = True
        return self.where()


def by_name(entities: Iterable[E]) -> list[E]:
    return sorted(entities, key=lambda entity: entity.name)
