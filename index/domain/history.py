"""Defines the records of a library's releases, and of one name's changes across them."""

from msgspec import Struct

from .verdicts import Verdict


class Event(Struct, frozen=True):
    site: str
    version: str | None
    event: str  # present (in the oldest release), added, changed, deprecated or removed
    old: str | None
    new: str | None
    verdict: Verdict | None
    detail: str | None
    replacement: str | None


class Release(Struct, frozen=True, kw_only=True):
    site: str
    version: str | None
    classes: int | None
    members: int | None
    changes: dict[Verdict, int] | None  # since the release before it


class History(Struct, frozen=True, kw_only=True):
    """Holds `name` and `events`, or else `releases`. Both lists are oldest first."""

    project: str | None
    name: str | None = None
    events: list[Event] | None = None
    releases: list[Release] | None = None
    notes: list[str]
