"""Lists what changed between two sites. A thing is gone only if the other would have shown it."""

from collections.abc import Iterable, Iterator, Sequence

from ...domain.coverage import Fact, Status
from ...text.document import ReportSection
from ..model import Site
from ..unseen import gaps_in_api, named
from .base_changes import base_changes, differing_fields
from .diff_members import Difference, action_of, member_differences, written_fields
from .library import Library
from .pairing import Pairing
from .snapshot import Snapshot

_EXAMPLES = 3
_COUNTED_FROM = {
    Fact.INCLUDES: "Computed from the includes, by each file's own directory.",
    Fact.DIRECTORY_COUNTS: "As published, for the pairs that both sites draw.",
}


class Diff:
    """Holds every difference between two sites, in private members too."""

    def __init__(self, old_site: Site, new_site: Site) -> None:
        self._pairing = pairing = Pairing(old_site, new_site, public_only=False)
        self._old, self._new = old, new = pairing.old.snapshot, pairing.new.snapshot
        self._doubted: list[Difference] = []
        includes = self._section("includes", Fact.INCLUDES, _includes(pairing))
        self.sections = [
            self._section("classes", Fact.CLASSES, _classes(pairing)),
            _section("moved_classes", _moved_classes(old, new)),
            self._section("files", Fact.FILES, _files(pairing)),
            self._section("members", Fact.MEMBERS, member_differences(pairing)),
            self._section("bases", Fact.INHERITANCE, _bases(pairing)),
            includes,
            self._directory_counts(),
            _section("new_cycles", _new_cycles(old, new, includes))
            if includes.is_known
            else self._section("new_cycles", Fact.INCLUDES, ()),
        ]

    def _section(self, key: str, fact: Fact, differences: Iterable[Difference]) -> ReportSection:
        """Makes a section, with notes on why it was not compared, or may lack differences."""
        sites = old, new = self._old.site, self._new.site
        if not self._pairing.both_show(fact):
            notes = [
                f"Not compared: {site.name} does not publish {fact}."
                if row.status == Status.NOT_PUBLISHED
                else f"Not compared: nothing is known of {fact} in {site.name}: {row.reason}."
                for site in sites
                if not (row := site.coverage_of(fact)).is_shown
            ]
            return _section(key, (), notes, is_known=False)
        differences, notes = list(differences), []
        doubted = [difference for difference in differences if not difference.is_sure]
        self._doubted += doubted
        for action, have, lack in (("added", new, old), ("removed", old, new)):
            if names := [difference.name for difference in doubted if difference.action == action]:
                distinct = sorted(set(names))
                some = ", ".join(distinct[:_EXAMPLES]) + (", …" if distinct[_EXAMPLES:] else "")
                notes.append(
                    f"{len(names):,} more only in {have.name} ({some}): "
                    f"{lack.name} may just not show them."
                )
        for site in (site for site in sites if site.coverage_of(fact).status == Status.PARTIAL):
            notes.append(f"{site.name} shows {fact} only in part, so there may be more.")
        return _section(key, differences, notes)

    def _directory_counts(self) -> ReportSection:
        """Compares computed counts if both sites show every include, else the published ones."""
        sides = self._old, self._new
        if all(side.has_all(Fact.INCLUDES) for side in sides) and self._old.prefix is not None:
            fact = Fact.INCLUDES
            before, after = (side.counts(side.site.directory_includes.values()) for side in sides)
            pairs = before.keys() | after.keys()
        elif self._pairing.both_show(fact := Fact.DIRECTORY_COUNTS):
            before, after = (side.counts(side.site.directory_edges.values()) for side in sides)
            pairs = before.keys() & after.keys()
        else:
            return self._section("directory_counts", fact, ())
        differences = [
            Difference(action_of(was, now), " -> ".join(pair), f"{was or 0} -> {now or 0}")
            for pair in pairs
            if (was := before.get(pair)) != (now := after.get(pair))
        ]
        return _section("directory_counts", differences, [_COUNTED_FROM[fact]] * bool(differences))

    def unseen(self) -> Iterator[str]:
        """Yields what may hide a difference."""
        old, new, visibility = self._pairing.old, self._pairing.new, self._pairing.visibility
        for side, other in ((old, new), (new, old)):
            yield from gaps_in_api(side.site)
            for fact in (Fact.CLASSES, Fact.FILES, Fact.MEMBERS, Fact.INHERITANCE, Fact.INCLUDES):
                if other.site.count(fact) and not (row := side.site.coverage_of(fact)).is_shown:
                    yield f"the {fact} of {side.site.name} were not compared: {row.reason}"
        names = {
            name
            for action, name, _, _, entity in self._doubted
            if entity and not visibility.provably_hides(old if action == "added" else new, entity)
        }
        yield from named("only one site shows these, and the other may not just hide them", names)


