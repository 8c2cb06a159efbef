"""Judges the overloads of one name, by their declarations."""

from collections.abc import Iterator

from ....domain.declaration import NOT_VIRTUAL, PURE
from ....domain.languages import Language
from ....domain.signatures.splitting import bare_name
from ....domain.signatures.types import Type
from ....domain.verdicts import Rule
from ....parse.source.interface import C_LINKAGE
from ...model import Member
from ..fitting import fits, takes_the_calls
from ..overloads import Overload
from ..succession import MOST_TRIED, Loss
from .additions import judge_addition
from .common import judge_common, judge_deprecation, judge_gone
from .judge import Judge
from .templates import template_change

_VOID = Type("void")


def judge_functions(judge: Judge, before: list[Member], after: list[Member], scope: str) -> None:
    """Judges old overloads against new ones, which are in `scope`."""
    old, new, same, lost, unshown, added = judge.pairing.overloads(before, after, scope)
    for was, now in same:
        _judge_pair(judge, was, now, is_twin=True)
    for was in unshown:
        judge.record_doubt(was.member, judge.new)
    successors = {_judge_lost(judge, loss, scope) for loss in lost if _had_users(loss.was)}
    for now in added:
        if now not in successors and judge.is_absent(now.member, judge.old):
            judge_addition(judge, now, old[:MOST_TRIED], new[:MOST_TRIED])


def _had_users(function: Overload) -> bool:
    """Tells whether code outside the library could call a function, or override it."""
    is_hidden = function.declared.protection == "private" and not function.is_virtual
    return not (is_hidden or function.is_deleted or function.is_using)


def _judge_lost(judge: Judge, loss: Loss, scope: str) -> Overload | None:
    """Judges an overload that has no twin. Returns its successor, if that is judged with it."""
    was, own, rivals, now, is_redirected = loss
    member = was.member
    remaining = [o.member for o in own if o.member.protection != "private" and not o.is_deleted]
    if was.declared.template_parameters == "":  # a specialisation
        judge.record_change(Rule.NOW_IMPLICIT, member, None)
        return None
    if now and is_redirected:
        _judge_redirected(judge, was, now, is_heir=now not in own)
    elif was.copies or was.is_destructor or (was.is_constructor and not (was.types or own)):
        _judge_special(judge, was, scope)
    elif now:
        rule = Rule.QUALIFIER_NARROWED if was.types == now.types else Rule.PARAMETERS_CHANGED
        rule = Rule.MADE_AMBIGUOUS if any(takes_the_calls(was, o) for o in rivals) else rule
        judge.record_change(rule, member, now.member, uncertain=bool(rivals))
        judge_deprecation(judge, member, now.member)
    else:
        # Its calls may still compile: by another operator, or by an overload that was not tried.
        is_unsure = was.is_operator or was.is_conversion
        is_unsure = was.is_template or len(own) >= MOST_TRIED if remaining else is_unsure
        judge_gone(judge, member, uncertain=bool(rivals or is_unsure), overloads_left=remaining)
    return now


def _judge_redirected(judge: Judge, was: Overload, now: Overload, is_heir: bool) -> None:
    """Judges a lost overload whose calls all fit another, which `is_heir` if it is inherited."""
    is_same_slot = is_heir and was.key(True) == now.key(True) and now.is_virtual
    if was.can_be_overridden and was.language != Language.PYTHON and not is_same_slot:
        judge.record_change(Rule.OVERRIDES_BROKEN, was.member, now.member)
        return
    if is_heir:
        judge.record_change(Rule.NOW_INHERITED, was.member, now.member, replacement=now.member.name)
    else:
        rule = Rule.RELAXED if _is_one_symbol(was, now) else Rule.SIGNATURE_CHANGED
        judge.record_change(rule, was.member, now.member)
    _judge_pair(judge, was, now, is_twin=False)


def _judge_special(judge: Judge, was: Overload, scope: str) -> None:
    """Judges the loss of a member that the compiler may write."""
    new = judge.new
    is_virtual_above = any(
        base not in new.snapshot.classes  # such as std::exception
        or any(Overload(new, m).is_virtual for m in new.named(base, f"~{bare_name(base)}"))
        for base in new.ancestors(scope)
    )
    implicit = Rule.RELAXED if "= default" in was.marks else Rule.NOW_IMPLICIT
    if was.is_destructor and was.can_be_overridden and not is_virtual_above:
        judge.record_change(Rule.OVERRIDES_BROKEN, was.member, None)
    elif was.is_destructor:
        judge.record_change(implicit, was.member, None)
    else:  # it may now be private, or one that the compiler cannot write
        judge.record_change(Rule.REMOVED, was.member, None, uncertain=True, otherwise=implicit)


def _is_one_symbol(was: Overload, now: Overload) -> bool:
    """Tells whether both are one C function, whose symbol has no types and takes any pointer."""

    def passed(overload: Overload) -> list[Type | None]:
        return [None if type_.suffix else type_ for type_ in (*overload.types, overload.result())]

    return C_LINKAGE in was.marks & now.marks and passed(was) == passed(now)


