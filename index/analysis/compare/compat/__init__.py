"""Judges what an upgrade from one release to another does to the code that uses the library.

Rules compare the declarations, and record changes in a `Judge`. Then `checking` has a compiler try
the uses that `probes` writes. It may import what `analysis.compare` may, and that package.
"""

from collections.abc import Sequence
from pathlib import Path

from ....domain.coverage import Fact
from ....domain.globs import matcher
from ....domain.names import plain, squeeze
from ....domain.signatures.splitting import split_scope
from ....domain.verdicts import Rule
from ....store.read import StoredSite
from ...model import Class, Member, Site
from ..library import outer
from ..pairing import Pairing
from .bases import judge_bases
from .checking import check_with_compiler
from .classes import judge_head, judge_layout, judge_virtual_table
from .common import judge_deprecation
from .data import judge_data
from .functions import judge_functions
from .headers import judge_dropped_includes, judge_files, judge_header
from .judge import Judge
from .lost_classes import judge_lost_class


def shows_an_api(site: StoredSite) -> bool:
    return any(site.coverage_of(fact).is_shown for fact in (Fact.MEMBERS, Fact.LISTED_MEMBERS))


def judged(old: Site, new: Site, exclude: Sequence[str], folder: Path) -> Judge:
    """Compares two releases, and modifies both, so pass copies. A compiler works in `folder`."""
    pairing = Pairing(old, new, public_only=True, folder=folder)
    judge = Judge(pairing, matcher(exclude))
    judge_files(judge)
    _judge_classes(judge)
    judge_bases(judge)
    _judge_concepts(judge)
    for scope in pairing.shared_scopes():
        _judge_scope(judge, scope, scope)
    if judge.old.compiled.headers:
        check_with_compiler(judge)
        judge_dropped_includes(judge)
    _show_namesakes(judge)
    return judge


def _show_namesakes(judge: Judge) -> None:
    """Says what a removed name stands for now, if it has gone to another kind of thing."""
    findings, judge.changes = judge.changes, {}
    successors = set()
    for change, finding in findings.items():
        was, key = finding.was, plain(change.name)
        if finding.rule == Rule.REMOVED and not finding.now and isinstance(was, Class | Member):
            members = judge.new.names_in(outer(key)).get(split_scope(key)[1], [])
            others = (m for m in members if isinstance(was, Class) or m.category != was.category)
            if now := judge.new.classes.get(key) or next(others, None):
                successors.add(now)
                change, finding = judge.with_successor(change, now), finding._replace(now=now)
        judge.changes[change] = finding
    for change, finding in findings.items():
        if finding.rule == Rule.ADDED and finding.now in successors:
            del judge.changes[change]


def _judge_classes(judge: Judge) -> None:
    """Judges each class that was kept, lost or added."""
    old, new = judge.old, judge.new
    successors: dict[str, str | None] = {}  # of the lost classes: where their members went
    removed: dict[str, str] = {}  # with the outermost class that was
    for key, was in sorted(old.classes.items()):
        if key in new.classes:
            judge_head(judge, was, new.classes[key])
        elif (scope := successors.get(outer(key), outer(key))) is None:
            successors[key] = None
            if outer(key) in removed:
                removed[key] = removed[outer(key)]
                judge.record_change(Rule.REMOVED, was, None, cause=f"{removed[key]} is gone")
        else:
            successors[key] = successor = judge_lost_class(judge, was, scope)
            if was in judge.removed:
                removed[key] = was.name
            elif successor:
                _judge_scope(judge, key, successor)
    for key, now in new.classes.items():
        is_inside_new = outer(key) in new.classes and outer(key) not in old.classes
        if key in old.snapshot.classes or is_inside_new:
            continue
        if judge.visibility.would_show_class(old, now):
            judge.record_change(Rule.ADDED, None, now)
        else:
            judge.record_doubt(now, old)


def _judge_concepts(judge: Judge) -> None:
    new = {row.name: row for row in judge.new.model.concepts}
    for was in judge.old.model.concepts:
        if was.name in new and squeeze(was.value or "") != squeeze(new[was.name].value or ""):
            judge.record_change(Rule.TEMPLATE_CHANGED, was, new[was.name], uncertain=True)
        elif was.name not in new and new:
            judge.record_change(Rule.REMOVED, was, None)
        elif was.name not in new:
            judge.cannot_tell.add(was.name)
            if judge.visibility.is_one_version:  # an older Doxygen shows no concept
                judge.maybe_removed.add(was.name)


def _judge_scope(judge: Judge, old_key: str, new_key: str) -> None:
    """Judges the members of a class or a namespace, which may have another name now."""
    is_class, has_changed = old_key in judge.old.classes, False
    for group in judge.pairing.namesakes(old_key, new_key):
        name, before, after = group
        if before and after and not is_class and not before[0].row.class_id:
            judge_header(judge, before, after)
        is_alike = group.are_written_alike and old_key == new_key
        # An enumerator's value, or an inline namespace, can change although no declaration does.
        if is_alike and not (before[0].row.enum_id or judge.has_moved(before[0], after[0])):
            if not is_class and before[0].protection != "private":  # by its header or its group
                judge_deprecation(judge, before[0], after[0])
            continue
        has_changed |= not is_alike
        functions, data = group.functions(), group.data()
        is_special = name.lstrip("~") in (old_key.rpartition(".")[2], "operator=")
        if new_key in judge.new.classes or not (is_class and is_special):
            judge_functions(judge, *functions, new_key)
        if not (data[1] and f"{old_key}.{name}".removeprefix(".") in judge.old.classes):
            judge_data(judge, *data, functions[1], new_key)
    if is_class and has_changed and old_key == new_key:
        judge_layout(judge, old_key)
        judge_virtual_table(judge, old_key)
