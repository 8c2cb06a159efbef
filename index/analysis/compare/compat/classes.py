"""Judges a class as a whole: its head, its layout and its virtual table."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ....domain.coverage import Fact
from ....domain.signatures.parameters import template_names
from ....domain.verdicts import Rule
from ...model import Class, Member
from ...model.inheritance import ACCESS
from ..library import Library, outer
from ..meanings import template_of
from ..overloads import Overload
from .common import judge_deprecation
from .headers import judge_header
from .judge import Judge
from .templates import template_change

_FORBIDS_COPIES = re.compile(r"\b(?:unique_ptr|\w*mutex|thread|atomic)\b|&\s*$")  # a field's type
Runs = dict[object, list[Member]]  # members whose order among themselves is known


def judge_head(judge: Judge, was: Class, now: Class) -> None:
    """Judges a class's keyword, access, `final`, template parameters, header and deprecation."""
    judge_deprecation(judge, was, now)
    if outer(was.key) not in judge.old.classes:
        judge_header(judge, [was], [now])
    if ACCESS[now.protection] > ACCESS[was.protection] and was.protection:
        judge.record_change(Rule.ACCESS_NARROWED, was, now, detail=(was.protection, now.protection))
    if was.kind != now.kind and {was.kind, now.kind} - {"class", "struct", None}:
        judge.record_change(
            Rule.LAYOUT_CHANGED if "union" in (was.kind, now.kind) else Rule.TYPE_CHANGED, was, now
        )
    if not (was.signature and now.signature):
        return  # an earlier release read one of the sites
    old, new = was.marks, now.marks
    if {"final", "sealed"} & (old ^ new):
        judge.record_change(
            Rule.MADE_FINAL if {"final", "sealed"} & new else Rule.RELAXED, was, now
        )
    before, after = template_of(was), template_of(now)
    if "…" in f"{before}{after}":
        if len(template_names(before)) != len(template_names(after)):
            judge.record_change(
                Rule.TEMPLATE_CHANGED, was, now, uncertain=None not in (before, after)
            )
    elif not was.name.endswith(">") and (rule := template_change(was, now)):
        judge.record_change(rule, was, now)


def judge_layout(judge: Judge, key: str) -> None:
    """Judges the fields that a class gained, lost, retyped or reordered."""
    old, new = judge.old.fields(key), judge.new.fields(key)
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
            judge.record_change(Rule.LAYOUT_CHANGED, was, None)
    for now in added_by_place.values():
        judge.record_change(Rule.LAYOUT_CHANGED, None, now)
    for name in old.keys() & new.keys():
        was, now = old[name], new[name]
        widths = [[mark for mark in m.declared.marks if mark[0] == ":"] for m in (was, now)]
        is_private = was.declared.protection == "private"
        is_retyped = is_private and not judge.pairing.have_one_type(was, now)
        if is_retyped or (judge.visibility.both_know(Fact.SPECIFIERS) and widths[0] != widths[1]):
            judge.record_change(Rule.LAYOUT_CHANGED, was, now)
    pinned = [
        [m for m in side.values() if _FORBIDS_COPIES.search(m.declared.type or "")]
        for side in (old, new)
    ]
    if pinned[1] and not pinned[0] and not judge.old.compiled.compiling:
        judge.record_change(Rule.CONSTRUCTION_CHANGED, None, pinned[1][0], uncertain=True)
    if judge.old.classes[key].kind != "union":
        _judge_order(judge, key, Rule.LAYOUT_CHANGED, *runs)


def judge_virtual_table(judge: Judge, key: str) -> None:
    """Judges the order of a class's virtual methods."""

    def slots(library: Library) -> Iterable[Member]:
        virtual = (m for m in library.members_of(key) if m.is_declared_virtual)
        return (member for member in virtual if Overload(library, member).takes_a_slot)

    runs = (_runs(side, slots(side)) for side in (judge.old, judge.new))
    _judge_order(judge, key, Rule.VIRTUAL_TABLE_CHANGED, *runs)


def _runs(library: Library, members: Iterable[Member]) -> Runs:
    """Groups members into runs that are in source order.

    Pages keep that order only within one table and under one heading.
    """
    runs: Runs = defaultdict(list)
    for member in sorted(members, key=lambda member: member.row.position or 0):
        if library.compiled.has(member):
            runs["listing"].append(member)
        elif library.site.coverage_of(Fact.ORDER).is_shown:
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
        if is_reordered(old, new):
            detail = (", ".join(old), ", ".join(new))
            judge.record_change(rule, judge.old.classes[key], judge.new.classes[key], detail=detail)


def is_reordered(old: list[str], new: list[str]) -> bool:
    """Tells whether the names that both lists have come in another order."""
    shared = {*old} & {*new}
    return [*dict.fromkeys(filter(shared.__contains__, old))] != [
        *dict.fromkeys(filter(shared.__contains__, new))
    ]
