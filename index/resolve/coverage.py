"""Says, for each kind of fact, how much of it the site gave us, and why."""

from collections import Counter, defaultdict
from collections.abc import Container, Sized

from ..domain import quirks
from ..domain.coverage import NOT_ASKED_FOR, STRUCTURE, Fact, Problem, Status
from ..domain.facts import CALL_GRAPHS, FILE_GRAPHS, Kind
from ..domain.model import CoverageRow
from ..domain.names import file_refid, stem_of
from ..domain.registry import Model
from ..domain.signatures.splitting import bare_name
from ..text.terminal import count
from .corpus import Corpus
from .cross_check import cross_check
from .directory_edges import UNPLACED_RELATION
from .listed_bases import HeadsRead
from .members.rows import MemberRegistry

_PAGES = (Kind.CLASS, Kind.NAMESPACE, Kind.FILE, Kind.GROUP)
_MAIN_PAGES = (Kind.CLASS, Kind.FILE)
_MEMBERS_ON_AN_EDGE = 10
_NODE_LIMIT = 50
_NOT_READ_IF_OLD = (Fact.SOURCES, Fact.LISTED_MEMBERS, Fact.GUIDES)
_NO_CALLS = "the site has no call graphs"


class Coverage:
    def __init__(self, corpus: Corpus, model: Model, members: MemberRegistry) -> None:
        self._corpus, self._model = corpus, model
        self._lost: dict[Kind, list[str]] = defaultdict(list)
        for failure in corpus.failures:
            if failure.problem in (Problem.DEAD_LINK, Problem.UNAVAILABLE):
                self._lost[failure.kind].append(failure.path)
        for artifact in corpus.artifacts:
            if artifact.problem:
                self._lost[artifact.kind].append(artifact.path)
        self._differences = cross_check(corpus, model, {alias.anchor for alias in members.aliases})
        read = {stem_of(artifact.path) for artifact in corpus.artifacts if artifact.facts}
        self._unread = Counter(
            embed.kind for _, embed in corpus.embeds if embed.is_named and embed.stem not in read
        )

    def resolve(self, unexplained_counts: int, heads: HeadsRead) -> None:
        model = self._model
        self._listed(Fact.DIRECTORIES, model.directories, ["files"], Kind.DIRECTORY)
        self._listed(
            Fact.FILES,
            [f for f in model.files.values() if f.origin == "site"],
            ["files"],
            Kind.FILE,
            Kind.LISTING,
        )
        self._listed(Fact.NAMESPACES, model.namespaces, ["namespaces"], Kind.NAMESPACE)
        self._listed(Fact.CLASSES, model.classes, ["annotated"], Kind.CLASS)
        self._listed(Fact.GROUPS, model.groups, ["topics", "modules"], Kind.GROUP)
        self._members()
        self._inheritance(heads)
        self._collaborations()
        self._includes(unexplained_counts)
        self._directory_counts()
        self._calls()

    def record_not_asked_for(self) -> None:
        """Marks all that is no part of the structure as unknown."""
        for fact in (fact.value for fact in Fact if fact not in STRUCTURE):
            row = CoverageRow(fact=fact, status=Status.UNKNOWN.value, reason=NOT_ASKED_FOR)
            self._model.coverage[fact] = row

    def record(self, fact: Fact, shown: object, absent: str, whole: str, *gaps: object) -> None:
        """Records a fact's status. Each gap is a reason why it is partial, or something false."""
        differences = self._differences[fact]
        if self._corpus.is_loose:
            absent = "the loaded files show none"
            gaps = ("only what the loaded files show",)
        reasons = "; ".join(str(gap) for gap in (*differences, *gaps) if gap)
        status, reason = (Status.PARTIAL, reasons) if reasons else (Status.COMPLETE, whole)
        if not shown and not differences:
            status, reason = Status.NOT_PUBLISHED, absent
            if fact in _NOT_READ_IF_OLD and self._corpus.has(quirks.TOO_OLD):
                status, reason = Status.UNKNOWN, "we may not recognise them in so old a Doxygen"
            elif not self._model.site.complete:
                status, reason = Status.PARTIAL, "none was found, but the crawl is incomplete"
            elif any(len(self._lost[kind]) > len(self._corpus.pages(kind)) for kind in _MAIN_PAGES):
                status, reason = Status.PARTIAL, "none was found, but most pages could not be read"
        self._model.coverage[fact.value] = CoverageRow(
            fact=fact.value, status=status.value, reason=reason
        )

    def lost_pages(self, *kinds: Kind, among: Container[str | None] | None = None) -> str | None:
        lost = [path for kind in kinds for path in self._lost[kind]]
        lost = [path for path in lost if among is None or file_refid(stem_of(path)) in among]
        pages = count(len(lost) + sum(len(self._corpus.pages(kind)) for kind in kinds), "page")
        return f"{len(lost):,} of {pages} could not be read, such as {lost[0]}" if lost else None

    def _lost_listings(self) -> str | None:
        lost = self._lost[Kind.SOURCE]
        return (
            f"{count(len(lost), 'listing')} that may show more could not be read" if lost else None
        )

    def _unread_graphs(self, *kinds: Kind) -> str | None:
        unread = sum(self._unread[kind] for kind in kinds)
        return f"{count(unread, 'graph')} with no readable DOT or SVG" if unread else None

    def _listed(self, fact: Fact, rows: Sized, indexes: list[str], *kinds: Kind) -> None:
        found = [self._corpus.indexes[name] for name in indexes if name in self._corpus.indexes]
        listed = {file_refid(entry.link.page or "") for index in found for entry in index.entries}
        self.record(
            fact,
            len(rows),
            "the site lists none",
            "all that the site's index lists",
            not found and f"no {indexes[0]} index; found through other pages",
            self.lost_pages(*kinds, among=listed if found else None),
        )

    def lost_members(self) -> str | None:
        """Says why members that have a page may be missing."""
        owners = Fact.CLASSES, Fact.FILES, Fact.NAMESPACES
        is_short = any(self._differences[fact] for fact in owners)
        gaps = self.lost_pages(*_PAGES), "some of their owners may be missing" if is_short else None
        return "; ".join(filter(None, gaps)) or None

    def _members(self) -> None:
        pageless = sum(
            f.origin != "external" and not f.has_page for f in self._model.files.values()
        )
        listed = sum(
            listing.members is not None and not self._model.files[file].has_page
            for file, (_, listing) in self._corpus.listings.items()
        )
        unknown = pageless - listed
        self.record(
            Fact.MEMBERS,
            any(not row.from_listing for row in self._model.members.values()),
            "no page lists any",
            "all that the pages list; private ones only if the site was built with them",
            self.lost_members(),
            unknown
            and f"{count(unknown, 'file')} with no page may declare more macros and globals",
            listed
            and f"for {count(listed, 'header')} with no page, macros and globals are from listings",
            not (pageless or self._corpus.pages(Kind.FILE))
            and "macros and globals are unknown, as no file has a page",
        )

    def _inheritance(self, heads: HeadsRead) -> None:
        rows = self._model.inheritance.values()
        has_hierarchy = "hierarchy" in self._corpus.indexes
        doubtful = sum(row.doubtful for row in rows)
        self.record(
            Fact.INHERITANCE,
            rows or has_hierarchy or heads.unsettled,
            "no hierarchy, graph, diagram or listing shows a base class",
            "from the class hierarchy, and the head of each class that a listing shows",
            heads.unsettled
            and f"an #if or a macro decides the bases of {count(len(heads.unsettled), 'class')}, "
            f"such as {heads.unsettled[0]}",
            heads.unlisted
            and any(row.from_listing for row in rows)
            and f"the pages hide some bases, and no listing shows the head of "
            f"{count(len(heads.unlisted), 'class')}, such as {heads.unlisted[0]}",
            not has_hierarchy and "no hierarchy index; read from class pages and their graphs",
            self._corpus.has(quirks.DROPS_REPEATED_BASES)
            and "this Doxygen drops a direct base that is also an indirect one",
            self.lost_pages(Kind.CLASS) or (heads.unlisted and self._lost_listings()),
            doubtful and f"{count(doubtful, 'doubtful base')} of template specialisations",
        )
        for fact, known, absent in (
            (
                Fact.BASE_PROTECTION,
                sum(r.protection is not None for r in rows),
                "a listing, a DOT or SVG graph, or a table of inherited members",
            ),
            (
                Fact.VIRTUAL_BASES,
                sum(r.is_virtual is not None for r in rows),
                "a listing, or a page with no diagram,",
            ),
        ):
            gap = known < len(rows) and f"shown for {known:,} of {count(len(rows), 'base')}"
            self.record(fact, known, f"only {absent} shows it", "shown for every base", gap)

    def _collaborations(self) -> None:
        graphs = [drawn.graph for drawn in self._corpus.graphs(Kind.COLLABORATION_GRAPH)]
        cut = sum(
            len(graph.nodes) == _NODE_LIMIT
            or any(
                e.source == graph.subject and len(e.detail) >= _MEMBERS_ON_AN_EDGE
                for e in graph.edges
            )
            for graph in graphs
            if graph.truncated
        )
        omitted = self._omitted_graphs() if graphs else 0
        unread = self._unread_graphs(Kind.COLLABORATION_GRAPH, Kind.SOME_CLASS_GRAPH)
        self.record(
            Fact.COLLABORATIONS,
            graphs,
            unread or "the site has no collaboration graphs",
            "all that the graphs draw; a member in a container is not drawn",
            unread,
            cut and f"{count(cut, 'graph')} may leave out members",
            omitted and f"no graph for {count(omitted, 'class')} with too many neighbours",
            self.lost_pages(Kind.CLASS),
        )

    def _omitted_graphs(self) -> int:
        """Counts the classes that seem to have had too many neighbours to be drawn."""
        names = {bare_name(row.name) for row in self._model.classes.values()}
        drawn = (Kind.COLLABORATION_GRAPH, Kind.SOME_CLASS_GRAPH)
        omitted = 0
        for page in self._corpus.pages(Kind.CLASS).values():
            if not any(embed.kind in drawn for embed in page.graphs):
                types = {
                    m.declaration.type or ""
                    for m in page.members
                    if m.declaration.kind == "variable"
                }
                held = {bare_name(name.removeprefix("const ").rstrip(" *&")) for name in types}
                omitted += len(held & names) >= _MEMBERS_ON_AN_EDGE
        return omitted

    def _includes(self, unexplained_counts: int) -> None:
        rows = self._model.includes.values()
        branches = {
            (file, include.spelling)
            for file, (_, listing) in self._corpus.listings.items()
            for include in listing.includes
            if include.is_conditional
        }
        listed = [row for row in rows if row.from_listing]
        inactive = sum(not row.line or (row.file_id, row.spelling) in branches for row in listed)
        ambiguous = sum(row.included_id is None for row in rows)
        undocumented = sum(f.origin == "undocumented" for f in self._model.files.values())
        has_lists = any(page.includes for page in self._corpus.pages(Kind.FILE).values())
        self.record(
            Fact.INCLUDES,
            rows,
            "no file page, listing or graph shows one",
            "from each file's page and listing, without #if branches that Doxygen did not take",
            "files" not in self._corpus.indexes and "no files index",
            self._corpus.has(quirks.FIRST_IMPORT_ONLY)
            and any(self._model.files[row.file_id].name.endswith(".java") for row in rows)
            and "this Doxygen may list only the first import of a Java file",
            self.lost_pages(Kind.FILE, Kind.LISTING) or self._lost_listings(),
            unexplained_counts and "published directory counts take in files that have no page",
            inactive and f"{inactive:,} stand in #if branches that may be inactive",
            ambiguous and f"{ambiguous:,} could mean several files",
            undocumented and f"no page or listing for {count(undocumented, 'file')}",
            not (has_lists or listed)
            and self._corpus.graphs(*FILE_GRAPHS)
            and "only graphs show them",
            not has_lists and self._corpus.pages(Kind.FILE) and "file pages have no include lists",
        )

    def _directory_counts(self) -> None:
        mapped = any(page.relation_pages for page in self._corpus.pages(Kind.DIRECTORY).values())
        unread = None if mapped else self._unread_graphs(Kind.DIRECTORY_GRAPH)
        unplaced = sum(row.message == UNPLACED_RELATION for row in self._model.problems.values())
        self.record(
            Fact.DIRECTORY_COUNTS,
            self._model.directory_edges or unplaced,
            unread or "no directory graph shows a count",
            "all that the graphs draw; an edge that is not drawn is not zero",
            unread,
            unplaced and f"{count(unplaced, 'relation page')} could not be placed",
            self.lost_pages(Kind.DIRECTORY, Kind.RELATION if mapped else Kind.DIRECTORY_GRAPH),
        )

    def _calls(self) -> None:
        kinds = (*CALL_GRAPHS, Kind.SOME_CALL_GRAPH)
        graphs = self._corpus.graphs(*kinds)
        shown = [embed for _, embed in self._corpus.embeds if embed.kind in kinds]
        keeps_dot = any(artifact.path.endswith(".dot") for artifact in self._corpus.artifacts)
        is_readable = keeps_dot or any(embed.has_svg for embed in shown)
        was_probed = self._corpus.with_calls or len(self._corpus.embeds) > len(shown)
        cut = sum(drawn.graph.truncated for drawn in graphs)
        if not graphs and not self._corpus.with_calls and (is_readable or not was_probed):
            self.record(
                Fact.CALLS, shown, _NO_CALLS, "", "none read; --calls reads DOT and SVG ones"
            )
            return
        self.record(
            Fact.CALLS,
            graphs,
            "the call graphs are bitmaps, or cannot be read" if shown else _NO_CALLS,
            "",
            "Doxygen leaves out, with no sign, a graph that has too many nodes",
            self._unread_graphs(*kinds),
            cut and f"{count(cut, 'graph')} cut off",
            self._corpus.has(quirks.FALSE_RECURSION)
            and "recursion is left out, as this Doxygen draws false loops",
        )
