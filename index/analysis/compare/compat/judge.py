"""Collects the changes that the rules find."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ....domain.languages import Language
from ....domain.names import plain, tidy
from ....domain.signatures.splitting import split_scope
from ....domain.verdicts import Change, Rule, Verdict
from ...model import Class, Entity, File, Member
from ..library import Library, outer
from ..pairing import Pairing
from .successors import Successors

NATIVE = (Language.CPP, Language.OBJECTIVE_C, Language.FORTRAN)
_INTERPRETED = (Language.PYTHON, Language.PHP)
_NATIVE_ONLY = (Rule.LAYOUT_CHANGED, Rule.VIRTUAL_TABLE_CHANGED, Rule.INLINING_CHANGED)
_MOST_LEFT = 10
_INTERNAL = re.compile(r"\b_*(?:details?|priv(?:ate)?|internals?|impl)_*\b", re.I)


class Finding(NamedTuple):
    """Ties a change to the things that it is about."""

    rule: Rule
    was: Entity | None
    now: Entity | None
    otherwise: Rule | None = None  # the rule that applies if a compiler accepts the old uses


class Judge:
    """Holds the two releases, the changes found so far, and what cannot be told."""

    def __init__(self, pairing: Pairing, is_excluded: Callable[[str], bool]) -> None:
        self.pairing, self.old, self.new = pairing, pairing.old, pairing.new
        self.visibility = pairing.visibility
        self.successors = Successors(self.old, self.new)
        self.changes: dict[Change, Finding] = {}
        self.removed: set[Entity] = set()
        self.cannot_tell: set[str] = set()
        self.maybe_removed: set[str] = set()  # those of them whose absence nothing explains
        self.is_excluded = is_excluded
        self._namespaces = {
            plain(namespace.name)
            for side in (self.old, self.new)
            for namespace in side.model.namespaces
        }

    def record_change(
        self,
        rule: Rule,
        was: Entity | None,
        now: Entity | None,
        *,
        uncertain: bool = False,
        replacement: str | None = None,
        detail: tuple[str | None, str | None] | None = None,
        name: str | None = None,
        cause: str | None = None,
        umbrella: str | None = None,
        otherwise: Rule | None = None,
        checked: bool = False,
        overloads_left: Sequence[Member] = (),
    ) -> None:
        """Records a change. `detail` replaces two declarations that do not show what changed."""
        entity, side = (was, self.old) if was else (now, self.new)
        assert entity
        file, language = entity if isinstance(entity, File) else entity.file, entity.language
        if self.is_left_out(entity, side, rule):
            return
        if not checked and self.visibility.rests_on_a_lost_page(was, now):
            self.cannot_tell.add(entity.name)
            return
        if language in _INTERPRETED and rule.verdict == Verdict.BINARY:
            rule = Rule.RELAXED
        old, new = detail or self._declarations(was, now)
        change = Change(
            verdict=rule.verdict,
            kind=rule.kind,
            name=name or entity.name,
            old=old,
            new=new,
            replacement=replacement,
            why=rule.why,
            uncertain=uncertain,
            checked=checked,
            file=file.name if file else None,
            group=_group_of(entity, side) or (side.snapshot.file(file.id) if file else None),
            cause=cause,
            umbrella=umbrella,
            overloads_left=tuple(tidy(m.signature) for m in overloads_left[:_MOST_LEFT]),
            old_url=was.url if was else None,
            new_url=now.url if now else None,
            old_row=_row_of(was, self.old),
            new_row=_row_of(now, self.new),
        )
        self.changes[change] = Finding(rule, was, now, otherwise)
        if rule == Rule.REMOVED:
            self.removed.add(entity)

    def with_successor(self, change: Change, now: Entity) -> Change:
        """Returns a change with `now` as its new side."""
        return replace(change, new=_written(now), new_url=now.url, new_row=_row_of(now, self.new))

    def is_left_out(self, entity: Entity, side: Library, rule: Rule) -> bool:
        """Tells whether a change is excluded, or is no concern of the library's users."""
        file = entity if isinstance(entity, File) else entity.file
        return (
            self.is_excluded(entity.name)
            or bool(file and self.is_excluded(file.name))
            or (entity.language not in NATIVE and rule in _NATIVE_ONLY)
            or (entity.language == Language.PYTHON and _is_private_by_name(entity.name))
            or self._is_internal(entity, side, rule)
        )

    def _declarations(
        self, was: Entity | None, now: Entity | None
    ) -> tuple[str | None, str | None]:
        """Returns both declarations as the pages have them, unless only the headers differ."""
        sides = (self.old.compiled, was), (self.new.compiled, now)
        old, new = (_written(entity and side.on_pages(entity)) for side, entity in sides)
        is_shown = old != new and (bool(old), bool(new)) == (bool(was), bool(now))
        return (old, new) if is_shown else (_written(was), _written(now))

    def _is_internal(self, entity: Entity, side: Library, rule: Rule) -> bool:
        """Tells whether a thing is in a private class, or is undocumented and named as internal."""
        key = entity.scope if isinstance(entity, Member) else plain(entity.name)
        if key in side.snapshot.classes and key not in side.classes and rule != Rule.ADDED:
            return True
        if side.compiled.on_pages(entity) and not (
            isinstance(entity, Member) and entity.row.from_listing
        ):
            return False
        internal_word = _INTERNAL.search(key)
        is_hidden = internal_word is not None and key[: internal_word.end()] not in self._namespaces
        is_global = isinstance(entity, Member) and not entity.in_class
        return is_hidden or (is_global and split_scope(entity.name)[1].startswith("_"))

    def is_absent(self, member: Member, lacking: Library) -> bool:
        """Tells whether a site that lacks a member would have shown it. If not, records a doubt."""
        is_sure = self.visibility.would_show(lacking, member)
        if not is_sure:
            self.record_doubt(member, lacking)
        return is_sure

    def record_doubt(self, entity: Class | Member, lacking: Library) -> None:
        """Records that only one site shows a thing, and that the other might not have shown it."""
        if self.is_excluded(entity.name) or (entity.file and self.is_excluded(entity.file.name)):
            return
        self.cannot_tell.add(entity.name)
        if lacking is self.new and not (
            self._is_internal(entity, self.old, Rule.REMOVED)
            or self.visibility.provably_hides(lacking, entity)
        ):
            self.maybe_removed.add(entity.name)

    def are_read_alike(self, was: Entity, now: Entity) -> bool:
        """Tells whether both come from the compiler, or from pages of one version of Doxygen."""
        compiled = {self.old.compiled.has(was), self.new.compiled.has(now)}
        return compiled == {True} or (compiled == {False} and self.visibility.is_one_version)

    def has_moved(self, was: Member, now: Member) -> bool:
        """Tells whether a member moved into or out of an inline namespace."""
        old, new = self.old.compiled.members, self.new.compiled.members
        are_compiled = was in old and now in new and was.scope == now.scope
        return are_compiled and old[was][1] != new[now][1]


def _written(entity: Entity | None) -> str | None:
    return tidy(entity.signature or entity.name) if entity else None


def _row_of(entity: Entity | None, side: Library) -> tuple[str, int] | None:
    stored = entity and side.compiled.on_pages(entity)
    return (stored.table, stored.id) if stored else None


def _group_of(entity: Entity, side: Library) -> str | None:
    """Returns the name of the outermost class round an entity."""
    class_ = entity.class_ if isinstance(entity, Member) and entity.in_class else entity
    if not isinstance(class_, Class):
        return None
    while around := side.snapshot.classes.get(outer(class_.key)):
        class_ = around
    return class_.name


def _is_private_by_name(name: str) -> bool:
    last = split_scope(name)[1]
    return last.startswith("_") and not last.endswith("__")
