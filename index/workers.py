"""Parses documents: in this process, or in worker processes once a site proves large."""

import asyncio
import gc
import os
import signal
import threading
from functools import partial
from typing import TYPE_CHECKING

from crawler.documents import Document
from index.errors import Error
from index.facts import Artifact, Kind
from index.parse import read_artifact

if TYPE_CHECKING:
    from concurrent.futures import Executor

BATCH = 24  # documents; one at a time, the hand-over would cost more than the parsing
_MAX_WORKERS = 4  # beyond this the main process is the bottleneck, and each costs memory


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_WORKERS)


def parse_document(document: Document, max_tags: int) -> Artifact:
    path, kind = document.request.path, Kind(document.request.kind)
    try:
        return read_artifact(path, kind, document.body(), max_tags)
    except OSError as error:
        return Artifact(path, kind, 0, "", None, error.strerror)


def _parse_batch(documents: list[Document], max_tags: int) -> list[Artifact]:
    return [parse_document(document, max_tags) for document in documents]


def _start_worker() -> None:
    """The parent handles Ctrl-C. If it dies, however it dies, so do we."""
    import multiprocessing

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    gc.freeze()


class Parser:
    def __init__(self, max_tags: int) -> None:
        self._max_tags = max_tags
        self._pool: Executor | None = None
        self._waiting: list[tuple[Document, asyncio.Future[Artifact]]] = []
        self._running = 0

    def use_workers(self) -> None:
        if not self._pool and worker_count() > 1:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            self._pool = ProcessPoolExecutor(worker_count(), get_context("spawn"), _start_worker)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    async def parse(self, document: Document) -> Artifact:
        if not self._pool:
            return parse_document(document, self._max_tags)
        result: asyncio.Future[Artifact] = asyncio.get_running_loop().create_future()
        self._waiting.append((document, result))
        asyncio.get_running_loop().call_soon(self._dispatch)
        try:
            return await result
        except RuntimeError as error:  # the pool is broken
            raise Error(f"a worker process died, perhaps for lack of memory: {error}") from None

    def _dispatch(self) -> None:
        """Keeps two batches a worker under way, so that none waits for its next."""
        while self._waiting and self._running < 2 * worker_count():
            batch, self._waiting = self._waiting[:BATCH], self._waiting[BATCH:]
            self._running += 1
            task = asyncio.ensure_future(self._run([document for document, _ in batch]))
            task.add_done_callback(partial(self._deliver, [result for _, result in batch]))

    async def _run(self, documents: list[Document]) -> list[Artifact]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._pool, _parse_batch, documents, self._max_tags)

    def _deliver(
        self, results: list[asyncio.Future[Artifact]], task: asyncio.Future[list[Artifact]]
    ) -> None:
        self._running -= 1
        if task.cancelled():
            return
        error = task.exception()
        for position, result in enumerate(results):
            if result.done():
                continue
            if error:
                result.set_exception(error)
            else:
                result.set_result(task.result()[position])
        self._dispatch()
