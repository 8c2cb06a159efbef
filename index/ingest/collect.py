"""Walks a tree, and gathers what its documents say."""

import asyncio
from collections.abc import Container, Iterable

from doxygen_to_sqlite.crawler.documents import Document, Request, Tree
from doxygen_to_sqlite.crawler.errors import FetchError, Missing
from doxygen_to_sqlite.crawler.pacing import duration
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.crawler.walk import Progress, Walk

from ..domain.coverage import Problem
from ..domain.errors import Error
from ..domain.facts import Artifact, Graph, Index, Kind, PageList
from ..domain.names import stem_of
from ..parse import Reading
from ..parse.links import roots_of
from ..resolve.corpus import Corpus, Failure
from . import leftovers
from .batches import Parser
from .plan import Plan
from .workers import Workers

LARGE_SITE = 200  # documents known; below this, spawning workers costs more than it saves
_WATCHED = ("index", "annotated", "files")  # read again at the end, to notice a new deployment
_LONG_CRAWL = 120  # seconds


async def collect(
    tree: Tree,
    settings: Settings,
    with_calls: bool,
    progress: Progress,
    workers: Workers,
    had_indexes: set[str],
) -> Corpus:
    """Reads one state of the site, without what earlier runs of Doxygen left in it."""

    def new_collector(afresh: bool = False, without: Container[str] = ()) -> Collector:
        plan = Plan(tree.extension, with_calls, settings.lean, without, settings.structure_only)
        return Collector(tree, settings, plan, progress, workers, afresh)

    collector = new_collector()
    corpus = await collector.collect()
    if changed := await collector.changed(trust_dates=True):
        settings.warn(f"the site changed during the crawl ({changed} did), so it is read again")
        collector = new_collector(afresh=True)
        corpus = await collector.collect()
        if changed := await collector.changed(trust_dates=False):
            raise Error(f"the site keeps changing ({changed} did); try again when it is deployed")
    stale, doubted = await collector.leftovers(corpus)
    missing = await collector.still_in_menus(corpus, had_indexes)
    if stale:
        corpus = await new_collector(without=stale).collect()
    for names, problem, message in (
        (missing, Problem.DEAD_LINK, "it is missing, but the site's menu still lists it"),
        (stale, Problem.LEFTOVER, "an earlier run of Doxygen left it here, so it was not used"),
        (
            doubted,
            Problem.DOUBTFUL,
            "no other page bears it out; it may be left over, but was used",
        ),
    ):
        corpus.failures += [
            Failure(name + tree.extension, Kind.INDEX, problem, message) for name in sorted(names)
        ]
    return corpus


