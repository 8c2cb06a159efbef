"""Works out the groups (modules, topics) and what is in them."""

from collections.abc import Container

from ..domain.description import Description
from ..domain.facts import Kind
from ..domain.model import GroupItemRow, GroupRow, key_of
from ..domain.registry import Model
from ..domain.target import Target
from ..text.describe import describe_brief
from .corpus import Corpus
from .members.rows import MemberRegistry


def resolve_groups(corpus: Corpus, model: Model, members: MemberRegistry) -> None:
    def add(refid: str, name: str, parent: str | None, description: Description) -> None:
        url = corpus.url(refid)
        row = GroupRow(refid=refid, name=name, parent_id=parent, description=description, url=url)
        model.groups.setdefault(refid, row)

    pages = corpus.pages(Kind.GROUP)
    for name in ("topics", "modules"):
        entries = corpus.entries(name)
        for entry in entries:
            if entry.kind == Kind.GROUP and entry.link.target and not entry.link.target.anchor:
                refid = entry.link.target.page
                parent = None if entry.parent is None else entries[entry.parent].link.key
                description = describe_brief(entry.brief)
                if refid in pages:
                    description = pages[refid].description | description
                parent = parent if parent in model.groups else None
                add(refid, entry.link.label, parent, description)
    parents = {
        e.link.key: p.refid for p in pages.values() for e in p.entries if e.kind == Kind.GROUP
    }
    for refid, page in pages.items():
        add(refid, page.title, parents.get(refid), page.description)
    columns: dict[Kind, tuple[str, Container[str | None]]] = {
        Kind.CLASS: ("class_id", model.classes),
        Kind.FILE: ("file_id", model.files),
        Kind.NAMESPACE: ("namespace_id", model.namespaces),
        Kind.DIRECTORY: ("directory_id", model.directories),
        Kind.CONCEPT: ("concept_id", model.concepts),
        Kind.GROUP: ("subgroup_id", model.groups),
    }
    for refid, page in pages.items():
        for entry in page.entries:
            column, rows = columns.get(entry.kind, ("", ()))
            if entry.link.key in rows:
                item = GroupItemRow(group_id=refid, **{column: entry.link.key})
                model.group_items[key_of(refid, entry.link.key)] = item
        for member in (part for parsed in page.members for part in (parsed, *parsed.enumerators)):
            if key := members.find(Target(member.home or refid, member.anchor)):
                model.group_items[key_of(refid, key)] = GroupItemRow(group_id=refid, member_id=key)
