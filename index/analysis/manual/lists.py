"""What each sort of thing holds, and what it is related to."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from index.analysis.manual.inherited import Inherited, bases_of, documented, narrower
from index.analysis.manual.things import Thing, in_source_order, things
from index.domain import model
from index.domain.declaration import ENUM_KINDS
from index.domain.manual import Item, Listing
from index.domain.names import split_scope
from index.store.bridges import linking_to

_TITLES = {
    **dict.fromkeys(("typedef", *ENUM_KINDS), "Types"),
    "function": "Functions",
    "slot": "Slots",
    "signal": "Signals",
    "property": "Properties",
    "event": "Events",
    "variable": "Variables",
    "define": "Macros",
    "enumvalue": "Enumerators",
    "using": "Using declarations",
    "friend": "Friends",
    "related": "Related",
    "definition": "Definitions",
}
RELATIONS: tuple[tuple[str, type[Any], str, str], ...] = (
    ("Overrides", model.OverrideRow, "member_id", "overridden_id"),
    ("Overridden by", model.OverrideRow, "overridden_id", "member_id"),
    ("References", model.ReferenceRow, "member_id", "referenced_id"),
    ("Referenced by", model.ReferenceRow, "referenced_id", "member_id"),
)
GROUPED = {
    "subgroup_id": "groups",
    "namespace_id": "namespaces",
    "class_id": "classes",
    "directory_id": "directories",
    "file_id": "files",
}


def lists_of(thing: Thing) -> list[Listing]:
    return [listing for listing in _LISTERS[thing.table](thing) if listing.items]


def inherited_listing(family: Inherited) -> Listing:
    base = family.base
    items = [m.item() for m in family.members if m.row.enum_id is None]
    items.sort(key=lambda item: item.protection not in (None, "public"))
    return Listing(
        title=f"Inherited from {base.written.name}",
        inherited_from=base.documented.item(),
        items=[replace(i, protection=narrower(i.protection, base.access)) for i in items],
    )


def _related(title: str, found: Iterable[Thing]) -> Listing:
    return Listing(title=title, items=[t.item() for t in sorted(found, key=lambda t: t.name)])


def _members(found: list[Thing]) -> Iterator[Listing]:
    ids = {member.id for member in found}
    sorts: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in (m.item() for m in in_source_order(found) if m.row.enum_id not in ids):
        sorts[item.protection or "public", _TITLES[item.kind or ""]].append(item)
    for protection in ("public", "protected", "package", "private"):
        for title in dict.fromkeys(_TITLES.values()):
            if items := sorts.get((protection, title)):
                whole = title if protection == "public" else f"{protection.title()} {title.lower()}"
                yield Listing(title=whole, items=items, holds_own=True)


def _classes(found: Iterable[Thing]) -> Listing:
    return _related("Classes", (class_ for class_ in found if class_.row.origin == "site"))


def _of_class(class_: Thing) -> Iterator[Listing]:
    site = class_.site
    bases = [
        replace(documented(base).item(), name=base.name, protection=edge.protection)
        for base, edge in bases_of(class_)
    ]
    yield Listing(title="Bases", items=bases)
    derived = []
    for other, row_id in [(site, class_.id), *linking_to(site, class_.id)]:
        ids = [row_id, *other.where(model.ClassRow, template_id=row_id)]
        edges = other.where(model.InheritanceRow, base_id=ids).values()
        derived += things(other, "classes", id={edge.derived_id for edge in edges})
    yield _related("Derived classes", (d for d in derived if d.row.origin == "site"))
    yield _classes(things(site, "classes", id=site.nested_classes(class_.name)))
    yield from _members(things(site, "members", class_id=class_.id))


def _of_member(member: Thing) -> Iterator[Listing]:
    site = member.site
    values = things(site, "members", enum_id=member.id) if member.kind in ENUM_KINDS else []
    items = [value.item() for value in in_source_order(values)]
    yield Listing(title="Enumerators", items=items, holds_own=True)
    for title, other in (("Of the enum", member.row.enum_id), ("Names", member.row.original_id)):
        if other:
            yield _related(title, things(site, "members", id=other))
    for title, record, here, there in RELATIONS:
        if ids := [getattr(row, there) for row in site.where(record, **{here: member.id}).values()]:
            yield _related(title, things(site, "members", id=ids))


def _of_namespace(namespace: Thing) -> Iterator[Listing]:
    site, row_id = namespace.site, namespace.id
    yield _related("Namespaces", things(site, "namespaces", parent_id=row_id))
    classes = things(site, "classes", namespace_id=row_id)
    yield _classes(c for c in classes if split_scope(c.name)[0] in ("", namespace.name))
    yield _related("Concepts", things(site, "concepts", namespace_id=row_id))
    members = things(site, "members", namespace_id=row_id)
    yield from _members([member for member in members if not member.row.class_id])


def _of_file(file: Thing) -> Iterator[Listing]:
    site = file.site
    included = {row.included_id for row in site.where(model.IncludeRow, file_id=file.id).values()}
    yield _related("Includes", (f.followed() for f in things(site, "files", id=included)))
    yield _classes(things(site, "classes", file_id=file.id))
    yield _related("Concepts", things(site, "concepts", file_id=file.id))
    ids = [row.member_id for row in site.where(model.MemberFileRow, file_id=file.id).values()]
    wanted = {"id": ids} if ids else {"file_id": file.id}
    yield from _members(things(site, "members", **wanted, class_id=None))


def _of_group(group: Thing) -> Iterator[Listing]:
    rows = group.site.where(model.GroupItemRow, group_id=group.id).values()
    for column, table in GROUPED.items():
        ids = [getattr(row, column) for row in rows]
        yield _related(table.title(), things(group.site, table, id=ids))
    yield from _members(things(group.site, "members", id=[row.member_id for row in rows]))


def _of_guide(guide: Thing) -> Iterator[Listing]:
    pages = sorted(things(guide.site, "guides", parent_id=guide.id), key=lambda g: g.row.position)
    yield Listing(title="Pages", items=[page.item() for page in pages])


def _of_module(module: Thing) -> Iterator[Listing]:
    yield _classes(things(module.site, "classes", module_id=module.id))
    members = things(module.site, "members", module_id=module.id)
    yield from _members([member for member in members if not member.row.class_id])


def _of_directory(directory: Thing) -> Iterator[Listing]:
    yield _related("Directories", things(directory.site, "directories", parent_id=directory.id))
    yield _related("Files", things(directory.site, "files", directory_id=directory.id))


_LISTERS: dict[str, Callable[[Thing], Iterator[Listing]]] = {
    "classes": _of_class,
    "members": _of_member,
    "namespaces": _of_namespace,
    "files": _of_file,
    "groups": _of_group,
    "guides": _of_guide,
    "modules": _of_module,
    "directories": _of_directory,
    "concepts": lambda _: iter(()),
}
