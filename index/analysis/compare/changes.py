"""Defines the records that `diff` gives."""

from typing import Generic, TypeVar

from msgspec import Struct

from ...domain.coverage import Fact
from ...domain.model import CycleRow
from ..model import Class, File, Member
from .snapshot import IncludeLine, NamedBase

Compared = TypeVar("Compared")
ChangedFields = dict[str, tuple[object, object]]  # by name: the old value and the new one


class Difference(Struct, Generic[Compared], frozen=True, kw_only=True):
    """Holds one thing that differs. With no `old` it was added, and with no `new`, removed."""

    name: str
    old: Compared | None = None
    new: Compared | None = None
    # What differs, for a thing on both sides: fields of it, or none if it is another altogether.
    fields: ChangedFields = {}

    @property
    def action(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"


class Differences(Struct, Generic[Compared], frozen=True, kw_only=True):
    """Holds the differences in one kind of thing, such as classes."""

    fact: Fact
    sure: list[Difference[Compared]] = []
    unsure: list[Difference[Compared]] = []  # the other site may just not show them
    is_compared: bool = True  # False if a site does not show the fact


class Structure(Struct, frozen=True, kw_only=True):
    """Holds the differences that both `diff` and `compat` use."""

    classes: Differences[Class]
    files: Differences[File]
    bases: Differences[NamedBase]


class Diff(Structure, frozen=True, kw_only=True):
    """Holds all that `diff` reports."""

    moved_classes: Differences[str]  # the header's path
    members: Differences[Member]
    includes: Differences[IncludeLine]
    directory_counts: Differences[int]
    new_cycles: Differences[CycleRow]
    unseen: list[str] = []  # what may hide a difference


def differing_fields(**fields: tuple[object, object]) -> ChangedFields:
    """Keeps the fields that both sides know, and know to differ."""
    return {name: pair for name, pair in fields.items() if len(set(pair) - {None}) == 2}
