"""Which graphs only repeat what other documents say, for `crawl --lean`."""

import re
from collections import defaultdict
from functools import cached_property

from index.domain import quirks
from index.domain.facts import Artifact, Embed, Entry, Index, Kind, Page
from index.domain.graph import Digraph
from index.domain.names import has_includes, last_part

_HOLDS_NOTHING = ("function", "slot", "signal", "typedef", "enum", "friend", "related")


class Lean:
    """Where it cannot be sure, the graph is fetched."""

    def __init__(self) -> None:
        self._classes, self._files = _ClassGraphs(), _FileGraphs()

    def note(self, artifact: Artifact) -> None:
        if isinstance(artifact.facts, Index | Page):
            self._classes.note(artifact.facts)
            self._files.note(artifact.facts)

    def repeats(self, graph: Embed) -> bool:
        return self._classes.repeats(graph) or self._files.repeats(graph)


class _FileGraphs:
    def __init__(self) -> None:
        self._lists_every_file = self._lists_includes = self._has_listings = False
        self._names: set[str] = set()
        self._unlinked: dict[str, set[str]] = {}  # by graph: the names that its page does not link

    def note(self, facts: Index | Page) -> None:
        if isinstance(facts, Index):
            if facts.name == "files":
                self._lists_every_file = all(entry.has_page for entry in facts.entries)
        elif facts.kind == Kind.LISTING:
            self._has_listings = True
        elif facts.kind == Kind.FILE:
            self._names.add(facts.file_name)
            self._lists_includes |= bool(facts.includes)
            names = {last_part(i.spelling) for i in facts.includes if not i.file}
            self._unlinked |= {g.stem: names for g in facts.graphs if facts.includes}

    def repeats(self, graph: Embed) -> bool:
        if not (self._lists_every_file and self._lists_includes) or self._has_listings:
            return False
        if graph.kind == Kind.INCLUDE_GRAPH:  # it may show which file an unlinked include means
            names = self._unlinked.get(graph.stem)
            return names is not None and names.isdisjoint(self._names)
        return graph.kind == Kind.INCLUDED_BY_GRAPH


class _ClassGraphs:
    def __init__(self) -> None:
        self._hierarchy: tuple[Entry, ...] = ()
        self._with_inheritance_graph: set[str | None] = set()
        self._fieldless: dict[str, str] = {}  # by graph: a C++ class whose page lists no field
        self._draws_every_class = True  # as UML_LOOK does; else no graph is a single box
        self._methods = self._undocumented_methods = 0

    def note(self, facts: Index | Page) -> None:
        if isinstance(facts, Index):
            self._hierarchy = facts.entries if facts.name == "hierarchy" else self._hierarchy
            return
        if facts.kind != Kind.CLASS:
            return
        if any(graph.kind == Kind.INHERITANCE_GRAPH for graph in facts.graphs):
            self._with_inheritance_graph.add(facts.refid)
        if _lists_no_field(facts):
            self._fieldless |= {graph.stem: facts.refid for graph in facts.graphs}
            self._draws_every_class &= bool(facts.graphs)
        methods = [m for m in facts.members if m.declaration.is_callable and not m.heading]
        self._methods += len(methods)
        self._undocumented_methods += sum(not m.description.text and not m.home for m in methods)

    def repeats(self, graph: Embed) -> bool:
        if graph.kind == Kind.COLLABORATION_GRAPH:
            # HIDE_UNDOC_MEMBERS hides a field from the page, but not from the graph.
            shows_undocumented = self._undocumented_methods * 10 > self._methods
            is_one_box = self._fieldless.get(graph.stem) in self._loners
            return is_one_box and shows_undocumented and self._draws_every_class
        if graph.kind != Kind.HIERARCHY_GRAPH or not self._hierarchy:
            return False
        if not graph.map_name:
            return all(self._is_drawn_elsewhere.values())
        name = _letters(graph.map_name)
        known = [self._is_drawn_elsewhere.get(n) for n in (name, name.removeprefix("a"))]
        return True in known and False not in known

    @cached_property
    def _loners(self) -> set[str]:
        """The classes that the hierarchy lists with no base and no child."""
        entries = self._hierarchy
        related = {entries[n].link.key for e in entries if (n := e.parent) is not None}
        related |= {entry.link.key for entry in entries if entry.parent is not None}
        return {key for entry in entries if (key := entry.link.key) and key not in related}

    @cached_property
    def _is_drawn_elsewhere(self) -> dict[str, bool]:
        """By each class's name: whether classes' own graphs show all the bases in its family.

        A template's instance has no graph of its own, nor has a class with no page.
        """
        labels: dict[str | None, set[str]] = defaultdict(set)
        for entry in self._hierarchy:
            labels[entry.link.key].add(entry.link.label)
        names = [_letters(entry.link.label) for entry in self._hierarchy]
        pairs, undrawn = [], set()
        for name, entry in zip(names, self._hierarchy, strict=True):
            if entry.parent is not None:
                pairs += [(name, names[entry.parent]), (names[entry.parent], name)]
                is_instance = entry.link.label.endswith(">") and len(labels[entry.link.key]) > 1
                if is_instance or entry.link.key not in self._with_inheritance_graph:
                    undrawn.add(name)
        families = Digraph(names, pairs).components()
        return {name: undrawn.isdisjoint(family) for family in families for name in family}


def _lists_no_field(page: Page) -> bool:
    """Graphs draw fields that pages hide: Java's of a package, and before 1.8 private ones."""
    read = {member.anchor for row in page.members for member in (row, *row.enumerators)}
    return (
        bool(page.declared_in and has_includes(last_part(page.declared_in.label)))
        and not quirks.TOO_OLD.affects(page.banner.doxygen_version)
        and read.issuperset(page.anchors)
        and all(member.declaration.kind in _HOLDS_NOTHING for member in page.members)
    )


def _letters(name: str) -> str:
    """What a class's name shares with its escaped form, in which signs are digits."""
    return re.sub("[^a-z]", "", name.lower())
