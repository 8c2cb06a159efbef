"""Makes the lists on a manual page: what an entity holds, and what it is related to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from ...domain.declaration import ENUM_KINDS
from ...domain.description import Packed, unpack
from ...domain.manual import Item, ItemList
from ...domain.model import HeadingRow
from ...domain.names import tidy
from ..model import Class, Entity, File, Guide, Member, Site
from ..model.entity import by_name
from ..model.inheritance import Ancestor, narrower
from ..model.members import in_source_order

_TITLES = {
    **dict.fromkeys(("typedef", *ENUM_KINDS), "Types"),
    "function": "Functions",
    "slot": "Slots",
    "signal": "Signals",
    "property": "Properties",
    "event": "Events",
    "field": "Fields",
    "variable": "Variables",
    "define": "Macros",
    "enumvalue": "Enumerators",
    "using": "Using declarations",
    "friend": "Friends",
    "related": "Related",
}
_ORDER = list(_TITLES.values())
_LEVELS = ("public", "protected", "package", "private")


def item_of(
    entity: Entity, home: Site, protection: str | None = None, says_protection: bool = True
) -> Item:
    """Makes an entry for a list on a page of `home`. `protection` overrules the thing's own."""
    protection, badges = protection or entity.protection, []
    if says_protection and protection and protection != "public":
        badges.append(protection)
    if entity.deprecated is not None:
        badges.append("deprecated")
    if isinstance(entity, Member) and entity.row.from_listing:
        badges.append("from a listing")
    if entity.site.id != home.id:
        badges.append(f"in {entity.site.name}")
    return Item(
        site=entity.site.name,
        table=entity.table,
        id=entity.id,
        kind=entity.kind,
        name=entity.name,
        signature=entity.signature,
        protection=protection,
        brief=entity.brief,
        deprecated=entity.deprecated,
        url=entity.url,
        badges=badges,
        noun=entity.noun,
        summary=entity.summary,
    )


def lists_of(entity: Entity) -> list[ItemList]:
    members = entity.members
    lists = [
        *_relatives(entity),
        *_parts(entity),
        *_members(entity, members),
        *_under_headings(entity, members),
    ]
    if isinstance(entity, Member):
        lists += (related(title, others, entity.site) for title, others in mentions(entity))
    return [item_list for item_list in lists if item_list.items]


def inherited_list(class_: Class, ancestor: Ancestor, members: list[Member]) -> ItemList:
    base = ancestor.written.documented
    items = [
        item_of(member, base.site, narrower(member.protection, ancestor.access))
        for member in members
        if not member.row.enum_id
    ]
    return ItemList(
        title=f"Inherited from {ancestor.written.name}",
        inherited_from=item_of(base, class_.site),
        items=sorted(items, key=lambda item: item.protection != "public"),
    )


def related(title: str, entities: Iterable[Entity | None], home: Site) -> ItemList:
    distinct = by_name(dict.fromkeys(filter(None, entities)))
    return ItemList(title=title, items=[item_of(entity, home) for entity in distinct])


def _relatives(entity: Entity) -> Iterator[ItemList]:
    site = entity.site
    if isinstance(entity, Class):
        bases = [
            replace(item_of(base.documented, site, edge.protection), name=base.name)
            for _, base, edge in entity.bases
        ]
        yield ItemList(title="Bases", items=bases)
        yield related("Derived classes", (edge.derived for edge in entity.derived), site)
    if isinstance(entity, File):
        included = site.files.among(row.included_id for row in entity.includes)
        yield related("Includes", (file.followed() for file in included), site)


def _parts(entity: Entity) -> Iterator[ItemList]:
    if isinstance(entity, Guide):
        yield ItemList(title="Pages", items=[item_of(page, entity.site) for page in entity.parts])
        return
    for table, parts in groupby(entity.parts, lambda part: part.table):
        yield related(entity.site.stored.word_for(table.title()), parts, entity.site)


def _members(entity: Entity, members: list[Member]) -> Iterator[ItemList]:
    ids = {member.id for member in members}
    values: dict[int | None, list[str]] = defaultdict(list)
    for member in (member for member in members if member.row.enum_id):
        values[member.row.enum_id].append(tidy(member.signature))
    sorts: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for member in (member for member in members if member.row.enum_id not in ids):
        protection = "public" if isinstance(entity, Member) else member.protection or "public"
        item = item_of(member, entity.site, says_protection=False)
        item = replace(item, enumerators=values.get(member.id, []))
        sorts[protection, "Fields" if member.noun == "field" else _TITLES[member.kind]].append(item)
    for protection, title in sorted(
        sorts, key=lambda sort: (_LEVELS.index(sort[0]), _ORDER.index(sort[1]))
    ):
        whole = title if protection == "public" else f"{protection.title()} {title.lower()}"
        yield ItemList(title=whole, items=sorts[protection, title], holds_own=True)


def _under_headings(entity: Entity, members: list[Member]) -> Iterator[ItemList]:
    """Yields the groups that an author made with `\\name`."""
    own = {member.id: member for member in members}
    rows = entity.site.stored.where(HeadingRow[int], member_id=list(own)) if own else {}
    groups: dict[tuple[str, str | None, Packed | None], list[Member]] = defaultdict(list)
    for row in rows.values():
        groups[row.title, row.description, row.tree].append(own[row.member_id])
    for (title, description, tree), grouped in groups.items():
        items = [item_of(member, entity.site) for member in in_source_order(grouped)]
        yield ItemList(
            title=title, items=items, description=description, blocks=unpack(tree), is_authors=True
        )


def listed_list(entity: Entity) -> ItemList:
    members = (member for member in entity.listed_members if not member.row.enum_id)
    items = [item_of(m, entity.site) for m in sorted(members, key=lambda m: (m.file_id, m.line))]
    return ItemList(title="Only in the listing", items=items, holds_own=True)


def mentions(member: Member) -> Iterator[tuple[str, list[Member]]]:
    for title, others in (
        ("Of the enum", [member.enum]),
        ("Names", [member.original]),
        ("Overrides", member.overrides),
        ("Overridden by", member.overridden_by),
        ("References", member.references),
        ("Referenced by", member.referenced_by),
    ):
        if any(others):
            yield title, by_name(filter(None, others))
