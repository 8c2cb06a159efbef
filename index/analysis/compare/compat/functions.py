"""Judges the overloads of one name."""

from collections.abc import Iterator

from index.analysis.compare.compat.common import judge_common, judge_gone
from index.analysis.compare.compat.conversions import converts, is_known
from index.analysis.compare.compat.judge import ACCESS, Judge
from index.analysis.compare.compat.library import Library, Member
from index.analysis.compare.compat.signature import Signature
from index.analysis.compare.compat.spelling import Type
from index.analysis.compare.compat.templates import template_change
from index.domain.declaration import NOT_VIRTUAL, PURE
from index.domain.languages import Language
from index.domain.verdicts import Rule

_VOID = Type("void")


def judge_functions(judge: Judge, before: list[Member], after: list[Member]) -> None:
    old, new = _overloads(judge.old, before), _overloads(judge.new, after)
    gone, come = list(old), list(new)
    for resolves in (False, True):
        for was in list(gone):
            same = [now for now in come if now.key(resolves) == was.key(resolves)]
            # Templates that are told apart only by their results or their constraints.
            same.sort(key=lambda now: (now.declared != was.declared, now.result() != was.result()))
            if same:
                gone.remove(was)
                come.remove(same[0])
                _judge_pair(judge, was, same[0])
    gone = [
        was for was in gone if len(gone) == len(come) == 1 or judge.is_absent(was.member, judge.new)
    ]
    successors = [_judge_lost(judge, was, new, come if len(gone) == 1 else []) for was in gone]
    for now in come:
        if now not in successors and judge.is_absent(now.member, judge.old):
            judge.say(_addition(judge, now, old, new), None, now.member)


def _overloads(library: Library, members: list[Member]) -> list[Signature]:
    """A function that is declared twice, or is also a friend, counts once."""
    found = [Signature(library, member) for member in members]
    own = {s.key(True) for s in found if s.declared.kind == "function"} if found[1:] else set()
    kept = (s for s in found if s.declared.kind == "function" or s.key(True) not in own)
    return list(
        {(s.declared.type, s.declared.template_parameters, s.key(False)): s for s in kept}.values()
    )


def accepts(now: Signature, was: Signature) -> bool:
    """Whether every call of the old one is a call of the new one."""
    is_variadic = bool(now.types) and "..." in now.types[-1].suffix
    return (
        now.required <= was.required
        and (len(now.types) >= len(was.types) or is_variadic)
        and _objects_fit(was, now)
        and "= delete" not in now.marks
        and ACCESS[now.declared.protection] <= ACCESS[was.declared.protection]
        and all(
            # What a typedef stands for is judged once, with the typedef.
            a.type == b.type or converts(given, wanted, now.library)
            for a, b, given, wanted in zip(
                was.parameters, now.parameters, was.types, now.types, strict=False
            )
        )
    )


def _objects_fit(was: Signature, now: Signature) -> bool:
    if now.declared.is_static:
        return True
    loses_const = "const" in was.qualifiers - now.qualifiers
    gains = now.qualifiers - was.qualifiers - {"const"}
    return not loses_const and (not gains or (gains == {"&"} and "const" in now.qualifiers))


