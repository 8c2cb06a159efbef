"""Judges variables, constants, typedefs, enums and macros."""

import re

from ....domain.languages import Language
from ....domain.names import split_words, squeeze
from ....domain.signatures.splitting import split_arguments
from ....domain.signatures.types import Type, read_type
from ....domain.values import Value
from ....domain.verdicts import Rule
from ...model import Member
from ...model.members import MACROS
from ..fitting import fits
from ..library import Library
from ..pairing import counterpart
from .common import judge_common, judge_gone
from .headers import judge_header
from .judge import Judge

_GUARD = re.compile(r"\w+_(H|HH|HPP|HXX|INL|INCLUDED?)(_[0-9A-F_]{8,}|_*)|_*INCLUDED?_\w+", re.I)


def judge_data(
    judge: Judge, before: list[Member], after: list[Member], others: list[Member], scope: str
) -> None:
    """Judges the members of one name that are not functions.

    `others` are the new functions of that name, and `scope` is the new scope.
    """
    unmatched = list(after)
    if before and before[0].scope == MACROS:  # versions show one of its definitions, or all
        bodies = [_macro_parts(now) for now in after]
        before = [was for was in before if _macro_parts(was) in bodies] or before
    for was in before:
        now = counterpart(was, after)
        if was.declared.protection == "private" or _is_guard(was):
            continue
        if now:
            unmatched = [
                member
                for member in unmatched
                if member.category != now.category or member.row.enum_id != now.row.enum_id
            ]
            _judge_pair(judge, was, now)
        elif judge.is_absent(was, judge.new):
            _judge_lost(judge, was, others, scope)
    for now in unmatched:
        is_new = not _is_guard(now) and now.declared.protection != "private"
        is_new &= not any(was.category == now.category for was in before)
        if is_new and judge.is_absent(now, judge.old):
            judge.record_change(Rule.ADDED, None, now)


def _is_guard(member: Member) -> bool:
    """Tells whether a macro is an include guard.

    `HAVE_ZLIB_H 1` is not, as it lacks its own header's name.
    """
    if member.scope != MACROS or not _GUARD.fullmatch(member.short_name):
        return False
    stem = squeeze(" ".join(split_words(member.file.row.name)[:-1])) if member.file else "?"
    is_own = stem in member.short_name.lower().replace("_", "")
    return not member.value or (member.value == "1" and is_own)


def _judge_lost(judge: Judge, was: Member, others: list[Member], scope: str) -> None:
    """Judges a member that has no counterpart, though a base or another sort may have its name."""
    name, new = was.short_name, judge.new
    whole = f"{scope}.{name}".removeprefix(".")
    heirs = [m for m in new.inherited(scope, name) if m.category == was.category]
    free = [m for m in new.anywhere(name) if not m.in_class] if was.scope == MACROS else []
    if was.category == "typedef" and whole in new.snapshot.classes:
        if split_arguments(judge.old.types.type_of(was).name)[0] != whole:
            judge.record_change(Rule.TYPE_CHANGED, was, new.snapshot.classes[whole], uncertain=True)
    elif free or (was.scope == MACROS and name in new.classes):
        _judge_former_macro(judge, was, min(free, key=lambda m: m.scope) if free else None)
    elif heirs:
        is_symbol = was.category == "variable" and was.declared.is_static and not was.declared.value
        judge.record_change(Rule.NOW_INHERITED if is_symbol else Rule.RELAXED, was, heirs[0])
        _judge_pair(judge, was, heirs[0])
    elif others and was.kind == "using":
        judge.record_change(Rule.NOW_AN_ALIAS, was, others[0])
    elif others:
        judge.record_change(Rule.TYPE_CHANGED, was, others[0])
    elif was.kind != "using" or not (was.in_class or whole in new.snapshot.classes):
        enum = was.enum or was
        is_gone = enum.category == "enum" and not new.named(scope, enum.short_name)
        judge_gone(judge, was, f"{enum.name} is gone" if is_gone and enum.short_name else None)


