"""The documentation of a member, a namespace, a group, a guide, a concept or a module."""

from collections.abc import Callable

from doxygen_to_sqlite.analysis.manual.lists import item_of
from doxygen_to_sqlite.analysis.manual.pages import entry_of
from doxygen_to_sqlite.analysis.manual.source import source_of
from doxygen_to_sqlite.analysis.model import Class, Entity, File, Member
from doxygen_to_sqlite.analysis.model.lookup import namesakes
from doxygen_to_sqlite.analysis.questions.answers import ask
from doxygen_to_sqlite.browse.documentation import Documentation
from doxygen_to_sqlite.browse.pages import WebPage
from doxygen_to_sqlite.browse.view import Cell, View, web_link
from doxygen_to_sqlite.domain.coverage import Fact, Status
from doxygen_to_sqlite.domain.manual import ItemList, ManualEntry
from doxygen_to_sqlite.domain.model import ImageRow
from doxygen_to_sqlite.domain.names import picture_extension
from doxygen_to_sqlite.store.releases import projects

_MOST_WITH_TEXT = 400  # members; a longer page gives their briefs
_CALLERS = """SELECT m.qualified_name AS member, coalesce(a.url, a.path) AS evidence,
    m.id AS _member
FROM calls c JOIN members m ON m.id = c.caller_id JOIN artifacts a ON a.id = c.artifact_id
WHERE c.callee_id = :id ORDER BY 1"""


def documented(view: View, entity: Entity, without: tuple[str, ...] = ()) -> WebPage:
    """A page with the entity's declaration, its text and its lists, but for those `without`."""
    entry, writer = entry_of(entity, view.model), Documentation(view)
    lists = [listed for listed in entry.lists if listed.title not in without]
    if isinstance(entity, Member) and (others := entity.overloads):
        items = [item_of(other, view.model) for other in others]
        lists.insert(0, ItemList(title="Overloads", items=items, holds_own=True))
    with_text = sum(len(listed.items) for listed in lists if listed.holds_own) <= _MOST_WITH_TEXT
    coverage, notes = entity.site.stored.coverage_of(Fact.DESCRIPTIONS), list(entry.notes)
    if coverage.status == Status.UNKNOWN:
        notes.append(f"Documentation: {coverage.reason}.")
    return WebPage(
        entry.name,
        entry.noun or "class",
        original=web_link(entry.url),
        row=f"{entity.table}/{entity.id}",
        trail=_trail(view, entity),
        signature=writer.signature(entity) if entry.signature else None,
        text=writer.text(entity),
        source=source_of(entity),
        badges=entry.badges,
        notes=notes,
        facts=_facts(view, entity, entry),
        history=_history(view, entity),
        parts=[writer.section(listed, with_text) for listed in lists],
    )


def builder(table: str) -> Callable[[View, int], WebPage]:
    def build(view: View, row_id: int) -> WebPage:
        entity = view.enter(table, row_id).collection(table)[row_id]
        page = documented(view, entity)
        if isinstance(entity, Member) and entity.declared.is_callable:
            callers = view.listing("Called by", _CALLERS, [Fact.CALLS], id=entity.id)
            page.listings = [callers] if callers.rows else []
        elif entity.kind in ("typedef", "enum") and isinstance(entity, Member):
            asked = entity.name if entity.row.from_listing else entity
            page.listings = [view.answer("Used by", ask(view.model, "usages", [asked]), 50)]
        return page

    return build


def picture(view: View, image_id: int) -> WebPage:
    """As a download, so that one which holds a script cannot run it as a page of ours."""
    row = view.enter("images", image_id).stored.where(ImageRow[int], id=image_id)[image_id]
    return WebPage(row.path, download=(f"picture.{picture_extension(row.path)}", row.content))


def _history(view: View, entity: Entity) -> list[tuple[str, Cell]]:
    """What each release of its project has under its name."""
    if not (isinstance(entity, Class | Member) and view.other_sites):
        return []
    releases = next(p for p in projects(view.db) if entity.site.id in (site.id for site in p))
    own = {other.signature for other in namesakes(entity.site, entity)}
    lines: list[tuple[str, Cell]] = []
    before = None
    for release in releases if releases[1:] else ():
        found = namesakes(view.model.other(release.id), entity)
        twin = _twin(entity, own, found)
        if twin:
            event = _event(before, twin) if lines else "present"
            text = f"{event}: {twin.signature or twin.name}"
            lines.append((release.name, Cell(text, view.href_of(twin.table, twin.id))))
        else:
            text = "only other overloads" if found else "not on its pages"
            lines.append((release.name, Cell(text)))
        before = twin
    return lines


def _twin(entity: Entity, own: set[str | None], found: list[Entity]) -> Entity | None:
    """The one with its signature, or else the only one that differs between the two releases."""
    theirs = {other.signature: other for other in found}
    if entity.signature in theirs:
        return theirs[entity.signature]
    new = theirs.keys() - own
    return theirs[new.pop()] if len(new) == len(own - theirs.keys()) == 1 else None


def _event(before: Entity | None, now: Entity) -> str:
    """It never says unchanged, since only `compat` looks past the declaration."""
    if not before:
        return "added"
    if now.deprecated is not None and before.deprecated is None:
        return "deprecated"
    return "present" if now.signature == before.signature else "changed"


def _trail(view: View, entity: Entity) -> list[Cell]:
    owners: list[Entity] = []
    owner = (isinstance(entity, Member) and entity.enum) or entity.owner
    while owner and owner not in owners and not isinstance(owner, File):
        owners.insert(0, owner)
        owner = owner.owner
    return [Cell(owner.name, view.href_of(owner.table, owner.id)) for owner in owners]


def _facts(view: View, entity: Entity, entry: ManualEntry) -> dict[str, Cell]:
    facts = {"Declared in": Cell(None)} if isinstance(entity, Class | Member) else {}
    for fact in entry.facts:
        cells = [
            Cell(text, view.href_of(to.table, to.id) if to else None) for text, to in fact.values
        ]
        facts[fact.label] = Cell("", parts=cells)
    if isinstance(entity, Class | Member) and (groups := entity.groups):
        cells = [Cell(group.name, view.href("group", group.id)) for group in groups]
        facts["Group"] = Cell("", parts=cells)
    for other in view.other_sites if isinstance(entity, Class) else ():
        for twin in view.model.other(other.id).classes.where(name=entity.name, origin="site")[:1]:
            facts[f"In {other.name}"] = Cell(twin.name, view.href("class", twin.id))
    return facts
