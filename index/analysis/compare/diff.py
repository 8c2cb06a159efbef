"""Finds what changed between two sites. A thing is gone only if the other would have shown it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from ...domain import quirks
from ...domain.coverage import Fact
from ...domain.model import CycleRow
from ...domain.names import squeeze
from ...domain.signatures.splitting import bare_name
from ..model import Class, File, Member, Site
from ..unseen import gaps_in_api, named
from .changes import Compared, Diff, Difference, Differences, Structure, differing_fields
from .diff_members import member_changes
from .library import Library
from .pairing import Pairing
from .snapshot import IncludeLine, NamedBase, Snapshot

# What `have` shows and `lack` does not: its name; it; False if `lack` might merely not publish it.
OneSided = Iterator[tuple[str, Compared, bool]]


def compare(old_site: Site, new_site: Site) -> Diff:
    """Finds every difference between two sites, in private members too."""
    pairing = Pairing(old_site, new_site, public_only=False)
    old, new = pairing.old.snapshot, pairing.new.snapshot
    includes = _changes(Fact.INCLUDES, pairing, _includes)
    diff = Diff(
        **asdict(compare_structure(pairing)),
        moved_classes=Differences(fact=Fact.CLASSES, sure=list(_moved_classes(old, new))),
        members=member_changes(pairing)
        if _both_show(Fact.MEMBERS, old, new)
        else Differences(fact=Fact.MEMBERS, is_compared=False),
        includes=includes,
        directory_counts=_directory_counts(old, new),
        new_cycles=_new_cycles(old, new, includes),
    )
    diff.unseen.extend(_unseen(diff, pairing))
    return diff


def _unseen(diff: Diff, pairing: Pairing) -> Iterator[str]:
    """Yields what may hide a difference."""
    old, new = pairing.old, pairing.new
    for side, other in ((old, new), (new, old)):
        yield from gaps_in_api(side.site)
        for fact in (Fact.CLASSES, Fact.FILES, Fact.MEMBERS, Fact.INHERITANCE, Fact.INCLUDES):
            if other.site.count(fact) and not (row := side.site.coverage_of(fact)).is_shown:
                yield f"the {fact} of {side.site.name} were not compared: {row.reason}"
    unsure: list[Any] = [*diff.classes.unsure, *diff.members.unsure]
    doubtful = {
        change.name
        for change in unsure
        if isinstance(thing := change.old or change.new, Class | Member)
        and not pairing.visibility.provably_hides(new if change.old else old, thing)
    }
    yield from named("only one site shows these, and the other may not just hide them", doubtful)


def compare_structure(pairing: Pairing) -> Structure:
    """Finds the classes, files and bases that were added, removed or changed."""
    old, new = pairing.old.snapshot, pairing.new.snapshot

    def classes(have: Library, lack: Library) -> OneSided[Class]:
        for key, class_ in have.snapshot.classes.items():
            if key not in lack.snapshot.classes:
                yield class_.name, class_, pairing.visibility.would_show_class(lack, class_)

    def files(have: Library, lack: Library) -> OneSided[File]:
        for path, file in have.snapshot.files.items():
            if path not in lack.snapshot.files:
                yield path, file, pairing.visibility.would_show_file(lack, file)

    return Structure(
        classes=_changes(Fact.CLASSES, pairing, classes, _changed_classes(old, new)),
        files=_changes(Fact.FILES, pairing, files),
        bases=_changes(Fact.INHERITANCE, pairing, _bases, _changed_bases(old, new)),
    )


def _both_show(fact: Fact, old: Snapshot, new: Snapshot) -> bool:
    return all(side.site.coverage_of(fact).is_shown for side in (old, new))


def _changes(
    fact: Fact,
    pairing: Pairing,
    one_way: Callable[[Library, Library], OneSided[Compared]],
    changed: Iterable[Difference[Compared]] = (),
) -> Differences[Compared]:
    """Collects what only one side has, by running `one_way` in both directions."""
    old, new = pairing.old, pairing.new
    if not _both_show(fact, old.snapshot, new.snapshot):
        return Differences(fact=fact, is_compared=False)
    differences = Differences(fact=fact, sure=list(changed))
    for name, thing, is_sure in one_way(new, old):
        (differences.sure if is_sure else differences.unsure).append(
            Difference(name=name, new=thing)
        )
    for name, thing, is_sure in one_way(old, new):
        (differences.sure if is_sure else differences.unsure).append(
            Difference(name=name, old=thing)
        )
    return differences


def _changed_classes(old: Snapshot, new: Snapshot) -> Iterator[Difference[Class]]:
    for name in sorted(old.classes.keys() & new.classes.keys()):
        was, now = old.classes[name], new.classes[name]
        if fields := differing_fields(kind=(was.kind, now.kind)):
            yield Difference(name=now.name, old=was, new=now, fields=fields)


def _moved_classes(old: Snapshot, new: Snapshot) -> Iterator[Difference[str]]:
    for name in sorted(old.classes.keys() & new.classes.keys()):
        was, now = (site.file(site.classes[name].file_id) for site in (old, new))
        # A file with no page may be known by only the end of its path.
        if was and now and not (f"/{was}".endswith(f"/{now}") or f"/{now}".endswith(f"/{was}")):
            yield Difference(name=new.classes[name].name, old=was, new=now)


def _bases(having: Library, lacking: Library) -> OneSided[NamedBase]:
    """Yields the bases that one site shows and the other does not, of classes that both have."""
    have, lack = having.snapshot, lacking.snapshot
    for name in have.classes.keys() & lack.classes.keys():
        theirs = lack.bases.get(name, {})
        unlinked = {key for key in theirs if key not in lack.classes}
        for key, base in have.bases.get(name, {}).items():
            if key in theirs or bare_name(base.name) in unlinked:
                continue
            if key not in have.classes and key in {bare_name(b.name) for b in theirs.values()}:
                continue  # the same base, which has a page on one site only
            drops_repeats = lack.has(quirks.DROPS_REPEATED_BASES)
            may_be_dropped = drops_repeats and key in lack.hierarchy.reached_from(name)
            was_read = {"hierarchy", lack.classes[name].refid} <= lack.pages_read
            was_read &= not base.edge.from_listing  # which the other's pages would hide too
            if name in lack.compiled.classes:
                was_read, may_be_dropped = base.shown_in == "listing", False
            is_sure = was_read and not (base.edge.doubtful or may_be_dropped)
            yield have.classes[name].name, base, is_sure


def _changed_bases(old: Snapshot, new: Snapshot) -> Iterator[Difference[NamedBase]]:
    is_one_version = old.site.about.doxygen_version == new.site.about.doxygen_version
    for name in sorted(old.classes.keys() & new.classes.keys()):
        for key, now in new.bases.get(name, {}).items():
            was = old.bases.get(name, {}).get(key, now)
            if fields := differing_fields(
                protection=(was.edge.protection, now.edge.protection),
                is_virtual=(was.edge.is_virtual, now.edge.is_virtual),
            ):
                yield Difference(name=new.classes[name].name, old=was, new=now, fields=fields)
            # Each version of Doxygen, and each kind of document, spells arguments its own way.
            is_comparable = was.shown_in == now.shown_in
            is_comparable &= is_one_version or now.shown_in == "listing"
            if is_comparable and squeeze(was.written) != squeeze(now.written):
                yield Difference(name=new.classes[name].name, old=was, new=now)


def _includes(having: Library, lacking: Library) -> OneSided[IncludeLine]:
    """Yields the includes that one site shows and the other does not, of files that both have."""
    have, lack = having.snapshot, lacking.snapshot
    for path in have.includes.keys() & lack.includes.keys():
        theirs = {name for include in lack.includes[path] for name in include[:2] if name}
        for include in have.includes[path]:
            if include.spelling not in theirs and include.target not in theirs:
                # A listing shows inactive #if branches, and a page does not.
                yield path, include, not (include.from_listing and lack.files[path].row.has_page)


def _directory_counts(old: Snapshot, new: Snapshot) -> Differences[int]:
    """Compares computed counts if both sites show every include, and else the published ones."""
    if old.has_all(Fact.INCLUDES) and new.has_all(Fact.INCLUDES) and old.prefix is not None:
        fact = Fact.INCLUDES
        before, after = (s.counts(s.site.directory_includes.values()) for s in (old, new))
        pairs = before.keys() | after.keys()
    elif _both_show(fact := Fact.DIRECTORY_COUNTS, old, new):
        before, after = (s.counts(s.site.directory_edges.values()) for s in (old, new))
        pairs = before.keys() & after.keys()
    else:
        return Differences(fact=fact, is_compared=False)
    differences = (
        Difference(name=" -> ".join(p), old=before.get(p), new=after.get(p)) for p in pairs
    )
    return Differences(
        fact=fact, sure=[change for change in differences if change.old != change.new]
    )


def _new_cycles(
    old: Snapshot, new: Snapshot, includes: Differences[IncludeLine]
) -> Differences[CycleRow]:
    """Finds the cycles that only the new site has, if a new file or include explains them."""
    has_new_files = old.has_all(Fact.FILES) and new.files.keys() - old.files.keys()
    has_a_cause = has_new_files or any(change.old is None for change in includes.sure)
    differences = [
        Difference(name=cycle.loop, new=cycle)
        for cycle, members in (new.cycles if has_a_cause and includes.is_compared else ())
        if (cycle.kind == "file" or old.prefix is not None)
        and not any(cycle.kind == was.kind and members <= had for was, had in old.cycles)
    ]
    return Differences(fact=Fact.INCLUDES, sure=differences, is_compared=includes.is_compared)
