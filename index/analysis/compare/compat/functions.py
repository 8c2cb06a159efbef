"""Judges the overloads of one name."""

from collections.abc import Iterator

from doxygen_to_sqlite.analysis.compare.compat.additions import Additions
from doxygen_to_sqlite.analysis.compare.compat.common import judge_common, judge_gone
from doxygen_to_sqlite.analysis.compare.compat.conversions import accepts, converts, is_known
from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.compare.compat.templates import template_change
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.analysis.model import Member
from doxygen_to_sqlite.domain.declaration import NOT_VIRTUAL, PURE
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.signatures.types import Type
from doxygen_to_sqlite.domain.verdicts import Rule

_VOID = Type("void")
_MOST_TRIED = 50


def judge_functions(judge: Judge, before: list[Member], after: list[Member]) -> None:
    old, new, same, gone, added = judge.pairing.overloads(before, after)
    for was, now in same:
        _judge_pair(judge, was, now)
    if not len(gone) == len(added) == 1:
        gone = [was for was in gone if judge.is_absent(was.member, judge.new)]
    successors = set()
    for number, was in enumerate(gone):
        # Among very many, only the new overloads at about the same place in the list are tried.
        start = max(number * len(added) // len(gone) - _MOST_TRIED // 2, 0)
        is_partial = len(new) > _MOST_TRIED
        tried = (added[start : start + _MOST_TRIED] or new[:_MOST_TRIED]) if is_partial else new
        successors.add(_judge_lost(judge, was, tried, added if len(gone) == 1 else [], is_partial))
    additions = Additions(judge, old, new)
    for now in added:
        if now not in successors and judge.is_absent(now.member, judge.old):
            judge.say(additions.rule_for(now), None, now.member)


def _judge_lost(
    judge: Judge, was: Overload, new: list[Overload], added: list[Overload], is_partial: bool
) -> Overload | None:
    """For an overload that has no twin. Returns the one that took its place."""
    member = was.member
    if "= delete" in was.marks or (was.declared.protection == "private" and not was.is_virtual):
        return None
    fitting = sorted((now for now in new if accepts(now, was)), key=lambda now: now not in added)
    now = next(iter(fitting or (added if len(added) == 1 else [])), None)
    above = judge.new.inherited(member.scope, member.short_name) if member.in_class else []
    heirs = [s for s in (Overload(judge.new, m) for m in above[:_MOST_TRIED]) if accepts(s, was)]
    is_uncovered = not new or any(now.declared.kind == "using" for now in new)
    if heirs and is_uncovered and (heirs[0].is_virtual or not was.can_be_overridden):
        judge.say(
            Rule.NOW_INHERITED,
            member,
            heirs[0].member,
            replacement=heirs[0].member.name,
        )
        if heirs[0].declared.virtualness == PURE != was.declared.virtualness:
            judge.say(Rule.MADE_ABSTRACT, member, heirs[0].member)
        return None
    if not now:
        if was.copies or was.is_destructor or (was.is_constructor and not was.required and not new):
            judge.say(
                Rule.NOW_IMPLICIT if not was.can_be_overridden else Rule.OVERRIDES_BROKEN,
                member,
                None,
            )
        elif is_partial:
            judge.say(Rule.REMOVED, member, None, uncertain=True)
        else:
            judge_gone(judge, member)
        return None
    if not fitting:
        doubts = (not is_known(t, judge.new) for t in set(was.types) ^ set(now.types))
        rule = Rule.QUALIFIER_NARROWED if was.types == now.types else Rule.PARAMETERS_CHANGED
        is_count = now.required > was.required or len(now.types) < len(was.types)
        judge.say(rule, member, now.member, uncertain=not is_count and any(doubts))
        return now
    is_native = was.language != Language.PYTHON
    rule = Rule.OVERRIDES_BROKEN if was.can_be_overridden and is_native else Rule.SIGNATURE_CHANGED
    judge.say(rule, member, now.member)
    _judge_pair(judge, was, now, is_twin=False)
    return now


def _judge_pair(judge: Judge, was: Overload, now: Overload, is_twin: bool = True) -> None:
    if was.declared.protection == "private" and not (was.is_virtual or now.is_virtual):
        return
    judge_common(judge, was.member, now.member)
    if "using" in (was.declared.kind, now.declared.kind):
        return
    rules = {*_of_defaults(was, now), *_of_marks(judge, was, now), *_of_dispatch(was, now)}
    rules.update(_of_result(was, now))
    templates = was.declared.template_parameters, now.declared.template_parameters
    if None not in templates and (is_twin or templates[0] == templates[1]):
        rules.update(filter(None, [template_change(*templates)]))
    worst = min((rule.verdict.rank for rule in rules), default=0)
    for rule in Rule:
        if rule in rules and rule.verdict.rank == worst and (is_twin or rule.verdict == "source"):
            judge.say(rule, was.member, now.member)


def _of_defaults(was: Overload, now: Overload) -> Iterator[Rule]:
    for old, new in zip(was.parameters, now.parameters, strict=False):
        if (
            was.language == Language.PYTHON
            and old.name != new.name
            and "any" == old.type == new.type
        ):
            yield Rule.PARAMETER_RENAMED
        if old.default_value == new.default_value:
            continue
        if not (old.default_value and new.default_value):
            yield Rule.DEFAULT_REMOVED if old.default_value else Rule.RELAXED
        elif was.library.evaluate(was.member.scope, old.default_value) != now.library.evaluate(
            now.member.scope, new.default_value
        ):
            yield Rule.DEFAULT_CHANGED


def _of_result(was: Overload, now: Overload) -> Iterator[Rule]:
    old, new = was.result(), now.result()
    if was.has_result_of(now) or was.language == Language.PYTHON:
        return
    is_copied = not old.reference or old.is_read_only
    if old != _VOID and not converts(new, old.value if is_copied else old, now.library):
        yield Rule.RESULT_CHANGED
    elif was.can_be_overridden:
        yield Rule.OVERRIDES_BROKEN
    else:  # a result is no part of a plain function's symbol
        in_register = old == _VOID and (new.is_number or bool(new.suffix))
        is_unseen = in_register or old == new._replace(is_const=True)
        is_plain = was.language == Language.CPP and was.declared.template_parameters is None
        yield Rule.RELAXED if is_unseen and is_plain else Rule.SIGNATURE_CHANGED


def _of_marks(judge: Judge, was: Overload, now: Overload) -> Iterator[Rule]:
    gained, lost = now.marks - was.marks, was.marks - now.marks
    if None in (was.declared.specifiers, now.declared.specifiers):  # one shows no labels
        gained, lost = (marks - {"explicit", "inline", "constexpr"} for marks in (gained, lost))
    for mark, rule in (
        ("= delete", Rule.DELETED),
        ("explicit", Rule.MADE_EXPLICIT),
        ("final", Rule.MADE_FINAL),
        ("sealed", Rule.MADE_FINAL),
    ):
        if mark in gained | lost:
            yield rule if mark in gained else Rule.RELAXED
    if "noexcept" in gained:
        yield (
            Rule.OVERRIDES_BROKEN
            if was.can_be_overridden and not was.is_destructor
            else Rule.RELAXED
        )
    if "noexcept" in lost and not was.is_destructor:
        yield Rule.MAY_THROW
    if "constexpr" in gained | lost:
        yield Rule.NO_LONGER_CONSTANT if "constexpr" in lost else Rule.RELAXED
    moved = {"inline", "= default"} & (gained | lost)
    has_symbol = (
        was.declared.template_parameters is None and "constexpr" not in was.marks | now.marks
    )
    if moved and has_symbol and judge.is_one_version and "= delete" not in gained | lost:
        yield Rule.INLINING_CHANGED


def _of_dispatch(was: Overload, now: Overload) -> Iterator[Rule]:
    old, new = was.declared, now.declared
    if was.member.in_class and {old.is_static, new.is_static} == {True, False}:
        yield Rule.NO_LONGER_STATIC if old.is_static else Rule.SIGNATURE_CHANGED
    if new.virtualness == PURE != old.virtualness:
        yield Rule.MADE_ABSTRACT
    elif old.virtualness == PURE != new.virtualness:
        yield Rule.RELAXED
    if was.can_be_overridden and not now.is_virtual and was.language != Language.JAVA:
        if new.virtualness == NOT_VIRTUAL and "override" not in was.marks:
            yield Rule.OVERRIDES_BROKEN
    elif was.is_virtual != now.is_virtual and None not in (old.virtualness, new.virtualness):
        yield Rule.VIRTUAL_TABLE_CHANGED
