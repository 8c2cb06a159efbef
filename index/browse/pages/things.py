"""The documentation of a member, a namespace, a group, a guide, a concept or a module."""

from collections.abc import Callable

from index.analysis.manual.pages import entry_of
from index.analysis.manual.things import RECORDS, Thing, in_source_order, things
from index.browse.documentation import Documentation
from index.browse.pages import Page
from index.browse.view import Cell, View, web_link
from index.domain.coverage import Fact, Status
from index.domain.manual import Entry, Listing
from index.domain.model import MemberFileRow, SubjectRow

_OWNERS = {"namespace_id": "namespaces", "class_id": "classes", "enum_id": "members"}
_MOST_WITH_TEXT = 400  # members; a longer page gives their briefs
_CALLERS = """SELECT caller AS member, evidence FROM function_calls
WHERE site = :site AND callee = :name ORDER BY 1"""


def documented(view: View, thing: Thing, without: tuple[str, ...] = ()) -> Page:
    """A page with the thing's declaration, its text and its lists, but for those `without`."""
    entry, writer = entry_of(thing), Documentation(view)
    lists = [
        listing for listing in (*_overloads(thing), *entry.lists) if listing.title not in without
    ]
    own = [item.id for listing in lists if listing.holds_own for item in listing.items]
    own = own if len(own) <= _MOST_WITH_TEXT else []
    thing.site.read_ahead(SubjectRow, "member_id", own)
    coverage = thing.site.coverage_of(Fact.DESCRIPTIONS)
    return Page(
        entry.name,
        entry.kind or "class",
        original=web_link(entry.url),
        row=f"{thing.table}/{thing.id}",
        trail=_owners(view, thing),
        signature=writer.signature(thing.site, entry) if entry.signature else None,
        text=writer.text(thing),
        is_deprecated=entry.deprecated is not None,
        notes=entry.notes
        + [f"Documentation: {coverage.reason}."] * (coverage.status == Status.UNKNOWN),
        facts=_facts(view, thing, entry),
        parts=writer.parts(lists, {m.id: m for m in things(thing.site, "members", id=own)}),
    )


def builder(table: str) -> Callable[[View, int], Page]:
    def build(view: View, row_id: int) -> Page:
        row = view.enter(RECORDS[table], row_id)
        page = documented(view, Thing(view.site, table, row_id, row))
        if table == "members" and row.declaration.is_callable:
            callers = view.listing(
                "Called by", _CALLERS, [Fact.CALLS], site=view.site.name, name=page.title
            )
            page.listings += [callers] * bool(callers.rows)
        return page

    return build


def _overloads(thing: Thing) -> list[Listing]:
    if thing.table != "members" or not thing.row.name:
        return []
    alike = things(thing.site, "members", name=thing.row.name)
    others = [m for m in in_source_order(alike) if m.name == thing.name and m.id != thing.id]
    return [Listing(title="Overloads", items=[m.item() for m in others], holds_own=True)] * bool(
        others
    )


def _owners(view: View, thing: Thing) -> list[Cell]:
    owners = {**_OWNERS, "parent_id": thing.table}
    found = (
        things(thing.site, t, id=getattr(thing.row, column, None)) for column, t in owners.items()
    )
    return [Cell(owner.name, view.href_of(owner.table, owner.id)) for one in found for owner in one]


def _facts(view: View, thing: Thing, entry: Entry) -> dict[str, Cell]:
    site, facts = thing.site, {}
    if hasattr(thing.row, "file_id"):
        listed = (
            site.where(MemberFileRow, member_id=thing.id).values()
            if thing.table == "members"
            else ()
        )
        ids = sorted({thing.row.file_id, *(row.file_id for row in listed)} - {None})
        cells = [Cell(site.file_labels[file_id], view.href("file", file_id)) for file_id in ids]
        facts["Headers" if cells[1:] else "Header"] = Cell("", parts=cells) if cells else Cell(None)
    known = {
        "Protection": entry.protection,
        "Include": entry.include,
        "Defined at": entry.defined_at,
    }
    facts |= {label: Cell(value) for label, value in known.items() if value}
    for other in view.other_sites if thing.table == "classes" else ():
        for twin in things(other, "classes", name=thing.name, origin="site")[:1]:
            facts[f"In {other.name}"] = Cell(twin.name, view.href("class", twin.id))
    return facts
