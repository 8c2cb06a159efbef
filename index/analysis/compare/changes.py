"""The records that a comparison gives."""

from typing import Generic, TypeVar

from msgspec import Struct

from index.analysis.compare.snapshot import Base, Include
from index.domain.coverage import Fact
from index.domain.model import ClassRow, CycleRow, FileRow, MemberRow

Thing = TypeVar("Thing")


class Change(Struct, Generic[Thing], frozen=True, kw_only=True):
    """With no `old` it was added, and with no `new`, removed."""

    name: str
    old: Thing | None = None
    new: Thing | None = None
    # What differs, for a thing on both sides: fields of it, or none if it is another altogether.
    fields: tuple[str, ...] = ()

    @property
    def action(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"


class Changes(Struct, Generic[Thing], frozen=True, kw_only=True):
    """Those of one kind of thing."""

    fact: Fact
    sure: list[Change[Thing]] = []
    unsure: list[Change[Thing]] = []  # the other site may just not show them
    is_compared: bool = True  # False if a site does not show the fact


class Structure(Struct, frozen=True, kw_only=True):
    classes: Changes[ClassRow[int]]
    files: Changes[FileRow[int]]
    bases: Changes[Base]


class Diff(Structure, frozen=True, kw_only=True):
    moved_classes: Changes[str]  # the header's path
    members: Changes[MemberRow[int]]
    includes: Changes[Include]
    directory_counts: Changes[int]
    new_cycles: Changes[CycleRow]
