"""Finds the members that were added, removed or changed, for `diff`."""

from collections.abc import Iterator
from typing import NamedTuple

from ...domain.names import squeeze
from ...domain.values import value_of
from ..model import Class, Member
from .base_changes import ChangedFields, differing_fields
from .overloads import Overload
from .pairing import Namesakes, Pairing, counterpart

_Pair = tuple[Member | None, Member | None, bool]  # old, new, and whether they are declared alike


class Difference(NamedTuple):
    """Holds one row of a diff."""

    action: str
    name: str
    detail: str | None
    is_sure: bool = True  # False if the other site may just not show it
    entity: Class | Member | None = None


def action_of(old: object, new: object) -> str:
    return "added" if old is None else "removed" if new is None else "changed"


def written_fields(fields: ChangedFields) -> str:
    """Writes changed fields with their values as they are stored, as in `is_static: 0 -> 1`."""
    return "; ".join(
        f"{name}: {' -> '.join(str(int(v) if isinstance(v, bool) else v) for v in values)}"
        for name, values in fields.items()
    )


def member_differences(pairing: Pairing) -> Iterator[Difference]:
    for scope in pairing.shared_scopes():
        for group in (g for g in pairing.namesakes(scope, scope) if not g.are_written_alike):
            for was, now, is_alike in (*_functions(pairing, group, scope), *_data(pairing, group)):
                sides = [member for member in (was, now) if member]
                is_sure = not pairing.visibility.rests_on_a_lost_page(was, now)
                if not (was and now):
                    lacking = pairing.new if was else pairing.old
                    is_sure = is_sure and pairing.visibility.would_show(lacking, sides[0])
                fields = _changed_fields(*sides) if is_alike else {}
                if fields or not (is_alike and is_sure):
                    detail = written_fields(fields) or " -> ".join(map(_written, sides))
                    yield Difference(action_of(was, now), sides[-1].name, detail, is_sure, sides[0])


def _written(member: Member) -> str:
    return " ".join(filter(None, (member.declared.type, member.short_name, member.declared.args)))


def _functions(pairing: Pairing, group: Namesakes, scope: str) -> Iterator[_Pair]:
    """Pairs the overloads of one name. One whose calls reach an older overload is removed."""
    _, _, same, lost, unshown, added = pairing.overloads(*group.functions(), scope)
    yield from ((was.member, now.member, _is_alike(was, now)) for was, now in same)
    successors = {loss.successor for loss in lost}.intersection(added)
    for loss in lost:
        now = loss.successor if loss.successor in successors else None
        yield loss.was.member, now.member if now else None, False
    yield from ((was.member, None, False) for was in unshown)
    yield from ((None, now.member, False) for now in added if now not in successors)


def _is_alike(was: Overload, now: Overload) -> bool:
    """Tells whether two overloads agree in defaults, result, `noexcept` and `= delete`."""
    old, new = ([squeeze(p.default_value or "") for p in side.parameters] for side in (was, now))
    have_one_marking = (was.marks ^ now.marks).isdisjoint(("noexcept", "= delete"))
    return old == new and have_one_marking and was.has_result_of(now)


def _data(pairing: Pairing, group: Namesakes) -> Iterator[_Pair]:
    """Pairs the members of one name that are not functions."""
    before, after = group.data()
    pairs = [(was, counterpart(was, after)) for was in before]
    for was, now in pairs:
        yield was, now, now is not None and _is_declared_alike(pairing, was, now)
    known = {(now.category, now.row.enum_id) for _, now in pairs if now}
    yield from ((None, now, False) for now in after if (now.category, now.row.enum_id) not in known)


def _is_declared_alike(pairing: Pairing, was: Member, now: Member) -> bool:
    if was.category == now.category == "define":
        return len(was.parsed.parameters) == len(now.parsed.parameters)
    return was.category == now.category and pairing.have_one_type(was, now)


def _changed_fields(was: Member, now: Member) -> ChangedFields:
    old, new = was.declared, now.declared
    fields = differing_fields(
        protection=(old.protection, new.protection),
        virtualness=(old.virtualness, new.virtualness),
        is_static=(old.is_static, new.is_static),
    )
    # Only for plain numbers: versions of Doxygen spell other values in their own ways.
    values = {value_of(member.value or "?", lambda _: None) for member in (was, now)}
    is_renumbered = len(values) == 2 and not any(isinstance(value, str) for value in values)
    return fields | {"value": (old.value, new.value)} if is_renumbered else fields
