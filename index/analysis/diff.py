"""What changed between two sites. A thing is gone only if the other site would have shown it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from posixpath import splitext

from index.analysis.document import Section
from index.analysis.snapshot import BARE_CONSTRUCTOR, Row, Snapshot, align
from index.names import bare_name, squeeze

Change = tuple[str, str, str | None]  # added, removed or changed; what; detail
# What `have` shows and `lack` does not: what; detail; False if `lack` might merely not publish it.
OneSided = tuple[str, str | None, bool]
OneWay = Callable[[Snapshot, Snapshot], Iterator[OneSided]]

_COLUMNS = ("change", "name", "detail")
_EXAMPLES = 3
_SPELLING_NOISE = re.compile(r"\s|[()]|\bconstexpr\b")  # like const, these move with the version
_DROPS_REPEATED_BASES = ((1, 9, 6), (1, 9, 7))


def compare(old: Snapshot, new: Snapshot) -> list[Section]:
    align(old, new)
    includes = _section("Includes", "includes", old, new, _includes)
    return [
        _section("Classes", "classes", old, new, _classes, _changed_classes),
        _moved_classes(old, new),
        _section("Files", "files", old, new, _files),
        _section("Members", "members", old, new, _members, _changed_members),
        _section("Bases", "inheritance", old, new, _bases, _changed_bases),
        includes,
        _directory_counts(old, new),
        _new_cycles(old, new, includes),
    ]


def _unpublished(fact: str, *sites: Snapshot) -> list[str]:
    lacking = (site.name for site in sites if site.status[fact] == "not published")
    return [f"Not compared: {name} does not publish {fact}." for name in lacking]


def _section(
    title: str,
    fact: str,
    old: Snapshot,
    new: Snapshot,
    one_way: OneWay,
    changed: Callable[[Snapshot, Snapshot], Iterator[Change]] | None = None,
) -> Section:
    if notes := _unpublished(fact, old, new):
        return Section(title, _COLUMNS, [], notes, is_known=False)
    rows = list(changed(old, new)) if changed else []
    for change, have, lack in (("added", new, old), ("removed", old, new)):
        found = list(one_way(have, lack))
        rows += [(change, name, detail) for name, detail, is_sure in found if is_sure]
        if unsure := [name for name, _, is_sure in found if not is_sure]:
            names = sorted(set(unsure))
            some = ", ".join(names[:_EXAMPLES] + ["…"] * (len(names) > _EXAMPLES))
            notes.append(
                f"{len(unsure):,} more only in {have.name} ({some}): "
                f"{lack.name} may just not show them."
            )
    partial = [site.name for site in (old, new) if site.status[fact] == "partial"]
    notes += [f"{name} shows {fact} only in part, so there may be more." for name in partial]
    return Section(
        title, _COLUMNS, sorted(rows, key=lambda row: (row[1], row[0], row[2] or "")), notes
    )


def _classes(have: Snapshot, lack: Snapshot) -> Iterator[OneSided]:
    hides_private = "private" in have.shown_sorts - lack.shown_sorts
    for name, row in have.classes.items():
        if name not in lack.classes:
            may_be_hidden = hides_private and lack.is_nested(row["name"])
            is_sure = lack.status["classes"] == "complete" and not may_be_hidden
            yield row["name"], row["kind"], is_sure


def _changed_classes(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    for name in old.classes.keys() & new.classes.keys():
        if detail := _differences(old.classes[name], new.classes[name], "kind"):
            yield "changed", new.classes[name]["name"], detail


def _moved_classes(old: Snapshot, new: Snapshot) -> Section:
    rows = []
    for name in old.classes.keys() & new.classes.keys():
        was, now = (site.file(site.classes[name]["file_id"]) for site in (old, new))
        # A file with no page may be known by only the end of its path.
        if was and now and not (f"/{was}".endswith(f"/{now}") or f"/{now}".endswith(f"/{was}")):
            rows.append(("changed", new.classes[name]["name"], f"{was} -> {now}"))
    return Section("Moved classes", _COLUMNS, sorted(rows))


def _differences(before: Row, after: Row, *columns: str) -> str:
    return "; ".join(
        f"{column}: {before[column]} -> {after[column]}"
        for column in columns
        if None not in (before[column], after[column]) and before[column] != after[column]
    )


def _files(have: Snapshot, lack: Snapshot) -> Iterator[OneSided]:
    listed = {splitext(path)[1] for path, row in lack.files.items() if row["origin"] == "site"}
    for path, row in have.files.items():
        if path not in lack.files:
            is_sure = lack.status["files"] == "complete" and row["origin"] == "site"
            yield path, None, is_sure and splitext(path)[1] in listed


def _signature(member: Row) -> str:
    words = sorted(re.findall(r"\w+|\S", member["type"] or ""), key=lambda word: word != "const")
    return _SPELLING_NOISE.sub("", " ".join([*words, member["args"] or ""]))


def _declaration(member: Row) -> str:
    return " ".join(filter(None, (member["type"], member["name"], member["args"])))


def _overloads(have: Snapshot, lack: Snapshot) -> Iterator[tuple[list[Row], list[Row]]]:
    """The members of one name on each side, for each owner that both show."""
    for owner in have.members.keys() & lack.members.keys():
        names: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, site in enumerate((have, lack)):
            for member in site.members[owner]:
                names[member["name"].replace(" ", "")][side].append(member)
        yield from names.values()


def _unmatched(ours: list[Row], theirs: list[Row]) -> list[Row]:
    if any(member["kind"] == "typedef" and not member["type"] for member in ours + theirs):
        return [] if theirs else ours  # 1.18 leaves a long alias's type out of its row
    signatures = set(map(_signature, theirs))
    return [member for member in ours if _signature(member) not in signatures]


def _members(have: Snapshot, lack: Snapshot) -> Iterator[OneSided]:
    for ours, theirs in _overloads(have, lack):
        gone = _unmatched(ours, theirs)
        if len(gone) == len(_unmatched(theirs, ours)) == 1:
            continue  # one declaration that changed
        for member in gone:
            # Undocumented, these are known only on a site that documents everything.
            is_shy = member["kind"] == "enumvalue" or have.sort_of(member) == BARE_CONSTRUCTOR
            is_hidden = is_shy and lack.status["members"] != "complete"
            is_sure = have.sort_of(member) in lack.shown_sorts and not is_hidden
            yield member["qualified_name"], _declaration(member), is_sure


def _changed_members(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    for before, after in _overloads(old, new):
        gone, come = _unmatched(before, after), _unmatched(after, before)
        if len(gone) == len(come) == 1:
            yield (
                "changed",
                come[0]["qualified_name"],
                f"{_declaration(gone[0])} -> {_declaration(come[0])}",
            )
        earlier = {_signature(member): member for member in before}
        for signature, member in {_signature(member): member for member in after}.items():
            was = earlier.get(signature, member)
            if detail := _differences(was, member, "protection", "virtualness", "is_static"):
                yield "changed", member["qualified_name"], detail


def _bases(have: Snapshot, lack: Snapshot) -> Iterator[OneSided]:
    for name in have.classes.keys() & lack.classes.keys():
        theirs = lack.bases.get(name, {})
        unlinked = {key for key, row in theirs.items() if key not in lack.classes}
        for key, row in have.bases.get(name, {}).items():
            if key in theirs or bare_name(row["name"]) in unlinked:
                continue
            if key not in have.classes and key in {
                bare_name(other["name"]) for other in theirs.values()
            }:
                continue  # the same base, which has a page on one site only
            may_be_dropped = lack.version in _DROPS_REPEATED_BASES and _inherits(lack, name, key)
            was_read = {"hierarchy", lack.classes[name]["refid"]} <= lack.pages_read
            is_sure = was_read and not row["doubtful"] and not may_be_dropped
            yield have.classes[name]["name"], row["name"], is_sure


def _inherits(site: Snapshot, name: str, ancestor: str) -> bool:
    seen: set[str] = set()
    pending = [name]
    while pending:
        bases = site.bases.get(pending.pop(), {}).keys() - seen
        seen |= bases
        pending += bases
    return ancestor in seen


def _changed_bases(old: Snapshot, new: Snapshot) -> Iterator[Change]:
    for name in old.classes.keys() & new.classes.keys():
        for key, row in new.bases.get(name, {}).items():
            was = old.bases.get(name, {}).get(key, row)
            if detail := _differences(was, row, "protection", "is_virtual"):
                yield "changed", new.classes[name]["name"], f"{row['name']} {detail}"
            # Each version of Doxygen, and each kind of document, spells arguments its own way.
            is_comparable = old.version == new.version and was["shown_in"] == row["shown_in"]
            if is_comparable and squeeze(was["written"]) != squeeze(row["written"]):
                yield "changed", new.classes[name]["name"], f"{was['written']} -> {row['written']}"


def _includes(have: Snapshot, lack: Snapshot) -> Iterator[OneSided]:
    for path in have.includes.keys() & lack.includes.keys():
        theirs = {name for include in lack.includes[path] for name in include[:2] if name}
        for spelling, target, from_listing in have.includes[path]:
            if spelling not in theirs and target not in theirs:
                # A listing shows inactive #if branches, and a page does not.
                is_sure = not (from_listing and lack.files[path]["has_page"])
                yield path, spelling or target, is_sure


def _directory_counts(old: Snapshot, new: Snapshot) -> Section:
    """Computed counts where both sites show every include; else the published ones."""
    rows: list[Change] = []
    if old.status["includes"] == new.status["includes"] == "complete" and old.prefix is not None:
        note = "Computed from the includes, by each file's own directory."
        before, after = old.counts("directory_includes"), new.counts("directory_includes")
        pairs = before.keys() | after.keys()
    elif notes := _unpublished("directory counts", old, new):
        return Section("Directory counts", _COLUMNS, [], notes, is_known=False)
    else:
        note = "As published, for the pairs that both sites draw."
        before, after = old.counts("directory_edges"), new.counts("directory_edges")
        pairs = before.keys() & after.keys()
    for pair in sorted(pairs):
        was, now = before.get(pair, 0), after.get(pair, 0)
        if was != now:
            rows.append(
                (
                    "changed" if was and now else "added" if now else "removed",
                    pair,
                    f"{was} -> {now}",
                )
            )
    return Section("Directory counts", _COLUMNS, rows, [note] if rows else [])


def _new_cycles(old: Snapshot, new: Snapshot, includes: Section) -> Section:
    """Unless something was added or moved, the old site just did not show the cycle."""
    has_new_files = old.status["files"] == "complete" and new.files.keys() - old.files.keys()
    has_news = has_new_files or any(row[0] == "added" for row in includes.rows)
    rows = [
        ("added", cycle["loop"], f"{cycle['size']} in a {cycle['kind']} cycle")
        for cycle, members in (new.cycles if has_news and includes.is_known else ())
        if (cycle["kind"] == "file" or old.prefix is not None)
        and not any(cycle["kind"] == was["kind"] and members <= had for was, had in old.cycles)
    ]
    notes = [] if includes.is_known else includes.notes
    return Section("New cycles", _COLUMNS, sorted(rows), notes, includes.is_known)