def _judge_lost(
    judge: Judge, was: Signature, new: list[Signature], come: list[Signature]
) -> Signature | None:
    """For an overload that has no twin. Returns the one that took its place."""
    member = was.member
    if "= delete" in was.marks or (was.declared.protection == "private" and not was.is_virtual):
        return None
    fitting = sorted((now for now in new if accepts(now, was)), key=lambda now: now not in come)
    now = next(iter(fitting or come * (len(come) == 1)), None)
    above = judge.new.inherited(member.scope, member.row.name) if member.in_class else []
    heirs = [s for s in (Signature(judge.new, m) for m in above) if accepts(s, was)]
    is_uncovered = not new or any(now.declared.kind == "using" for now in new)
    if heirs and is_uncovered and (heirs[0].is_virtual or not was.can_be_overridden):
        judge.say(
            Rule.NOW_INHERITED,
            member,
            heirs[0].member,
            replacement=heirs[0].member.row.qualified_name,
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


def _judge_pair(judge: Judge, was: Signature, now: Signature, is_twin: bool = True) -> None:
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


def _of_defaults(was: Signature, now: Signature) -> Iterator[Rule]:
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


def _of_result(was: Signature, now: Signature) -> Iterator[Rule]:
    old, new = was.result(), now.result()
    if old == new or was.result(False) == now.result(False) or was.language == Language.PYTHON:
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


def _of_marks(judge: Judge, was: Signature, now: Signature) -> Iterator[Rule]:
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


def _of_dispatch(was: Signature, now: Signature) -> Iterator[Rule]:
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


def _addition(judge: Judge, now: Signature, old: list[Signature], new: list[Signature]) -> Rule:
    member, is_public = now.member, now.declared.protection == "public"
    is_usable = is_public and "= delete" not in now.marks
    if now.declared.virtualness == PURE and not any(
        s.declared.virtualness == PURE for s in now.overridden
    ):
        return Rule.MADE_ABSTRACT
    if now.language == Language.CPP and (now.copies or now.is_destructor):
        if now.copies == "&&":
            can_copy = any(s.copies == "&" for s in new)
            return Rule.ADDED if can_copy else Rule.CONSTRUCTION_CHANGED
        if not is_usable:
            return Rule.DELETED if is_public else Rule.ACCESS_NARROWED
        is_implicit = "= default" in now.marks and not now.takes_a_slot
        if not is_implicit and not now.takes_a_slot:
            return Rule.CALLS_REDIRECTED
    elif now.is_constructor and not old:
        plain = [s for s in new if not s.required and s.declared.protection == "public"]
        if not plain or "= delete" in plain[0].marks:
            return Rule.CONSTRUCTION_CHANGED
        if not now.required and "= default" not in now.marks and now.language == Language.CPP:
            return Rule.CALLS_REDIRECTED
    if rule := _rivalry(now, old) or (member.in_class and not old and _hiding(judge, now, new)):
        return rule
    return (
        Rule.VIRTUAL_TABLE_CHANGED
        if now.takes_a_slot and now.language == Language.CPP
        else Rule.ADDED
    )


def _rivalry(now: Signature, old: list[Signature]) -> Rule | None:
    """Whether calls with the very types that an old overload declares now fit this one as well."""
    for was in old if now.language == Language.CPP else ():
        for count in range(
            max(was.required, now.required), min(len(was.types), len(now.types)) + 1
        ):
            pairs = list(zip(was.types[:count], now.types[:count], strict=True))
            if any(a.value != b.value or "&&" in (a.reference, b.reference) for a, b in pairs):
                continue
            if None not in (was.declared.template_parameters, now.declared.template_parameters):
                continue  # a constraint may tell them apart
            references = [(a, b) for a, b in pairs if a != b and a.reference and b.reference]
            if was.qualifiers == now.qualifiers and not references:
                is_template = now.declared.template_parameters is not None
                return None if is_template else Rule.MADE_AMBIGUOUS
            if was.qualifiers > now.qualifiers or any(a.is_read_only for a, _ in references):
                return Rule.CALLS_REDIRECTED
    return None


def _hiding(judge: Judge, now: Signature, new: list[Signature]) -> Rule | None:
    if (
        now.language != Language.CPP
        or now.is_constructor
        or now.copies
        or now.declared.kind == "using"
    ):
        return None
    above = judge.old.inherited(now.member.scope, now.member.row.name)
    hidden = [Signature(judge.old, m) for m in above if m.kind == "function"]
    hidden = [was for was in hidden if was.declared.protection != "private"]
    if not all(any(accepts(s, was) for s in new) for was in hidden):
        return Rule.NAME_HIDDEN
    return Rule.CALLS_REDIRECTED if hidden and not now.overridden else None
