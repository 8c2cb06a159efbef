"""Decides what to fetch next, from what the documents so far have shown."""

import re
from collections.abc import Container, Iterable, Iterator

from doxygen_to_sqlite.crawler.documents import Request

from ..domain.facts import (
    FOREIGN,
    Artifact,
    Graph,
    Index,
    IndexEntry,
    Kind,
    Listing,
    MemberIndex,
    PageList,
    ParsedPage,
)
from ..domain.names import (
    DIRECTORY_PAGE,
    RELATION_PAGE,
    file_refid,
    has_includes,
    is_factless,
    is_header,
    last_part,
    owner_page,
    stem_of,
)
from ..domain.target import Link, Target
from .graph_plan import FAMILIES, GraphPlan
from .lean import Lean

_INDEXES = (
    "index",
    "annotated",
    "files",
    "hierarchy",
    "namespaces",
    "modules",
    "topics",
    "pages",
    "examples",
    "concepts",
)
# The lists of all members, and their pages for single letters. Lists by kind only repeat them.
_MEMBER_INDEX = re.compile(r"(?:functions|globals|namespacemembers)(?:_(?:.|0x\w+))?")
_NAMESPACE_PAGE = re.compile(r"namespace(?:[^_]|_[^8])+")  # and not that of `namespaces.h`
_MENUS = ("menudata", "navtreedata")
_ADD_NO_STRUCTURE = (
    *(Kind.GUIDE, Kind.EXAMPLE, Kind.IMAGE),
    *(Kind.MEMBER_PAGE, Kind.MEMBER_LIST, Kind.CONCEPT),
)


