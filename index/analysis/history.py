"""Says what happened to one thing, or to a whole library, from each release to the next.

The changes are those that `compat` finds, so the command and the pages agree with it.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from ..domain.coverage import Fact
from ..domain.errors import Error, UnknownName
from ..domain.history import Event, History, Release
from ..domain.names import plain, tidy
from ..domain.signatures.splitting import split_scope
from ..domain.verdicts import Change, Comparison, Rule, Verdict
from ..store.read import StoredSite
from ..store.releases import Project, choose_project, projects, version_of
from ..text.terminal import count
from .compare.compat import shows_an_api
from .model import Class, Entity, File, Member, Site, lookup
from .upgrade import compat

Compare = Callable[[StoredSite, StoredSite], Comparison]

_TRACKED = lookup.Wanted(
    "class, member or header", lookup.DECLARATION.tables | {"files": "origin = 'site'"}
)
_EXAMPLES = 6


def history(
    db: sqlite3.Connection, typed: str | None, project_name: str | None, compare: Compare = compat
) -> History:
    """Returns the history of a typed name, or with none, a summary of each release."""
    candidates = projects(db) if typed is not None and project_name is None else []
    having = [project for project in candidates if candidates[1:] and _has(project, typed or "")]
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
        notes.append(f"{site.name} is left out, as {site.why_no_members}.")
    sites = [site for site in project if shows_an_api(site)]
    if not sites:
        raise Error(notes[-1])
    title = project[-1].about.project
    if typed is None:
        return History(project=title, releases=list(_releases(sites, compare)), notes=notes)
    wanted = _meant(sites, typed)
    events = list(events_of(wanted, sites, compare, notes))
    return History(project=title, name=wanted.name, events=events, notes=notes)


def _releases(sites: Project, compare: Compare) -> Iterator[Release]:
    for old, new in zip([None, *sites], sites, strict=False):
        changes = compare(old, new).changes if old else None
        counts = Counter(change.verdict for change in changes or ())
        yield Release(
            site=new.name,
            version=version_of(new),
            classes=new.count(Fact.CLASSES),
            members=new.count(Fact.MEMBERS),
            changes=None if changes is None else {verdict: counts[verdict] for verdict in Verdict},
        )


def _has(project: Project, typed: str) -> bool:
    """Tells whether any release of a project knows a typed name."""
    try:
        return bool(_meant(project, typed))
    except Error as error:
        return not isinstance(error, UnknownName)


def _meant(sites: Project, typed: str) -> Entity:
    """Finds a whole name in any release, or else what the newest that knows it makes of it."""
    matches, errors = [], []
    for site in reversed(sites):
        try:
            matches.append(lookup.find(Site(site), typed, _TRACKED).entities[0])
        except Error as error:
            errors.append(error)
            if not (matches or isinstance(error, UnknownName)):
                raise
    if not matches:
        raise UnknownName(
            str(errors[0]).replace(f"{sites[-1].name} shows no", "no release shows a")
        )
    ending = f".{plain(typed.partition('(')[0])}"  # an inherited member's name ends otherwise
    return min(matches, key=lambda entity: not f".{plain(entity.name)}".endswith(ending))


def events_of(
    wanted: Entity, sites: Project, compare: Compare, notes: list[str]
) -> Iterator[Event]:
    """Yields the events of a name, oldest first, and adds to `notes` what cannot be told."""
    declared = [lookup.namesakes(wanted.site.other(site.id), wanted) for site in sites]
    if declared[0]:
        yield _event(sites[0], "present", None, _written(declared[0]), None)
        if all(entity.deprecated is not None for entity in declared[0]):
            notes.append(f"It was already deprecated in {sites[0].name}.")
    for (old, before), (new, after) in pairwise(zip(sites, declared, strict=True)):
        events = list(_between(new, compare(old, new).changes, wanted, before, after))
        if not events and bool(before) != bool(after):
            lacking = new if before else old
            notes.append(f"{lacking.name} does not show it, but may have it all the same.")
        yield from events


def _between(
    site: StoredSite,
    changes: Sequence[Change],
    wanted: Entity,
    before: list[Entity],
    after: list[Entity],
) -> Iterator[Event]:
    """Yields the events that the changes from one release to the next mean for a name."""
    key, old, new = plain(wanted.name), _written(before), _written(after)
    rows = {(entity.table, entity.id) for entity in (*before, *after)}
    own = [c for c in changes if plain(c.name) == key or rows & {c.old_row, c.new_row}]
    own.sort(key=lambda change: change.verdict.rank)
    # What a class holds comes and goes with it, and has no change of its own.
    around = [] if own else [c for c in changes if key.startswith(f"{plain(c.name)}.")]
    is_file = isinstance(wanted, File)
    if losses := [c for c in own or around if c.kind.endswith("removed") and c.old]:
        became = next((c for c in losses if c.new and c.kind == Rule.REMOVED.kind and own), None)
        if became and before and after:
            detail = f"{_a(before[0].noun)} became {_a(after[0].noun)}"
            yield _event(site, "changed", old, new, Verdict.SOURCE, detail, became.replacement)
            return
        if before and not after:
            advice = losses[0].replacement if own else None
            yield _event(site, "removed", old, None, Verdict.SOURCE, None, advice)
            return
    is_new = is_file or (all(not c.old for c in own) if own else any(c.new for c in around))
    if after and not before and is_new:
        yield _event(site, "added", None, new, own[0].verdict if own else Verdict.COMPATIBLE)
        if all(entity.deprecated is not None for entity in after):
            yield _event(site, "deprecated", None, new, Verdict.DEPRECATED)
        return
    for c in (change for change in own if change.kind != Rule.ADDED.kind):
        event = "deprecated" if c.verdict == Verdict.DEPRECATED else "changed"
        yield _event(site, event, c.old, c.new, c.verdict, c.kind, c.replacement)
    if added := [change.new for change in own if change.kind == Rule.ADDED.kind and change.new]:
        detail = f"{count(len(added), 'overload')} added"
        yield _event(site, "changed", None, "; ".join(added), Verdict.COMPATIBLE, detail)
    if before and not is_file:
        for owner, inside in changes_inside(before[0], changes, after).items():
            names = list(dict.fromkeys(split_scope(change.name)[1] for change in inside))
            source = f" from {owner}" * (owner != before[0].name)
            examples = ", ".join(names[:_EXAMPLES]) + ", …" * bool(names[_EXAMPLES:])
            detail = f"{count(len(names), 'member')}{source}: {examples}"
            yield _event(site, "changed", old, new, inside[0].verdict, detail)


def changes_inside(
    holder: Entity, changes: Sequence[Change], successors: Sequence[Entity] = ()
) -> dict[str, list[Change]]:
    """Groups the changes to the members of a class or an enum, worst first, by their owner."""
    inherited = holder.inherited.by_ancestor() if isinstance(holder, Class) else ()
    owners = {
        plain(member.name): split_scope(member.name)[0]
        for _, members in inherited
        for member in members
        if member.protection != "private"
    }
    for enum in (entity for entity in (holder, *successors) if isinstance(entity, Member)):
        owners |= {plain(enumerator.name): holder.name for enumerator in enum.members}
    by_owner: dict[str, list[Change]] = defaultdict(list, {holder.name: []})
    for change in sorted(changes, key=lambda change: (change.verdict.rank, change.name)):
        key = plain(change.name)
        if owner := holder.name if key.startswith(f"{plain(holder.name)}.") else owners.get(key):
            by_owner[owner].append(change)
    return {owner: inside for owner, inside in by_owner.items() if inside}


def _a(noun: str | None) -> str:
    noun = "enumerator" if noun == "enumvalue" else noun or "class"
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def _written(entities: list[Entity]) -> str | None:
    return "; ".join(dict.fromkeys(tidy(e.signature or e.name) for e in entities)) or None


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
