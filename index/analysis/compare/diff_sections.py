"""Puts a diff into words, as the sections of a report."""

from collections.abc import Callable

from ...domain.coverage import Fact, Status
from ...domain.model import CycleRow
from ...store.read import StoredSite
from ...text.document import ReportSection
from ..model import Class, Member
from .changes import ChangedFields, Compared, Diff, Difference, Differences
from .snapshot import IncludeLine, NamedBase

_EXAMPLES = 3
_COUNTED_FROM = {
    Fact.INCLUDES: "Computed from the includes, by each file's own directory.",
    Fact.DIRECTORY_COUNTS: "As published, for the pairs that both sites draw.",
}


def diff_sections(diff: Diff, old: StoredSite, new: StoredSite) -> list[ReportSection]:
    def section(
        key: str,
        title: str,
        changes: Differences[Compared],
        detail: Callable[[Difference[Compared]], str | None],
        notes: list[str] | None = None,
    ) -> ReportSection:
        rows = [(change.action, change.name, detail(change)) for change in changes.sure]
        return ReportSection(
            key=key,
            title=title,
            columns=("change", "name", "detail"),
            rows=sorted(rows, key=lambda row: (row[1], row[0], row[2] or "")),
            notes=notes if changes.is_compared and notes is not None else _notes(changes, old, new),
            is_known=changes.is_compared,
        )

    counts = diff.directory_counts
    counted_from = [_COUNTED_FROM[counts.fact]] if counts.sure else []
    return [
        section("classes", "Classes", diff.classes, _class),
        section("moved_classes", "Moved classes", diff.moved_classes, _old_to_new, []),
        section("files", "Files", diff.files, lambda _: None),
        section("members", "Members", diff.members, _member),
        section("bases", "Bases", diff.bases, _base),
        section("includes", "Includes", diff.includes, _include),
        section("directory_counts", "Directory counts", counts, _old_to_new, counted_from),
        section("new_cycles", "New cycles", diff.new_cycles, _cycle, []),
    ]


def _notes(changes: Differences[Compared], old: StoredSite, new: StoredSite) -> list[str]:
    """Says why a kind of thing was not compared, or why there may be more differences."""
    fact, notes = changes.fact, []
    if not changes.is_compared:
        return [
            f"Not compared: {site.name} does not publish {fact}."
            if row.status == Status.NOT_PUBLISHED
            else f"Not compared: nothing is known of {fact} in {site.name}; crawl again."
            for site in (old, new)
            if not (row := site.coverage_of(fact)).is_shown
        ]
    for action, have, lack in (("added", new, old), ("removed", old, new)):
        if unsure := [change.name for change in changes.unsure if change.action == action]:
            names = sorted(set(unsure))
            some = ", ".join(names[:_EXAMPLES]) + (", …" if names[_EXAMPLES:] else "")
            notes.append(
                f"{len(unsure):,} more only in {have.name} ({some}): "
                f"{lack.name} may just not show them."
            )
    partial = (site for site in (old, new) if site.coverage_of(fact).status == Status.PARTIAL)
    return notes + [f"{s.name} shows {fact} only in part, so there may be more." for s in partial]


def _fields(fields: ChangedFields) -> str:
    def as_stored(value: object) -> object:
        return int(value) if isinstance(value, bool) else value

    return "; ".join(f"{name}: {as_stored(a)} -> {as_stored(b)}" for name, (a, b) in fields.items())


def _sides(change: Difference[Compared]) -> list[Compared]:
    return [side for side in (change.old, change.new) if side is not None]


def _old_to_new(change: Difference[Compared]) -> str:
    return f"{change.old or 0} -> {change.new or 0}"


def _class(change: Difference[Class]) -> str | None:
    return _fields(change.fields) or _sides(change)[0].kind


def _member(change: Difference[Member]) -> str:
    sides = _sides(change)
    written = (
        " ".join(filter(None, (m.declared.type, m.short_name, m.declared.args))) for m in sides
    )
    return _fields(change.fields) or " -> ".join(written)


def _base(change: Difference[NamedBase]) -> str:
    sides = _sides(change)
    if change.fields:
        return f"{sides[1].name} {_fields(change.fields)}"
    return " -> ".join(base.written for base in sides) if sides[1:] else sides[0].name


def _include(change: Difference[IncludeLine]) -> str | None:
    [include] = _sides(change)
    return include.spelling or include.target


def _cycle(change: Difference[CycleRow]) -> str:
    [cycle] = _sides(change)
    return f"{cycle.size} in a {cycle.kind} cycle"
