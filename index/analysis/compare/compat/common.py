"""What is judged alike for every sort of member: access, headers, deprecation and removal."""

import re

from index.analysis.compare.compat.judge import ACCESS, Judge
from index.analysis.compare.compat.library import MACROS, Library, Member
from index.analysis.compare.compat.successors import advised, successor_of
from index.domain.coverage import Fact, Status
from index.domain.model import ClassRow
from index.domain.parameters import parameter_types
from index.domain.quirks import IGNORES_DEPRECATED_ATTRIBUTE
from index.domain.verdicts import Rule

_MARKED = re.compile("deprecated", re.I)


def is_deprecated(thing: Member | ClassRow[int]) -> bool:
    if isinstance(thing, Member):
        words = f"{thing.declared.type} {thing.declared.specifiers}"
        return thing.row.description.deprecated is not None or bool(_MARKED.search(words))
    return thing.description.deprecated is not None or bool(_MARKED.search(thing.specifiers or ""))


def judge_deprecation(
    judge: Judge, was: Member | ClassRow[int], now: Member | ClassRow[int]
) -> None:
    is_known = judge.old.site.coverage_of(Fact.DEPRECATIONS).status != Status.UNKNOWN
    is_blind = [side.snapshot.has(IGNORES_DEPRECATED_ATTRIBUTE) for side in (judge.old, judge.new)]
    is_known &= is_blind != [True, False]
    if is_deprecated(now) and not is_deprecated(was):
        text = (now.row if isinstance(now, Member) else now).description.deprecated
        judge.say(Rule.DEPRECATED, was, now, replacement=advised(text), uncertain=not is_known)


def judge_common(judge: Judge, was: Member, now: Member) -> None:
    old, new = was.declared.protection, now.declared.protection
    if was.in_class and now.in_class and old and new and old != new and not was.row.enum_id:
        judge.say(
            Rule.ACCESS_NARROWED if ACCESS[new] > ACCESS[old] else Rule.RELAXED,
            was,
            now,
            detail=(old, new),
        )
    judge_deprecation(judge, was, now)


def judge_header(judge: Judge, was: Member | ClassRow[int], now: Member | ClassRow[int]) -> None:
    old, new = (side.headers_of(thing) for side, thing in ((judge.old, was), (judge.new, now)))
    kept = old & judge.new.snapshot.files.keys()  # a header that is gone is a change of its own
    if (
        kept
        and new
        and old.isdisjoint(new)
        and all(new.isdisjoint(judge.new.pulled_in(h)) for h in kept)
    ):
        is_sure = judge.new.snapshot.has_all(Fact.INCLUDES)
        detail = (min(kept), min(new))
        judge.say(
            Rule.HEADER_CHANGED,
            was,
            now,
            detail=detail,
            replacement=detail[1],
            uncertain=not is_sure,
        )


def judge_gone(judge: Judge, was: Member) -> None:
    """Nothing of its sort has its name any more, but a macro may."""
    macro = _macro_for(judge.new, was) if was.scope != MACROS and not was.in_class else None
    if not macro:
        judge.say(Rule.REMOVED, was, None, replacement=successor_of(judge.old, judge.new, was))
        return
    named = re.match(r"[\s(:]*([\w:]*)", macro.declared.value or "")
    target = named[1] if named else ""
    calls = [m for home in judge.new.visible(was.scope, target) for m in judge.new.named(*home)]
    wanted = parameter_types(was.declared.args)
    if macro.declared.args:
        fits = len(wanted or ()) == len(parameter_types(macro.declared.args) or ())
    else:
        fits = wanted is None or any(parameter_types(m.declared.args) == wanted for m in calls)
    rule = Rule.NOW_AN_ALIAS if fits else Rule.PARAMETERS_CHANGED
    judge.say(rule, was, macro, replacement=target if calls else None, uncertain=not fits)


def _macro_for(library: Library, member: Member) -> Member | None:
    return next(iter(library.named(MACROS, member.row.name)), None)
