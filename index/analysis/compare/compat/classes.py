"""Judges a class as a whole: its head, its bases, its layout and its virtual table."""

from collections import defaultdict
from collections.abc import Iterable

from doxygen_to_sqlite.analysis.compare.changes import Structure
from doxygen_to_sqlite.analysis.compare.compat.common import judge_deprecation, judge_header
from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.compare.compat.templates import template_change
from doxygen_to_sqlite.analysis.compare.library import Library, template_of
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.analysis.compare.snapshot import NamedBase
from doxygen_to_sqlite.analysis.model import Class, Member
from doxygen_to_sqlite.analysis.model.inheritance import ACCESS
from doxygen_to_sqlite.domain.coverage import Fact, Status
from doxygen_to_sqlite.domain.declaration import PURE
from doxygen_to_sqlite.domain.names import plain
from doxygen_to_sqlite.domain.signatures.parameters import template_names
from doxygen_to_sqlite.domain.verdicts import Rule


def judge_head(judge: Judge, was: Class, now: Class) -> None:
    judge_deprecation(judge, was, now)
    judge_header(judge, was, now)
    if was.kind != now.kind and {was.kind, now.kind} - {"class", "struct", None}:
        judge.say(
            Rule.LAYOUT_CHANGED if "union" in (was.kind, now.kind) else Rule.TYPE_CHANGED, was, now
        )
    if not (was.signature and now.signature):
        return  # an earlier release read one of the sites
    old, new = was.marks, now.marks
    if {"final", "sealed"} & (old ^ new):
        judge.say(Rule.MADE_FINAL if {"final", "sealed"} & new else Rule.RELAXED, was, now)
    before, after = template_of(was), template_of(now)
    if "…" in f"{before}{after}":
        if len(template_names(before)) != len(template_names(after)):
            judge.say(Rule.TEMPLATE_CHANGED, was, now, uncertain=None not in (before, after))
    elif not was.name.endswith(">") and (rule := template_change(before, after)):
        judge.say(rule, was, now)


def judge_bases(judge: Judge, diff: Structure) -> None:
    judge.cannot_tell.update(f"the bases of {change.name}" for change in diff.bases.unsure)
    for change in diff.bases.sure:
        key = plain(change.name)
        if key in judge.old.classes and key in judge.new.classes:
            rule, uncertain = _base_change(judge, key, change.old, change.new, change.fields)
            detail = tuple(base and _written(base) for base in (change.old, change.new))
            was, now = judge.old.classes[key], judge.new.classes[key]
            judge.say(
                rule, was, now, uncertain=uncertain, detail=(detail[0] or None, detail[1] or None)
            )
    for key in judge.old.classes.keys() & judge.new.classes.keys():
        old, new = (side.base_order(key) for side in (judge.old, judge.new))
        if _is_reordered(old, new) and sum(not _is_empty(judge.new, base) for base in old) > 1:
            detail = (", ".join(old), ", ".join(new))
            judge.say(
                Rule.LAYOUT_CHANGED, judge.old.classes[key], judge.new.classes[key], detail=detail
            )


def _written(base: NamedBase) -> str:
    words = (
        "base",
        base.edge.protection,
        "virtual" if base.edge.is_virtual else None,
        base.written,
    )
    return " ".join(filter(None, words))


def _base_change(
    judge: Judge, key: str, old: NamedBase | None, new: NamedBase | None, fields: tuple[str, ...]
) -> tuple[Rule, bool]:
    """The rule, and whether it is uncertain."""
    if old and new:
        if "protection" in fields and ACCESS[new.edge.protection] > ACCESS[old.edge.protection]:
            return Rule.ACCESS_NARROWED, False
        if not fields:  # another instance of the template
            return Rule.BASE_REMOVED, False
        return (Rule.LAYOUT_CHANGED if "is_virtual" in fields else Rule.RELAXED), False
    if old:
        if plain(old.name) in judge.new.ancestors(key):
            return Rule.RELAXED, False  # what now stands between them is judged as a new base
        if old.edge.protection == "private":
            return Rule.LAYOUT_CHANGED, False
        return Rule.BASE_REMOVED, old.edge.protection is None
    assert new
    had = {key, *judge.old.ancestors(key)}
    fresh = [
        base for base in (plain(new.name), *judge.new.ancestors(plain(new.name))) if base not in had
    ]
    if not all(base in judge.new.classes for base in fresh):
        return Rule.LAYOUT_CHANGED, True
    family = [m for scope in (key, *judge.new.ancestors(key)) for m in judge.new.members_of(scope)]
    done = {member.short_name for member in family if member.declared.virtualness != PURE}
    known = {m.short_name for scope in had for m in judge.old.members_of(scope)}
    if {m.short_name for m in family if m.scope in fresh} - done - known:
        return Rule.MADE_ABSTRACT, False
    return (
        Rule.ADDED if all(_is_empty(judge.new, base) for base in fresh) else Rule.LAYOUT_CHANGED
    ), False


