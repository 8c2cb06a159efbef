"""Finds the members that were added, removed or changed, for `diff`."""

from collections.abc import Iterator

from ...domain.coverage import Fact
from ...domain.names import squeeze
from ...domain.values import value_of
from ..model import Member
from .changes import ChangedFields, Difference, Differences, differing_fields
from .overloads import Overload
from .pairing import Namesakes, Pairing, counterpart

_Pair = tuple[Member | None, Member | None, bool]  # old, new, and whether they are declared alike


def member_changes(pairing: Pairing) -> Differences[Member]:
    changes = Differences[Member](fact=Fact.MEMBERS)
    groups = (
        group for scope in pairing.shared_scopes() for group in pairing.namesakes(scope, scope)
    )
    for group in (group for group in groups if not group.are_written_alike):
        for was, now, is_alike in (*_functions(pairing, group), *_data(pairing, group)):
            if pairing.visibility.rests_on_a_lost_page(was, now):
                changes.unsure.append(Difference(name=(was or now or group).name, old=was, new=now))
            elif was and now:
                fields = _changed_fields(was, now) if is_alike else {}
                if fields or not is_alike:
                    changes.sure.append(Difference(name=now.name, old=was, new=now, fields=fields))
            elif member := was or now:
                is_sure = pairing.visibility.would_show(pairing.new if was else pairing.old, member)
                change = Difference(name=member.name, old=was, new=now)
                (changes.sure if is_sure else changes.unsure).append(change)
    return changes


def _functions(pairing: Pairing, group: Namesakes) -> Iterator[_Pair]:
    """Pairs the overloads of one name."""
    overloads = pairing.overloads(*group.functions())
    _, _, same, gone, added = overloads
    yield from ((was.member, now.member, _is_alike(was, now)) for was, now in same)
    if overloads.is_one_for_one:
        yield gone[0].member, added[0].member, False
        return
    yield from ((was.member, None, False) for was in gone)
    yield from ((None, now.member, False) for now in added)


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
