"""Gathers all that is known of an entity."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import asdict, replace

from ...domain.coverage import Fact
from ...domain.errors import Error, UnknownName
from ...domain.manual import Argument, Manual, ManualEntry, PageFact
from ...store.bridges import roots_of
from ...store.releases import Chosen
from ...store.sites import all_sites
from ..caveats import caveats, unknown_facts
from ..model import Class, Entity, File, Guide, Member, Site
from ..model.entity import by_name
from ..model.lookup import find
from ..model.places import definition_of
from .lists import inherited_list, item_of, listed_list, lists_of
from .macro_hints import macro_hint
from .source import source_of


def manual_in(chosen: Chosen, name: str, with_source: bool = False) -> Manual:
    """Gathers the manual page of a name, from each of the sites that has it."""
    manuals, errors = [], []
    for site in chosen.sites:
        try:
            manuals.append(manual_of(Site(site), name, with_source))
        except Error as error:
            errors.append((site.name, error))
    if not manuals:
        raise _failure(chosen, name, errors)
    if not chosen.sites[1:]:
        return replace(manuals[0], notes=manuals[0].notes + chosen.notes)
    doubts = [f"{site}: {error}" for site, error in errors if not isinstance(error, UnknownName)]
    return replace(
        manuals[0],
        entries=[
            replace(entry, badges=list(dict.fromkeys([*entry.badges, f"in {entry.site}"])))
            for manual in manuals
            for entry in manual.entries
        ],
        notes=[f"{m.site}: {note}" for m in manuals for note in m.notes] + doubts + chosen.notes,
        roots={site: root for manual in manuals for site, root in manual.roots.items()},
    )


def _failure(chosen: Chosen, name: str, errors: list[tuple[str, Error]]) -> Error:
    """Chooses the best error: an ambiguity, an older release with the name, or a near name."""
    errors.sort(key=lambda pair: (isinstance(pair[1], UnknownName), "did you" not in str(pair[1])))
    site, error = errors[0]
    tried = {one.id for one in chosen.sites}
    are_known = not any(s.coverage_of(Fact.MEMBERS).is_unknown for s in chosen.sites)
    is_gone = chosen.notes and are_known and isinstance(error, UnknownName)
    others = all_sites(chosen.sites[0].db) if is_gone else []
    for other in (other for other in others if other.id not in tried):
        with suppress(Error):
            whole_name = find(Site(other), name).entities[0].name
            return Error(
                f"the newest release has no {whole_name}, but {other.name} has; see `history`"
            )
    return type(error)(f"{error} (in {site})") if chosen.sites[1:] or chosen.notes else error


def manual_of(site: Site, name: str, with_source: bool = False) -> Manual:
    try:
        entities, notes = find(site, name)
    except UnknownName as error:
        hint = macro_hint(site, name)
        raise UnknownName(f"{str(error).partition(';')[0]}; {hint}") if hint else error from None
    unpublished, partial = caveats(site.stored, [fact for e in entities for fact in _in_doubt(e)])
    entries = [entry_of(entity, site) for entity in entities]
    if with_source:
        entries = list(map(_with_source, entries, entities))
    return Manual(
        name=entities[0].name,
        site=site.name,
        entries=entries,
        language=entities[0].language.highlighter,
        notes=notes + unpublished + partial,
        roots={
            home.name: (next(iter(roots_of(home.about)), None), home.about.page_extension or "")
            for home in (entity.site for entity in entities)
        },
    )


def _in_doubt(entity: Entity) -> Iterator[Fact]:
    """Yields the facts whose gaps could leave something off this entity's page."""
    site, is_holder = entity.site.stored, not isinstance(entity, Member | Guide)
    page = entity.row.page if isinstance(entity, Member) else entity.refid
    is_whole = site.about.complete and site.has_read(page)
    if is_holder and not (is_whole and site.coverage_of(Fact.MEMBERS).is_shown):
        yield Fact.MEMBERS
    if not is_whole or site.coverage_of(Fact.DESCRIPTIONS).is_unknown:
        yield Fact.DESCRIPTIONS
    if isinstance(entity, Class) and not site.is_c:
        yield Fact.INHERITANCE
        # What it inherits is on other pages.
        if not all(
            site.has_read(a.written.documented.refid)
            for a in entity.inherited.ancestors
            if a.written.documented.site is entity.site and a.written.documented.origin == "site"
        ):
            yield Fact.MEMBERS


def _with_source(entry: ManualEntry, entity: Entity) -> ManualEntry:
    if source := source_of(entity):
        return replace(entry, source=source)
    reason = (
        "Only headers that have a listing are stored"
        if isinstance(entity, File)
        else "No stored header is known to hold it"
    )
    unknown = unknown_facts(entity.site.stored, [Fact.SOURCES])
    notes = unknown or [f"{reason}, so we cannot show its source."]
    return replace(entry, notes=[*entry.notes, *notes])


def entry_of(entity: Entity, home: Site, is_exported: bool = False) -> ManualEntry:
    """Gathers one thing's entry. An export leaves out what is inherited, or only in a listing."""
    lists, notes = lists_of(entity), []
    if not is_exported and (only_listed := listed_list(entity)).items:
        lists.append(only_listed)
    if isinstance(entity, Class) and not is_exported:
        for ancestor, members in entity.inherited.by_ancestor():
            if ancestor.written.documented.origin != "site":
                notes.append(f"What it inherits from {ancestor.written.name} is not known.")
            elif (inherited := inherited_list(entity, ancestor, members)).items:
                lists.append(inherited)
    facts = {fact.label: fact for fact in _facts(entity)}
    return ManualEntry(
        **asdict(item_of(entity, home)),
        description=entity.row.description.text,
        returns=entity.row.description.returns,
        value=entity.value,
        parameters=[
            Argument(**asdict(row.parameter), direction=row.direction, description=row.description)
            for row in (entity.parameters if isinstance(entity, Member) else ())
        ],
        files=sorted(file.name for file in entity.files),
        include=entity.include_line,
        defined_at=facts["Defined at"].text if "Defined at" in facts else None,
        lists=lists,
        notes=notes,
        facts=list(facts.values()),
        blocks=entity.blocks,
    )


def _facts(entity: Entity) -> Iterator[PageFact]:
    if include := entity.include_line:
        yield PageFact("Include", [(include, None)])
    if files := by_name(entity.files):
        yield PageFact("Declared in", [(file.name, item_of(file, entity.site)) for file in files])
    if place := definition_of(entity):
        file, line = place
        yield PageFact("Defined at", [(f"{file.name}:{line}", item_of(file, entity.site))])