class Collector:
    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        plan: Plan,
        progress: Progress,
        workers: Workers,
        afresh: bool,
    ) -> None:
        self._tree, self._settings, self._plan, self._progress = tree, settings, plan, progress
        self._workers = workers
        reading = Reading(settings.max_document_mb, roots_of(tree.url), settings.structure_only)
        self._parser = Parser(reading, workers)
        # Wider than the connections, so that none idles while documents are being parsed.
        width = 2 * settings.concurrency + self._parser.capacity
        self._walk = Walk(tree.source, width, settings.max_documents, afresh)
        self._artifacts: list[Artifact] = []
        self._failures: list[Failure] = []
        self._watched: list[tuple[Document, Artifact]] = []
        self._has_warned = False

    async def collect(self) -> Corpus:
        for requests in self._plan.rounds():
            if requests:
                await self._walk.run(requests, self)
        self._progress(self._walk.finished, len(self._walk.asked))
        # A graph is not missed in one format when it came in the other.
        drawn = {stem_of(a.path) for a in self._artifacts if isinstance(a.facts, Graph)}
        # Nor is the front page, which is often somebody's own work.
        spared = drawn | {"index"}
        failures = [
            failure
            for failure in self._failures
            if failure.problem == Problem.STALE_COPY or stem_of(failure.path) not in spared
        ]
        artifacts = [a for a in self._artifacts if a.facts or stem_of(a.path) != "index"]
        wanted = self._plan.with_calls, self._settings.structure_only
        return Corpus(artifacts, failures, self._tree.url, self._tree.extension, *wanted)

    async def read(self, document: Document) -> Iterable[Request]:
        request = document.request
        if len(self._walk.asked) > LARGE_SITE:
            self._workers.start()
        artifact = await self._parser.parse(document, self._walk.outstanding)
        self._artifacts.append(artifact)
        if document.stale_because:
            message = f"{document.stale_because}; the cached copy was used"
            self._failures.append(Failure(request.path, artifact.kind, Problem.STALE_COPY, message))
        self._progress(self._walk.finished, len(self._walk.asked))
        if artifact.problem and request.fallback:
            return [request.fallback]
        if isinstance(artifact.facts, Index):
            self._parser.add_roots(artifact.facts.roots)
            if artifact.facts.name in _WATCHED and not document.stale_because:
                self._watched.append((document, artifact))
        wanted = self._plan.note(artifact)
        self._warn_if_slow(self._walk.outstanding() + len(wanted))
        return wanted

    def _warn_if_slow(self, known: int) -> None:
        if not self._has_warned and known > 10 and known * self._tree.delay > _LONG_CRAWL:
            self._has_warned = True
            self._settings.warn(
                f"with {duration(self._tree.delay)} between requests, the {known:,} documents "
                f"known so far will take {duration(known * self._tree.delay)}"
            )

    def failed(self, request: Request, error: FetchError) -> None:
        is_dot = request.path.endswith(".dot")  # which no page promises
        problem: Problem | None = Problem.UNAVAILABLE
        if isinstance(error, Missing):
            problem = None if request.guessed or is_dot else Problem.DEAD_LINK
        self._failures.append(Failure(request.path, Kind(request.kind), problem, str(error)))

    async def _look(self, request: Request) -> Document | None:
        """Fetches a document that is no part of the corpus."""
        try:
            return await self._tree.source.fetch(request)
        except FetchError:
            return None

    async def changed(self, trust_dates: bool) -> str | None:
        """Finds an index that is no longer as it was read.

        A host may give every answer a new date.
        """
        requests = (document.request._replace(afresh=True) for document, _ in self._watched)
        again = await asyncio.gather(*map(self._look, requests))
        for (old, artifact), new in zip(self._watched, again, strict=True):
            if not new or (new.modified == old.modified and new.digest() == artifact.sha256):
                continue
            was, now = artifact.facts, self._parser.parse_here(new).facts
            if isinstance(was, Index) and isinstance(now, Index):
                is_newer = trust_dates and new.modified != old.modified
                if is_newer or (was.banner, was.entries) != (now.banner, now.entries):
                    return artifact.path
        return None

    async def leftovers(self, corpus: Corpus) -> tuple[set[str], set[str]]:
        """Returns the indexes that are left over, and those that may be.

        It reads menus if it must.
        """
        stale = leftovers.from_another_version(corpus)
        suspects = leftovers.unsupported(corpus)
        if not suspects:
            return stale, set()
        unlisted = leftovers.not_in_menus(corpus, suspects, await self._menus(corpus))
        if unlisted is None:
            return stale, {name for name, is_sure in suspects.items() if is_sure} - stale
        return stale | unlisted, set()

    async def still_in_menus(self, corpus: Corpus, had_indexes: set[str]) -> set[str]:
        """Finds the indexes that the last crawl read and this one did not find, but should have."""
        absent = {stem_of(failure.path) for failure in corpus.failures if not failure.problem}
        missing = had_indexes & absent
        return missing and missing & leftovers.named_in_menus(corpus, await self._menus(corpus))

    async def _menus(self, corpus: Corpus) -> dict[str, PageList]:
        menus = {}
        for name in corpus.indexes["index"].menus if "index" in corpus.indexes else ():
            path = name + (self._tree.extension if name == "doxygen_crawl" else ".js")
            document = await self._look(Request(path, Kind.PAGE_LIST, guessed=True))
            if document and isinstance(menu := self._parser.parse_here(document).facts, PageList):
                menus[name] = menu
        return menus
