"""Judges the overloads of one name."""

from difflib import SequenceMatcher

from doxygen_to_sqlite.analysis.compare.compat.additions import Additions
from doxygen_to_sqlite.analysis.compare.compat.common import judge_deprecation, judge_gone
from doxygen_to_sqlite.analysis.compare.compat.conversions import converts, is_known
from doxygen_to_sqlite.analysis.compare.compat.function_pairs import judge_pair
from doxygen_to_sqlite.analysis.compare.compat.judge import Judge
from doxygen_to_sqlite.analysis.compare.compat.resolution import resolve
from doxygen_to_sqlite.analysis.compare.overloads import Overload, is_conversion
from doxygen_to_sqlite.analysis.model import Member
from doxygen_to_sqlite.domain.declaration import PURE
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_arguments
from doxygen_to_sqlite.domain.signatures.types import Type
from doxygen_to_sqlite.domain.verdicts import Rule
from doxygen_to_sqlite.parse.source.interface import C_LINKAGE

_MOST_TRIED = 50


def judge_functions(judge: Judge, before: list[Member], after: list[Member], scope: str) -> None:
    """`scope` is that of the new ones."""
    old, new, same, gone, added = judge.pairing.overloads(before, after)
    for was, now in same:
        judge_pair(judge, was, now, new[:_MOST_TRIED])
    if not len(gone) == len(added) == 1:
        gone = [was for was in gone if judge.is_absent(was.member, judge.new)]
    successors: set[Overload] = set()
    for number, was in enumerate(gone):
        is_hidden = was.declared.protection == "private" and not was.is_virtual
        if "= delete" in was.marks or is_hidden or was.declared.kind == "using":
            continue
        # Among very many, only the new overloads at about the same place in the list are tried.
        start = max(number * len(added) // len(gone) - _MOST_TRIED // 2, 0)
        is_partial = len(new) > _MOST_TRIED
        tried = (added[start : start + _MOST_TRIED] or new[:_MOST_TRIED]) if is_partial else new
        loss = _Loss(judge, was, scope, tried, is_partial)
        successors.update(loss.judge([now for now in tried if now in added], len(gone) == 1))
    additions = Additions(judge, old, new)
    for now in added:
        if now not in successors and judge.is_absent(now.member, judge.old):
            judge.say(additions.rule_for(now), None, now.member)


class _Loss:
    """An old overload that has no twin."""

    def __init__(
        self, judge: Judge, was: Overload, scope: str, new: list[Overload], is_partial: bool
    ) -> None:
        self._judge, self._was, self._member, self._scope = judge, was, was.member, scope
        self._own = [now for now in new if now.declared.kind != "using"]
        self._usings = [
            m for m in judge.new.named(scope, was.member.short_name) if m.kind == "using"
        ]
        self._is_partial = is_partial

    def judge(self, added: list[Overload], is_alone: bool) -> list[Overload]:
        """Returns those that took its place."""
        judge, was, member = self._judge, self._was, self._member
        if was.declared.template_parameters == "":  # a specialisation
            judge.say(Rule.NOW_IMPLICIT, member, None)
            return []
        reached, rival = resolve(was, [*self._own, *self._inherited(), *self._other_operators()])
        if reached and not (was.copies and not reached[0].copies):
            self._judge_redirected(reached)
            return reached
        if rival:
            judge.say(Rule.MADE_AMBIGUOUS, member, rival.member)
            return [rival]
        if self._judge_special() or self._judge_conversion():
            return []
        if not (now := _most_like(was, added, is_alone)):
            left = [
                o.member
                for o in self._own
                if o.member.protection != "private" and "= delete" not in o.marks
            ]
            if left:  # we do not know which types a template was used with
                is_unsure = self._is_partial or any("$" in t.name[:1] for t in was.types)
                advice = judge.successors.advised_by(member)
                judge.say(
                    Rule.REMOVED, member, None, uncertain=is_unsure, replacement=advice, left=left
                )
            else:
                judge_gone(judge, member)
            return []
        doubts = (not is_known(t, judge.new) for t in set(was.types) ^ set(now.types))
        rule = Rule.QUALIFIER_NARROWED if was.types == now.types else Rule.PARAMETERS_CHANGED
        is_count = now.required > was.required or len(now.types) < len(was.types)
        judge.say(rule, member, now.member, uncertain=not is_count and any(doubts))
        judge_deprecation(judge, member, now.member)
        return [now]

    def _inherited(self) -> list[Overload]:
        new, name = self._judge.new, self._member.short_name
        if not self._member.in_class:
            homes = (new.visible(self._scope, f"{m.declared.type}::{name}") for m in self._usings)
            above = [member for places in homes for home in places for member in new.named(*home)]
        elif self._was.is_constructor:
            above = new.inherited_constructors(self._scope)
        else:
            above = new.inherited(self._scope, name) if self._usings or not self._own else []
        return [Overload(new, m) for m in above[:_MOST_TRIED] if m.category == "function"]

    def _other_operators(self) -> list[Overload]:
        """An operator can move between a class and a namespace, and is still found."""
        was, new = self._was, self._judge.new
        operands = [*was.object, *was.types]
        if not was.is_operator or not operands:
            return []
        holder = operands[0].name.partition("<")[0]
        names = [type_.name.partition("<")[0] for type_ in operands]
        homes = {"", holder, *(name.rpartition(".")[0] for name in names)} - {self._scope}
        found = (m for home in sorted(homes) for m in new.named(home, self._member.short_name))
        found = (m for m in found if m.category == "function")
        return [Overload(new, member) for member in found][:_MOST_TRIED]

    def _judge_redirected(self, reached: list[Overload]) -> None:
        judge, was, member, now = self._judge, self._was, self._member, reached[0]
        is_heir = was.has_object == now.has_object and now.member.scope != self._scope
        is_heir &= member.in_class and now.member.in_class
        is_same_slot = is_heir and was.key(True) == now.key(True) and now.is_virtual
        if was.can_be_overridden and was.language != Language.PYTHON and not is_same_slot:
            judge.say(Rule.OVERRIDES_BROKEN, member, now.member)
            return
        if is_heir:
            judge.say(Rule.NOW_INHERITED, member, now.member, replacement=now.member.name)
            if now.declared.virtualness == PURE != was.declared.virtualness:
                judge.say(Rule.MADE_ABSTRACT, member, now.member)
        else:
            judge.say(
                Rule.RELAXED if _is_one_symbol(was, now) else Rule.SIGNATURE_CHANGED,
                member,
                now.member,
            )
        judge_pair(judge, was, now, is_twin=False)

    def _judge_special(self) -> bool:
        """Whether it is one that the compiler may write."""
        judge, was, member = self._judge, self._was, self._member
        is_default = was.is_constructor and not was.types and not self._own
        if not (was.copies or was.is_destructor or is_default):
            return False
        if was.is_destructor and was.can_be_overridden and not self._is_virtual_above():
            judge.say(Rule.OVERRIDES_BROKEN, member, None)
        elif not was.is_destructor and not judge.visibility.shows_private_of(
            judge.new, self._scope
        ):
            judge.say(Rule.REMOVED, member, None, uncertain=True)  # or it is now private
        else:
            judge.say(Rule.RELAXED if "= default" in was.marks else Rule.NOW_IMPLICIT, member, None)
        return True

    def _is_virtual_above(self) -> bool:
        new = self._judge.new
        return any(
            base not in new.snapshot.classes  # such as std::exception
            or any(Overload(new, m).is_virtual for m in new.named(base, f"~{bare_name(base)}"))
            for base in new.ancestors(self._scope)
        )

    def _judge_conversion(self) -> bool:
        """Whether it converts between two types, as something else now does."""
        was, new = self._was, self._judge.new
        is_kept = was.is_conversion and converts(Type(self._scope), was.result(), new)
        if was.is_constructor and len(was.types) == 1:
            source = new.members_of(split_arguments(was.types[0].name)[0])
            is_kept = any(
                split_arguments(now.result().name)[0] == self._scope
                and ("explicit" in was.marks or "explicit" not in now.marks)
                for now in (Overload(new, member) for member in source if is_conversion(member))
            )
        if is_kept:
            self._judge.say(Rule.SIGNATURE_CHANGED, self._member, None)
        return is_kept


def _is_one_symbol(was: Overload, now: Overload) -> bool:
    """A C function's symbol has no types in it, and all pointers are passed alike."""

    def passed(overload: Overload) -> list[Type | None]:
        return [None if type_.suffix else type_ for type_ in (*overload.types, overload.result())]

    return C_LINKAGE in was.marks & now.marks and passed(was) == passed(now)


def _most_like(was: Overload, added: list[Overload], is_alone: bool) -> Overload | None:
    def likeness(now: Overload) -> float:
        old, new = ([f"{p.type} {p.name}" for p in o.parameters[:20]] for o in (was, now))
        return SequenceMatcher(None, " ".join(old).split(), " ".join(new).split()).ratio()

    added = [now for now in added if not now.copies and "= delete" not in now.marks]
    best = max(added, key=likeness, default=None)
    return best if best and ((is_alone and len(added) == 1) or likeness(best) >= 0.5) else None
