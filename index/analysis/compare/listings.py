"""Chooses the headers whose listings are worth reading, and reads them on both sites.

A listing shows what a compiler sees, whatever Doxygen's options were. Reading one is slow, so it is
done only for the headers that differ, and for those that they include.
"""

from collections import defaultdict

from doxygen_to_sqlite.analysis.compare.overlay import Overlay
from doxygen_to_sqlite.analysis.compare.snapshot import Snapshot
from doxygen_to_sqlite.domain.graph import Digraph
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.source_code import words_in
from doxygen_to_sqlite.parse.source.interface import Interface
from doxygen_to_sqlite.parse.source.macros import TooLarge
from doxygen_to_sqlite.parse.source.preprocessor import Unit


def read_listings(old: Snapshot, new: Snapshot) -> None:
    sides = old, new
    texts = [_headers(side) for side in sides]
    if not all(texts):
        return
    for side in sides:
        side.listed.is_used = True
    differing = _shown_otherwise(old, new)
    if texts[0] == texts[1] and not differing:
        return
    units = Unit(texts[0]), Unit(texts[1])
    paths = texts[0].keys() | texts[1].keys()
    wanted = paths if None in differing else _changed(*units) | (paths & differing)
    edges = ((path, other) for u in units for path, found in u.includes.items() for other in found)
    wanted = set(Digraph((), [*edges, *(("", path) for path in wanted)]).reached_from(""))
    # What only one site has a listing of is compared by its pages.
    for side, found in zip(sides, texts, strict=True):
        wanted -= side.files.keys() - found.keys()
    for side, unit in zip(sides, units, strict=True):
        _read(side, unit, wanted)


def read_deprecations(side: Snapshot) -> None:
    """Reads the headers that may mark something by an attribute, which pages often omit."""
    texts, side.listed.is_used = _headers(side), True
    if paths := {path for path, text in texts.items() if "deprecat" in text.lower()}:
        _read(side, Unit(texts), paths)


def _read(side: Snapshot, unit: Unit, paths: set[str]) -> None:
    for path in sorted(paths & unit.code.keys()):
        try:
            if expanded := unit.expand(path):
                side.listed.headers[path] = Interface(expanded)
        except TooLarge:
            side.listed.too_large.append(path)
        if interface := side.listed.headers.get(path):
            side.listed.doubts |= interface.unread | interface.skipped
        else:
            side.listed.doubts |= words_in(unit.code[path])
    Overlay(side, unit.macros).apply()


def _headers(side: Snapshot) -> dict[str, str]:
    if side.site.language != Language.CPP:
        return {}
    texts = {side.file(row.file_id) or "": row.text for row in side.site.sources.values()}
    return texts if len(texts) == len(side.site.sources) else {}  # else their paths are unknown


def _shown_otherwise(old: Snapshot, new: Snapshot) -> set[str | None]:
    """The files of what one site's pages show and the other's do not."""
    shown = []
    for side in (old, new):
        by_file = defaultdict(set)
        for entity in (*side.members, *side.classes.values()):
            by_file[entity.file_id].add((entity.name, entity.signature, entity.protection))
        shown.append({side.file(file_id): found for file_id, found in by_file.items()})
    before, after = shown
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def _changed(old: Unit, new: Unit) -> set[str]:
    """Those whose code differs, or that use a macro that does."""
    before, after = old.macros.definitions(), new.macros.definitions()
    names = [name for name in before.keys() | after.keys() if before.get(name) != after.get(name)]
    uses = ((word, name) for name, all_ in after.items() for m in all_ for word in words_in(m[1]))
    macros = set(Digraph((), [*uses, *(("", name) for name in names)]).reached_from(""))
    return {
        path
        for path in old.code.keys() | new.code.keys()
        if (code := old.code.get(path, "")).split() != new.code.get(path, "").split()
        or (macros and not macros.isdisjoint(words_in(code)))
    }
