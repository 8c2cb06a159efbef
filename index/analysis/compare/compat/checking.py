"""Chooses the probes, and corrects the verdicts by what the compiler made of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from ....domain.names import plain
from ....domain.signatures.splitting import bare_name
from ....domain.source_code import words_in
from ....domain.verdicts import Change, Rule, Verdict
from ...model import Class, Entity, Member
from ...model.members import MACROS
from ..library import Library, outer
from ..listings import tree_of
from .judge import Finding, Judge
from .probes import Probe, ProbeWriter
from .trials import Trial, errors_of, try_probes

# Only a probe of their own can refute these. The plain use speaks for all other rules.
_SPECIFIC = {
    *(Rule.OVERRIDES_BROKEN, Rule.MADE_FINAL, Rule.MADE_EXPLICIT, Rule.DEFAULT_REMOVED),
    *(Rule.BASE_REMOVED, Rule.MADE_SCOPED, Rule.NO_LONGER_CONSTANT, Rule.TYPE_CHANGED),
    *(Rule.MADE_ABSTRACT, Rule.TAG_REMOVED, Rule.HEADER_CHANGED),
}
_ENDS_A_CLASS = (Rule.REMOVED, Rule.TEMPLATE_CHANGED, Rule.NOW_A_NAMESPACE)
_RULE_BY_MESSAGE = {
    r"ambiguous": Rule.MADE_AMBIGUOUS,
    r"abstract": Rule.MADE_ABSTRACT,
    r"deleted": Rule.DELETED,
    r"private|protected|inaccessible": Rule.ACCESS_NARROWED,
    r"no (?:member|type)|not a member|not (?:been )?declared|undeclared|not name": Rule.REMOVED,
    r"incomplete": Rule.REMOVED,
    r"no matching|too (?:few|many) arg|cannot bind": Rule.PARAMETERS_CHANGED,
}


def check_with_compiler(judge: Judge) -> None:
    """Tries the probes, settles each of the judge's changes, and adds those that no rule saw."""
    trees = tree_of(judge.old.snapshot), tree_of(judge.new.snapshot)
    by_name = try_probes(list(_probes(judge)), *trees)
    findings, judge.changes = judge.changes, {}
    moves = _still_brought_in(
        judge, [f for f in findings.items() if f[1].rule == Rule.HEADER_CHANGED], by_name
    )
    for change, finding in findings.items():
        trials = [t for t in by_name.get(plain(change.name), []) if _is_about(t.probe, finding)]
        if finding.rule != Rule.HEADER_CHANGED:
            _settle(judge, change, finding, trials, plain(change.name) in by_name)
        elif not moves.get(change):
            is_tried = change in moves
            is_unsure = change.uncertain and not is_tried
            judge.changes[replace(change, checked=is_tried, uncertain=is_unsure)] = finding
    _record_failures(judge, by_name)


def _is_about(probe: Probe, finding: Finding) -> bool:
    """Tells whether a probe uses the changed thing. A class's own speak for its constructors."""
    owner = finding.was.class_ if isinstance(finding.was, Member) else None
    return finding.was in (None, probe.entity) or probe.entity is owner


def _compiles(library: Library, entity: Entity) -> bool:
    compiled = library.compiled
    return compiled.has(entity) and library.snapshot.file(entity.file_id) in compiled.compiling


def _probes(judge: Judge) -> Iterator[Probe]:
    """Yields the probes of all that compiles in the old release, and could in the new one."""
    old, new, writer = judge.old, judge.new, ProbeWriter(judge.old, judge.new)
    broken = set(new.compiled.headers) - new.compiled.compiling
    in_broken = {
        plain(e.name)
        for e in (*new.snapshot.members, *new.classes.values())
        if new.snapshot.file(e.file_id) in broken
    }
    changed_names = {
        f.now.short_name for f in judge.changes.values() if isinstance(f.now, Member) and not f.was
    }

    def is_wanted(entity: Class | Member) -> bool:
        is_sound = (
            old.snapshot.file(entity.file_id) not in broken and plain(entity.name) not in in_broken
        )
        return (
            _compiles(old, entity) and is_sound and not judge.is_left_out(entity, old, Rule.REMOVED)
        )

    # In a fixed order, as a compiler reports a fault of a template only for its first use.
    for scope in sorted(old.scopes.keys() - {MACROS}):
        for member in filter(is_wanted, old.members_of(scope)):
            is_private = member.protection == "private" and not member.is_declared_virtual
            if not (is_private or member.kind == "using" or "= delete" in member.parsed.marks):
                yield from writer.of_member(member)
    for macro in filter(is_wanted, old.members_of(MACROS)):
        yield from writer.of_macro(macro)
    for class_ in filter(is_wanted, old.classes.values()):
        yield from writer.of_class(class_)
        for _, members in class_.inherited.by_ancestor() if class_.bases else ():
            for member in members:
                if member.short_name in changed_names and _compiles(old, member):
                    yield from writer.of_member(member, class_)


