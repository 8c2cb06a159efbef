"""Decides which graphs only repeat what other documents say, for `crawl --lean`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..domain.facts import Artifact, Embed, Graph, Index, IndexEntry, Kind, ParsedPage
from ..domain.graph import Digraph
from ..domain.names import last_part, squeeze, stem_of
from ..domain.target import Link


class Lean:
    """Chooses the graphs that may add a fact. Where it cannot be sure, the graph is fetched.

    So is every collaboration graph, as it can draw a field that its page leaves out.
    """

    def __init__(self) -> None:
        self._bases, self._files = _Bases(), _FileGraphs()

    def note(self, artifact: Artifact) -> None:
        self._bases.note(artifact)
        if isinstance(artifact.facts, Index | ParsedPage):
            self._files.note(artifact.facts)

    def rounds(self, graphs: list[Embed]) -> Iterator[list[Embed]]:
        """Yields the graphs to fetch. Each round must be finished before the next is drawn."""
        later = own, whole = Kind.INHERITANCE_GRAPH, Kind.HIERARCHY_GRAPH
        yield [g for g in graphs if g.kind not in later and not self._files.repeats(g)]
        yield self._bases.inheritance_graphs([g for g in graphs if g.kind == own])
        yield self._bases.hierarchy_graphs([g for g in graphs if g.kind == whole])


class _FileGraphs:
    def __init__(self) -> None:
        self._lists_every_file = self._lists_includes = self._has_listings = False
        self._names: set[str] = set()
        self._unlinked: dict[str, set[str]] = {}  # by graph: the names that its page does not link

    def note(self, facts: Index | ParsedPage) -> None:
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


class _Bases:
    """Tracks whose bases are known. A class's own graph outranks all others."""

    def __init__(self) -> None:
        self._hierarchy: tuple[IndexEntry, ...] = ()
        self._owners: dict[str, str] = {}  # the class that each graph belongs to
        self._drawn: dict[str | None, set[str]] = {}  # the bases in a class's own whole graph

    def note(self, artifact: Artifact) -> None:
        facts = artifact.facts
        if isinstance(facts, Index) and facts.name == "hierarchy":
            self._hierarchy = facts.entries
        elif isinstance(facts, ParsedPage) and facts.kind == Kind.CLASS:
            self._owners |= {g.stem: facts.refid for g in facts.graphs if not g.anchor}
        elif isinstance(facts, Graph) and not (facts.truncated or facts.has_clashing_ids):
            own = (e for e in facts.edges if e.relation == "base" and e.source == facts.subject)
            if owner := self._owners.get(stem_of(artifact.path)):
                self._drawn.setdefault(owner, set()).update(_id(facts.nodes[e.target]) for e in own)

    def inheritance_graphs(self, graphs: list[Embed]) -> list[Embed]:
        """Chooses those that may show more than the collaboration graphs, which have all ancestors.

        That is, a child or an instance, unless all of a family with no template is known.
        """
        pairs, unknown = self._pairs(), self._unknown()
        repeated = {derived.key for derived, _ in pairs if derived not in unknown}
        repeated -= {link.key for link in (*unknown, *(base for _, base in pairs))}
        for family in self._families():
            if unknown.isdisjoint(family) and not any("<" in link.label for link in family):
                repeated.update(link.key for link in family if link.key in self._drawn)
        return [graph for graph in graphs if self._owners.get(graph.stem, "") not in repeated]

    def hierarchy_graphs(self, graphs: list[Embed]) -> list[Embed]:
        """Chooses those that are still needed.

        Each draws one family, but only a bitmap says which.
        """
        repeated, needed = set[str](), set[str]()
        unknown = self._unknown()
        for family in self._families():
            names = repeated if unknown.isdisjoint(family) else needed
            names.update(_letters(link.label) for link in family)

        def is_needed(graph: Embed) -> bool:
            if not graph.map_name:
                return bool(needed) or not repeated
            name = _letters(graph.map_name)
            meanings = {name, name.removeprefix("a")}  # later versions put an `a` before it
            return meanings.isdisjoint(repeated) or not meanings.isdisjoint(needed)

        return list(filter(is_needed, graphs))

    def _pairs(self) -> list[tuple[Link, Link]]:
        """Lists each derived class and its base."""
        entries = self._hierarchy
        return [(e.link, entries[e.parent].link) for e in entries if e.parent is not None]

    def _unknown(self) -> set[Link]:
        """Finds the derived classes whose own graphs have not shown all their bases."""
        labels = defaultdict(set)
        for entry in self._hierarchy:
            labels[entry.link.key].add(entry.link.label)
        return {
            derived
            for derived, base in self._pairs()
            if _id(base) not in self._drawn.get(derived.key, ())
            or len(labels[derived.key]) > 1  # it may be an instance, which links to its template
        }

    def _families(self) -> list[list[Link]]:
        both_ways = [way for pair in self._pairs() for way in (pair, (pair[1], pair[0]))]
        return Digraph((entry.link for entry in self._hierarchy), both_ways).components()


def _id(link: Link) -> str:
    return link.key or squeeze(link.label)


def _letters(name: str) -> str:
    """Returns what a class's name shares with its escaped form, in which signs are digits."""
    return re.sub("[^a-z]", "", name.lower())
