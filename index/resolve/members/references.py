"""Joins "References" and "Referenced by", whose links often lead to a line and not to a member."""

import re
from collections import Counter, defaultdict

from ...domain.model import ReferenceRow
from ...domain.names import file_refid, squeeze
from ...domain.registry import Model
from ...domain.signatures.splitting import split_scope
from ...domain.target import Link
from .rows import MemberRegistry

_LINE = re.compile(r"l(\d+)")


def resolve_references(model: Model, members: MemberRegistry) -> int:
    """Stores which members refer to which, and returns how many links could not be placed."""
    sentences = [
        (key, wording, links)
        for key, member in members.sources.items()
        for wording, links in member.mentions.references
    ]
    if not sentences:
        return 0
    finder = _Finder(model, members)
    resolved = [
        (key, wording, [finder.find(link, key) for link in links if link.target])
        for key, wording, links in sentences
    ]
    leads_out = _directions(model, members, resolved)
    rows: dict[ReferenceRow[str], None] = {}
    lost = 0
    for key, wording, others in resolved:
        is_outward = leads_out.get(wording, _english(wording))
        for other in others:
            if other is None or is_outward is None:
                lost += 1
                continue
            source, target = (key, other) if is_outward else (other, key)
            rows[ReferenceRow(member_id=source, referenced_id=target)] = None
    model.member_references += rows
    return lost


def _english(wording: str) -> bool | None:
    """Tells whether an English wording means "References". Returns None for another language."""
    if wording.startswith("References"):
        return True
    return False if wording.startswith("Referenced by") else None


def _directions(
    model: Model, members: MemberRegistry, sentences: list[tuple[str, str, list[str | None]]]
) -> dict[str, bool]:
    """Tells of each wording in another language whether it means "References".

    Where a member has both sentences, that one comes first. Besides, functions refer to data.
    """
    votes: Counter[str] = Counter()
    for member in members.sources.values():
        if len(member.mentions.references) == 2:
            (first, _), (second, _) = member.mentions.references
            votes.update({first: 1000, second: -1000})
    for key, wording, others in sentences:
        is_code = model.members[key].declaration.is_callable
        for other in filter(None, others):
            votes[wording] += is_code - model.members[other].declaration.is_callable
    known = {
        wording: count > 0
        for wording, count in votes.items()
        if count and _english(wording) is None
    }
    # An unlinked name at either end of a sentence runs into its wording.
    for wording in sorted({wording for _, wording, _ in sentences} - known.keys()):
        likely = {is_out for usual, is_out in known.items() if _shares_words(usual, wording)}
        if len(likely) == 1 and _english(wording) is None:
            known[wording] = likely.pop()
    return known


def _shares_words(usual: str, wording: str) -> bool:
    before, _, after = usual.partition("…")
    return (
        wording.startswith(before) and wording.endswith(after) and bool(before or after.strip("."))
    )


class _Finder:
    """Finds the member that a link leads to, also by its name and its line in a listing."""

    def __init__(self, model: Model, members: MemberRegistry) -> None:
        self._model, self._members = model, members
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for key, row in model.members.items():
            self._by_name[squeeze(row.name)].append(key)

    def find(self, link: Link, asker: str) -> str | None:
        line = _LINE.fullmatch(link.target.anchor) if link.target else None
        if not line or not link.page:
            return self._members.find(link.target)
        file, rows = file_refid(link.page), self._model.members
        scope, name = split_scope(link.label)
        name = squeeze(name)
        named = self._by_name.get(name.removesuffix("()")) or self._by_name.get(name, [])
        candidates = [
            k for k in named if (rows[k].definition_file_id, rows[k].line) == (file, int(line[1]))
        ]
        if not candidates:  # an enumerator, or a member with no block, shows no line
            candidates = [
                k
                for k in named
                if rows[k].line is None
                and rows[k].file_id == file
                and not rows[k].declaration.is_callable
            ]
            candidates = [k for k in candidates if self._is_in(k, scope, asker)]
        elif candidates[1:]:
            candidates = [k for k in candidates if self._is_in(k, scope, asker)]
        return candidates[0] if len(candidates) == 1 else None

    def _is_in(self, key: str, scope: str, asker: str) -> bool:
        """Tells whether a member is in the scope that a link's label gives.

        A label has no scope where that is the asker's own, and it never has template arguments.
        """
        row, model = self._model.members[key], self._model
        if not scope:
            return row.owner == model.members[asker].owner or not (row.class_id or row.namespace_id)
        namespace = model.namespaces.get(row.namespace_id or "")
        owner = model.classes[row.class_id] if row.class_id else namespace
        return owner is not None and _bare(owner.name) == _bare(scope)


def _bare(scope: str) -> str:
    return re.sub(r"<.*>|\s", "", scope)
