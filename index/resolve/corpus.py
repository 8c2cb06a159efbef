"""Holds everything that was read from one site, in an order that does not depend on arrival."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from msgspec.structs import replace

from ..domain import quirks
from ..domain.coverage import Problem
from ..domain.description import UNDESCRIBED, Description
from ..domain.facts import (
    Artifact,
    Embed,
    Graph,
    Index,
    IndexEntry,
    Kind,
    Listing,
    MemberList,
    ParsedPage,
    Relation,
)
from ..domain.graph_names import split_graph_name
from ..domain.names import last_part, published_stem, stem_of
from ..domain.target import Link, Target
from ..text.describe import describe_brief


class Failure(NamedTuple):
    """Records a document that was asked for and did not come, or came only from the cache."""

    path: str
    kind: Kind
    problem: Problem | None  # None: nothing promised that it exists
    message: str


class Drawn(NamedTuple):
    """Holds a graph, with its subject linked to the page that it belongs to."""

    path: str
    kind: Kind
    graph: Graph

    @property
    def rank(self) -> int:
        """Returns 0 for DOT and 1 for SVG, which is worse evidence: Graphviz can drop an edge."""
        return int(self.path.endswith(".svg"))


UNNAMED = "?"  # starts the target of a loose graph's subject when its page is not known


class Corpus:
    """Indexes the facts of all of a site's documents by kind and by refid."""

    def __init__(
        self,
        artifacts: Iterable[Artifact],
        failures: Iterable[Failure] = (),
        root_url: str | None = None,
        extension: str | None = None,
        with_calls: bool = True,
        structure_only: bool = False,
    ) -> None:
        """Sorts and indexes the documents. Loose files have no `extension`."""
        self.artifacts = sorted(artifacts, key=lambda artifact: artifact.path)
        self.failures = sorted(failures, key=lambda failure: failure.path)
        self.root_url, self.extension, self.with_calls = root_url, extension, with_calls
        self.is_loose, self.structure_only = extension is None, structure_only
        self.indexes: dict[str, Index] = {}
        self.member_lists: dict[str, MemberList] = {}
        self.relations: list[Relation] = []
        self.listings: dict[str, tuple[str, Listing]] = {}  # by file, each with its path
        self.path_of: dict[str, str] = {}  # by stem
        self._pages: dict[Kind, dict[str, ParsedPage]] = {kind: {} for kind in Kind}
        self._listing_paths: dict[str, str] = {}
        for artifact in self.artifacts:
            self._file_away(artifact)
        self._missing = {
            stem_of(failure.path)
            for failure in self.failures
            if failure.problem in (None, Problem.DEAD_LINK) and failure.kind != Kind.IMAGE
        }
        for refid in self._stubs():
            del self._pages[Kind.CLASS][refid]
            self._missing.add(refid)

    def _stubs(self) -> list[str]:
        """Finds the empty pages that Doxygen writes for a template's argument, such as `int`."""
        empty = [
            page.refid
            for page in self._pages[Kind.CLASS].values()
            if not (page.members or page.entries or page.description != UNDESCRIBED or page.line)
            and not (page.generated_from or page.declared_in or page.include)
        ]
        if not empty or self.is_loose:
            return []
        lists: list[Index | ParsedPage] = [*self.all_pages()]
        lists += [index for name, index in self.indexes.items() if name != "hierarchy"]
        listed = {entry.link.key for document in lists for entry in document.entries}
        return [refid for refid in empty if refid not in listed]

    def _file_away(self, artifact: Artifact) -> None:
        facts = artifact.facts
        listing = facts.listing if isinstance(facts, ParsedPage) else facts
        if isinstance(listing, Listing):
            self.listings[listing.refid] = artifact.path, listing
        if not isinstance(facts, Graph) and artifact.kind != Kind.IMAGE:
            self.path_of[stem_of(artifact.path)] = artifact.path
        if isinstance(facts, Index):
            self.indexes[facts.name] = facts
        elif isinstance(facts, ParsedPage):
            self._pages[facts.kind][facts.refid] = facts
            if facts.kind == Kind.LISTING:
                self._listing_paths[facts.refid] = artifact.path
        elif isinstance(facts, MemberList):
            self.member_lists[facts.owner] = facts
        elif isinstance(facts, Relation):
            self.relations.append(facts)

    def pages(self, kind: Kind) -> dict[str, ParsedPage]:
        return self._pages[kind]

    def entries(self, index: str) -> tuple[IndexEntry, ...]:
        """Returns the rows of an index page, or none if the site lacks it."""
        return self.indexes[index].entries if index in self.indexes else ()

    def all_pages(self) -> Iterator[ParsedPage]:
        for pages in self._pages.values():
            yield from pages.values()

    def evidence(self, page: ParsedPage) -> str:
        """Returns the path of the document that a page was read from."""
        return (self._listing_paths if page.kind == Kind.LISTING else self.path_of)[page.refid]

    def is_gone(self, stem: str) -> bool:
        """Tells whether a page was asked for and is missing, or is only an empty stub."""
        return stem in self._missing

    def described(self, brief: str | None) -> Description:
        """Describes a thing by an index's brief, which is all of its text if text was asked for."""
        return Description(brief) if self.structure_only else describe_brief(brief)

    def url(self, page: str, anchor: str = "") -> str | None:
        if not self.root_url:
            return None
        return f"{self.root_url}{quote(page)}{self.extension}{anchor and '#'}{anchor}"

    @cached_property
    def doxygen_version(self) -> str | None:
        """Returns the version of the indexes, as other pages may be left from an earlier run."""
        banners = [facts.banner for facts in self.indexes.values() or self.all_pages()]
        return most_common(banner.doxygen_version for banner in banners)

    def has(self, quirk: quirks.Quirk) -> bool:
        return quirk.affects(self.doxygen_version)

    @cached_property
    def embeds(self) -> list[tuple[str, Embed]]:
        """Lists each graph that a page shows, with that page's refid."""
        shown = [(page.refid, embed) for page in self.all_pages() for embed in page.graphs]
        inherits = self.indexes.get("inherits")
        return shown + [("inherits", embed) for embed in (inherits.graphs if inherits else ())]

    def graphs(self, *kinds: Kind) -> list[Drawn]:
        return [drawn for drawn in self._graphs if drawn.kind in kinds]

    @cached_property
    def _graphs(self) -> list[Drawn]:
        owners = {
            last_part(embed.stem): Target(page, embed.anchor or "") for page, embed in self.embeds
        }
        drawn = []
        for artifact in self.artifacts:
            graph = artifact.facts
            if not isinstance(graph, Graph) or artifact.path in self.outdated_dots:
                continue
            if graph.subject is not None:
                nodes = list(graph.nodes)
                label = nodes[graph.subject].label
                owner = owners.get(last_part(stem_of(artifact.path)))
                target = owner or Target(
                    self._owner_by_name(artifact.path, graph) or UNNAMED + label
                )
                nodes[graph.subject] = Link(target, label)
                graph = replace(graph, nodes=tuple(nodes))
            drawn.append(Drawn(artifact.path, artifact.kind, graph))
        return drawn

    @cached_property
    def outdated_dots(self) -> set[str]:
        """Finds the DOT files whose SVG has other nodes. The SVG is what the site shows."""
        graphs = {a.path: a.facts for a in self.artifacts if isinstance(a.facts, Graph)}
        return {
            path
            for path, dot in graphs.items()
            if (svg := graphs.get(f"{stem_of(path)}.svg"))
            and svg is not dot
            and {node.target for node in dot.nodes} != {node.target for node in svg.nodes}
        }

    def _owner_by_name(self, path: str, graph: Graph) -> str | None:
        named = split_graph_name(stem_of(path))
        if not named:
            return None
        in_subdirs = "/" in path or any("/" in (node.page or "") for node in graph.nodes)
        return self._linked_pages.get(named[0]) or published_stem(named[0], in_subdirs)

    @cached_property
    def _linked_pages(self) -> dict[str, str]:
        graphs = (a.facts for a in self.artifacts if isinstance(a.facts, Graph))
        targets = [node.page for graph in graphs for node in graph.nodes if node.page]
        return {last_part(target): target for target in (*targets, *self.path_of)}


def most_common(values: Iterable[str | None]) -> str | None:
    counts = Counter(filter(None, values))
    return max(sorted(counts), key=counts.__getitem__, default=None)
