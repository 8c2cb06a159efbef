"""Finds the bases that a class gained, lost or changed, for `diff` and for `compat`."""

from collections.abc import Iterator
from typing import NamedTuple

from ...domain import quirks
from ...domain.coverage import Fact
from ...domain.names import squeeze
from ...domain.signatures.splitting import bare_name
from .pairing import Pairing
from .snapshot import NamedBase, Snapshot

ChangedFields = dict[str, tuple[object, object]]  # by name: the old value and the new one


class BaseChange(NamedTuple):
    """Holds a base that differs. With no `old` it was added, and with no `new`, removed."""

    class_name: str
    old: NamedBase | None
    new: NamedBase | None
    fields: ChangedFields = {}  # empty if it is another instance of the template
    is_sure: bool = True  # False if the other site may just not show it


def differing_fields(**fields: tuple[object, object]) -> ChangedFields:
    """Keeps the fields that both sides know, and know to differ."""
    return {name: pair for name, pair in fields.items() if len(set(pair) - {None}) == 2}


def base_changes(pairing: Pairing) -> Iterator[BaseChange]:
    """Yields the changes to the bases of the classes that both sites have."""
    old, new = pairing.old.snapshot, pairing.new.snapshot
    is_one_version = old.site.about.doxygen_version == new.site.about.doxygen_version
    shared = old.classes.keys() & new.classes.keys() if pairing.both_show(Fact.INHERITANCE) else ()
    for key in sorted(shared):
        name = new.classes[key].name
        for now, is_sure in _bases_only_in(new, old, key):
            yield BaseChange(name, None, now, is_sure=is_sure)
        for was, is_sure in _bases_only_in(old, new, key):
            yield BaseChange(old.classes[key].name, was, None, is_sure=is_sure)
        for base, now in new.bases.get(key, {}).items():
            was = old.bases.get(key, {}).get(base, now)
            if fields := differing_fields(
                protection=(was.edge.protection, now.edge.protection),
                is_virtual=(was.edge.is_virtual, now.edge.is_virtual),
            ):
                yield BaseChange(name, was, now, fields)
            # Each version of Doxygen, and each kind of document, spells arguments its own way.
            is_comparable = was.shown_in == now.shown_in
            is_comparable &= is_one_version or now.shown_in == "listing"
            if is_comparable and squeeze(was.written) != squeeze(now.written):
                yield BaseChange(name, was, now)


def _bases_only_in(have: Snapshot, lack: Snapshot, key: str) -> Iterator[tuple[NamedBase, bool]]:
    """Yields each base of a class that `lack` does not show, and whether it would have."""
    theirs = lack.bases.get(key, {})
    unlinked = {other for other in theirs if other not in lack.classes}
    for base_key, base in have.bases.get(key, {}).items():
        if base_key in theirs or bare_name(base.name) in unlinked:
            continue
        if base_key not in have.classes and base_key in {
            bare_name(b.name) for b in theirs.values()
        }:
            continue  # the same base, which has a page on one site only
        drops_repeats = lack.has(quirks.DROPS_REPEATED_BASES)
        may_be_dropped = drops_repeats and base_key in lack.hierarchy.reached_from(key)
        was_read = {"hierarchy", lack.classes[key].refid} <= lack.pages_read
        was_read &= not base.edge.from_listing  # which the other's pages would hide too
        if key in lack.compiled.classes:
            was_read, may_be_dropped = base.shown_in == "listing", False
        yield base, was_read and not (base.edge.doubtful or may_be_dropped)
