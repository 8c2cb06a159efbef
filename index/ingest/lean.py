"""Which graphs only repeat what the pages say, for `crawl --lean`."""

from collections import defaultdict

from index.domain.facts import Artifact, Embed, Index, Kind, Page
from index.domain.names import last_part


class Lean:
    """Where it cannot be sure, the graph is fetched."""

    def __init__(self) -> None:
        self._has_hierarchy = self._has_class_graphs = False
        self._lists_every_file = self._lists_includes = self._has_listings = False
        self._file_names: set[str] = set()
        self._unlinked: dict[str, set[str]] = {}  # by graph: the names that its page does not link

    def note(self, artifact: Artifact) -> None:
        facts = artifact.facts
        if isinstance(facts, Index):
            if facts.name == "hierarchy":
                self._has_hierarchy = not _has_derived_instances(facts)
            if facts.name == "files":
                self._lists_every_file = all(entry.has_page for entry in facts.entries)
        elif isinstance(facts, Page):
            self._has_class_graphs |= any(g.kind == Kind.INHERITANCE_GRAPH for g in facts.graphs)
            self._has_listings |= facts.kind == Kind.LISTING
            if facts.kind == Kind.FILE:
                self._file_names.add(facts.file_name)
                self._lists_includes |= bool(facts.includes)
                names = {last_part(i.spelling) for i in facts.includes if not i.file}
                self._unlinked |= {g.stem: names for g in facts.graphs if facts.includes}

    def repeats(self, graph: Embed) -> bool:
        if graph.kind == Kind.HIERARCHY_GRAPH:  # each class's own graph has its bases
            return self._has_hierarchy and self._has_class_graphs
        if not (self._lists_every_file and self._lists_includes) or self._has_listings:
            return False
        if graph.kind == Kind.INCLUDE_GRAPH:  # it may show which file an unlinked include means
            names = self._unlinked.get(graph.stem)
            return names is not None and names.isdisjoint(self._file_names)
        return graph.kind == Kind.INCLUDED_BY_GRAPH


def _has_derived_instances(hierarchy: Index) -> bool:
    """A template's instance has no graph of its own, so its bases may be in no other."""
    labels: dict[str | None, set[str]] = defaultdict(set)
    for entry in hierarchy.entries:
        labels[entry.link.key].add(entry.link.label)
    derived = (entry.link for entry in hierarchy.entries if entry.parent is not None)
    return any(link.label.endswith(">") and len(labels[link.key]) > 1 for link in derived)
