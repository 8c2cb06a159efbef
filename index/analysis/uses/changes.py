"""Keeps the changes that a user's code touches, each with its lines."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from doxygen_to_sqlite.analysis.compare.compat.judge import Finding, Judge, Usage
from doxygen_to_sqlite.analysis.model import Class, Entity, File, Member
from doxygen_to_sqlite.analysis.uses.finder import Finder, Occurrence
from doxygen_to_sqlite.analysis.uses.names import Names
from doxygen_to_sqlite.analysis.uses.project import ProjectFile
from doxygen_to_sqlite.domain.declaration import PURE
from doxygen_to_sqlite.domain.names import plain
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_arguments
from doxygen_to_sqlite.domain.source_code import words_in
from doxygen_to_sqlite.domain.verdicts import Change, Rule, Use, Verdict

_OF_DERIVED_CLASSES = (Rule.MADE_ABSTRACT, Rule.OVERRIDES_BROKEN, Rule.MADE_FINAL)
_SPOILS_A_DECLARATION = (
    Rule.TYPE_CHANGED,
    Rule.MADE_SCOPED,
    Rule.REMOVED,
    Rule.TAG_REMOVED,
    Rule.HEADER_CHANGED,
)
_CONSTANT_CONTEXT = re.compile(
    r"\bconst(?:expr|eval|init)\b|(?:\b(?:static_assert|case|enum)\b|[<\[])[^;]*$"
)
_ELEMENT = re.compile(r"(?<!_ptr)(?<!make_unique)(?<!make_shared)<[\w:\s,]*$")
_CONDITION = re.compile(r"\s*#\s*(?:el)?if|.*\bdefined\b|\s*(?:&&|\|\|)")


def keep_used(judge: Judge, sources: Sequence[ProjectFile]) -> dict[Change, Finding]:
    rules = _Rules(judge)
    lines: dict[Change, dict[tuple[str, int], bool]] = defaultdict(dict)
    for source in sources:
        finder = Finder(source, rules.names)
        for change, finding in judge.changes.items():
            for line, is_doubtful in rules.lines(finder, finding):
                known = lines[change]
                known[source.path, line] = known.get((source.path, line), True) and is_doubtful
    return {
        replace(change, uses=tuple(Use(*place, found[place]) for place in sorted(found))): finding
        for change, finding in judge.changes.items()
        if (found := lines.get(change))
    }


class _Rules:
    """Which uses of a thing each sort of change affects."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._old = judge, judge.old
        self.names, self._new_names = Names(judge.old), Names(judge.new)

    @cached_property
    def _mentioning(self) -> dict[str, list[Member]]:
        """The old members, by the words of their types."""
        found = defaultdict(list)
        for member in self._old.snapshot.members:
            if member.protection != "private":
                for word in words_in(f"{member.declared.type} {member.declared.args}"):
                    found[word].append(member)
        return found

    def lines(self, finder: Finder, finding: Finding) -> Iterator[tuple[int, bool]]:
        if isinstance(finding.was, File):
            yield from ((line, False) for line in finder.includes(finding.was))
        elif finding.rule != Rule.ADDED:
            for place, is_doubtful in self._hits(finder, finding):
                yield finder.source.line_at(place), is_doubtful

    def _hits(self, finder: Finder, finding: Finding) -> Iterator[Occurrence]:
        rule, entity = finding.rule, finding.was or finding.now
        assert entity
        key = entity.scope if isinstance(entity, Member) else plain(entity.name)
        if finding.usage == Usage.COPY:
            holders = finder.holders_of(key)
            yield from finder.whole_objects(finder.family(key, False) | holders)
            yield from (hit for hit in finder.uses(self._old.classes[key]) if _is_held(finder, hit))
            return
        if rule in _OF_DERIVED_CLASSES and key in self._old.classes:
            heirs = finder.family(key) - self.names.of_family(key)
            if rule == Rule.MADE_ABSTRACT and isinstance(entity, Member):
                for other in self._judge.new.anywhere(entity.short_name):  # it may be done for them
                    if other.declared.virtualness != PURE and other.scope != key:
                        heirs -= finder.family(other.scope)
            yield from finder.user_classes(heirs)
            if rule == Rule.MADE_FINAL or (not heirs and _is_same_call(finding)):
                is_abstract = rule == Rule.MADE_ABSTRACT
                yield from finder.user_classes(finder.family(key, False) if is_abstract else ())
                return
        hits = [
            hit
            for hit in self._direct(finder, finding, entity)
            if self._is_hit(finder, finding, hit)
        ]
        yield from hits
        if rule.verdict == Verdict.SOURCE:
            is_type = isinstance(entity, Class) or entity.kind in ("typedef", "enum")
            for hit in hits if rule in _SPOILS_A_DECLARATION or not is_type else ():
                yield from finder.results_of(hit, is_type)
            yield from self._indirect(finder, finding, entity, key)

    def _direct(self, finder: Finder, finding: Finding, entity: Entity) -> Iterator[Occurrence]:
        if finding.was or not isinstance(entity, Member):
            yield from finder.uses(entity)
            return
        # Something new breaks the uses of what it competes with, or of what was implicit.
        namesakes = self._old.named(entity.scope, entity.short_name)
        for old in namesakes or self._old.inherited(entity.scope, entity.short_name):
            yield from finder.uses(old)
        class_ = self._old.classes.get(entity.scope)
        if class_ and not namesakes and finding.rule != Rule.NAME_HIDDEN:
            yield from finder.user_classes(finder.family(class_.key, False))
            if entity.short_name.startswith("operator"):
                yield from finder.whole_objects(finder.family(class_.key))

    def _is_hit(self, finder: Finder, finding: Finding, hit: Occurrence) -> bool:
        source, rule, was = finder.source, finding.rule, finding.was
        word = re.match(r"\w*", source.code[hit.place : hit.place + 200])
        is_qualifier = source.after(hit.place + len(word[0] if word else "")).startswith("::")
        if finding.usage == Usage.TAG:
            return bool(re.search(r"\b(struct|union)\s+(\w*::)*$", source.text_before(hit.place)))
        if rule == Rule.NO_LONGER_CONSTANT and isinstance(was, Member) and was.declared.is_callable:
            return bool(_CONSTANT_CONTEXT.search(source.text_before(hit.place, 600)))
        if rule == Rule.NO_LONGER_A_MACRO:
            return bool(_CONDITION.match(source.line_round(hit.place)))
        if rule == Rule.HEADER_CHANGED and finding.now:
            seen = set().union(*map(self._new_names.included_by, source.visible_includes))
            return seen.isdisjoint(self._judge.new.headers_of(finding.now))
        if rule == Rule.MADE_SCOPED and isinstance(was, Member) and was.enum:
            return source.before(hit.place).word != was.enum.short_name
        return not (is_qualifier and rule in (Rule.NOW_A_NAMESPACE, Rule.MADE_SCOPED))

    def _indirect(
        self, finder: Finder, finding: Finding, entity: Entity, key: str
    ) -> Iterator[Occurrence]:
        """The uses of other things, which are written as before but depend on this one."""
        rule, others = finding.rule, []
        is_constructor = isinstance(entity, Member) and entity.short_name == bare_name(key)
        if isinstance(entity, Class) and rule in (Rule.REMOVED, Rule.TYPE_CHANGED):
            is_named = any(finder.family(key) & seen.places.keys() for seen in finder.source.seen)
            others = [
                m for m in self._old.members_of(key) if is_named and m.protection != "private"
            ]
        elif isinstance(entity, Class) and rule in (Rule.BASE_REMOVED, Rule.ACCESS_NARROWED):
            yield from (Occurrence(place, True) for _, place in finder.objects(finder.family(key)))
        elif entity.kind in ("typedef", "enum") and rule in (Rule.TYPE_CHANGED, Rule.MADE_SCOPED):
            others = self._mentioning[name := bare_name(entity.name)]
            meant = self._old.types.of(key, name)
            others = [other for other in others if self._old.types.of(other.scope, name) == meant]
            if rule == Rule.MADE_SCOPED:  # only where one is given out, as it may be for a number
                others = [other for other in others if name in words_in(other.declared.type or "")]
        elif is_constructor and isinstance(entity, Member):
            if not (finding.was and entity.parsed.required):  # the default constructor is gone
                yield from finder.user_classes(finder.holders_of(key))
            yield from self._implicit_constructions(finder, entity, key)
        for other in others:
            if split_arguments(other.short_name)[0] in finder.places:
                yield from (Occurrence(hit.place, True) for hit in finder.uses(other))

    def _implicit_constructions(
        self, finder: Finder, member: Member, key: str
    ) -> Iterator[Occurrence]:
        """As in `draw({1, 2})`, or `return {1, 2}` in a function that gives the class."""
        source, names = finder.source, finder.family(key, False)
        takers = (other for name in self.names.of_class(key) for other in self._mentioning[name])
        for other in (other for other in takers if other.short_name in finder.places):
            for hit in finder.uses(other) if other.scope != key else ():
                statement = source.code[hit.place : hit.place + 400].partition(";")[0]
                braces = (
                    hit.place + found.start()
                    for found in re.finditer(r"(?<=[(,=])\s*\{", statement)
                )
                if any(finder.fits(member, source.code.index("{", place)) for place in braces):
                    yield Occurrence(hit.place, True)
        for place in finder.places.get("return", ()) if names & source.places.keys() else ():
            is_list = source.after(place + len("return"))[:1] == "{"
            if is_list and finder.fits(member, source.code.index("{", place)):
                yield Occurrence(place, True)


def _is_same_call(finding: Finding) -> bool:
    was, now = finding.was, finding.now
    if not (isinstance(was, Member) and isinstance(now, Member)):
        return True
    return was.declared.type == now.declared.type


def _is_held(finder: Finder, hit: Occurrence) -> bool:
    """As a container's element, which it may copy."""
    return bool(_ELEMENT.search(finder.source.text_before(hit.place)))
