"""Judges a function that is new, which can still get in the way of old code."""

from ....domain.declaration import PURE
from ....domain.languages import Language
from ....domain.verdicts import Rule
from ..overloads import Overload
from .bases import forbids_copies
from .judge import Judge


def judge_addition(judge: Judge, now: Overload, old: list[Overload], new: list[Overload]) -> None:
    """Judges one new function, given the old and the new overloads of its name."""
    is_cpp, member = now.language == Language.CPP, now.member
    was_pure = (base.declared.virtualness == PURE for base in now.overridden)
    if now.declared.virtualness == PURE and not any(was_pure):
        judge.record_change(Rule.MADE_ABSTRACT, None, member)
        return
    inherited = judge.old.inherited(member.scope, member.short_name) if is_cpp and not old else []
    hidden = [Overload(judge.old, other) for other in inherited if other.category == "function"]
    is_closed = member.protection not in (None, "public") or now.is_deleted
    is_special = is_cpp and (now.copies or now.is_destructor)
    if is_cpp and now.takes_a_slot:
        harmless = Rule.VIRTUAL_TABLE_CHANGED
    elif is_cpp and not is_closed and _takes_old_calls(now, old, hidden):
        harmless = Rule.CALLS_REDIRECTED
    else:
        harmless = Rule.ADDED
    bases = judge.old.snapshot.bases.get(member.scope, {}).values()
    if is_closed and now.copies and any(forbids_copies(base) for base in bases):
        suspect = harmless
    elif is_special and is_closed:
        suspect = Rule.DELETED if now.is_deleted else Rule.ACCESS_NARROWED
    elif now.is_constructor and not old and all(o.required or o.is_deleted for o in new):
        suspect = Rule.CONSTRUCTION_CHANGED  # the default constructor was implicit
    elif is_cpp and now.copies == "&&" and not any(other.copies == "&" for other in new):
        suspect = Rule.CONSTRUCTION_CHANGED
    elif is_cpp and any(_are_rivals(was, now) for was in old):
        suspect = Rule.MADE_AMBIGUOUS
    elif not now.is_using and _keys(hidden) - _keys(new):
        suspect = harmless if any(o.is_using for o in new) else Rule.NAME_HIDDEN
    else:
        suspect = harmless
    is_unsure = suspect != harmless and is_cpp
    judge.record_change(suspect, None, member, uncertain=is_unsure, otherwise=harmless)


def _keys(overloads: list[Overload]) -> set[object]:
    return {overload.key(resolves=True) for overload in overloads}


def _takes_old_calls(now: Overload, old: list[Overload], hidden: list[Overload]) -> bool:
    """Tells whether rebuilt code calls the new function in the place of something else."""
    if now.copies == "&" or now.is_destructor or (now.is_constructor and not (old or now.required)):
        return "= default" not in now.marks  # the compiler wrote one before
    is_twin = any(was.types == now.types and was.qualifiers > now.qualifiers for was in old)
    return is_twin or bool(hidden and not now.overridden)


def _are_rivals(was: Overload, now: Overload) -> bool:
    """Tells whether one call can have the very types that each of the two declares."""
    shared = min(len(was.types), len(now.types))
    old, new = ([type_.value for type_ in side.types[:shared]] for side in (was, now))
    moves = any(type_.reference == "&&" for type_ in (*was.types, *now.types))
    pairs = zip(was.types, now.types, strict=False)
    is_alike = old == new and was.qualifiers == now.qualifiers and not (moves or now.is_template)
    is_alike &= all(a == b or not (a.reference and b.reference) for a, b in pairs)
    return is_alike and max(was.required, now.required) <= shared
