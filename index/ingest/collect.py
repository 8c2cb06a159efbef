"""Walks a tree, and gathers what its documents say."""

from collections.abc import Callable, Iterable
from contextlib import closing

from crawler.documents import Document, Request, Tree
from crawler.errors import FetchError, Missing
from crawler.settings import Settings
from crawler.walk import Walk
from index.domain.coverage import Problem
from index.domain.facts import Artifact, Graph, Kind
from index.domain.names import stem_of
from index.ingest.plan import Plan
from index.ingest.workers import Parser, worker_count
from index.parse import TAGS_PER_MEGABYTE
from index.resolve.corpus import Corpus, Failure

Progress = Callable[[int, int], None]  # documents done, and known so far

LARGE_SITE = 500  # documents known; below this, workers cost more to start than they save


class Collector:
    def __init__(
        self, tree: Tree, settings: Settings, with_calls: bool, progress: Progress
    ) -> None:
        self._tree = tree
        self._progress = progress
        self._plan = Plan(tree.extension, with_calls)
        self._parser = Parser(settings.max_document_mb * TAGS_PER_MEGABYTE, worker_count())
        # Wider than the connections, so that none idles while documents are being parsed.
        width = 2 * settings.concurrency + self._parser.capacity
        self._walk = Walk(tree.source, width, settings.max_documents)
        self._artifacts: list[Artifact] = []
        self._failures: list[Failure] = []

    async def collect(self) -> Corpus:
        with closing(self._parser):
            for requests in self._plan.rounds():
                if requests:
                    await self._walk.run(requests, self)
        self._progress(self._walk.finished, len(self._walk.asked))
        # A DOT file is never promised, and is not missed when its SVG came.
        drawn = {stem_of(a.path) for a in self._artifacts if isinstance(a.facts, Graph)}
        # Nor is the front page, which holds no facts and is often somebody's own work.
        spared = drawn | {"index"}
        failures = [
            failure
            for failure in self._failures
            if failure.problem == Problem.STALE_COPY or stem_of(failure.path) not in spared
        ]
        artifacts = [a for a in self._artifacts if a.facts or stem_of(a.path) != "index"]
        return Corpus(artifacts, failures, self._tree.url, self._tree.extension)

    async def read(self, document: Document) -> Iterable[Request]:
        request = document.request
        if len(self._walk.asked) > LARGE_SITE:
            self._parser.start_workers()
        outstanding = len(self._walk.asked) - self._walk.finished
        artifact = await self._parser.parse(document, outstanding)
        self._artifacts.append(artifact)
        if document.stale_because:
            message = f"{document.stale_because}; the cached copy was used"
            self._failures.append(Failure(request.path, artifact.kind, Problem.STALE_COPY, message))
        self._progress(self._walk.finished, len(self._walk.asked))
        if artifact.problem and request.fallback:
            return [request.fallback]
        return self._plan.note(artifact)

    def failed(self, request: Request, error: FetchError) -> None:
        is_dot = request.path.endswith(".dot")
        problem: Problem | None = Problem.UNAVAILABLE
        if isinstance(error, Missing):
            problem = None if request.guessed or is_dot else Problem.DEAD_LINK
        self._failures.append(Failure(request.path, Kind(request.kind), problem, str(error)))
