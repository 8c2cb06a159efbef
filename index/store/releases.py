"""Tells which sites are releases of one project, and which of them is the newest."""

import re
import sqlite3
from typing import NamedTuple

from ..domain.errors import Error, WrongUsage
from ..domain.versions import parse_version, versions_in
from .read import StoredSite
from .sites import NO_SITE, all_sites, choose_site

_UNRELEASED = re.compile(r"\b(?:master|main|trunk|latest|dev|devel|develop|nightly|head)\b", re.I)
_UNNAMED = ("", "my project")  # Doxygen's default
_SHARED, _SHARED_IF_UNNAMED = 0.1, 0.5  # the least part of their names that two releases share

Project = list[StoredSite]  # its releases, oldest first


class Chosen(NamedTuple):
    sites: list[StoredSite]
    notes: list[str]  # on the releases that were chosen for the user


def version_of(site: StoredSite) -> str | None:
    """Returns a site's version as its pages give it, or else as its name does."""
    if in_pages := versions_in(site.about.version or ""):
        return next(filter(_has_parts, in_pages), in_pages[0])
    if in_title := list(filter(_has_parts, versions_in(site.about.project or ""))):
        return in_title[0]
    name = re.sub(r"^(?:\w+://)?[^/]*(?:\.[a-z]{2,}|:\d+)(?=/|$)", "", site.name)  # the host
    return next(filter(_has_parts, reversed(versions_in(name.partition("#")[0]))), None)


def _has_parts(version: str) -> bool:
    """Tells 1.2 and 1_81_0 from a lone number, which may be part of a name."""
    return bool(re.match(r"\d+(?:\.|[_-]\d+[_-]\d)", version))


class _Age(NamedTuple):
    """Sorts releases. Those with no version go by the numbers in their names."""

    is_branch: bool  # such as master with no version, which is ahead of every release
    version: tuple[object, ...]  # empty if there is none
    is_unreleased: bool
    numbers: list[int]
    site_id: int


def _age(site: StoredSite) -> _Age:
    version = version_of(site)
    words = site.name.rpartition("/")[2] if version else f"{site.name} {site.about.version}"
    is_unreleased = bool(_UNRELEASED.search(words))
    numbers = [int(number[:50]) for number in re.findall(r"[0-9]+", site.name)]
    parsed = (parse_version(version),) if version else ()
    return _Age(is_unreleased and not version, parsed, is_unreleased, numbers, site.id)


def is_newest_known(project: Project) -> bool:
    """Tells whether versions, and not the order of crawling, put the last release last."""
    *older, newest = map(_age, project)
    return all(age[:3] < newest[:3] and (age.version or newest.is_branch) for age in older)


def _title(site: StoredSite) -> str:
    return re.sub(r"\s+v?\d[\w.-]*$", "", site.about.project or "").strip().casefold()


def are_releases(a: StoredSite, b: StoredSite) -> bool:
    """Tells whether two sites are of one project, by their titles, classes and files."""
    titles, ours, theirs = {_title(a), _title(b)}, a.top_names, b.top_names
    is_named = titles.isdisjoint(_UNNAMED)
    enough = (_SHARED if is_named else _SHARED_IF_UNNAMED) * min(len(ours), len(theirs))
    is_shared = len(ours & theirs) >= max(enough, 1)
    return (len(titles) == 1 or not is_named) and (is_shared or (is_named and len(ours) < 10))


def projects(db: sqlite3.Connection) -> list[Project]:
    grouped: list[Project] = []
    for site in all_sites(db):
        related = [
            project for project in grouped if any(are_releases(site, one) for one in project)
        ]
        grouped = [project for project in grouped if project not in related]
        grouped.append([*(one for project in related for one in project), site])
    return [sorted(project, key=_age) if project[1:] else project for project in grouped]


def mark_newest(db: sqlite3.Connection) -> None:
    """Sets `sites.is_newest`."""
    marks = [(site is project[-1], site.id) for project in projects(db) for site in project]
    db.executemany("update sites set is_newest = ?1 where id = ?2 and is_newest != ?1", marks)


def choose_project(db: sqlite3.Connection, name: str | None) -> Project:
    """Finds a project by its title, or by one of its sites."""
    candidates = projects(db)
    if name is not None:
        titled = [p for p in candidates if name.strip().casefold() in map(_title, p)]
        site = None if len(titled) == 1 else choose_site(db, name)
        candidates = [p for p in candidates if site.id in (one.id for one in p)] if site else titled
    if not candidates:
        raise Error(NO_SITE)
    if candidates[1:]:
        choices = ", ".join(
            f"{p[-1].about.project or 'unnamed'} ({p[-1].name})" for p in candidates
        )
        raise WrongUsage(
            f"the database holds several projects; choose one with --project: {choices}"
        )
    return candidates[0]


def choose_newest(db: sqlite3.Connection, part: str | None, of_each: bool = False) -> Chosen:
    """Returns the named site, or else the newest release: with `of_each`, of every project."""
    try:
        return Chosen([choose_site(db, part)], [])
    except Error:
        wanted = (part or "").strip().casefold()
        candidates = [p for p in projects(db) if part is None or wanted in map(_title, p)]
        if not candidates or (candidates[1:] and not of_each):
            raise
    return Chosen([project[-1] for project in candidates], _choice_notes(candidates))


def default_site(db: sqlite3.Connection) -> Chosen:
    """Chooses as a question's SQL does: of the newest releases, the one that was added last."""
    if not (candidates := projects(db)):
        raise Error(NO_SITE)
    project = max(candidates, key=lambda project: project[-1].id)
    among_projects = (
        [f"Using {project[-1].name}; --site chooses another."] if candidates[1:] else []
    )
    return Chosen([project[-1]], _choice_notes([project]) or among_projects)


def _choice_notes(chosen: list[Project]) -> list[str]:
    return [
        f"Using {project[-1].name}, the newest of {len(project)} releases; --site chooses another."
        if is_newest_known(project)
        else f"Using {project[-1].name}, one of {len(project)} releases whose versions do not say "
        "which is the newest; --site chooses another."
        for project in chosen
        if project[1:]
    ]
