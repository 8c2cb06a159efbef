"""Finds the overload that took the place of one whose parameters are gone."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from .fitting import takes_as_many, takes_the_calls
from .library import Library
from .overloads import Overload

MOST_TRIED = 50  # overloads of one name


class Loss(NamedTuple):
    """Holds an overload that has no twin, and what the new release has for its calls."""

    was: Overload
    own: list[Overload]  # the new overloads of its name, apart from inherited ones
    rivals: list[Overload]  # own or inherited, that take as many arguments
    successor: Overload | None = None
    is_redirected: bool = False  # all its calls surely reach the successor


def losses(
    gone: list[Overload], added: list[Overload], new: list[Overload], library: Library, scope: str
) -> Iterator[Loss]:
    """Yields each lost overload with its successor, among the `new` ones of a library's scope."""
    for number, was in enumerate(gone):
        # Among very many, only the added overloads at about the same place in the list are tried.
        start = max(number * len(added) // len(gone) - MOST_TRIED // 2, 0)
        nearby = added[start : start + MOST_TRIED]
        own = [now for now in dict.fromkeys([*nearby, *new[:MOST_TRIED]]) if not now.is_using]
        is_unhidden = not own or any(now.is_using for now in new[:MOST_TRIED])
        above = library.inherited(scope, was.member.short_name) if is_unhidden else []
        heirs = [Overload(library, m) for m in above[:MOST_TRIED] if m.category == "function"]
        rivals = [o for o in (*own, *heirs) if takes_as_many(was, o) and was.copies == o.copies]
        fitting = [now for now in rivals if takes_the_calls(was, now)]
        exact = [now for now in fitting if now.types[: len(was.types)] == was.types]
        if len(exact) == 1 or (fitting and len({now.types for now in rivals}) == 1):
            yield Loss(was, own, rivals, (exact or fitting)[0], is_redirected=True)
        else:
            yield Loss(was, own, rivals, _most_like(was, nearby, is_alone=len(gone) == 1))


def _most_like(was: Overload, added: list[Overload], is_alone: bool) -> Overload | None:
    """Picks the new overload whose parameters read most like a lost one's, if any is close."""

    def likeness(now: Overload) -> float:
        old, new = ([f"{p.type} {p.name}" for p in o.parameters[:20]] for o in (was, now))
        return SequenceMatcher(None, " ".join(old).split(), " ".join(new).split()).ratio()

    added = [o for o in added if not (was.copies or o.copies or o.is_deleted or o.is_using)]
    best = max(added, key=likeness, default=None)
    return best if best and ((is_alone and len(added) == 1) or likeness(best) >= 0.5) else None