def _section(
    key: str, differences: Iterable[Difference], notes: Sequence[str] = (), is_known: bool = True
) -> ReportSection:
    rows = [difference[:3] for difference in differences if difference.is_sure]
    return ReportSection(
        key=key,
        title=key.replace("_", " ").capitalize(),
        columns=("change", "name", "detail"),
        rows=sorted(rows, key=lambda row: (row[1], row[0], row[2] or "")),
        notes=notes,
        is_known=is_known,
    )


def _both_ways(pairing: Pairing) -> list[tuple[str, Library, Library]]:
    """Returns each action with the site that has the thing, and the one that lacks it."""
    return [("added", pairing.new, pairing.old), ("removed", pairing.old, pairing.new)]


def _classes(pairing: Pairing) -> Iterator[Difference]:
    for action, have, lack in _both_ways(pairing):
        for key, class_ in have.snapshot.classes.items():
            if not (other := lack.snapshot.classes.get(key)):
                is_sure = pairing.visibility.would_show_class(lack, class_)
                yield Difference(action, class_.name, class_.kind, is_sure, class_)
            elif action == "added" and (fields := differing_fields(kind=(other.kind, class_.kind))):
                yield Difference("changed", class_.name, written_fields(fields))


def _moved_classes(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    for key in old.classes.keys() & new.classes.keys():
        was, now = (site.file(site.classes[key].file_id) for site in (old, new))
        # A file with no page may be known by only the end of its path.
        if was and now and not (f"/{was}".endswith(f"/{now}") or f"/{now}".endswith(f"/{was}")):
            yield Difference("changed", new.classes[key].name, f"{was} -> {now}")


def _files(pairing: Pairing) -> Iterator[Difference]:
    for action, have, _ in _both_ways(pairing):
        for path, _file, is_sure in pairing.files_only_in(have):
            yield Difference(action, path, None, is_sure)


def _bases(pairing: Pairing) -> Iterator[Difference]:
    for class_name, was, now, fields, is_sure in base_changes(pairing):
        if was and now:
            changed = f"{now.name} {written_fields(fields)}"
            yield Difference(
                "changed", class_name, changed if fields else f"{was.written} -> {now.written}"
            )
        elif base := was or now:
            yield Difference(action_of(was, now), class_name, base.name, is_sure)


def _includes(pairing: Pairing) -> Iterator[Difference]:
    """Yields the includes that one site shows and the other does not, of files that both have."""
    for action, having, lacking in _both_ways(pairing):
        have, lack = having.snapshot, lacking.snapshot
        for path in have.includes.keys() & lack.includes.keys():
            theirs = {name for include in lack.includes[path] for name in include[:2] if name}
            for spelling, target, from_listing in have.includes[path]:
                if spelling not in theirs and target not in theirs:
                    # A listing shows inactive #if branches, and a page does not.
                    is_sure = not (from_listing and lack.files[path].row.has_page)
                    yield Difference(action, path, spelling or target, is_sure)


def _new_cycles(old: Snapshot, new: Snapshot, includes: ReportSection) -> Iterator[Difference]:
    """Yields the cycles that only the new site has, if a new file or include explains them."""
    has_new_files = old.has_all(Fact.FILES) and new.files.keys() - old.files.keys()
    has_a_cause = has_new_files or any(action == "added" for action, _, _ in includes.rows)
    for cycle, members in new.cycles if has_a_cause else ():
        is_old = any(cycle.kind == was.kind and members <= had for was, had in old.cycles)
        if not is_old and (cycle.kind == "file" or old.prefix is not None):
            yield Difference("added", cycle.loop, f"{cycle.size} in a {cycle.kind} cycle")
