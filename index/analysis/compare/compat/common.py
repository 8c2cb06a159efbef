"""What is judged alike for every sort of member: access, headers, deprecation and removal."""

import re

from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.compare.compat.successors import advised
from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.model import Class, Member
from doxygen_to_sqlite.analysis.model.inheritance import ACCESS
from doxygen_to_sqlite.analysis.model.members import MACROS
from doxygen_to_sqlite.domain.coverage import Fact, Status
from doxygen_to_sqlite.domain.quirks import IGNORES_DEPRECATED_ATTRIBUTE
from doxygen_to_sqlite.domain.verdicts import Rule

_MARKED = re.compile("deprecated", re.I)


def is_deprecated(entity: Member | Class) -> bool:
    """By its text, or by an attribute or a macro in its declaration."""
    if isinstance(entity, Member):
        words = f"{entity.declared.type} {entity.declared.specifiers}"
    else:
        words = entity.row.specifiers or ""
    return entity.deprecated is not None or bool(_MARKED.search(words))


def judge_deprecation(judge: Judge, was: Member | Class, now: Member | Class) -> None:
    is_known = judge.old.site.coverage_of(Fact.DEPRECATIONS).status != Status.UNKNOWN
    is_blind = [side.snapshot.has(IGNORES_DEPRECATED_ATTRIBUTE) for side in (judge.old, judge.new)]
    is_known &= is_blind != [True, False]
    if is_deprecated(now) and not is_deprecated(was):
        judge.say(
            Rule.DEPRECATED, was, now, replacement=advised(now.deprecated), uncertain=not is_known
        )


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


def judge_header(judge: Judge, was: Member | Class, now: Member | Class) -> None:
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
        judge.say(Rule.REMOVED, was, None, replacement=judge.successors.of_member(was))
        return
    named = re.match(r"[\s(:]*([\w:]*)", macro.declared.value or "")
    target = named[1] if named else ""
    calls = [m for home in judge.new.visible(was.scope, target) for m in judge.new.named(*home)]
    is_call = (was.declared.args or "").startswith("(")
    if macro.declared.args:
        fits = is_call and len(was.parsed.parameters) == len(macro.parsed.parameters)
    else:
        fits = not is_call or any(call.parsed.key == was.parsed.key for call in calls)
    rule = Rule.NOW_AN_ALIAS if fits else Rule.PARAMETERS_CHANGED
    judge.say(rule, was, macro, replacement=target if calls else None, uncertain=not fits)


def _macro_for(library: Library, member: Member) -> Member | None:
    return next(iter(library.named(MACROS, member.short_name)), None)
