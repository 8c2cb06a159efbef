"""Judges whether a class can still be copied and moved, whoever writes the functions for it."""

from typing import NamedTuple

from doxygen_to_sqlite.analysis.compare.compat.judge import Judge, Usage
from doxygen_to_sqlite.analysis.compare.library import Library
from doxygen_to_sqlite.analysis.compare.meanings import LONGEST_CHAIN
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.analysis.model.inheritance import ACCESS
from doxygen_to_sqlite.domain.declaration import PURE
from doxygen_to_sqlite.domain.signatures import standard
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_arguments
from doxygen_to_sqlite.domain.signatures.types import Type
from doxygen_to_sqlite.domain.verdicts import Rule

_NOBODY = ACCESS["private"]


class Operation(NamedTuple):
    source: str  # `&` to copy, and `&&` to move
    is_assignment: bool

    def name_in(self, key: str) -> str:
        return "operator=" if self.is_assignment else bare_name(key)


def is_uncopyable_by_name(name: str) -> bool:
    """Such as `boost::noncopyable`, whose site we do not have."""
    return name.lower().replace("_", "").endswith(("noncopyable", "uncopyable", "nocopy"))


class Copying:
    """Who may do an operation, as a level of `ACCESS`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._known: dict[tuple[str, Operation], int] = {}
        self._depth = 0

    def declared(self, key: str, operation: Operation) -> Overload | None:
        members = self._library.named(key, operation.name_in(key))
        found = (Overload(self._library, m) for m in members if m.category == "function")
        return next((overload for overload in found if overload.copies == operation.source), None)

    def access(self, key: str, operation: Operation) -> int:
        if (key, operation) not in self._known:
            self._known[key, operation] = 0  # ends a class that holds a list of itself
            self._depth += 1
            if self._depth < LONGEST_CHAIN:
                self._known[key, operation] = self._access(key, operation)
            self._depth -= 1
        return self._known[key, operation]

    def _access(self, key: str, operation: Operation) -> int:
        if own := self.declared(key, operation):
            is_defaulted = "= default" in own.marks
            if "= delete" in own.marks or (is_defaulted and not self._parts_allow(key, operation)):
                return _NOBODY
            return ACCESS[own.member.protection]
        moves, copies = (
            any(self.declared(key, Operation(source, assigns)) for assigns in (False, True))
            for source in ("&&", "&")
        )
        if operation.source == "&":
            return 0 if not moves and self._parts_allow(key, operation) else _NOBODY
        is_implicit = not (moves or copies or self._library.named(key, f"~{bare_name(key)}"))
        if is_implicit and self._parts_allow(key, operation):
            return 0
        return self.access(key, operation._replace(source="&"))

    def _parts_allow(self, key: str, operation: Operation) -> bool:
        library = self._library
        for name, base in library.snapshot.bases.get(key, {}).items():
            if name in library.snapshot.classes:
                if self.access(name, operation) == _NOBODY:
                    return False
            elif not self._type_allows(library.types.read(key, base.instances[0]), operation):
                return False
        fields = map(library.types.type_of, library.fields(key).values())
        return all(
            not (operation.is_assignment and (field.reference or field.is_read_only))
            and self._type_allows(field, operation)
            for field in fields
        )

    def _type_allows(self, type_: Type, operation: Operation) -> bool:
        if type_.suffix[:1] not in ((), ("[",)):
            return True
        name, (template, arguments) = split_arguments(type_.name)[0], standard.parts_of(type_.name)
        if name in self._library.snapshot.classes:
            return self.access(name, operation) == 0
        if template in standard.IMMOVABLE or is_uncopyable_by_name(name):
            return False
        if operation.source == "&" and template in standard.CONTAINERS:
            copy = Operation("&", False)
            return all(self._type_allows(Type.from_text(held), copy) for held in arguments)
        return operation.source == "&&" or template not in standard.MOVE_ONLY


def judge_copying(judge: Judge) -> None:
    old, new = Copying(judge.old), Copying(judge.new)
    for key in judge.old.classes.keys() & judge.new.classes.keys():
        for is_assignment in (False, True):
            for source in ("&", "&&"):
                if _judge(judge, key, Operation(source, is_assignment), old, new):
                    break


def _judge(judge: Judge, key: str, operation: Operation, old: Copying, new: Copying) -> bool:
    before, after = old.access(key, operation), new.access(key, operation)
    is_abstract = any(m.declared.virtualness == PURE for m in judge.old.members_of(key))
    if after <= before or (is_abstract and after != _NOBODY and not operation.is_assignment):
        return False
    was, now = (side.declared(key, operation) for side in (old, new))
    class_ = judge.old.classes[key]
    rule = Rule.CONSTRUCTION_CHANGED
    if now and "= delete" in now.marks:
        rule = Rule.DELETED
    elif now and now.member.protection != "public":
        rule = Rule.ACCESS_NARROWED
    verb = {"&": "copied", "&&": "moved"}[operation.source]
    verb += " by assignment" if operation.is_assignment else ""
    judge.say(
        rule,
        was.member if was else class_,
        now.member if now else judge.new.classes[key],
        name=f"{class_.name}::{operation.name_in(key)}",
        detail=(
            was.member.signature if was else f"can be {verb}",
            now.member.signature if now else f"cannot be {verb}",
        ),
        # A copy constructor may have been there all along, in private.
        uncertain=not (was or judge.visibility.shows_private_of(judge.old, key)),
        usage=Usage.COPY,
    )
    return True
