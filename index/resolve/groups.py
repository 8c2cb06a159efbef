"""Works out the groups (modules, topics) and what is in them."""

from collections.abc import Container

from index.facts import Kind
from index.model import GroupItemRow, GroupRow, Model, key_of
from index.resolve.corpus import Corpus
from index.resolve.members import Members


def resolve_groups(corpus: Corpus, model: Model, members: Members) -> None:
    pages = corpus.pages(Kind.GROUP)
    for name in ("topics", "modules"):
        entries = corpus.indexes[name].entries if name in corpus.indexes else ()
        for entry in entries:
            if entry.kind == Kind.GROUP and (refid := entry.link.target) and "#" not in refid:
                parent = None if entry.parent is None else entries[entry.parent].link.target
                brief = (refid in pages and pages[refid].brief) or entry.brief
                parent = parent if parent in model.groups else None
                row = GroupRow(refid, entry.link.label, parent, brief, corpus.url(refid))
                model.groups.setdefault(refid, row)
    parents = {
        e.link.target: p.refid for p in pages.values() for e in p.entries if e.kind == Kind.GROUP
    }
    for refid, page in pages.items():
        row = GroupRow(refid, page.title, parents.get(refid), page.brief, corpus.url(refid))
        model.groups.setdefault(refid, row)
    columns: dict[Kind, tuple[str, Container[str | None]]] = {
        Kind.CLASS: ("class_id", model.classes),
        Kind.FILE: ("file_id", model.files),
        Kind.NAMESPACE: ("namespace_id", model.namespaces),
        Kind.DIRECTORY: ("directory_id", model.directories),
        Kind.GROUP: ("subgroup_id", model.groups),
    }
    for refid, page in pages.items():
        for entry in page.entries:
            column, rows = columns[entry.kind]
            if entry.link.target in rows:
                item = GroupItemRow(refid, **{column: entry.link.target})
                model.group_items[key_of(refid, entry.link.target)] = item
        for member in page.members:
            if key := members.find(f"{member.home or refid}#{member.anchor}"):
                model.group_items[key_of(refid, key)] = GroupItemRow(refid, member_id=key)
