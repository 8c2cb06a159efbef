"""Finds the `using` declarations, which Doxygen shows as copies of what they name."""

from collections import Counter, defaultdict
from itertools import permutations

from msgspec.structs import replace

from ...domain.declaration import OUTSIDER_KINDS
from ...domain.facts import Kind
from ...domain.graph import Digraph
from ...domain.names import squeeze
from ...domain.registry import Model
from ...domain.signatures.splitting import bare_name
from ..corpus import Corpus
from .rows import MemberRegistry


def resolve_using(
    corpus: Corpus, model: Model, members: MemberRegistry, bases: Digraph[str]
) -> None:
    """Marks the copies, which keep their original's anchor: a hash of the qualified name."""
    _find_copied_classes(corpus, model)
    sharing: dict[str, list[str]] = defaultdict(list)
    uses = Counter(row.anchor for row in model.members.values())
    for key, row in model.members.items():
        if (
            row.anchor
            and uses[row.anchor] > 1
            and (row.class_id or row.namespace_id)
            and not row.enum_id
            and row.declaration.kind not in OUTSIDER_KINDS
        ):
            sharing[row.anchor].append(key)
    heads = (
        (row.name, members.sources[key].declared_as)
        for key, row in model.members.items()
        if row.class_id
    )
    is_scoped = (f"::{squeeze(name)}" in squeeze(head) for name, head in heads if head)
    if next(is_scoped, True) is False and not any(is_scoped):
        return  # HIDE_SCOPE_NAMES: the hash has no scope, so an override has the same one
    for keys in sharing.values():
        for key, other in permutations(keys, 2):
            row, original = model.members[key], model.members[other]
            if row.class_id:
                is_copy = original.class_id in bases.reached_from(row.class_id)
            else:  # its block gives the original's name
                head = squeeze(members.sources[key].declared_as or "")
                is_copy = (
                    squeeze(original.qualified_name) in head
                    and squeeze(row.qualified_name) not in head
                )
            if is_copy and not row.original_id:
                model.members[key] = replace(
                    row,
                    declaration=replace(row.declaration, kind="using"),
                    signature=f"using {original.qualified_name}",
                    original_id=other,
                )


def _find_copied_classes(corpus: Corpus, model: Model) -> None:
    """Links a class to its original, if two pages agree on name, file, line and members."""
    pages, twins = corpus.pages(Kind.CLASS), defaultdict(list)
    for refid, page in pages.items():
        row = model.classes[refid]
        sign = row.line or frozenset(member.anchor for member in page.members)
        if row.file_id and sign and not row.name.endswith(">"):
            twins[bare_name(row.name), row.file_id, sign].append(refid)

    def anchors(refid: str) -> set[str]:
        return {member.anchor for member in pages[refid].members}

    for refids in (refids for refids in twins.values() if refids[1:]):
        heads = squeeze(" ".join(m.declared_as or "" for m in pages[refids[0]].members))
        names = {refid: model.classes[refid].name for refid in refids}
        original = max(
            refids, key=lambda refid: (squeeze(names[refid]) in heads, len(names[refid]))
        )
        if squeeze(names[original]) not in heads:
            continue  # nothing says which is the copy
        for refid in refids:
            if refid != original and anchors(refid) == anchors(original):
                model.classes[refid] = replace(model.classes[refid], original_id=original)
