"""What happened to one thing, or to a whole library, from each release to the next."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ...domain.coverage import Fact
from ...domain.errors import Error, UnknownName
from ...domain.history import Event, History, Release
from ...domain.names import plain, tidy
from ...domain.signatures.splitting import split_scope
from ...domain.verdicts import Change, Verdict
from ...store.read import StoredSite
from ...store.releases import Project, choose_project, projects, version_of
from ...text.terminal import count
from ..model import Class, Entity, File, Site, lookup
from ..model.members import MACROS
from .compat import judged, shows_an_api
from .compat.judge import Judge
from .library import Library

_TRACKED = lookup.Wanted(
    "class, member or header", lookup.DECLARATION.tables | {"files": "origin = 'site'"}
)


def history(db: sqlite3.Connection, typed: str | None, project_name: str | None) -> History:
    found = projects(db) if typed is not None and project_name is None else []
    having = [project for project in found if found[1:] and _has(project, typed or "")]
    project = having[0] if len(having) == 1 else choose_project(db, project_name)
    notes = [
        f"The crawl of {site.name} is incomplete." for site in project if not site.about.complete
    ]
    if project[1:] and (unknown := [site.name for site in project if not version_of(site)]):
        notes.append(
            f"No version is known for {', '.join(unknown)}. Such sites are ordered by the numbers "
            "in their names, and then as they were added."
        )
    for site in (site for site in project if not shows_an_api(site)):
        notes.append(f"{site.name} shows no members, so it is left out.")
    sites = [site for site in project if shows_an_api(site)]
    if not sites:
        raise Error(notes[-1])
    title = project[-1].about.project
    if typed is None:
        return History(project=title, releases=list(_releases(sites)), notes=notes)
    wanted = _meant(sites, typed)
    events = list(_events(sites, wanted, notes))
    return History(project=title, name=wanted.name, events=events, notes=notes)


def _releases(sites: Project) -> Iterator[Release]:
    for old, new in zip([None, *sites], sites, strict=False):
        changes = judged(Site(old), Site(new), (), None).changes if old else None
        counts = Counter(change.verdict for change in changes or ())
        yield Release(
            site=new.name,
            version=version_of(new),
            classes=new.count(Fact.CLASSES),
            members=new.count(Fact.MEMBERS),
            changes=None if changes is None else {verdict: counts[verdict] for verdict in Verdict},
        )


def _has(project: Project, typed: str) -> bool:
    try:
        return bool(_meant(project, typed))
    except Error as error:
        return not isinstance(error, UnknownName)


def _meant(sites: Project, typed: str) -> Entity:
    """A whole name in any release, or else what the newest release that knows it makes of it."""
    found, errors = [], []
    for site in reversed(sites):
        try:
            found.append(lookup.find(Site(site), typed, _TRACKED).entities[0])
        except Error as error:
            errors.append(error)
            if not (found or isinstance(error, UnknownName)):
                raise
    if not found:
        raise UnknownName(str(errors[0]).replace("this site shows no", "no release shows a"))
    ending = f".{plain(typed.partition('(')[0])}"  # an inherited member's name ends otherwise
    return min(found, key=lambda entity: not f".{plain(entity.name)}".endswith(ending))


def _declarations(library: Library, wanted: Entity) -> list[Entity]:
    if isinstance(wanted, File):
        files = library.snapshot.files.items()
        return [file for path, file in files if f"/{wanted.name}".endswith(f"/{path}")]
    key = plain(wanted.name)
    scope, name = split_scope(key)
    if class_ := library.classes.get(key):
        return [class_]
    members = library.names_in(scope).get(name) or ([] if scope else library.named(MACROS, name))
    return [member for member in members if member.protection != "private"]


def _written(entities: list[Entity]) -> str | None:
    return "; ".join(dict.fromkeys(tidy(e.signature or e.name) for e in entities)) or None


def _events(sites: Project, wanted: Entity, notes: list[str]) -> Iterator[Event]:
    # One release is compared with itself, which only reads it.
    for number, (old, new) in enumerate(list(pairwise(sites)) or [(sites[0], sites[0])]):
        judge = judged(Site(old), Site(new), (), None)
        before, after = (_declarations(side, wanted) for side in (judge.old, judge.new))
        if not number and before:
            yield _event(old, "present", None, _written(before), None)
            if all(judge.old.deprecation_of(entity) is not None for entity in before):
                notes.append(f"It was already deprecated in {old.name}.")
        if wanted.name in judge.cannot_tell and bool(before) != bool(after):
            lacking = new if before else old
            notes.append(f"{lacking.name} does not show it, but may have it all the same.")
        else:
            yield from _between(judge, wanted, before, after)


def _between(
    judge: Judge, wanted: Entity, before: list[Entity], after: list[Entity]
) -> Iterator[Event]:
    site, names = judge.new.site, {plain(entity.name) for entity in (wanted, *before, *after)}
    own = [change for change in judge.changes if plain(change.name) in names]
    own.sort(key=lambda change: (change.verdict.rank, str(change)))
    if after and not before:
        yield _event(site, "added", None, _written(after), Verdict.COMPATIBLE)
        if all(judge.new.deprecation_of(entity) is not None for entity in after):
            yield _event(site, "deprecated", None, _written(after), Verdict.DEPRECATED)
    elif before and not after and all(change.kind.endswith("removed") for change in own):
        advice = next(filter(None, (change.replacement for change in own)), None)
        yield _event(site, "removed", _written(before), None, Verdict.SOURCE, None, advice)
    elif before:
        added = [change.new for change in own if change.kind == "added" and change.new]
        for c in (change for change in own if change.kind != "added"):
            event = "deprecated" if c.verdict == Verdict.DEPRECATED else "changed"
            yield _event(site, event, c.old, c.new, c.verdict, c.kind, c.replacement)
        if added:
            detail = f"{count(len(added), 'overload')} added"
            yield _event(site, "changed", None, "; ".join(added), Verdict.COMPATIBLE, detail)
        if isinstance(before[0], Class):
            inside = [c for c in judge.changes if plain(c.name).startswith(f"{before[0].key}.")]
            yield from _of_members(site, inside, _written(before), _written(after))


def _of_members(
    site: StoredSite, changes: list[Change], old: str | None, new: str | None
) -> Iterator[Event]:
    if changes := sorted(changes, key=lambda change: (change.verdict.rank, change.name)):
        names = list(dict.fromkeys(split_scope(change.name)[1] for change in changes))
        detail = (
            f"{count(len(names), 'member')}: {', '.join(names[:6])}{', …' if names[6:] else ''}"
        )
        yield _event(site, "changed", old, new, changes[0].verdict, detail)


def _event(
    site: StoredSite,
    event: str,
    old: str | None,
    new: str | None,
    verdict: Verdict | None,
    detail: str | None = None,
    replacement: str | None = None,
) -> Event:
    return Event(site.name, version_of(site), event, old, new, verdict, detail, replacement)