def _judge_former_macro(judge: Judge, was: Member, now: Member | None) -> None:
    """Judges a macro whose name a declaration has now. With no `now`, that is a class."""
    if not now or (now.category == "typedef" and not now.scope):
        judge.record_change(Rule.NOW_AN_ALIAS, was, now)
    elif (now.category == "function") != bool(was.declared.args) or now.scope:
        judge.record_change(Rule.REMOVED, was, now, replacement=now.name)
    else:
        rule = Rule.NOW_AN_ALIAS if was.declared.args else Rule.NO_LONGER_A_MACRO
        judge.record_change(rule, was, now, cause=f"now in {now.enum.name}" if now.enum else None)
        judge_header(judge, [was], [now])


def _judge_pair(judge: Judge, was: Member, now: Member) -> None:
    judge_common(judge, was, now)
    kinds = {was.category, now.category}
    if "using" in (was.declared.kind, now.declared.kind):
        return
    if kinds == {"enum"}:
        _judge_enum(judge, was, now)
    elif kinds == {"define"}:
        _judge_macro(judge, was, now)
    elif kinds <= {"enumvalue", "variable", "property", "event"}:
        if kinds == {"enumvalue"} and _is_made_scoped(judge, was.enum, now.enum):
            if was.name != now.name:
                cause = f"{was.enum and was.enum.name} is scoped"
                judge.record_change(Rule.MADE_SCOPED, was, now, replacement=now.name, cause=cause)
        elif "enumvalue" not in kinds:
            _judge_variable(judge, was, now)
        if "enumvalue" in kinds or _is_built_in(judge.old, was):
            _judge_value(judge, was, now)
    elif kinds == {"typedef"}:
        _judge_type(judge, was, now)
    else:
        meant = judge.old.types.type_of(was) if was.category == "typedef" else None
        if was.category == "enum":
            is_alias = bool(judge.new.enum_named(judge.new.types.type_of(now).name))
        else:  # as when `typedef enum tag {…} name` loses its tag
            is_alias = now.category == "enum" and meant == judge.new.types.read(
                now.scope, now.short_name
            )
        judge.record_change(
            Rule.NOW_AN_ALIAS if is_alias else Rule.TYPE_CHANGED, was, now, uncertain=not is_alias
        )


def _is_constant(library: Library, member: Member) -> bool:
    words = {*member.declared.marks, *(member.declared.type or "").replace(",", " ").split()}
    is_marked = not words.isdisjoint(("constexpr", "final", "readonly", "parameter"))
    return is_marked or library.types.type_of(member).is_read_only


def _is_built_in(library: Library, member: Member) -> bool:
    """Tells whether a variable's value is compiled into the code that uses it."""
    return _is_constant(library, member) or (member.in_class and not member.declared.is_static)


def _judge_value(judge: Judge, was: Member, now: Member) -> None:
    old, new = judge.old.value_of(was), judge.new.value_of(now)
    if was.is_field and (old is None) != (new is None) and judge.are_read_alike(was, now):
        judge.record_change(Rule.VALUE_CHANGED, was, now)
    if old is None or new is None or old == new:
        return
    if (
        was.declared.value is not None
        and squeeze(was.declared.value) == squeeze(now.declared.value or "")
        and (isinstance(old, str) or isinstance(new, str))
    ):
        return  # one site shows what its names stand for, and the other does not
    if was.language == Language.JAVA and was.row.enum_id:
        return
    is_sure = _is_literal(old) and _is_literal(new)
    detail = (f"{was.short_name} = {old}", f"{now.short_name} = {new}")
    judge.record_change(
        Rule.VALUE_CHANGED, was, now, uncertain=not is_sure, detail=detail if is_sure else None
    )


def _is_literal(value: Value) -> bool:
    return not isinstance(value, str) or value.startswith('"')


def _judge_variable(judge: Judge, was: Member, now: Member) -> None:
    if was.in_class and {was.declared.is_static, now.declared.is_static} == {True, False}:
        judge.record_change(
            Rule.NO_LONGER_STATIC if was.declared.is_static else Rule.LAYOUT_CHANGED, was, now
        )
    lost = {"get", "set"} & {*was.declared.marks} - {*now.declared.marks}
    old, new = _is_constant(judge.old, was), _is_constant(judge.new, now)
    specifiers = was.declared.specifiers, now.declared.specifiers
    has_labels = None not in specifiers or judge.are_read_alike(was, now)
    if has_labels and (lost or (new and not old)):
        judge.record_change(Rule.TYPE_CHANGED, was, now)
    elif has_labels and old and not new:
        was_usable = was.declared.value and not was.is_field  # in a constant expression
        judge.record_change(Rule.NO_LONGER_CONSTANT if was_usable else Rule.RELAXED, was, now)
    _judge_type(judge, was, now)


