"""Judges a class that the new release does not have as a class."""

import re

from ....domain.signatures.splitting import bare_name, split_arguments, split_scope
from ....domain.verdicts import Rule
from ...model import Class, Member
from ...model.members import MACROS
from ..library import outer
from .common import judge_deprecation
from .headers import judge_header
from .judge import Judge


def judge_lost_class(judge: Judge, was: Class, scope: str) -> str | None:
    """Judges a lost class, and returns the scope that its members should now be in.

    `scope` is the scope round it in the new release.
    """
    new, name = judge.new, split_scope(was.key)[1]
    key = f"{scope}.{name}".removeprefix(".")
    namesakes = [*new.named(scope, name), *new.inherited(scope, name), *new.named(MACROS, name)]
    aliases = [m for m in namesakes if m.category in ("typedef", "define") or m.kind == "using"]
    heirs = (f"{base}.{name}" for base in new.ancestors(scope))
    if heir := next((other for other in (key, *heirs) if other in new.classes), None):
        return heir  # the class round it has another name, or has a base that holds it
    if key in new.snapshot.classes:
        if new.snapshot.classes[key].protection == "private":
            judge.record_change(Rule.ACCESS_NARROWED, was, None, detail=(was.protection, "private"))
        return None
    if aliases:
        return _judge_alias(judge, was, aliases[0], scope)
    if enum := new.enum_named(key):
        judge.record_change(Rule.NOW_AN_ALIAS, was, enum)
        return key
    if key in new.namespaces:
        judge.record_change(
            Rule.NOW_A_NAMESPACE, was, None, detail=(was.signature, f"namespace {was.name}")
        )
        return key
    if not judge.visibility.would_show_class(new, was):
        judge.record_doubt(was, new)
    elif not (name.endswith(">") and _judge_specialisation(judge, was)):
        judge.record_change(
            Rule.REMOVED,
            was,
            None,
            replacement=judge.successors.of_class(was),
            cause=f"{was.name} is gone",
            otherwise=Rule.CALLS_REDIRECTED if name.endswith(">") else None,
        )
    return None


def _judge_alias(judge: Judge, was: Class, alias: Member, scope: str) -> str | None:
    """Judges a class whose name is now an alias, and returns the key of the class that it means."""
    meant = judge.new.types.read(scope, split_scope(was.key)[1])
    successor = judge.new.snapshot.classes.get(split_arguments(meant.name)[0])
    if not successor or meant.suffix:  # such as a struct that is now opaque
        judge.record_change(
            Rule.TYPE_CHANGED, was, alias, uncertain=not judge.new.compiled.has(alias)
        )
        return None
    if alias.category == "typedef" and _is_named_by_tag(judge, was):
        judge.record_change(Rule.TAG_REMOVED, was, alias, replacement=successor.name)
    else:
        judge.record_change(Rule.NOW_AN_ALIAS, was, alias, replacement=successor.name)
    judge_header(judge, [was], [alias])
    judge_deprecation(judge, was, alias)
    return successor.key


def _is_named_by_tag(judge: Judge, was: Class) -> bool:
    """Tells whether users likely write `struct name`, as they do for a plain struct."""
    header_class = judge.old.compiled.classes.get(was.key)
    if header_class and not re.search(
        rf"\b{re.escape(header_class.head.name)}\b.*\{{", header_class.statement.text, re.S
    ):
        return False  # only a typedef named it
    is_plain = all(member.category == "variable" for member in judge.old.members_of(was.key))
    is_alone = not (judge.old.ancestors(was.key) or was.template_parameters)
    return was.kind != "class" and is_plain and is_alone and outer(was.key) not in judge.old.classes


def _judge_specialisation(judge: Judge, was: Class) -> bool:
    """Records, and tells, whether a wider specialisation or the template now serves instead."""

    def outline(key: str) -> list[str]:
        return key.split("<")[:2]

    wider = [
        class_
        for key, class_ in judge.new.classes.items()
        if key.count("<") > 1 and key not in judge.old.classes and outline(key) == outline(was.key)
    ]
    primary = judge.new.classes.get(split_arguments(was.key)[0])
    names = {m.short_name for m in judge.old.members_of(was.key) if m.protection != "private"}
    for now in filter(None, [*wider, primary]):
        if all(judge.new.named(now.key, name) for name in names - {f"~{bare_name(was.key)}"}):
            judge.record_change(Rule.CALLS_REDIRECTED, was, now)
            return True
    return False
