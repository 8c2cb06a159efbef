"""What an upgrade from one site's library to another's does to the code that uses it."""

from collections.abc import Sequence

from index.analysis.caveats import caveats
from index.analysis.compare.compat.classes import (
    judge_bases,
    judge_head,
    judge_layout,
    judge_virtual_table,
)
from index.analysis.compare.compat.common import judge_header
from index.analysis.compare.compat.data import judge_data
from index.analysis.compare.compat.functions import judge_functions
from index.analysis.compare.compat.judge import NATIVE, Judge
from index.analysis.compare.compat.library import Library, Member, Names, outer
from index.analysis.compare.compat.successors import successor_of_class
from index.analysis.compare.diff import compare_structure
from index.analysis.compare.snapshot import Snapshot, plain
from index.domain.coverage import Fact
from index.domain.errors import Error
from index.domain.globs import matcher
from index.domain.languages import Language
from index.domain.names import has_includes, is_c_source, split_arguments, split_scope, squeeze
from index.domain.verdicts import Comparison, Rule, Verdict
from index.store.read import StoredSite

_NEEDS = (
    Fact.MEMBERS,
    Fact.INHERITANCE,
    Fact.BASE_PROTECTION,
    Fact.VALUES,
    Fact.SPECIFIERS,
    Fact.ORDER,
)
_RULES = {
    Language.CPP: "The rules of C and C++ apply.",
    **dict.fromkeys(
        (Language.JAVA, Language.CSHARP),
        "The rules for {} apply: C++'s, but for layout, virtual tables, inlining and headers.",
    ),
    **dict.fromkeys(
        (Language.PYTHON, Language.PHP),
        "The rules for {} apply: names, parameters, bases and deprecation. Nothing is binary.",
    ),
}


def compat(old: StoredSite, new: StoredSite, exclude: Sequence[str] = ()) -> Comparison:
    for site in (old, new):
        if not site.coverage_of(Fact.MEMBERS).is_shown:
            raise Error(f"{site.name} shows no members, so nothing can be said of an upgrade")
    before, after = Snapshot(old), Snapshot(new)
    diff = compare_structure(before, after)
    judge = Judge(Library(before), Library(after), matcher(exclude))
    judge.old.has_templates = judge.new.has_templates = judge.visibility.has_detail
    for file in diff.files.sure:
        if file.old and has_includes(file.name) and not is_c_source(file.name):
            moved = [c.name for c in diff.files.sure if c.new and c.new.name == file.old.name]
            judge.say(Rule.HEADER_REMOVED, file.old, None, replacement=next(iter(moved), None))
    _judge_classes(judge, {plain(change.name) for change in diff.classes.unsure})
    judge_bases(judge, diff)
    _judge_concepts(judge)
    for scope in sorted(judge.old.scopes.keys() | judge.new.scopes.keys()):
        owners = [scope in side.classes for side in (judge.old, judge.new)]
        if all(owners) or not any(scope in side.classes for side in (before, after)):
            _judge_scope(judge, scope, scope)
    order = list(Rule.__members__)
    changes = sorted(
        judge.changes,
        key=lambda c: (
            c.verdict.rank,
            order.index(c.kind.upper().replace(" ", "_")),
            c.name,
            str(c),
        ),
    )
    return Comparison(
        old=old.name,
        new=new.name,
        changes=changes,
        cannot_tell=sorted(judge.cannot_tell),
        notes=_notes(judge),
    )