def _is_empty(library: Library, key: str) -> bool:
    virtual = (m.is_declared_virtual for m in library.members_of(key))
    return key in library.classes and not _fields(library, key) and not any(virtual)


def _fields(library: Library, key: str) -> dict[str, Member]:
    found = (m for m in library.members_of(key) if m.declared.kind == "variable")
    return {member.short_name: member for member in found if not member.declared.is_static}


def judge_layout(judge: Judge, key: str) -> None:
    old, new = _fields(judge.old, key), _fields(judge.new, key)
    gone = [m for name, m in old.items() if name not in new and judge.is_absent(m, judge.new)]
    added = [m for name, m in new.items() if name not in old and judge.is_absent(m, judge.old)]
    runs = [_runs(side, fields.values()) for side, fields in ((judge.old, old), (judge.new, new))]
    places = [
        {m.id: (run, n) for run, ms in side.items() for n, m in enumerate(ms)} for side in runs
    ]
    added_by_place: dict[object, Member] = {places[1].get(m.id, m.id): m for m in added}
    for was in gone:
        twin = added_by_place.get(place := places[0].get(was.id))
        if twin and judge.pairing.have_one_type(was, twin):
            del added_by_place[place]  # renamed, which is judged with its name
        else:
            judge.say(Rule.LAYOUT_CHANGED, was, None)
    for now in added_by_place.values():
        judge.say(Rule.LAYOUT_CHANGED, None, now)
    for name in old.keys() & new.keys():
        was, now = old[name], new[name]
        widths = [[mark for mark in m.declared.marks if mark[0] == ":"] for m in (was, now)]
        is_retyped = was.declared.protection == "private" and not judge.pairing.have_one_type(
            was, now
        )
        if is_retyped or (judge.visibility.both_know(Fact.SPECIFIERS) and widths[0] != widths[1]):
            judge.say(Rule.LAYOUT_CHANGED, was, now)
    if judge.old.classes[key].kind != "union":
        _judge_order(judge, key, Rule.LAYOUT_CHANGED, *runs)


def judge_virtual_table(judge: Judge, key: str) -> None:
    def slots(library: Library) -> Iterable[Member]:
        virtual = (m for m in library.members_of(key) if m.is_declared_virtual)
        return (member for member in virtual if Overload(library, member).takes_a_slot)

    runs = (_runs(side, slots(side)) for side in (judge.old, judge.new))
    _judge_order(judge, key, Rule.VIRTUAL_TABLE_CHANGED, *runs)


Runs = dict[object, list[Member]]


def _runs(library: Library, members: Iterable[Member]) -> Runs:
    """Pages keep the source's order only within one table and under one heading."""
    runs: Runs = defaultdict(list)
    if library.site.coverage_of(Fact.ORDER).status in (Status.COMPLETE, Status.PARTIAL):
        for member in sorted(members, key=lambda member: member.row.position or 0):
            heading = member.heading
            runs[member.protection, member.kind, heading and heading.title].append(member)
    return runs


def _judge_order(judge: Judge, key: str, rule: Rule, before: Runs, after: Runs) -> None:
    def label(member: Member) -> str:
        if member.category != "function":
            return member.short_name
        types, qualifiers = member.parsed.key
        return f"{member.short_name}({', '.join(map(str, types))}){' '.join(sorted(qualifiers))}"

    for run in (run for run in before if run in after):
        old, new = (list(map(label, side[run])) for side in (before, after))
        if _is_reordered(old, new):
            detail = (", ".join(old), ", ".join(new))
            judge.say(rule, judge.old.classes[key], judge.new.classes[key], detail=detail)


def _is_reordered(old: list[str], new: list[str]) -> bool:
    shared = {*old} & {*new}
    return [*dict.fromkeys(filter(shared.__contains__, old))] != [
        *dict.fromkeys(filter(shared.__contains__, new))
    ]
