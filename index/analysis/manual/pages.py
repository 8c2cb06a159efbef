"""Gathers all that is known of a thing."""

from typing import Any

from msgspec.structs import asdict

from index.analysis.caveats import caveats
from index.analysis.manual.inherited import inherited_by
from index.analysis.manual.lists import RELATIONS, inherited_listing, lists_of
from index.analysis.manual.names import find
from index.analysis.manual.things import Thing
from index.domain import model
from index.domain.coverage import Fact, Status
from index.domain.description import Blocks, unpack
from index.domain.manual import Argument, Entry, Manual
from index.store.bridges import roots_of
from index.store.read import StoredSite


def manual_of(site: StoredSite, name: str) -> Manual:
    found, notes = find(site, name)
    needs = [Fact.MEMBERS] * any(thing.table not in ("members", "guides") for thing in found)
    needs += [Fact.INHERITANCE] * any(thing.table == "classes" for thing in found)
    needs += [Fact.DESCRIPTIONS] * (site.coverage_of(Fact.DESCRIPTIONS).status != Status.COMPLETE)
    unpublished, partial = caveats(site, needs)
    return Manual(
        name=found[0].name,
        site=site.name,
        entries=[entry_of(thing) for thing in found],
        notes=notes + unpublished + partial,
        roots={
            s.name: (next(iter(roots_of(s.about)), None), s.about.page_extension or "")
            for s in (thing.site for thing in found)
        },
    )


def entry_of(thing: Thing, with_inherited: bool = True) -> Entry:
    row, lists, notes = thing.row, lists_of(thing), []
    if thing.table == "classes" and with_inherited:
        for family in inherited_by(thing):
            if family.base.documented.row.origin != "site":
                notes.append(f"What it inherits from {family.base.written.name} is not known.")
            elif (listing := inherited_listing(family)).items:
                lists.append(listing)
    return Entry(
        **asdict(thing.item()),
        description=row.description.text,
        returns=row.description.returns,
        include=getattr(row, "include", None),
        lists=lists,
        notes=notes,
        blocks=blocks_of(thing),
        **_declared(thing),
    )


def read_ahead(site: StoredSite, member_ids: list[int]) -> None:
    """Reads in a few queries what the entries of these members would read in thousands."""
    for record in (model.SubjectRow, model.ParameterRow, model.MemberFileRow):
        site.read_ahead(record, "member_id", member_ids)
    for _, relation, column, _ in RELATIONS:
        site.read_ahead(relation, column, member_ids)


def blocks_of(thing: Thing) -> Blocks:
    column = model.DESCRIBED.get(thing.table)
    found = thing.site.where(model.SubjectRow, **{column: thing.id}) if column else {}
    return unpack(next((subject.tree for subject in found.values()), None))


def _declared(thing: Thing) -> dict[str, Any]:
    site, row = thing.site, thing.row
    file_ids = [getattr(row, "file_id", None)]
    defined_in, value, parameters = file_ids[0], getattr(row, "value", None), []
    if thing.table == "members":
        defined_in, value = row.definition_file_id, row.declaration.value
        if not row.class_id:
            file_ids += [
                r.file_id for r in site.where(model.MemberFileRow, member_id=thing.id).values()
            ]
        rows = site.where(model.ParameterRow, member_id=thing.id).values()
        parameters = [
            Argument(**asdict(p.parameter), direction=p.direction, description=p.description)
            for p in sorted(rows, key=lambda p: p.position)
        ]
    files = site.file_labels
    line = getattr(row, "line", None)
    return {
        "value": value,
        "parameters": parameters,
        "files": sorted({files[file_id] for file_id in file_ids if file_id}),
        "defined_at": f"{files[defined_in]}:{line}" if defined_in and line else None,
    }
