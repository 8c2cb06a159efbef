"""Overload resolution: which of the new overloads a call of an old one now reaches."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from doxygen_to_sqlite.analysis.compare.compat.conversions import Rank, conversion
from doxygen_to_sqlite.analysis.compare.overloads import Overload
from doxygen_to_sqlite.analysis.model.inheritance import ACCESS
from doxygen_to_sqlite.domain.signatures.splitting import split_declared
from doxygen_to_sqlite.domain.signatures.types import Type


class _Match(NamedTuple):
    overload: Overload
    ranks: list[Rank]
    bindings: list[int | None]  # of each reference, and of the object: 1 if it is a looser fit


class Resolution(NamedTuple):
    """Of all the calls of an old overload, with and without its default arguments."""

    reached: list[Overload]  # empty unless they all compile. The longest call's is first
    rival: Overload | None = None  # one that makes a call ambiguous


def resolve(was: Overload, candidates: Sequence[Overload], count: int | None = None) -> Resolution:
    """With `count`, only for the call that has so many arguments."""
    reached = []
    for size in range(len(was.types), was.required - 1, -1) if count is None else [count]:
        matches = list(filter(None, (_match(was, size, now) for now in candidates)))
        # We do not work out constraints, so such a template is only the last resort.
        matches = [match for match in matches if not match.overload.is_constrained] or matches
        if not matches:
            return Resolution([])
        best = matches[0]
        for match in matches[1:]:
            best = match if _is_better(match, best) else best
        for match in matches:
            if match is not best and not _is_better(best, match) and _can_tie(best, match):
                return Resolution([], best.overload)
        now = best.overload
        if "= delete" in now.marks or ACCESS[now.member.protection] > ACCESS[was.member.protection]:
            return Resolution([])
        reached.append(now)
    return Resolution(list(dict.fromkeys(reached)))


def _match(was: Overload, size: int, now: Overload) -> _Match | None:
    given, wanted = list(was.types[:size]), list(now.types)
    # What a typedef stands for is judged once, with the typedef.
    alike = [a == b for a, b in zip(was.key(False).types, now.key(False).types, strict=False)]
    required = now.required
    if was.has_object != now.has_object and was.is_operator:  # a member and a free operator
        given, wanted, alike = [*was.object, *given], [*now.object, *wanted], []
        required += now.has_object
    elif not _objects_fit(was, now):
        return None
    if wanted and "..." in wanted[-1].suffix:
        wanted += wanted[-1:] * (len(given) - len(wanted))
    if not required <= len(given) <= len(wanted) or not _deduces_all(was, now):
        return None
    ranks, bindings = [], [_object_binding(was, now)]
    for place, (source, target) in enumerate(zip(given, wanted, strict=False)):
        is_alike = place < len(alike) and alike[place]
        if (rank := Rank.EXACT if is_alike else conversion(source, target, now.library)) is None:
            return None
        ranks.append(rank)
        bindings.append(_binding(source, target, rank))
    return _Match(now, ranks, bindings)


def _objects_fit(was: Overload, now: Overload) -> bool:
    if not (was.has_object and now.has_object):
        return True
    loses_const = "const" in was.qualifiers - now.qualifiers
    gains = now.qualifiers - was.qualifiers - {"const"}
    return not loses_const and (not gains or (gains == {"&"} and "const" in now.qualifiers))


def _object_binding(was: Overload, now: Overload) -> int | None:
    return int(was.qualifiers != now.qualifiers) if now.has_object else None


def _binding(source: Type, target: Type, rank: Rank) -> int | None:
    if not target.reference:
        return None
    if source.reference == "&&" or rank not in (Rank.EXACT, Rank.TO_BASE):  # a temporary
        return int(target.reference != "&&")
    return int(target.is_read_only != (source.is_read_only or not source.reference))


def _deduces_all(was: Overload, now: Overload) -> bool:
    """A template's parameter that no argument tells must be given, or have a default."""
    deduced = set(re.findall(r"\$(\d+)", " ".join(map(str, now.types))))
    listed = split_declared(now.declared.template_parameters or "")
    given = len(split_declared(was.declared.template_parameters or ""))
    return all(
        place < given or default or "..." in text or str(place) in deduced
        for place, (text, default) in enumerate(listed)
    )


def _is_better(first: _Match, second: _Match) -> bool:
    orders = [a - b for a, b in zip(first.ranks, second.ranks, strict=False)]
    pairs = zip(first.bindings, second.bindings, strict=False)
    for place, (a, b) in enumerate(pairs, -1):
        if a is not None and b is not None and (place < 0 or not orders[place]):
            orders.append(a - b)
    if any(orders):
        return max(orders) <= 0
    return second.overload.is_template and not first.overload.is_template


def _can_tie(first: _Match, second: _Match) -> bool:
    """Rules that we leave out choose between two templates, and between a near and a far base."""
    a, b = first.overload, second.overload
    is_one = a.key(True) == b.key(True)  # as a base's method and its override are
    return not (is_one or (a.is_template and b.is_template) or Rank.TO_BASE in first.ranks)
