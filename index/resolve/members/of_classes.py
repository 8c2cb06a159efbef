"""Picks a class's own members from its page, which also shows inherited and copied ones."""

from msgspec.structs import replace

from ...domain.declaration import (
    NOT_VIRTUAL,
    OUTSIDER_KINDS,
    Declaration,
    protection_from,
    specifiers_from,
    virtualness_from,
)
from ...domain.facts import FOREIGN, Kind, MemberList, ParsedMember, ParsedPage
from ...domain.graph import Digraph
from ...domain.names import squeeze
from ...domain.registry import Model
from ...domain.signatures.splitting import split_arguments
from ...domain.target import Target
from ..corpus import Corpus
from .rows import MemberRegistry, home_of


class ClassMembers:
    """Adds the members that each class itself declares."""

    def __init__(self, corpus: Corpus, model: Model, members: MemberRegistry) -> None:
        self._corpus, self._model, self._members = corpus, model, members
        pairs = (
            (edge.derived_id, model.classes[edge.base_id].template_id or edge.base_id)
            for edge in model.inheritance.values()
        )
        self.bases = Digraph((), pairs)
        self._derived = {edge.derived_id for edge in model.inheritance.values()}

    def resolve(self) -> None:
        for page in self._corpus.pages(Kind.CLASS).values():
            self._read_class(page)
        for page in self._corpus.all_pages():
            for anchor, member in page.inline_members:
                if (owner := Target(page.refid, anchor).key) in self._model.classes:
                    file = self._model.classes[owner].file_id
                    self._members.add(member, page.refid, class_id=owner, file=file)

    def _read_class(self, page: ParsedPage) -> None:
        row = self._model.classes[page.refid]
        is_split = sum(file.label.endswith(".cs") for file in page.generated_from) > 1
        borrowed = None
        for member in page.members:
            home = home_of(member, page)
            if home != page.refid:
                if home == FOREIGN or home in self._model.classes:
                    continue
                # Unlinked, or documented in a group: only its anchor shows whose it is.
                borrowed = self._borrowed_anchors(page.refid) if borrowed is None else borrowed
                if member.anchor in borrowed and (
                    home or member.anchor not in page.anchors or not borrowed[member.anchor]
                ):
                    continue
            if (settled := self._settled(member, page.refid)) is not member.declaration:
                member = replace(member, declaration=settled)
            # A C# partial class declares its members in several files.
            file = member.defined_in if is_split else row.file_id
            self._members.add(member, page.refid, class_id=page.refid, file=file)

    def _settled(self, member: ParsedMember, owner: str) -> Declaration:
        """Returns the declaration, with what its class and the list of all members add."""
        member_list = self._corpus.member_lists.get(owner)
        declaration = _with_labels(member, member_list) if member_list else member.declaration
        is_root = owner not in self._derived and "hierarchy" in self._corpus.indexes
        if is_root and declaration.is_callable and not declaration.virtualness:
            declaration = replace(declaration, virtualness=NOT_VIRTUAL)
        is_plain = declaration.virtualness == NOT_VIRTUAL and not declaration.is_static
        if is_plain and self._model.classes[owner].kind == "interface":
            # No label says that they are abstract, and one may have a default body.
            return replace(declaration, virtualness=None)
        return declaration

    def _borrowed_anchors(self, key: str) -> dict[str, bool]:
        """Returns the anchors that an ancestor (True) or the primary template (False) lists."""
        name, arguments = split_arguments(self._model.classes[key].name)
        ancestors = set(self.bases.reached_from(key))
        bases_and_primary_template = set(ancestors)
        if arguments and (primary := self._members.classes.get(name)):
            bases_and_primary_template |= {primary, *self.bases.reached_from(primary)}
        # Ancestors come last, so that they speak for an anchor that both have.
        ordered = sorted(bases_and_primary_template - {key}, key=lambda refid: refid in ancestors)
        pages = filter(None, map(self._corpus.pages(Kind.CLASS).get, ordered))
        return {m.anchor: page.refid in ancestors for page in pages for m in page.members}


def _with_labels(member: ParsedMember, member_list: MemberList) -> Declaration:
    """Fills in what labels say. Overloads that nothing tells apart count only if they agree."""
    declaration = member.declaration
    if member.declared_as is not None or declaration.kind in OUTSIDER_KINDS:
        return declaration
    rows = [row for row in member_list.rows if row.anchor == member.anchor]
    if not rows:
        rows = [row for row in member_list.rows if row.name == member.name and not row.anchor]
        rows = [
            row for row in rows if row.args.startswith(squeeze(declaration.args or "?"))
        ] or rows
    protections = {protection_from(row.labels) for row in rows}
    virtualness = {virtualness_from(row.labels, "", "") for row in rows}
    specifiers = {specifiers_from(row.labels, declaration.marks) for row in rows}
    if len(protections) == 1 and not declaration.protection:
        declaration = replace(declaration, protection=protections.pop())
    if len(virtualness) == 1 and declaration.is_callable and not declaration.virtualness:
        declaration = replace(declaration, virtualness=virtualness.pop())
    return (
        replace(declaration, specifiers=specifiers.pop()) if len(specifiers) == 1 else declaration
    )
