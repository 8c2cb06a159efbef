"""What changed between two sites. A thing is gone only if the other site would have shown it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from posixpath import splitext

from msgspec.structs import asdict

from index.analysis.compare.changes import Change, Changes, Diff, Structure, Thing
from index.analysis.compare.snapshot import BARE_CONSTRUCTOR, Base, Include, Snapshot, align
from index.domain import quirks
from index.domain.coverage import Fact
from index.domain.model import ClassRow, CycleRow, FileRow, MemberRow
from index.domain.names import bare_name, squeeze
from index.domain.parameters import parameter_types
from index.domain.values import value_of

# What `have` shows and `lack` does not: its name; it; False if `lack` might merely not publish it.
OneSided = Iterator[tuple[str, Thing, bool]]
Member = MemberRow[int]

_SPELLING_NOISE = re.compile(r"\s|[()]|\bconstexpr\b")  # like const, these move with the version


def compare(old: Snapshot, new: Snapshot) -> Diff:
    structure = compare_structure(old, new)
    includes = _changes(Fact.INCLUDES, old, new, _includes)
    return Diff(
        **asdict(structure),
        moved_classes=Changes(fact=Fact.CLASSES, sure=list(_moved_classes(old, new))),
        members=_changes(Fact.MEMBERS, old, new, _members, _changed_members(old, new)),
        includes=includes,
        directory_counts=_directory_counts(old, new),
        new_cycles=_new_cycles(old, new, includes),
    )


def compare_structure(old: Snapshot, new: Snapshot) -> Structure:
    align(old, new)
    return Structure(
        classes=_changes(Fact.CLASSES, old, new, _classes, _changed_classes(old, new)),
        files=_changes(Fact.FILES, old, new, _files),
        bases=_changes(Fact.INHERITANCE, old, new, _bases, _changed_bases(old, new)),
    )


def _both_show(fact: Fact, old: Snapshot, new: Snapshot) -> bool:
    return all(side.site.coverage_of(fact).is_shown for side in (old, new))


def _changes(
    fact: Fact,
    old: Snapshot,
    new: Snapshot,
    one_way: Callable[[Snapshot, Snapshot], OneSided[Thing]],
    changed: Iterable[Change[Thing]] = (),
) -> Changes[Thing]:
    if not _both_show(fact, old, new):
        return Changes(fact=fact, is_compared=False)
    found = Changes(fact=fact, sure=list(changed))
    for name, thing, is_sure in one_way(new, old):
        (found.sure if is_sure else found.unsure).append(Change(name=name, new=thing))
    for name, thing, is_sure in one_way(old, new):
        (found.sure if is_sure else found.unsure).append(Change(name=name, old=thing))
    return found


def _differing(before: object, after: object, *fields: str) -> tuple[str, ...]:
    """The fields that both sides know, and know to differ."""
    pairs = {field: {getattr(before, field), getattr(after, field)} for field in fields}
    return tuple(field for field, values in pairs.items() if len(values - {None}) == 2)


def _classes(have: Snapshot, lack: Snapshot) -> OneSided[ClassRow[int]]:
    hides_private = "private" in have.shown_sorts - lack.shown_sorts
    for name, row in have.classes.items():
        if name not in lack.classes:
            may_be_hidden = hides_private and lack.is_nested(row.name)
            yield row.name, row, lack.has_all(Fact.CLASSES) and not may_be_hidden


def _changed_classes(old: Snapshot, new: Snapshot) -> Iterator[Change[ClassRow[int]]]:
    for name in old.classes.keys() & new.classes.keys():
        was, now = old.classes[name], new.classes[name]
        if fields := _differing(was, now, "kind"):
            yield Change(name=now.name, old=was, new=now, fields=fields)


def _moved_classes(old: Snapshot, new: Snapshot) -> Iterator[Change[str]]:
    for name in old.classes.keys() & new.classes.keys():
        was, now = (site.file(site.classes[name].file_id) for site in (old, new))
        # A file with no page may be known by only the end of its path.
        if was and now and not (f"/{was}".endswith(f"/{now}") or f"/{now}".endswith(f"/{was}")):
            yield Change(name=new.classes[name].name, old=was, new=now)


def _files(have: Snapshot, lack: Snapshot) -> OneSided[FileRow[int]]:
    listed = {splitext(path)[1] for path, row in lack.files.items() if row.origin == "site"}
    for path, row in have.files.items():
        if path not in lack.files:
            is_sure = lack.has_all(Fact.FILES) and row.origin == "site"
            yield path, row, is_sure and splitext(path)[1] in listed


def _signature(member: Member) -> str:
    declared = member.declaration
    words = sorted(re.findall(r"\w+|\S", declared.type or ""), key=lambda word: word != "const")
    return _SPELLING_NOISE.sub("", " ".join([*words, declared.args or ""]))


def _overloads(have: Snapshot, lack: Snapshot) -> Iterator[tuple[list[Member], list[Member]]]:
    """The members of one name on each side, for each owner that both show."""
    for owner in have.members.keys() & lack.members.keys():
        names: dict[str, tuple[list[Member], list[Member]]] = defaultdict(lambda: ([], []))
        for side, site in enumerate((have, lack)):
            for member in site.members[owner]:
                names[member.name.replace(" ", "")][side].append(member)
        yield from names.values()


def _unmatched(ours: list[Member], theirs: list[Member]) -> list[Member]:
    if any(m.declaration.kind == "typedef" and not m.declaration.type for m in ours + theirs):
        return [] if theirs else ours  # 1.18 leaves a long alias's type out of its row
    signatures = set(map(_signature, theirs))
    return [member for member in ours if _signature(member) not in signatures]


def _redeclared(gone: list[Member], come: list[Member]) -> list[tuple[Member, Member]]:
    """The pairs that are one declaration, changed: by their types, or as the only ones left."""
    by_types = {parameter_types(member.declaration.args): member for member in come}
    same = ((was, by_types.pop(parameter_types(was.declaration.args), None)) for was in gone)
    pairs = [(was, now) for was, now in same if now]
    paired = {id(member) for pair in pairs for member in pair}
    rest = [[member for member in side if id(member) not in paired] for side in (gone, come)]
    return pairs + [(rest[0][0], rest[1][0])] if len(rest[0]) == len(rest[1]) == 1 else pairs


def _members(have: Snapshot, lack: Snapshot) -> OneSided[Member]:
    for ours, theirs in _overloads(have, lack):
        gone = _unmatched(ours, theirs)
        changed = [was for was, _ in _redeclared(gone, _unmatched(theirs, ours))]
        for member in (member for member in gone if member not in changed):
            sort = have.sort_of(member)
            # Undocumented, these are known only on a site that documents everything.
            is_shy = member.declaration.kind == "enumvalue" or sort == BARE_CONSTRUCTOR
            is_hidden = is_shy and not lack.has_all(Fact.MEMBERS)
            # Whether a `using` declaration is shown varies with the version of Doxygen.
            is_hidden |= member.declaration.kind == "using"
            yield member.qualified_name, member, sort in lack.shown_sorts and not is_hidden


def _is_renumbered(was: Member, now: Member) -> bool:
    """Only for plain numbers: versions of Doxygen spell other values in their own ways."""
    if was.declaration.value == now.declaration.value:
        return False
    values = {value_of(member.declaration.value or "?", lambda _: None) for member in (was, now)}
    return len(values) == 2 and not any(isinstance(value, str) for value in values)


def _changed_members(old: Snapshot, new: Snapshot) -> Iterator[Change[Member]]:
    for before, after in _overloads(old, new):
        for was, now in _redeclared(_unmatched(before, after), _unmatched(after, before)):
            yield Change(name=now.qualified_name, old=was, new=now)
        earlier = {_signature(member): member for member in before}
        for signature, now in {_signature(member): member for member in after}.items():
            was = earlier.get(signature, now)
            if fields := _differing(
                was.declaration, now.declaration, "protection", "virtualness", "is_static"
            ) + ("value",) * _is_renumbered(was, now):
                yield Change(name=now.qualified_name, old=was, new=now, fields=fields)


def _bases(have: Snapshot, lack: Snapshot) -> OneSided[Base]:
    for name in have.classes.keys() & lack.classes.keys():
        theirs = lack.bases.get(name, {})
        unlinked = {key for key in theirs if key not in lack.classes}
        for key, base in have.bases.get(name, {}).items():
            if key in theirs or bare_name(base.name) in unlinked:
                continue
            if key not in have.classes and key in {bare_name(b.name) for b in theirs.values()}:
                continue  # the same base, which has a page on one site only
            may_be_dropped = lack.has(
                quirks.DROPS_REPEATED_BASES
            ) and key in lack.hierarchy.reached_from(name)
            was_read = {"hierarchy", lack.classes[name].refid} <= lack.pages_read
            yield (
                have.classes[name].name,
                base,
                was_read and not (base.edge.doubtful or may_be_dropped),
            )


def _changed_bases(old: Snapshot, new: Snapshot) -> Iterator[Change[Base]]:
    is_one_version = old.site.about.doxygen_version == new.site.about.doxygen_version
    for name in old.classes.keys() & new.classes.keys():
        for key, now in new.bases.get(name, {}).items():
            was = old.bases.get(name, {}).get(key, now)
            if fields := _differing(was.edge, now.edge, "protection", "is_virtual"):
                yield Change(name=new.classes[name].name, old=was, new=now, fields=fields)
            # Each version of Doxygen, and each kind of document, spells arguments its own way.
            is_comparable = is_one_version and was.shown_in == now.shown_in
            if is_comparable and squeeze(was.written) != squeeze(now.written):
                yield Change(name=new.classes[name].name, old=was, new=now)


def _includes(have: Snapshot, lack: Snapshot) -> OneSided[Include]:
    for path in have.includes.keys() & lack.includes.keys():
        theirs = {name for include in lack.includes[path] for name in include[:2] if name}
        for include in have.includes[path]:
            if include.spelling not in theirs and include.target not in theirs:
                # A listing shows inactive #if branches, and a page does not.
                yield path, include, not (include.from_listing and lack.files[path].has_page)


def _directory_counts(old: Snapshot, new: Snapshot) -> Changes[int]:
    """Computed counts where both sites show every include; else the published ones."""
    if old.has_all(Fact.INCLUDES) and new.has_all(Fact.INCLUDES) and old.prefix is not None:
        fact = Fact.INCLUDES
        before, after = (s.counts(s.site.directory_includes.values()) for s in (old, new))
        pairs = before.keys() | after.keys()
    elif _both_show(fact := Fact.DIRECTORY_COUNTS, old, new):
        before, after = (s.counts(s.site.directory_edges.values()) for s in (old, new))
        pairs = before.keys() & after.keys()
    else:
        return Changes(fact=fact, is_compared=False)
    found = (Change(name=" -> ".join(p), old=before.get(p), new=after.get(p)) for p in pairs)
    return Changes(fact=fact, sure=[change for change in found if change.old != change.new])


def _new_cycles(old: Snapshot, new: Snapshot, includes: Changes[Include]) -> Changes[CycleRow]:
    """The cycles that only the new site has, if it has a new file or include to explain them."""
    has_new_files = old.has_all(Fact.FILES) and new.files.keys() - old.files.keys()
    has_news = has_new_files or any(change.old is None for change in includes.sure)
    found = [
        Change(name=cycle.loop, new=cycle)
        for cycle, members in (new.cycles if has_news and includes.is_compared else ())
        if (cycle.kind == "file" or old.prefix is not None)
        and not any(cycle.kind == was.kind and members <= had for was, had in old.cycles)
    ]
    return Changes(fact=Fact.INCLUDES, sure=found, is_compared=includes.is_compared)
