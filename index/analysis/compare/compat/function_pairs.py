"""Judges a function beside the one that took its place."""

from collections.abc import Iterator, Sequence

from doxygen_to_sqlite.analysis.compare.compat.common import judge_common
from doxygen_to_sqlite.analysis.compare.compat.conversions import conversion, is_known
from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.compare.compat.resolution import resolve
from doxygen_to_sqlite.analysis.compare.compat.templates import template_change
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.domain.declaration import NOT_VIRTUAL, PURE
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.signatures.types import Type
from doxygen_to_sqlite.domain.verdicts import Rule
from doxygen_to_sqlite.parse.source.interface import C_LINKAGE

_VOID = Type("void")


def judge_pair(
    judge: Judge, was: Overload, now: Overload, new: Sequence[Overload] = (), is_twin: bool = True
) -> None:
    """`new` are the overloads beside it. A twin has the same parameters."""
    is_hidden = was.declared.protection == "private" and not (was.is_virtual or now.is_virtual)
    if is_hidden or "using" in (was.declared.kind, now.declared.kind) or "= delete" in was.marks:
        return
    if was.copies and ("= delete" in now.marks or was.member.protection != now.member.protection):
        return  # it is judged with all else that decides on copies
    judge_common(judge, was.member, now.member)
    rules = {*_of_marks(judge, was, now), *_of_result(was, now)}
    rules.update(_of_dispatch(was, now) if is_twin or not was.can_be_overridden else ())
    rules.update(_of_defaults(was, now) if is_twin else ())
    if Rule.DEFAULT_REMOVED in rules and resolve(was, new).reached:
        rules ^= {Rule.DEFAULT_REMOVED, Rule.CALLS_REDIRECTED}
    templates = was.declared.template_parameters, now.declared.template_parameters
    if None not in templates and is_twin and not (was.is_constrained or now.is_constrained):
        rules.update(filter(None, [template_change(*templates)]))
    worst = min((rule.verdict.rank for rule in rules), default=0)
    for rule in Rule:
        if rule in rules and rule.verdict.rank == worst and (is_twin or rule.verdict == "source"):
            results = (is_known(side.result(), judge.new) for side in (was, now))
            is_unsure = rule == Rule.RESULT_CHANGED and not all(results)
            judge.say(rule, was.member, now.member, uncertain=is_unsure)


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
    if "auto" in (old.name, new.name) or "decltype" in old.name + new.name:
        return  # the compiler works it out
    if old != _VOID and not _stands_for(new, old.value if is_copied else old, now):
        yield Rule.RESULT_CHANGED
    elif was.can_be_overridden:
        yield Rule.OVERRIDES_BROKEN
    else:  # a result is no part of a plain function's symbol
        in_register = old == _VOID and (new.is_number or bool(new.suffix))
        is_unseen = in_register or old == new._replace(is_const=True)
        is_plain = was.language == Language.CPP and was.declared.template_parameters is None
        yield Rule.RELAXED if is_unseen and is_plain else Rule.SIGNATURE_CHANGED


def _stands_for(new: Type, old: Type, now: Overload) -> bool:
    """An object must have the old one's methods too, which no conversion gives it."""
    is_object = not (old.value.suffix or old.is_number or now.library.enum_named(old.name))
    return conversion(new, old, now.library, by_user=not is_object) is not None


def _of_marks(judge: Judge, was: Overload, now: Overload) -> Iterator[Rule]:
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
    are_read_alike = judge.are_read_alike(was.member, now.member)
    if moved and has_symbol and are_read_alike and "= delete" not in gained | lost:
        yield Rule.INLINING_CHANGED
    if are_read_alike and (C_LINKAGE in gained | lost or judge.has_moved(was.member, now.member)):
        yield Rule.SYMBOL_CHANGED


def _of_dispatch(was: Overload, now: Overload) -> Iterator[Rule]:
    old, new = was.declared, now.declared
    if (
        was.member.in_class
        and now.member.in_class
        and {old.is_static, new.is_static} == {True, False}
    ):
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
