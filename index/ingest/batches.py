"""Shares the parsing of documents between this process and the workers, in batches."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor

from doxygen_to_sqlite.crawler.documents import Document

from ..domain.errors import Error
from ..domain.facts import Artifact
from ..parse import Reading
from ..parse.links import Roots
from .workers import Workers, parse_batch, parse_document

BATCH = 24  # documents; one at a time, the hand-over would cost more than the parsing
_PATIENCE = 0.02  # seconds that a document waits for its batch to fill
_LARGE_BODY = 2**20  # parsed at once, so that such bodies never pile up


class Parser:
    def __init__(self, reading: Reading, workers: Workers) -> None:
        self._reading, self._workers = reading, workers
        self._batch: list[Document] = []
        self._results: asyncio.Task[list[Artifact]] | None = None
        self._is_full, self._turn = asyncio.Event(), asyncio.Lock()
        self._away = 0
        self.capacity = 5 * BATCH * workers.count

    def add_roots(self, roots: Roots) -> None:
        self._reading = self._reading._replace(roots=self._reading.roots | roots)

    def parse_here(self, document: Document) -> Artifact:
        return parse_document(document, self._reading)

    async def parse(self, document: Document, outstanding: Callable[[], int]) -> Artifact:
        """Parses a document in a worker, or here if the workers have enough to do."""
        count = self._workers.count
        is_large = isinstance(document.content, bytes) and len(document.content) > _LARGE_BODY
        if is_large or not self._workers.are_usable:
            return self.parse_here(document)
        async with self._turn:  # one at a time, so that the workers are fed in between
            await asyncio.sleep(0)
            # Half of their share of what is left, so that they end a round when this process does.
            allowed = min(self.capacity, outstanding() * count // (2 * count + 2))
            if self._away >= allowed:
                return self.parse_here(document)
        self._away += 1
        if not self._results or self._is_full.is_set():
            self._batch, self._is_full = [], asyncio.Event()
            self._results = asyncio.create_task(self._send(self._batch, self._is_full))
        position = len(self._batch)
        self._batch.append(document)
        if len(self._batch) >= min(BATCH, allowed // (2 * count)):
            self._is_full.set()
        return (await self._results)[position]

    async def _send(self, batch: list[Document], is_full: asyncio.Event) -> list[Artifact]:
        loop = asyncio.get_running_loop()
        loop.call_later(_PATIENCE, is_full.set)
        await is_full.wait()
        try:
            return await loop.run_in_executor(self._workers.pool, parse_batch, batch, self._reading)
        except BrokenExecutor:
            if self._workers.failed_to_start:
                return list(map(self.parse_here, batch))
            raise Error("a worker process died, perhaps for lack of memory; try again") from None
        finally:
            self._away -= len(batch)
