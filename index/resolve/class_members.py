"""Picks a class's own members from its page, which also shows inherited and copied ones."""

from collections import defaultdict
from collections.abc import Iterator

from index.facts import FOREIGN, Kind, Member, MemberList, Page
from index.model import Model
from index.names import split_arguments
from index.parse.declarations import CALLABLE_KINDS, NOT_VIRTUAL, protection_from, virtualness_from
from index.resolve.corpus import Corpus
from index.resolve.members import Members, home_of


class ClassMembers:
    def __init__(self, corpus: Corpus, model: Model, members: Members) -> None:
        self._corpus, self._model, self._members = corpus, model, members
        self._bases: dict[str, list[str]] = defaultdict(list)
        for edge in model.inheritance.values():
            base = model.classes[edge.base_id].template_id or edge.base_id
            self._bases[edge.derived_id].append(base)

    def resolve(self) -> None:
        for page in self._corpus.pages(Kind.CLASS).values():
            self._read_class(page)
        for page in self._corpus.all_pages():
            for anchor, member in page.inline_members:
                if (owner := f"{page.refid}#{anchor}") in self._model.classes:
                    self._members.add(
                        member, page.refid, owner, None, self._model.classes[owner].file_id
                    )

    def _read_class(self, page: Page) -> None:
        row = self._model.classes[page.refid]
        listed = self._corpus.member_lists.get(page.refid)
        is_split = sum(file.label.endswith(".cs") for file in page.generated_from) > 1
        borrowed = None
        for member in page.members:
            home = home_of(member, page)
            if home != page.refid:
                if home == FOREIGN or (home in self._model.classes and "#" not in home):
                    continue
                # Unlinked, or documented in a group: only its anchor shows whose it is.
                borrowed = set(self._borrowed_anchors(page.refid)) if borrowed is None else borrowed
                if member.anchor in borrowed:
                    continue
            if listed:
                member = _with_labels(member, listed)
            if not member.virtualness and member.kind in CALLABLE_KINDS:
                is_root = page.refid not in self._bases and "hierarchy" in self._corpus.indexes
                member = member._replace(virtualness=NOT_VIRTUAL) if is_root else member
            if row.kind == "interface" and member.virtualness == NOT_VIRTUAL:
                # No label says that they are abstract, and one may have a default body.
                member = member if member.is_static else member._replace(virtualness=None)
            # A C# partial class declares its members in several files.
            file = member.defined_in if is_split else row.file_id
            self._members.add(member, page.refid, page.refid, None, file)

    def _borrowed_anchors(self, key: str) -> Iterator[str]:
        """An anchor hashes the qualified name, so one that an ancestor also lists is that one's."""
        name, arguments = split_arguments(self._model.classes[key].name)
        pending = [
            *self._bases.get(key, ()),
            *([self._members.classes.get(name, "")] if arguments else []),
        ]
        seen = {key}
        while pending:
            ancestor = pending.pop()
            if ancestor not in seen:
                seen.add(ancestor)
                pending += self._bases.get(ancestor, ())
                if page := self._corpus.pages(Kind.CLASS).get(ancestor):
                    yield from (member.anchor for member in page.members)


def _with_labels(member: Member, listed: MemberList) -> Member:
    """Overloads without links are told apart by nothing, so they must agree."""
    if member.protection and (member.virtualness or member.kind not in CALLABLE_KINDS):
        return member
    rows = [labels for anchor, _, labels in listed.rows if anchor == member.anchor] or [
        labels for anchor, name, labels in listed.rows if name == member.name and not anchor
    ]
    protections = {protection_from(labels) for labels in rows}
    virtualness = {virtualness_from(labels, "", "") for labels in rows}
    if len(protections) == 1:
        member = member._replace(protection=member.protection or protections.pop())
    if len(virtualness) == 1 and member.kind in CALLABLE_KINDS:
        member = member._replace(virtualness=member.virtualness or virtualness.pop())
    return member
