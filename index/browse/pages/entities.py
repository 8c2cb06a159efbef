"""Builds the page of a member, a namespace, a group, a guide, a concept or a module."""

from collections.abc import Callable
from itertools import pairwise

from ...analysis.caveats import unknown_facts
from ...analysis.compare.compat import shows_an_api
from ...analysis.history import events_of
from ...analysis.manual.lists import item_of
from ...analysis.manual.pages import entry_of
from ...analysis.manual.source import source_of
from ...analysis.model import Class, Directory, Entity, File, Member
from ...analysis.model.lookup import namesakes
from ...analysis.questions.answers import ask
from ...analysis.upgrade import is_kept, kept_compat
from ...domain.coverage import Fact
from ...domain.manual import ItemList, ManualEntry
from ...domain.model import ImageRow
from ...domain.names import picture_extension
from ...store.releases import projects
from ...text.history import what_happened
from ..documentation import Documentation
from ..view import Cell, View, web_link
from . import WebPage

_MOST_WITH_TEXT = 400  # members; a longer page gives their briefs
_QUICK_TO_COMPARE = 10_000  # members
_CALLERS = """SELECT m.qualified_name AS member, coalesce(a.url, a.path) AS evidence,
    m.id AS _member
FROM calls c JOIN members m ON m.id = c.caller_id JOIN artifacts a ON a.id = c.artifact_id
WHERE c.callee_id = :id ORDER BY 1"""


def documented(view: View, entity: Entity, without: tuple[str, ...] = ()) -> WebPage:
    """Builds a page with a thing's declaration, its text and its lists, but for those `without`."""
    entry, writer = entry_of(entity, view.model), Documentation(view)
    lists = [item_list for item_list in entry.lists if item_list.title not in without]
    if isinstance(entity, Member) and (others := entity.overloads):
        items = [item_of(other, view.model) for other in others]
        lists.insert(0, ItemList(title="Overloads", items=items, holds_own=True))
    own = sum(len(item_list.items) for item_list in lists if item_list.holds_own)
    return WebPage(
        entry.name,
        entry.noun or "class",
        original=web_link(entry.url),
        row=f"{entity.table}/{entity.id}",
        trail=trail_of(view, entity),
        signature=writer.signature(entity) if entry.signature else None,
        text=writer.text(entity),
        source=source_of(entity),
        badges=entry.badges,
        notes=entry.notes + unknown_facts(entity.site.stored, [Fact.MEMBERS, Fact.DESCRIPTIONS]),
        facts=_facts(view, entity, entry),
        history=_history(view, entity),
        parts=[writer.section(item_list, own <= _MOST_WITH_TEXT) for item_list in lists],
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
    """Serves a picture as a download, so that a script in it cannot run as a page of ours."""
    row = view.enter("images", image_id).stored.where(ImageRow[int], id=image_id)[image_id]
    return WebPage(row.path, download=(f"picture.{picture_extension(row.path)}", row.content))


def _history(view: View, entity: Entity) -> list[tuple[str, Cell]]:
    """Lists the events of its name in each release, as the command `history` does."""
    if not (isinstance(entity, Class | Member) and view.other_sites):
        return []
    project = next(p for p in projects(view.db) if entity.site.id in (site.id for site in p))
    if len(releases := list(filter(shows_an_api, project))) < 2:
        return []
    for old, new in pairwise(releases):
        if (old.count(Fact.MEMBERS) or 0) > _QUICK_TO_COMPARE and not is_kept(old, new):
            text = f"Compare it with {old.name} first. That takes a while, and is done once."
            return [(new.name, Cell(text, view.href("compare", old.id, new=new.id)))]
    notes: list[str] = []
    events, lines = list(events_of(entity, releases, kept_compat, notes)), []
    for release in releases:
        twins = namesakes(view.model.other(release.id), entity)
        twin = min(twins, key=lambda twin: twin.signature != entity.signature, default=None)
        href = view.href_of(twin.table, twin.id) if twin else None
        texts = [
            f"{what_happened(event)}: {event.new or event.old}"
            for event in events
            if event.site == release.name
        ]
        usual = "no change was found" if twin else "not on its pages"
        lines += [(release.name, Cell(text, href)) for text in texts or [usual]]
    return lines


def trail_of(view: View, entity: Entity) -> list[Cell]:
    """Links to all that holds an entity, the outermost first."""
    owners: list[Entity] = []
    owner = (isinstance(entity, Member) and entity.enum) or entity.owner
    while owner and owner not in owners and not isinstance(owner, File):
        owners.insert(0, owner)
        owner = owner.owner
    return [
        Cell(o.row.name if isinstance(o, Directory) else o.name, view.href_of(o.table, o.id))
        for o in owners
    ]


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
