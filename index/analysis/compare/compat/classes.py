"""Judges a class as a whole: its head, its bases, its layout and its virtual table."""

from collections import defaultdict
from collections.abc import Iterable

from index.analysis.compare.changes import Structure
from index.analysis.compare.compat.common import judge_deprecation, judge_header
from index.analysis.compare.compat.data import is_same_type
from index.analysis.compare.compat.judge import ACCESS, Judge
from index.analysis.compare.compat.library import Library, Member, template_names, template_of
from index.analysis.compare.compat.signature import Signature
from index.analysis.compare.compat.templates import template_change
from index.analysis.compare.snapshot import Base, plain
from index.domain.coverage import Fact, Status
from index.domain.declaration import NOT_VIRTUAL, PURE
from index.domain.model import ClassRow
from index.domain.parameters import parameter_types
from index.domain.verdicts import Rule


def judge_head(judge: Judge, was: ClassRow[int], now: ClassRow[int]) -> None:
    judge_deprecation(judge, was, now)
    judge_header(judge, was, now)
    if was.kind != now.kind and {was.kind, now.kind} - {"class", "struct", None}:
        judge.say(
            Rule.LAYOUT_CHANGED if "union" in (was.kind, now.kind) else Rule.TYPE_CHANGED, was, now
        )
    if not (was.signature and now.signature):
        return  # an earlier release read one of the sites
    old, new = ({*(row.specifiers or "").split(", ")} for row in (was, now))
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


def _written(base: Base) -> str:
    words = ("base", base.edge.protection, "virtual" * bool(base.edge.is_virtual), base.written)
    return " ".join(filter(None, words))


def _base_change(
    judge: Judge, key: str, old: Base | None, new: Base | None, fields: tuple[str, ...]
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
    done = {member.row.name for member in family if member.declared.virtualness != PURE}
    known = {m.row.name for scope in had for m in judge.old.members_of(scope)}
    if {m.row.name for m in family if m.scope in fresh} - done - known:
        return Rule.MADE_ABSTRACT, False
    return (
        Rule.ADDED if all(_is_empty(judge.new, base) for base in fresh) else Rule.LAYOUT_CHANGED
    ), False


def _is_empty(library: Library, key: str) -> bool:
    virtual = (m.declared.virtualness not in (None, NOT_VIRTUAL) for m in library.members_of(key))
    return key in library.classes and not _fields(library, key) and not any(virtual)


def _fields(library: Library, key: str) -> dict[str, Member]:
    found = (m for m in library.members_of(key) if m.declared.kind == "variable")
    return {member.row.name: member for member in found if not member.declared.is_static}


def judge_layout(judge: Judge, key: str) -> None:
    old, new = _fields(judge.old, key), _fields(judge.new, key)
    gone = [m for name, m in old.items() if name not in new and judge.is_absent(m, judge.new)]
    come = [m for name, m in new.items() if name not in old and judge.is_absent(m, judge.old)]
    runs = [_runs(side, fields.values()) for side, fields in ((judge.old, old), (judge.new, new))]
    places = [
        {m.id: (run, n) for run, ms in side.items() for n, m in enumerate(ms)} for side in runs
    ]
    for was in gone:
        place = places[0].get(was.id)
        twins = [m for m in come if place and places[1].get(m.id) == place]
        if twins and is_same_type(judge, was, twins[0]):
            come.remove(twins[0])  # renamed, which is judged with its name
        else:
            judge.say(Rule.LAYOUT_CHANGED, was, None)
    for now in come:
        judge.say(Rule.LAYOUT_CHANGED, None, now)
    for name in old.keys() & new.keys():
        was, now = old[name], new[name]
        widths = [[mark for mark in m.declared.marks if mark[0] == ":"] for m in (was, now)]
        is_retyped = was.declared.protection == "private" and not is_same_type(judge, was, now)
        if is_retyped or (judge.visibility.has_detail and widths[0] != widths[1]):
            judge.say(Rule.LAYOUT_CHANGED, was, now)
    if judge.old.classes[key].kind != "union":
        _judge_order(judge, key, Rule.LAYOUT_CHANGED, *runs)


def judge_virtual_table(judge: Judge, key: str) -> None:
    def slots(library: Library) -> Iterable[Member]:
        virtual = (
            m for m in library.members_of(key) if m.declared.virtualness not in (None, NOT_VIRTUAL)
        )
        return (member for member in virtual if Signature(library, member).takes_a_slot)

    runs = (_runs(side, slots(side)) for side in (judge.old, judge.new))
    _judge_order(judge, key, Rule.VIRTUAL_TABLE_CHANGED, *runs)


Runs = dict[object, list[Member]]


def _runs(library: Library, members: Iterable[Member]) -> Runs:
    """Pages keep the source's order only within one table and under one heading."""
    runs: Runs = defaultdict(list)
    if library.site.coverage_of(Fact.ORDER).status in (Status.COMPLETE, Status.PARTIAL):
        for member in sorted(members, key=lambda member: member.row.position or 0):
            run = member.declared.protection, member.declared.kind, library.headings.get(member.id)
            runs[run].append(member)
    return runs


def _judge_order(judge: Judge, key: str, rule: Rule, before: Runs, after: Runs) -> None:
    def label(member: Member) -> str:
        types = parameter_types(member.declared.args) if member.kind == "function" else None
        return member.row.name + (f"({', '.join(types[:-1])}){types[-1]}" if types else "")

    for run in before.keys() & after.keys():
        old, new = (list(map(label, side[run])) for side in (before, after))
        if _is_reordered(old, new):
            detail = (", ".join(old), ", ".join(new))
            judge.say(rule, judge.old.classes[key], judge.new.classes[key], detail=detail)


def _is_reordered(old: list[str], new: list[str]) -> bool:
    shared = {*old} & {*new}
    return [*dict.fromkeys(filter(shared.__contains__, old))] != [
        *dict.fromkeys(filter(shared.__contains__, new))
    ]
