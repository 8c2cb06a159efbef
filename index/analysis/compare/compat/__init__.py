"""What an upgrade from one site's library to another's does to the code that uses it."""

from collections.abc import Sequence

from doxygen_to_sqlite.analysis.caveats import caveats
from doxygen_to_sqlite.analysis.compare.compat.classes import (
    judge_bases,
    judge_head,
    judge_layout,
    judge_virtual_table,
)
from doxygen_to_sqlite.analysis.compare.compat.common import judge_header
from doxygen_to_sqlite.analysis.compare.compat.data import judge_data
from doxygen_to_sqlite.analysis.compare.compat.functions import judge_functions
from doxygen_to_sqlite.analysis.compare.compat.judge import NATIVE, Judge
from doxygen_to_sqlite.analysis.compare.diff import compare_structure
from doxygen_to_sqlite.analysis.compare.library import outer
from doxygen_to_sqlite.analysis.compare.pairing import Pairing
from doxygen_to_sqlite.analysis.model import Site
from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.globs import matcher
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.names import has_includes, is_c_source, squeeze
from doxygen_to_sqlite.domain.signatures.splitting import split_arguments, split_scope
from doxygen_to_sqlite.domain.verdicts import Comparison, Rule, Verdict
from doxygen_to_sqlite.store.read import StoredSite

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
    pairing = Pairing(Site(old), Site(new), public_only=True)
    diff, judge = compare_structure(pairing), Judge(pairing, matcher(exclude))
    added = {file.new.row.name: file.name for file in reversed(diff.files.sure) if file.new}
    for file in diff.files.sure:
        if file.old and has_includes(file.name) and not is_c_source(file.name):
            judge.say(Rule.HEADER_REMOVED, file.old, None, replacement=added.get(file.old.row.name))
    _judge_classes(judge)
    judge_bases(judge, diff)
    _judge_concepts(judge)
    for scope in pairing.shared_scopes():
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


def _judge_classes(judge: Judge) -> None:
    old, new = judge.old, judge.new
    for key in old.classes.keys() | new.classes.keys():
        was, now = old.classes.get(key), new.classes.get(key)
        row, having, lacking = (was, old, new) if was else (now, new, old)
        assert row
        if was and now:
            judge_head(judge, was, now)
        elif key in lacking.snapshot.classes:
            continue
        elif outer(key) in having.classes and outer(key) not in lacking.classes:
            continue  # the class round it is the change
        elif not judge.visibility.would_show_class(lacking, row):
            judge.cannot_tell.add(row.name)
        elif not was:
            judge.say(Rule.ADDED, None, now)
        elif aliases := [m for m in new.named(*split_scope(key)) if m.category == "typedef"]:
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
            judge.say(Rule.REMOVED, was, None, replacement=judge.successors.of_class(was))


def _judge_concepts(judge: Judge) -> None:
    new = {row.name: row for row in judge.new.model.concepts}
    for was in judge.old.model.concepts:
        if was.name in new and squeeze(was.value or "") != squeeze(new[was.name].value or ""):
            judge.say(Rule.TEMPLATE_CHANGED, was, new[was.name], uncertain=True)
        elif was.name not in new and new:
            judge.say(Rule.REMOVED, was, None)
        elif was.name not in new:
            judge.cannot_tell.add(was.name)


def _judge_scope(judge: Judge, old_key: str, new_key: str) -> None:
    is_class, has_changed = old_key in judge.old.classes, False
    for group in judge.pairing.namesakes(old_key, new_key):
        name, before, after = group
        if before and after and not is_class and not before[0].row.class_id:
            judge_header(judge, before[0], after[0])
        # An enumerator's value can change although its declaration does not.
        if group.are_written_alike and not any(member.row.enum_id for member in before):
            continue
        has_changed = True
        functions, data = group.functions(), group.data()
        judge_functions(judge, *functions)
        if not (data[1] and f"{old_key}.{name}".removeprefix(".") in judge.old.classes):
            judge_data(judge, *data, functions[1])
    if is_class and has_changed and old_key == new_key:
        judge_layout(judge, old_key)
        judge_virtual_table(judge, old_key)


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
        if language in NATIVE and not judge.visibility.shows_private(library):
            found.append(
                "It shows no private members, so a class's layout may have changed unseen."
            )
        notes += [f"{site.name}: {note}" for note in found]
    return notes


def is_as_bad_as(comparison: Comparison, verdict: str) -> bool:
    return any(change.verdict.rank <= Verdict(verdict).rank for change in comparison.changes)
