"""Orders changes for a reader: the worst first, and then those that most code will meet."""

import re
from collections import Counter
from math import sqrt

from msgspec.structs import replace

from ....domain.signatures.splitting import bare_name
from ....domain.verdicts import Change, Rule, Verdict
from ...model import Member
from ..library import Library
from .judge import Finding

_LINKS = """select iif(s.member_id, 'members', 'classes'), coalesce(s.member_id, s.class_id),
    count(*) from _links l join _subject_rows s on s.id = l.target_id
    where l.site_id = ? group by s.id"""
_EXAMPLES = """select description from {} where site_id = ? and description like '%```%'"""
_CODE_BLOCK = re.compile(r"```.*?```", re.S)
_WORD = re.compile(r"(\.|->|::)?(\w+)")
_EXAMPLE_WEIGHT = 5  # an example shows what users write; a link, only what belongs together


def in_order(findings: dict[Change, Finding], old: Library) -> list[Change]:
    """Sorts changes, and groups what went with a removed header under that header."""
    if not findings:
        return []
    gone = {
        c.file: c.group for c, finding in findings.items() if finding.rule == Rule.HEADER_REMOVED
    }
    popularity = _Popularity(old)
    weights = {}
    for change, finding in findings.items():
        weight = popularity.of(change, finding) if change.uses is None else len(change.uses)
        if change.file in gone and finding.rule in (Rule.REMOVED, Rule.HEADER_REMOVED):
            change = replace(change, group=gone[change.file], cause=f"{gone[change.file]} is gone")
        weights[change] = weight
    entries: Counter[tuple[Verdict, bool, str, str]] = Counter()
    for change, weight in weights.items():
        entries[_entry(change)] = max(entries[_entry(change)], weight)
    groups: Counter[tuple[Verdict, bool, str]] = Counter()
    counted: Counter[tuple[Verdict, bool, str]] = Counter()
    for entry, weight in entries.most_common():  # many small changes do not outweigh a large one
        counted[entry[:3]] += 1
        groups[entry[:3]] += weight // counted[entry[:3]]

    def place(change: Change) -> tuple[object, ...]:
        entry = verdict, is_covered, group, name = _entry(change)
        ranks = (verdict.rank, is_covered, -groups[entry[:3]], group, -entries[entry], name)
        return *ranks, change.kind != Rule.HEADER_REMOVED.kind, change.name, str(change)

    return sorted(weights, key=place)


def _entry(change: Change) -> tuple[Verdict, bool, str, str]:
    return change.verdict, bool(change.umbrella), change.group or "", change.cause or change.name


class _Popularity:
    """Counts how often the old site's own pages link to a thing, or use it in an example."""

    def __init__(self, old: Library) -> None:
        db, site = old.site.db, [old.site.id]
        self._links: dict[tuple[str, int], int] = {
            (table, id_): count for table, id_, count in db.execute(_LINKS, site)
        }
        tables = "classes", "members", "guides", "groups", "namespaces", "files"
        texts = (text for table in tables for (text,) in db.execute(_EXAMPLES.format(table), site))
        blocks = (block for text in texts for block in _CODE_BLOCK.findall(text))
        words_by_block = (_WORD.findall(block) for block in blocks)
        self._words = Counter(
            pair for pairs in words_by_block for pair in {(bool(s), w) for s, w in pairs}
        )
        self._old = old

    def of(self, change: Change, finding: Finding) -> int:
        entity, name = finding.was or finding.now, bare_name(change.name)
        uses: float = self._words[True, name]
        if isinstance(entity, Member) and entity.in_class and name != bare_name(entity.scope):
            uses /= len({member.scope for member in self._old.anywhere(name)}) or 1
        else:
            uses += self._words[False, name]
        return round(_EXAMPLE_WEIGHT * uses + sqrt(self._links.get(change.old_row or ("", 0), 0)))