def _judge_type(judge: Judge, was: Member, now: Member) -> None:
    if judge.pairing.have_one_type(was, now) or was.language == Language.PYTHON:
        return
    old, new = judge.old.types.type_of(was), judge.new.types.type_of(now)
    is_opaque = was.category == "typedef" and (was.declared.type or "").startswith("struct ")
    is_opaque &= old.name not in judge.old.classes
    if is_opaque and old.suffix == new.suffix and not new.is_number:
        judge.record_change(Rule.NOW_AN_ALIAS, was, now)  # a handle, known only by this name
        return
    is_array = old.name == new.name and old.suffix[:1] == new.suffix[:1] == ("[",)
    if is_array:
        was_bound, now_bound = ("".join(type_.suffix[1:-1]) for type_ in (old, new))
        if judge.old.evaluate(was.scope, was_bound) == judge.new.evaluate(now.scope, now_bound):
            return
    is_like = is_array or (fits(old, new, was.language) and fits(new, old, was.language))
    rule = Rule.REPRESENTATION_CHANGED if is_like else Rule.TYPE_CHANGED
    judge.record_change(
        rule, was, now, uncertain=not is_like, otherwise=Rule.REPRESENTATION_CHANGED
    )


def _is_made_scoped(judge: Judge, was: Member | None, now: Member | None) -> bool:
    if not (was and now) or "scoped" in was.declared.marks or "scoped" not in now.declared.marks:
        return False
    return was.declared.specifiers is not None or judge.are_read_alike(was, now)


def _judge_enum(judge: Judge, was: Member, now: Member) -> None:
    old, new = was.declared, now.declared
    if _is_made_scoped(judge, was, now):
        judge.record_change(Rule.MADE_SCOPED, was, now, cause=f"{was.name} is scoped")
    elif _is_made_scoped(judge, now, was):
        judge.record_change(Rule.RELAXED, was, now)
    if judge.are_read_alike(was, now) or (old.type and new.type):
        sides = ((judge.old, was), (judge.new, now))
        types = {
            read_type(m.declared.type or "int", side.types.lookup(m, True)) for side, m in sides
        }
        if len(types) == 2 and old.type != new.type and types != {Type("int"), Type("unsigned")}:
            judge.record_change(Rule.REPRESENTATION_CHANGED, was, now)


def _macro_parts(member: Member) -> tuple[list[str] | None, str]:
    """Returns a macro's parameters, and its body with `$0` and so on in their place."""
    names = re.findall(r"\w+|\.\.\.", member.declared.args) if member.declared.args else None
    places = {name: f"${place}" for place, name in enumerate(names or ())}
    body = re.sub(r"\w+", lambda word: places.get(word[0], word[0]), member.declared.value or "")
    body = re.sub(r"/\*.*?\*/", "", body, flags=re.S)  # which some versions keep
    return names, squeeze(body).replace("\\", "")


def _judge_macro(judge: Judge, was: Member, now: Member) -> None:
    (old_names, old_body), (new_names, new_body) = _macro_parts(was), _macro_parts(now)
    counts = [None if names is None else len(names) for names in (old_names, new_names)]
    is_open = (
        old_names is not None
        and "..." in (new_names or ())
        and len(new_names or ()) <= len(old_names) + 1
    )
    if counts[0] != counts[1] and not is_open:
        judge.record_change(Rule.PARAMETERS_CHANGED, was, now)
    elif old_names is None and old_body != new_body:
        _judge_value(judge, was, now)
    elif old_body != new_body and ((old_body and new_body) or judge.are_read_alike(was, now)):
        judge.record_change(Rule.VALUE_CHANGED, was, now, uncertain=True)