def _still_brought_in(
    judge: Judge, moves: list[tuple[Change, Finding]], by_name: dict[str, list[Trial]]
) -> dict[Change, bool]:
    """Tries each name that moved with only its old header. Leaves out those that it cannot try."""
    by_header = defaultdict(list)
    for change, _ in moves:
        passed = (trial.probe for trial in by_name.get(plain(change.name), ()) if not trial.error)
        if probe := next(passed, None):
            by_header[change.old].append((change, probe))
    paths = {site_path: path for path, site_path in judge.new.compiled.paths.items()}

    def tried(header: str | None) -> dict[Change, bool]:
        probes = [probe for _, probe in by_header[header]]
        tree = tree_of(judge.new.snapshot)
        errors = errors_of(tree, probes, [paths[header]]) if header in paths else None
        return {} if errors is None else {c: p not in errors for c, p in by_header[header]}

    with ThreadPoolExecutor(2) as pool:
        return {
            change: is_in
            for results in pool.map(tried, by_header)
            for change, is_in in results.items()
        }


def _settle(
    judge: Judge, change: Change, finding: Finding, trials: list[Trial], was_tried: bool
) -> None:
    """Confirms a change, softens it, or drops it in favour of what a probe shows."""
    rule, was, now, otherwise = finding
    is_broken = any(
        trial.error and not trial.is_void and trial.probe.rule != Rule.TEMPLATE_CHANGED
        for trial in trials
    )
    if change.verdict != Verdict.SOURCE:
        is_checked = bool(trials) or all(_is_read(judge, finding))
        if not is_broken or change.verdict == Verdict.DEPRECATED or not was:
            judge.changes[replace(change, checked=is_checked)] = finding
        return
    relevant = [t for t in trials if _speaks_for(t.probe, finding)]
    if rule == Rule.MADE_AMBIGUOUS and not was:  # it is not to blame for the other errors
        relevant = [t for t in relevant if not t.error or "ambiguous" in t.error]
    takes_nothing = was_tried and not was and rule != Rule.MADE_ABSTRACT  # no old use compiled
    if any(trial.error and not trial.is_void for trial in relevant):
        judge.changes[replace(change, checked=True, uncertain=False)] = finding
    elif not (takes_nothing or _is_refuted(judge, finding, relevant)):
        is_checked = is_broken or (not change.uncertain and all(_is_read(judge, finding)))
        is_unsure = change.uncertain and not is_broken
        judge.changes[replace(change, checked=is_checked, uncertain=is_unsure)] = finding
    elif not is_broken or not was:
        is_function = isinstance(was, Member) and was.category == "function"
        rule = otherwise or (Rule.SIGNATURE_CHANGED if is_function else Rule.NOW_AN_ALIAS)
        soft = replace(change, verdict=rule.verdict, kind=rule.kind, why=rule.why, cause=None)
        soft = replace(soft, checked=True, uncertain=False, replacement=None, overloads_left=())
        judge.changes[soft] = Finding(rule, was, now)


def _is_refuted(judge: Judge, finding: Finding, trials: list[Trial]) -> bool:
    """Tells whether trials of which none broke are enough to take a verdict back."""
    voids = [trial.error or "" for trial in trials if trial.is_void]
    if isinstance(finding.was, Member) and finding.was.category == "typedef" and finding.now:
        # What it stood for is gone, which is a change of its own. Its users need not name that.
        gone = {bare_name(entity.name) for entity in judge.removed}
        return bool(trials) and all(words_in(error.partition(";")[0]) & gone for error in voids)
    return len(voids) < len(trials) and not (voids and finding.rule == Rule.RESULT_CHANGED)


