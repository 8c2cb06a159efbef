"""Tells which sites are releases of one project, and which of them is the newest."""

import re
import sqlite3
from typing import NamedTuple

from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.store.read import StoredSite
from doxygen_to_sqlite.store.sites import all_sites, choose_site

_VERSION = re.compile(
    r"(?<![\d.])\d+(?:\.\d+)*(?:[-._]?(?:a|alpha|b|beta|rc|dev|post)\.?\d*\b)?", re.I
)
_UNRELEASED = re.compile(r"\b(?:master|main|trunk|latest|dev|devel|nightly|head)\b", re.I)
_UNNAMED = ("", "my project")  # Doxygen's default
_SHARED, _SHARED_IF_UNNAMED = 0.1, 0.5  # the least part of their names that two releases share

Project = list[StoredSite]  # its releases, oldest first


class Chosen(NamedTuple):
    sites: list[StoredSite]
    notes: list[str]  # on the releases that were chosen for the user


def version_of(site: StoredSite) -> str | None:
    """As its pages give it, or else as its name does."""
    name = re.sub(r"^[^/]*(?:\.[a-z]{2,}|:\d+)(?=/|$)", "", site.name)  # without a host
    for text in (site.about.version, site.about.project, name):
        found = _VERSION.findall(text or "")
        dotted = [version for version in found if "." in version]
        if dotted or (found and text is site.about.version):
            return str(dotted[-1] if dotted and text is name else (dotted or found)[0])
    return None


def _age(site: StoredSite) -> tuple[object, ...]:
    """What has no version goes by the numbers in its name, and then by when it was added."""
    from packaging.version import InvalidVersion, Version

    try:
        version = Version(version_of(site) or "")
    except InvalidVersion:
        version = None
    last = site.name.rpartition("/")[2] if version else site.name
    is_unreleased = bool(_UNRELEASED.search(last))
    numbers = [int(number[:50]) for number in re.findall(r"[0-9]+", site.name)]
    return is_unreleased and not version, version or Version("0"), is_unreleased, numbers, site.id


def _title(site: StoredSite) -> str:
    return re.sub(r"\s+v?\d[\w.-]*$", "", site.about.project or "").strip().casefold()


def are_releases(a: StoredSite, b: StoredSite) -> bool:
    """By their titles, and since a title can be a default, by their classes and files."""
    titles, ours, theirs = {_title(a), _title(b)}, a.top_names, b.top_names
    is_named = titles.isdisjoint(_UNNAMED)
    enough = (_SHARED if is_named else _SHARED_IF_UNNAMED) * min(len(ours), len(theirs))
    is_shared = len(ours & theirs) >= max(enough, 1)
    return (len(titles) == 1 or not is_named) and (is_shared or (is_named and len(ours) < 10))


def projects(db: sqlite3.Connection) -> list[Project]:
    found: list[Project] = []
    for site in all_sites(db):
        related = [project for project in found if any(are_releases(site, one) for one in project)]
        found = [project for project in found if project not in related]
        found.append([*(one for project in related for one in project), site])
    return [sorted(project, key=_age) if project[1:] else project for project in found]


def choose_project(db: sqlite3.Connection, name: str | None) -> Project:
    """By its title, or by one of its sites."""
    found = projects(db)
    if name is not None:
        titled = [p for p in found if name.strip().casefold() in map(_title, p)]
        site = None if len(titled) == 1 else choose_site(db, name)
        found = [p for p in found if site.id in (one.id for one in p)] if site else titled
    if len(found) != 1:
        choices = ", ".join(f"{p[-1].about.project or 'unnamed'} ({p[-1].name})" for p in found)
        raise Error(
            f"the database holds several projects; choose one with --project: {choices}"
            if found
            else "the database holds no site; add one with `crawl` or `load`"
        )
    return found[0]


def choose_newest(db: sqlite3.Connection, part: str | None, of_each: bool = False) -> Chosen:
    """The site that was named, or else the newest release: with `of_each`, of every project."""
    try:
        return Chosen([choose_site(db, part)], [])
    except Error:
        wanted = (part or "").strip().casefold()
        found = [p for p in projects(db) if part is None or wanted in map(_title, p)]
        if not found or (found[1:] and not of_each):
            raise
    notes = [
        f"Using {project[-1].name}, the newest of {len(project)} releases; --site chooses another."
        for project in found
        if project[1:]
    ]
    return Chosen([project[-1] for project in found], notes)