class Plan:
    """Hands out requests in rounds.

    An index's rows are asked for at once. Everything less certain waits for a later round, so that
    what we ask for does not depend on the order in which documents arrive.
    """

    def __init__(
        self,
        extension: str,
        with_calls: bool,
        is_lean: bool = False,
        without: Container[str] = (),
        structure_only: bool = False,
    ) -> None:
        self._extension = extension
        self._unwanted = _ADD_NO_STRUCTURE if structure_only else ()
        self.with_calls = with_calls
        self._lean = Lean() if is_lean else None
        self._without = without  # indexes that are left over from an earlier run
        # The files to read listings of; None if pages list includes.
        self._unlisted: set[str] | None = set()
        self._with_listing: set[str] = set()  # files whose page links to one, until it is asked for
        self._with_code: set[str] = set()  # C and C++ files, and what their headers include
        self._indexed_headers: set[str] = set()
        self._menus: set[str] = set()
        self._in_menus: set[str] = set()  # the pages that they lead to
        self._unindexed: set[str] = set()  # namespaces that hold a member
        self._with_members: set[str] = set()  # the pages that the A to Z lists lead to
        self._images: set[str] = set()
        self._read: set[str] = set()
        self._covered: set[str] = set()  # pages asked for, and files whose listing was
        self._entries: set[IndexEntry] = set()
        self._mentions: set[tuple[Target, Kind]] = set()
        self._named: set[str] = set()
        self._referred: set[str] = set()  # pages that guides link to
        self._graphs = GraphPlan(with_calls, self._lean, self._read)

    def rounds(self) -> Iterator[list[Request]]:
        """Yields the requests in rounds. Each must be finished before the next is drawn."""
        return map(self._wanted, self._all_rounds())

    def _wanted(self, requests: list[Request]) -> list[Request]:
        return [request for request in requests if request.kind not in self._unwanted]

    def _all_rounds(self) -> Iterator[list[Request]]:
        yield [self._guess(name, Kind.INDEX) for name in _INDEXES if name not in self._without]
        if not (self._has("hierarchy") or "hierarchy" in self._without):
            yield [self._guess("inherits", Kind.INDEX)]
        yield from self._linked_pages()
        if not (self._has("files") and self._has("annotated")):
            navigation = Request("navtreedata.js", Kind.PAGE_LIST, guessed=True)
            yield [self._guess("doxygen_crawl", Kind.PAGE_LIST)._replace(fallback=navigation)]
        yield from self._member_indexes()
        while self._graphs.waiting or self._entries or self._mentions or self._named:
            yield from self._named_pages()
            for graphs in self._graphs.rounds():
                # Beside the first few graphs, they keep every connection busy.
                yield [*graphs, *(self._linked_sources() if self._unlisted is None else ())]
            yield from self._linked_pages()
        # With SHOW_INCLUDE_FILES=NO, only listings spell includes out.
        yield [
            (self._page if file in self._with_listing else self._guess)(
                f"{file}_source", Kind.LISTING
            )
            for file in sorted(self._unlisted or ())
        ]
        yield from self._linked_pages()
        yield [*self._linked_sources(), *self._lost_sources()]
        yield [
            self._guess(stem, Kind.NAMESPACE)
            for stem in sorted(self._unindexed)
            if self._cover(stem)
        ]
        # Some versions leave a file such as notes.dox out of the file index.
        yield [self._guess(s, Kind.UNKNOWN) for s in sorted(self._with_members) if self._cover(s)]
        while self._graphs.waiting or self._entries or self._mentions:
            yield from self._linked_pages()
            yield from self._graphs.rounds()
        while self._referred:  # no index need list a page that is part of another
            referred, self._referred = sorted(self._referred), set()
            yield [
                self._guess(stem, Kind.GUIDE)
                for stem in referred
                if _may_be_guide(stem) and self._cover(stem)
            ]
        yield [Request(path, Kind.IMAGE, guessed=True) for path in sorted(self._images)]

    def _linked_sources(self) -> list[Request]:
        """Asks for the listing of each C or C++ file that has a page, once."""
        files = sorted(self._with_code & self._with_listing)
        self._with_listing.difference_update(files)
        return [self._page(f"{file}_source", Kind.SOURCE) for file in files]

    def _lost_sources(self) -> list[Request]:
        """Guesses that each header whose page is lost has a listing."""
        lost = sorted(file for file in self._indexed_headers if not self._has(file))
        return [self._guess(f"{file}_source", Kind.SOURCE) for file in lost]

    def _member_indexes(self) -> Iterator[list[Request]]:
        """Asks for the A to Z lists in the menus, which lead to pages that no other index has."""
        menu = next((name for name in _MENUS if name in self._menus), None)
        if menu and not any(map(_MEMBER_INDEX.fullmatch, self._in_menus)):
            yield [Request(f"{menu}.js", Kind.PAGE_LIST, guessed=True)]
        while stems := sorted(filter(_MEMBER_INDEX.fullmatch, self._in_menus - self._covered)):
            self._covered.update(stems)
            yield [self._guess(stem, Kind.MEMBER_INDEX) for stem in stems]

    def note(self, artifact: Artifact) -> list[Request]:
        """Takes in what a document shows, and returns what can be asked for straight away."""
        return self._wanted(self._leads_of(artifact))

    def _leads_of(self, artifact: Artifact) -> list[Request]:
        facts = artifact.facts
        if self._lean:
            self._lean.note(artifact)
        if facts:
            self._read.add(artifact.path)
        if isinstance(facts, Index | ParsedPage):
            self._images |= facts.images
        if isinstance(facts, Index | MemberIndex):
            self._in_menus |= facts.tabs
        if isinstance(facts, MemberIndex):
            self._mention_namespaces(facts.pages)
            self._with_members |= facts.pages
        listing = facts.listing if isinstance(facts, ParsedPage) else facts
        if isinstance(listing, Listing):
            self._mention_namespaces(map(owner_page, {to.page for to, _ in listing.declared}))
        if isinstance(facts, Index):
            self._menus.update(facts.menus)
            self._graphs.add(facts.graphs)
            self._referred.update(link.page for link in facts.description.links if link.page)
            if facts.name != "hierarchy":
                return self._requests_for(facts.entries)
            self._mention((entry.link for entry in facts.entries), Kind.CLASS)
            return [self._page("inherits", Kind.INDEX)] if facts.has_graphical_hierarchy else []
        if isinstance(facts, PageList):
            self._in_menus.update(facts.pages)
            self._named.update(facts.pages if stem_of(artifact.path) not in _MENUS else ())
            if self._has("files") and self._has("annotated"):
                return []
            return [Request(script, Kind.PAGE_LIST, guessed=True) for script in facts.scripts]
        if isinstance(facts, ParsedPage):
            return self._note_page(facts)
        if isinstance(facts, Graph):
            family = FAMILIES[artifact.kind]
            if family == "directory":
                self._mention(facts.nodes, Kind.DIRECTORY)
                return [self._page(e.detail[1], Kind.RELATION) for e in facts.edges if e.detail[1]]
            if family != "call":
                self._mention(facts.nodes, Kind.CLASS if family == "class" else Kind.FILE)
        return []

    def _note_page(self, page: ParsedPage) -> list[Request]:
        self._covered.add(page.refid)
        if page.kind in (Kind.GUIDE, Kind.EXAMPLE):
            self._referred.update(
                link.page for link in (*page.description.links, *page.crumbs) if link.page
            )
            return []
        self._entries.update(page.entries)
        self._graphs.add(page.graphs)
        if page.kind == Kind.FILE and page.includes:
            self._unlisted = None
        elif page.kind == Kind.FILE and self._unlisted is not None and has_includes(page.file_name):
            self._unlisted.add(page.refid)
        files = {include.file for include in page.includes if include.style != "import"}
        if page.has_listing:
            self._with_listing.add(page.refid)
        if page.kind in (Kind.FILE, Kind.LISTING) and is_header(page.file_name):
            self._with_code.update(filter(None, files))
        if page.kind == Kind.FILE and has_includes(page.file_name):
            self._with_code.add(page.refid)
        files.update(member.defined_in for member in page.members)
        self._mention((Link(Target(file), "") for file in files if file), Kind.FILE)
        self._mention(filter(None, (page.declared_in, *page.generated_from)), Kind.FILE)
        self._mention((box.link for box in page.lineage.diagram or ()), Kind.CLASS)
        for sentence in page.lineage.sentences:
            if sentence.lists_bases is not None:
                self._mention((relative.link for relative in sentence.relatives), Kind.CLASS)
        for crumb in page.crumbs:
            if DIRECTORY_PAGE.fullmatch(crumb.page or ""):
                self._mention([crumb], Kind.DIRECTORY)
            elif last_part(crumb.page or "").startswith("namespace") and page.kind == Kind.CLASS:
                self._mention([crumb], Kind.NAMESPACE)
        requests = [self._page(stem, Kind.RELATION) for stem, _ in page.relation_pages]
        apart = (m.home for m in page.members if m.home == f"{page.refid}_{m.anchor}")
        requests += [
            self._page(stem, Kind.MEMBER_PAGE) for stem in apart if stem and self._cover(stem)
        ]
        return requests + (
            [self._page(page.member_list, Kind.MEMBER_LIST)] if page.member_list else []
        )

    def _has(self, index: str) -> bool:
        return index + self._extension in self._read

    def _page(self, stem: str, kind: Kind) -> Request:
        return Request(stem + self._extension, kind)

    def _guess(self, stem: str, kind: Kind) -> Request:
        return Request(stem + self._extension, kind, guessed=True)

    def _mention(self, links: Iterable[Link], kind: Kind) -> None:
        self._mentions.update(
            (link.target, kind) for link in links if link.target and link.key not in self._covered
        )

    def _mention_namespaces(self, pages: Iterable[str]) -> None:
        """Notes these namespaces, as no index lists one that lies inside an undocumented one."""
        self._unindexed |= {page for page in pages if _NAMESPACE_PAGE.fullmatch(last_part(page))}

    def _cover(self, stem: str) -> bool:
        """Notes that a page is asked for. True the first time."""
        is_new = stem not in self._covered and stem != FOREIGN
        self._covered.add(stem)
        return is_new

    def _requests_for(self, entries: Iterable[IndexEntry]) -> list[Request]:
        requests = []
        for entry in entries:
            kind, target = entry.kind, entry.link.target
            # A target with an anchor is shown inside another page, which is of another kind.
            if (
                target
                and not target.anchor
                and (kind != Kind.GUIDE or _may_have_text(target.page))
                and self._cover(target.page)
            ):
                if kind == Kind.FILE and is_header(entry.link.label):
                    self._indexed_headers.add(target.page)
                listing = self._page(f"{target.page}_source", Kind.LISTING)
                requests.append(self._page(target.page, kind) if entry.has_page else listing)
        return requests

    def _linked_pages(self) -> Iterator[list[Request]]:
        while self._entries or self._mentions:
            entries, self._entries = self._entries, set()
            fresh = (entry for entry in entries if entry.link.key not in self._covered)
            if requests := self._requests_for(sorted(fresh, key=str)):
                yield requests  # first, since a list tells a page from a listing
                continue
            mentions, self._mentions = sorted(self._mentions), set()
            # Directories go first for the same reason.
            directories = [mention for mention in mentions if mention[1] == Kind.DIRECTORY]
            if any(target.key not in self._covered for target, _ in directories):
                self._mentions, mentions = set(mentions) - set(directories), directories
            yield [request for mention in mentions if (request := self._request_for(*mention))]

    def _request_for(self, target: Target, kind: Kind) -> Request | None:
        if kind != Kind.FILE:
            is_wanted = not target.anchor and self._cover(target.page)
            return self._page(target.page, kind) if is_wanted else None
        refid = file_refid(target.page)
        listing = self._page(f"{refid}_source", Kind.LISTING)
        return self._guess(refid, kind)._replace(fallback=listing) if self._cover(refid) else None

    def _named_pages(self) -> Iterator[list[Request]]:
        """Asks for what a bare list of pages adds. Their content must tell their kind."""
        named, self._named = sorted(self._named), set()
        listings = [stem for stem in named if stem.endswith("_source")]
        wanted = [
            stem
            for stem in named
            if not stem.endswith(("-members", "_source"))
            and not (is_factless(stem) or RELATION_PAGE.fullmatch(stem) or stem in _INDEXES)
        ]
        yield [self._guess(stem, Kind.UNKNOWN) for stem in wanted if self._cover(stem)]
        listings = [stem for stem in listings if stem not in self._covered]
        yield [
            self._guess(stem, Kind.UNKNOWN) for stem in listings if self._cover(file_refid(stem))
        ]


def _may_have_text(stem: str) -> bool:
    """Tells whether a page can have text. Even the list of deprecated things can have some."""
    return not is_factless(stem) or last_part(stem) in ("deprecated", "todo", "bug", "test")


def _may_be_guide(stem: str) -> bool:
    is_other = stem in (*_INDEXES, "inherits") or stem.endswith(("_source", "-members", "-example"))
    return not (is_other or is_factless(stem) or owner_page(stem) != stem)