def _judge_classes(judge: Judge, unsure: set[str]) -> None:
    old, new = judge.old, judge.new
    for key in old.classes.keys() | new.classes.keys():
        was, now = old.classes.get(key), new.classes.get(key)
        row, having, lacking = (was, old, new) if was else (now, new, old)
        assert row
        if was and now:
            judge_head(judge, was, now)
        elif (
            key in lacking.snapshot.classes
            or outer(key) in having.classes.keys() - lacking.classes.keys()
        ):
            continue
        elif key in unsure or not judge.visibility.would_read(lacking, row):
            judge.cannot_tell.add(row.name)
        elif not was:
            judge.say(Rule.ADDED, None, now)
        elif aliases := [m for m in new.named(*split_scope(key)) if m.kind == "typedef"]:
            target = split_arguments(new.type_of(aliases[0]).name)[0]
            successor = new.classes.get(target)
            rule = Rule.NOW_AN_ALIAS if successor else Rule.TYPE_CHANGED
            judge.say(
                rule,
                was,
                aliases[0],
                replacement=successor.name if successor else None,
                uncertain=not successor,
            )
            if successor:
                _judge_scope(judge, key, target)
        elif key.endswith(">") and split_arguments(key)[0] in new.classes:
            judge.say(Rule.TYPE_CHANGED, was, new.classes[split_arguments(key)[0]], uncertain=True)
        else:
            judge.say(Rule.REMOVED, was, None, replacement=successor_of_class(old, new, key, was))


def _judge_concepts(judge: Judge) -> None:
    new = {row.name: row for row in judge.new.site.concepts.values()}
    for was in judge.old.site.concepts.values():
        if was.name in new and squeeze(was.value or "") != squeeze(new[was.name].value or ""):
            judge.say(Rule.TEMPLATE_CHANGED, was, new[was.name], uncertain=True)
        elif was.name not in new and new:
            judge.say(Rule.REMOVED, was, None)
        elif was.name not in new:
            judge.cannot_tell.add(was.name)


def _judge_scope(judge: Judge, old_key: str, new_key: str) -> None:
    old: Names = judge.old.scopes.get(old_key, {})
    new: Names = judge.new.scopes.get(new_key, {})
    if old_key != new_key:  # constructors take the class's name
        renamed = {
            f"{sign}{split_scope(new_key)[1]}": f"{sign}{split_scope(old_key)[1]}"
            for sign in ("", "~")
        }
        new = {renamed.get(name, name): members for name, members in new.items()}
    is_class, has_changed = old_key in judge.old.classes, False
    for name in old.keys() | new.keys():
        before, after = old.get(name, []), new.get(name, [])
        if before and after and not is_class and not before[0].row.class_id:
            judge_header(judge, before[0], after[0])
        if list(map(_essence, before)) == list(map(_essence, after)) and not _is_counted(before):
            continue
        has_changed = True
        functions = [[m for m in side if m.kind == "function"] for side in (before, after)]
        data = [[m for m in side if m.kind != "function"] for side in (before, after)]
        judge_functions(judge, *functions)
        if not (data[1] and f"{old_key}.{name}".removeprefix(".") in judge.old.classes):
            judge_data(judge, data[0], data[1], functions[1])
    if is_class and has_changed and old_key == new_key:
        judge_layout(judge, old_key)
        judge_virtual_table(judge, old_key)


def _essence(member: Member) -> object:
    row = member.row
    return row.declaration, row.description.deprecated, row.class_id and row.position


def _is_counted(members: list[Member]) -> bool:
    """Whether a value can change though its declaration does not."""
    return any(member.row.enum_id for member in members)


def _notes(judge: Judge) -> list[str]:
    language = judge.old.site.language
    notes = [
        _RULES.get(language, "For {}, only names, parameters and types are judged.").format(
            language
        )
    ]
    for library in (judge.old, judge.new):
        site = library.site
        found = [note for group in caveats(site, _NEEDS) for note in group]
        if language in NATIVE and not judge.visibility.sorts(library)["private"]:
            found.append(
                "It shows no private members, so a class's layout may have changed unseen."
            )
        notes += [f"{site.name}: {note}" for note in found]
    return notes


def is_as_bad_as(comparison: Comparison, verdict: str) -> bool:
    return any(change.verdict.rank <= Verdict(verdict).rank for change in comparison.changes)