def _speaks_for(probe: Probe, finding: Finding) -> bool:
    if not finding.was:  # an addition breaks only the uses of its name
        return finding.rule != Rule.MADE_ABSTRACT
    if isinstance(finding.was, Class) and finding.rule == Rule.ACCESS_NARROWED and finding.now:
        return probe.rule in (None, Rule.BASE_REMOVED)
    if isinstance(finding.was, Class) and finding.rule == Rule.TYPE_CHANGED:
        return probe.rule is None  # its members have probes of their own
    if finding.rule == Rule.TEMPLATE_CHANGED:
        return probe.rule in (None, Rule.TEMPLATE_CHANGED)
    is_specific = finding.rule in _SPECIFIC and finding.was.kind != "enumvalue"
    return probe.rule == (finding.rule if is_specific else None)


def _is_read(judge: Judge, finding: Finding) -> Iterator[bool]:
    """Tells of each side whether the compiler accepted the header that the rule went by."""
    if finding.was and (path := judge.old.snapshot.file(finding.was.file_id)):
        yield path in judge.new.compiled.compiling or path not in judge.new.compiled.headers
    for library, entity in ((judge.old, finding.was), (judge.new, finding.now)):
        if entity and entity.table == "files":
            yield library.snapshot.file(entity.id) in library.compiled.compiling
        elif entity:
            yield _compiles(library, entity)


def _record_failures(judge: Judge, by_name: dict[str, list[Trial]]) -> None:
    """Makes a change of each failed probe that no rule has foreseen."""
    breaks = [(plain(c.name), f) for c, f in judge.changes.items() if c.verdict == Verdict.SOURCE]
    names = {name for name, finding in breaks if not finding.was}
    entities = {finding.was for _, finding in breaks if finding.rule != Rule.HEADER_CHANGED}
    lost = {name for name, f in breaks if isinstance(f.was, Class) and f.rule in _ENDS_A_CLASS}
    foreseen = {name for name, _ in breaks}
    for name, trials in sorted(by_name.items()):
        for probe, error, is_void, _ in trials:
            entity, is_own = probe.entity, probe.name == probe.entity.name
            is_known = entity in entities or name in names if is_own else name in foreseen
            is_rare = probe.rule == Rule.TEMPLATE_CHANGED  # it only bears out what a rule suspects
            if not error or is_void or is_known or is_rare or outer(name) in lost:
                continue
            is_plain_use = not is_own and probe.rule is None
            if is_plain_use and _is_inherited_break(judge, probe, foreseen, by_name):
                continue
            by_message = (r for words, r in _RULE_BY_MESSAGE.items() if re.search(words, error))
            rule = probe.rule or next(by_message, Rule.RESULT_CHANGED)
            now = _counterpart(judge.new, entity, rule) if rule != Rule.REMOVED else None
            judge.record_change(rule, entity, now, name=probe.name, checked=True)
            judge.maybe_removed.discard(probe.name)
            judge.cannot_tell.discard(probe.name)
            entities.add(entity if is_own else None)
            foreseen.add(name)
            lost |= {name} if isinstance(entity, Class) and is_own and not probe.rule else set()
    for trials in by_name.values():  # the compiler has settled these
        if trials and not any(trial.error for trial in trials):
            judge.maybe_removed.discard(trials[0].probe.name)


def _is_inherited_break(
    judge: Judge, probe: Probe, foreseen: set[str], by_name: dict[str, list[Trial]]
) -> bool:
    """Tells whether the member is broken in the base that declares it, too."""
    short = plain(probe.name).removeprefix(f"{plain(probe.entity.name)}.")
    above = [f"{base}.{short}" for base in judge.old.ancestors(plain(probe.entity.name))]
    return any(n in foreseen or any(trial.error for trial in by_name.get(n, ())) for n in above)


def _counterpart(library: Library, entity: Class | Member, rule: Rule) -> Entity | None:
    """Finds what the new release has under an old entity's name."""
    if isinstance(entity, Class):
        return library.classes.get(entity.key)
    namesakes = library.named(entity.scope, entity.short_name)
    namesakes = namesakes or library.named(MACROS, entity.short_name)
    if rule == Rule.DELETED:  # it may be a new overload that takes only some of the calls
        namesakes = [now for now in namesakes if "= delete" in now.parsed.marks] or namesakes
    return min(namesakes, key=lambda now: now.declared.args != entity.declared.args, default=None)
