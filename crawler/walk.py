"""Fetches each request once, and hands the document to a reader that may ask for more."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Protocol

from .documents import Document, Request, Source
from .errors import CrawlError, FetchError

Progress = Callable[[int, int], None]  # documents done, and known so far


class Reader(Protocol):
    async def read(self, document: Document) -> Iterable[Request]: ...

    def failed(self, request: Request, error: FetchError) -> None: ...


class Walk:
    """Runs one crawl. It can be run several times, and remembers what it has asked for."""

    def __init__(
        self, source: Source, width: int, max_documents: int, afresh: bool = False
    ) -> None:
        self.asked: set[str] = set()
        self.finished = 0
        self._source = source
        self._width = width
        self._afresh = afresh
        self._max_documents = max_documents
        self._queue: asyncio.Queue[Request] = asyncio.Queue()

    def outstanding(self) -> int:
        return len(self.asked) - self.finished

    async def run(self, seeds: Iterable[Request], reader: Reader) -> None:
        self._add(seeds)
        tasks = [asyncio.create_task(self._work(reader)) for _ in range(self._width)]
        tasks.append(asyncio.create_task(self._queue.join()))
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _add(self, requests: Iterable[Request]) -> None:
        for request in requests:
            if request.path not in self.asked:
                self.asked.add(request.path)
                self._queue.put_nowait(request._replace(afresh=True) if self._afresh else request)
        if len(self.asked) > self._max_documents:
            raise CrawlError(
                f"the site has more than {self._max_documents:,} documents; "
                "--max-documents raises the limit"
            )

    async def _work(self, reader: Reader) -> None:
        while True:
            request = await self._queue.get()
            try:
                self._add(await reader.read(await self._source.fetch(request)))
            except FetchError as error:
                reader.failed(request, error)
                self._add([request.fallback] if request.fallback else [])
            self.finished += 1
            self._queue.task_done()
            # A folder or a cache never waits, which would starve Ctrl-C and the progress bar.
            await asyncio.sleep(0)
