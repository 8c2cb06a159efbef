"""Judges the bases that a class gained or lost."""

import re

from ....domain.declaration import PURE
from ....domain.names import plain
from ....domain.signatures.splitting import bare_name, split_arguments
from ....domain.verdicts import Rule
from ...model.inheritance import ACCESS
from ..base_changes import BaseChange, base_changes
from ..library import Library
from ..snapshot import NamedBase
from .classes import is_reordered
from .judge import Judge

_FORBIDS_COPIES = re.compile(r"(?:non?|not|un)_?copy", re.I)
_GIVE_TYPEDEFS = ("iterator", "unary_function", "binary_function")  # in `std`


def judge_bases(judge: Judge) -> None:
    for change in base_changes(judge.pairing):
        key = plain(change.class_name)
        if not change.is_sure:
            judge.cannot_tell.add(f"the bases of {change.class_name}")
        elif (was := judge.old.classes.get(key)) and (now := judge.new.classes.get(key)):
            rule, uncertain = _base_change(judge, key, change)
            written = _written(change.old), _written(change.new)
            judge.record_change(rule, was, now, uncertain=uncertain, detail=written)
    for key in judge.old.classes.keys() & judge.new.classes.keys():
        old, new = (side.base_order(key) for side in (judge.old, judge.new))
        if is_reordered(old, new) and sum(not _is_empty(judge.new, base) for base in old) > 1:
            detail = (", ".join(old), ", ".join(new))
            judge.record_change(
                Rule.LAYOUT_CHANGED, judge.old.classes[key], judge.new.classes[key], detail=detail
            )


def _written(base: NamedBase | None) -> str | None:
    if not base:
        return None
    virtual = "virtual" if base.edge.is_virtual else None
    return " ".join(filter(None, ("base", base.edge.protection, virtual, base.written)))


def _base_change(judge: Judge, key: str, change: BaseChange) -> tuple[Rule, bool]:
    """Returns the rule for a changed base, and whether it is uncertain."""
    old, new, fields = change.old, change.new, change.fields
    if old and new:
        if "protection" in fields and ACCESS[new.edge.protection] > ACCESS[old.edge.protection]:
            return Rule.RELAXED if is_only_a_helper(judge.old, old) else Rule.ACCESS_NARROWED, False
        if not fields:  # another instance of the template, or another spelling
            is_same = _meanings(judge.old, key, old) <= _meanings(judge.new, key, new)
            is_hidden = old.edge.protection == "private" or is_only_a_helper(judge.old, old)
            return (Rule.RELAXED, False) if is_same or is_hidden else (Rule.BASE_REMOVED, True)
        return (Rule.LAYOUT_CHANGED if "is_virtual" in fields else Rule.RELAXED), False
    if old:
        if _is_still_a_base(judge, key, old) or is_only_a_helper(judge.old, old):
            return Rule.RELAXED, False  # what now stands between them is judged as a new base
        if old.edge.protection == "private":
            return Rule.LAYOUT_CHANGED, False
        are_all_known = judge.new.classes.keys() >= {*judge.new.ancestors(key)}
        return Rule.BASE_REMOVED, old.edge.protection is None or not are_all_known
    assert new
    had = {key, *judge.old.ancestors(key)}
    fresh = [
        base for base in (plain(new.name), *judge.new.ancestors(plain(new.name))) if base not in had
    ]
    if any("copy" in base.lower() for base in fresh) and not judge.old.compiled.compiling:
        return Rule.CONSTRUCTION_CHANGED, True  # such as boost::noncopyable
    if not all(base in judge.new.classes for base in fresh):
        return Rule.LAYOUT_CHANGED, True
    family = [m for scope in (key, *judge.new.ancestors(key)) for m in judge.new.members_of(scope)]
    done = {member.short_name for member in family if member.declared.virtualness != PURE}
    known = {m.short_name for scope in had for m in judge.old.members_of(scope)}
    pure = {m.short_name for m in family if m.scope in fresh and m.short_name[:1] != "~"}
    if pure - done - known:
        return Rule.MADE_ABSTRACT, False
    are_empty = all(_is_empty(judge.new, base) for base in fresh)
    return Rule.ADDED if are_empty else Rule.LAYOUT_CHANGED, False


def _is_empty(library: Library, key: str) -> bool:
    """Tells whether a class is known to have no field and no virtual method."""
    virtual = (m.is_declared_virtual for m in library.members_of(key))
    return key in library.classes and not library.fields(key) and not any(virtual)


def forbids_copies(base: NamedBase) -> bool:
    return bool(_FORBIDS_COPIES.search(bare_name(base.name)))


def is_only_a_helper(library: Library, base: NamedBase) -> bool:
    """Tells whether a base gives a class nothing to call, so that users do not convert to it."""
    key = plain(base.name)
    names = {member.short_name.lstrip("~") for member in library.members_of(key)}
    is_special = "operator=" in names and names <= {bare_name(key), "operator="}
    is_named_so = forbids_copies(base) or bare_name(key) in _GIVE_TYPEDEFS
    is_named_so &= names <= {bare_name(key), "operator="}
    return not library.ancestors(key) and bool(is_special or is_named_so)


def _meanings(library: Library, key: str, base: NamedBase) -> set[str]:
    """Returns the types that a base's spellings stand for, with typedefs followed."""
    return {library.types.read(key, written).name for written in base.instances}


def _is_still_a_base(judge: Judge, key: str, old: NamedBase) -> bool:
    """Tells whether a lost base remains under another name, or through another base."""
    meant = {split_arguments(name)[0] for name in _meanings(judge.old, key, old)}
    now = set(judge.new.ancestors(key))
    for base in judge.new.snapshot.bases.get(key, {}).values():
        now.update(split_arguments(name)[0] for name in _meanings(judge.new, key, base))
    now.update(*(judge.new.ancestors(name) for name in list(now)))
    return plain(old.name) in now or all({name, bare_name(name)} & now for name in meant)
