"""Judges what is alike for every sort of member: access, deprecation and removal."""

import re
from collections.abc import Sequence

from ....domain.coverage import Fact
from ....domain.names import tidy
from ....domain.quirks import IGNORES_DEPRECATED_ATTRIBUTE
from ....domain.verdicts import Rule
from ...model import Class, Member
from ...model.inheritance import ACCESS
from ...model.members import MACROS
from ..fitting import takes_the_calls
from ..overloads import Overload
from .headers import judge_header
from .judge import Judge


def judge_deprecation(judge: Judge, was: Member | Class, now: Member | Class) -> None:
    is_known = not judge.old.site.coverage_of(Fact.DEPRECATIONS).is_unknown
    is_blind = [side.snapshot.has(IGNORES_DEPRECATED_ATTRIBUTE) for side in (judge.old, judge.new)]
    is_known &= is_blind != [True, False] or judge.old.compiled.has(was)
    if judge.new.deprecation_of(now) is not None and judge.old.deprecation_of(was) is None:
        replacement = judge.successors.advised_by(now)
        judge.record_change(
            Rule.DEPRECATED, was, now, replacement=replacement, uncertain=not is_known
        )


def judge_common(judge: Judge, was: Member, now: Member) -> None:
    """Judges a member's access and deprecation."""
    old, new = was.declared.protection, now.declared.protection
    if was.in_class and now.in_class and old and new and old != new and not was.row.enum_id:
        judge.record_change(
            Rule.ACCESS_NARROWED if ACCESS[new] > ACCESS[old] else Rule.RELAXED,
            was,
            now,
            detail=(f"{old}: {tidy(was.signature)}", f"{new}: {tidy(now.signature)}"),
        )
    judge_deprecation(judge, was, now)


def judge_gone(
    judge: Judge,
    was: Member,
    cause: str | None = None,
    uncertain: bool = False,
    overloads_left: Sequence[Member] = (),
) -> None:
    """Judges a member that has no counterpart of its own sort, though a macro may have its name."""
    is_free = was.scope != MACROS and not was.in_class and not overloads_left
    macro = next(iter(judge.new.named(MACROS, was.short_name)), None) if is_free else None
    if not macro:
        suggest = judge.successors.advised_by if overloads_left else judge.successors.of_member
        judge.record_change(
            Rule.REMOVED,
            was,
            None,
            replacement=suggest(was),
            cause=cause,
            uncertain=uncertain,
            overloads_left=overloads_left,
        )
        return
    judge_header(judge, [was], [macro])
    judge_deprecation(judge, was, macro)
    named = re.match(r"[\s(:]*([\w:]*)", macro.declared.value or "")
    target = named[1] if named else ""
    calls = [m for home in judge.new.visible(was.scope, target) for m in judge.new.named(*home)]
    is_call = was.category == "function"
    if macro.declared.args:
        fits = is_call and macro.parsed.required <= len(was.parsed.parameters)
        fits &= (
            len(was.parsed.parameters) <= len(macro.parsed.parameters)
            or "..." in macro.declared.args
        )
    else:
        overloads = [Overload(judge.new, call) for call in calls if call.category == "function"]
        fits = not is_call or any(
            takes_the_calls(Overload(judge.old, was), now) for now in overloads
        )
    rule = Rule.NOW_AN_ALIAS if fits else Rule.PARAMETERS_CHANGED
    judge.record_change(
        rule,
        was,
        macro,
        replacement=target if calls else None,
        uncertain=not fits,
        otherwise=Rule.NOW_AN_ALIAS,
    )
