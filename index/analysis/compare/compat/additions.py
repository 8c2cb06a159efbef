"""Judges a new overload, which can break old code by competing with others or by hiding them."""

from collections import defaultdict
from functools import cached_property

from doxygen_to_sqlite.analysis.compare.compat.conversions import converts
from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.compare.compat.resolution import resolve
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.domain.declaration import PURE
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.signatures.splitting import bare_name
from doxygen_to_sqlite.domain.signatures.types import Type
from doxygen_to_sqlite.domain.verdicts import Rule


class Additions:
    """For the old and the new overloads of one name."""

    def __init__(self, judge: Judge, old: list[Overload], new: list[Overload]) -> None:
        self._judge, self._old, self._new = judge, old, new

    def rule_for(self, now: Overload) -> Rule:
        is_cpp = now.language == Language.CPP
        was_pure = (base.declared.virtualness == PURE for base in now.overridden)
        if now.declared.virtualness == PURE and not any(was_pure):
            return Rule.MADE_ABSTRACT
        rule = self._first_constructor(now) if now.is_constructor and not self._old else None
        if is_cpp and (now.copies or now.is_destructor):
            rule = rule if rule == Rule.CONSTRUCTION_CHANGED else self._special(now)
        elif now.is_conversion and "explicit" in now.marks:
            was_implicit = converts(Type(now.member.scope), now.result(), self._judge.old)
            rule = Rule.MADE_EXPLICIT if was_implicit else None
        if is_cpp:
            rule = rule or self._rivalry(now) or self._hiding(now)
        return rule or (Rule.VIRTUAL_TABLE_CHANGED if is_cpp and now.takes_a_slot else Rule.ADDED)

    def _special(self, now: Overload) -> Rule | None:
        """It takes the place of one that the compiler wrote."""
        is_closed = now.member.protection != "public" or "= delete" in now.marks
        if now.copies and (is_closed or now.copies == "&&"):
            return Rule.ADDED  # what it takes away is judged with all else that decides on copies
        if is_closed:
            return Rule.DELETED if "= delete" in now.marks else Rule.ACCESS_NARROWED
        return None if "= default" in now.marks or now.takes_a_slot else Rule.CALLS_REDIRECTED

    def _first_constructor(self, now: Overload) -> Rule | None:
        if not self._has_default_constructor(now.member.scope):
            return Rule.CONSTRUCTION_CHANGED if self._had_implicit_one(now.member.scope) else None
        has_body = "= default" not in now.marks and now.language == Language.CPP
        return Rule.CALLS_REDIRECTED if has_body and not now.required else None

    def _has_default_constructor(self, key: str) -> bool:
        """A protected one will do for an abstract class."""
        is_abstract = any(m.declared.virtualness == PURE for m in self._judge.old.members_of(key))
        allowed = ("public", "protected") if is_abstract else ("public",)
        found = [new for new in self._new if not new.required and new.member.protection in allowed]
        return bool(found) and "= delete" not in found[0].marks

    def _had_implicit_one(self, key: str) -> bool:
        """The compiler writes none for a class with a reference, or a base that needs arguments."""
        old = self._judge.old
        fields = (m for m in old.fields(key).values() if m.value is None)
        types = [*map(old.types.type_of, fields), *map(Type, old.ancestors(key))]
        held = (type_.name for type_ in types if not type_.suffix)
        made = ([Overload(old, m) for m in old.named(name, bare_name(name))] for name in held)
        needs_arguments = any(found and all(o.required for o in found) for found in made)
        return not needs_arguments and not any(type_.reference for type_ in types)

    @cached_property
    def _old_by_arguments(self) -> dict[tuple[Type, ...], list[Overload]]:
        found = defaultdict(list)
        for was in self._old:
            is_open = was.member.protection != "private" and "= delete" not in was.marks
            for count in range(was.required, len(was.types) + 1) if is_open else ():
                found[tuple(type_.value for type_ in was.types[:count])].append(was)
        return found

    def _rivalry(self, now: Overload) -> Rule | None:
        """Whether calls with the very types that an old overload declares now fit this one too."""
        is_template = now.member.template_parameters is not None
        if now.declared.kind == "using":
            return None
        for count in range(now.required, len(now.types) + 1):
            types = now.types[:count]
            for was in self._old_by_arguments.get(tuple(type_.value for type_ in types), ()):
                pairs = list(zip(was.types, types, strict=False))
                if any("&&" in (a.reference, b.reference) for a, b in pairs):
                    continue
                if is_template and was.member.template_parameters is not None:
                    continue  # a constraint may tell them apart
                references = [a for a, b in pairs if a != b and a.reference and b.reference]
                if was.qualifiers == now.qualifiers and not references:
                    if not resolve(was, self._new, count).rival:
                        continue  # the old one is gone too
                    return None if is_template else Rule.MADE_AMBIGUOUS
                if was.qualifiers > now.qualifiers or any(a.is_read_only for a in references):
                    return Rule.CALLS_REDIRECTED
        return None

    def _hiding(self, now: Overload) -> Rule | None:
        is_special = now.is_constructor or bool(now.copies)
        namesakes = self._judge.new.named(now.member.scope, now.member.short_name)
        is_special = is_special or any(member.kind == "using" for member in namesakes)
        if self._old or is_special or not now.member.in_class or not self._hidden:
            return None
        if not self._takes_all_hidden_calls:
            return Rule.NAME_HIDDEN
        return None if now.overridden else Rule.CALLS_REDIRECTED

    @cached_property
    def _hidden(self) -> list[Overload]:
        old, member = self._judge.old, self._new[0].member
        above = old.inherited(member.scope, member.short_name)
        return [Overload(old, other) for other in above if other.category == "function"]

    @cached_property
    def _takes_all_hidden_calls(self) -> bool:
        by_key = {new.key(True): [new] for new in self._new}
        hidden = (was for was in self._hidden if "= delete" not in was.marks)
        return all(resolve(was, by_key.get(was.key(True), self._new)).reached for was in hidden)