def _judge_pair(judge: Judge, was: Overload, now: Overload, is_twin: bool) -> None:
    """Judges a function beside the one that took its place. A twin has the same parameters."""
    is_hidden = was.declared.protection == "private" and not (was.is_virtual or now.is_virtual)
    if is_hidden or was.is_using or now.is_using or was.is_deleted:
        return
    judge_common(judge, was.member, now.member)
    rules = {*_of_marks(judge, was, now), *_of_result(was, now), *_of_dispatch(was, now)}
    rules.update(_of_defaults(was, now) if is_twin else ())
    templates = was.declared.template_parameters, now.declared.template_parameters
    if None not in templates and is_twin:
        rules.update(filter(None, [template_change(was.member, now.member)]))
    worst = min((rule.verdict.rank for rule in rules), default=0)
    for rule in Rule:
        if rule in rules and rule.verdict.rank == worst and (is_twin or rule.verdict == "source"):
            is_unsure = (
                rule in (Rule.RESULT_CHANGED, Rule.TEMPLATE_CHANGED) and now.result() != _VOID
            )
            is_unsure |= rule == Rule.DEFAULT_REMOVED and bool(
                judge.new.named(now.member.scope, now.member.short_name)[1:]
            )
            milder = Rule.CALLS_REDIRECTED if rule == Rule.DEFAULT_REMOVED else None
            judge.record_change(rule, was.member, now.member, uncertain=is_unsure, otherwise=milder)


def _of_defaults(was: Overload, now: Overload) -> Iterator[Rule]:
    """Yields the rules for changed default arguments, and for Python's renamed parameters."""
    for old, new in zip(was.parameters, now.parameters, strict=False):
        is_untyped = was.language == Language.PYTHON and "any" == old.type == new.type
        if is_untyped and old.name != new.name:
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
    """Yields the rule for a changed return type."""
    old, new = was.result(), now.result()
    if was.has_result_of(now) or was.language == Language.PYTHON:
        return
    if old != _VOID and not fits(new, old, was.language):
        yield Rule.RESULT_CHANGED
    elif was.can_be_overridden:
        yield Rule.OVERRIDES_BROKEN
    else:  # a result is no part of a plain function's symbol
        in_register = old == _VOID and (new.is_number or bool(new.suffix))
        is_unseen = in_register or old == new._replace(is_const=True)
        is_plain = was.language == Language.CPP and was.declared.template_parameters is None
        yield Rule.RELAXED if is_unseen and is_plain else Rule.SIGNATURE_CHANGED


def _of_marks(judge: Judge, was: Overload, now: Overload) -> Iterator[Rule]:
    """Yields the rules for changed specifiers, such as `explicit`, `noexcept` and `inline`."""
    gained, lost = now.marks - was.marks, was.marks - now.marks
    if None in (was.declared.specifiers, now.declared.specifiers):  # one shows no labels
        gained, lost = (marks - {"explicit", "inline", "constexpr"} for marks in (gained, lost))
    if was.is_constructor and (not was.types or was.member.protection != "public"):
        gained -= {"explicit"}  # only a direct call reaches it anyway
    for mark, rule in (
        ("= delete", Rule.DELETED),
        ("explicit", Rule.MADE_EXPLICIT),
        ("final", Rule.MADE_FINAL),
        ("sealed", Rule.MADE_FINAL),
    ):
        if mark in gained | lost:
            yield rule if mark in gained else Rule.RELAXED
    if "noexcept" in gained:
        has_overrides = was.can_be_overridden and not was.is_destructor
        yield Rule.OVERRIDES_BROKEN if has_overrides else Rule.RELAXED
    if "noexcept" in lost and not was.is_destructor:
        yield Rule.MAY_THROW
    if "constexpr" in gained | lost:
        yield Rule.NO_LONGER_CONSTANT if "constexpr" in lost else Rule.RELAXED
    moved = {"inline", "= default"} & (gained | lost)
    has_symbol = (
        was.declared.template_parameters is None and "constexpr" not in was.marks | now.marks
    )
    are_read_alike = judge.are_read_alike(was.member, now.member)
    if moved and has_symbol and are_read_alike and "= delete" not in gained | lost:
        yield Rule.INLINING_CHANGED
    if are_read_alike and (C_LINKAGE in gained | lost or judge.has_moved(was.member, now.member)):
        yield Rule.SYMBOL_CHANGED


def _of_dispatch(was: Overload, now: Overload) -> Iterator[Rule]:
    """Yields the rules for a function that gained or lost `static`, `virtual` or `= 0`."""
    old, new = was.declared, now.declared
    are_methods = was.member.in_class and now.member.in_class
    if are_methods and {old.is_static, new.is_static} == {True, False}:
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
