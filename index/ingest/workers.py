"""Parses documents, in worker processes and in this one."""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from doxygen_to_sqlite.crawler.documents import Document

from ..domain.errors import Error
from ..domain.facts import Artifact, Kind
from ..parse import Reading, read_artifact
from ..parse.links import Roots

BATCH = 24  # documents; one at a time, the hand-over would cost more than the parsing
_PATIENCE = 0.02  # seconds that a document waits for its batch to fill
_MAX_WORKERS = 4  # beyond this the main process is the bottleneck, and each costs memory
_LARGE_BODY = 2**20  # parsed at once, so that such bodies never pile up


def worker_count() -> int:
    """Says how many workers to start, leaving one core for this process."""
    if multiprocessing.current_process().daemon:  # which may have no children
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1) - 1, _MAX_WORKERS)


def parse_document(document: Document, reading: Reading) -> Artifact:
    path, kind = document.request.path, Kind(document.request.kind)
    try:
        return read_artifact(path, kind, document.body(), reading)
    except OSError as error:
        return Artifact(path, kind, 0, "", None, error.strerror)


def _parse_batch(documents: list[Document], reading: Reading) -> list[Artifact]:
    return [parse_document(document, reading) for document in documents]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Holds Ctrl-C back. A process started meanwhile inherits that, so its imports are not cut."""
    _mask_interrupts(is_held=True)
    try:
        yield
    finally:
        _mask_interrupts(is_held=False)


def _mask_interrupts(is_held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if is_held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _start_worker(lifeline: Connection) -> None:
    """Sets a worker up to leave one Ctrl-C to its parent, and to end when the parent does."""

    def follow_parent() -> None:
        with suppress(OSError):
            lifeline.poll(None)  # nothing is ever sent: it ends when the parent's end closes
        os._exit(1)

    # A second one can cut the parent's shutdown short, which would then wait for us for ever.
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.SIG_DFL))
    _mask_interrupts(is_held=False)
    threading.Thread(target=follow_parent, daemon=True).start()
    gc.set_threshold(2_000_000)


class Workers:
    """Starts them only when asked, as that takes a third of a second, which a large site repays."""

    def __init__(self) -> None:
        self.count = worker_count()
        self.pool: Executor | None = None
        self._started: Future[list[Artifact]] | None = None

    def start(self) -> None:
        if not self.count or self.pool:
            return
        # Unlike multiprocessing, it does not run the user's script again in each worker.
        import loky

        try:
            self._lifeline = multiprocessing.Pipe(duplex=False)
            setup = {"initializer": _start_worker, "initargs": self._lifeline[:1]}
            pool: Executor = loky.ProcessPoolExecutor(self.count, **setup)
        except (OSError, NotImplementedError):  # a sandbox may have no semaphores
            self.count = 0
            return
        with _interrupts_held():  # the first task starts them
            self.pool, self._started = pool, pool.submit(_parse_batch, [], Reading())

    @property
    def are_usable(self) -> bool:
        """Tells whether they can be given work, as they can while they start."""
        return self.pool is not None and not self.failed_to_start

    @property
    def failed_to_start(self) -> bool:
        return bool(self._started and self._started.done() and self._started.exception())

    def close(self) -> None:
        """Does not wait for them to end, which they do while the site is resolved."""
        if self.pool:
            threading.Thread(target=self._shut_down, args=[self.pool]).start()
        self.pool, self.count = None, 0

    def _shut_down(self, pool: Executor) -> None:
        pool.shutdown()
        for end in self._lifeline:
            end.close()


class Parser:
    def __init__(self, reading: Reading, workers: Workers) -> None:
        self._reading, self._workers = reading, workers
        self._batch: list[Document] = []
        self._results: asyncio.Task[list[Artifact]] | None = None
        self._is_full = asyncio.Event()
        self._away = 0
        self.capacity = 5 * BATCH * workers.count

    def add_roots(self, roots: Roots) -> None:
        self._reading = self._reading._replace(roots=self._reading.roots | roots)

    def parse_here(self, document: Document) -> Artifact:
        return parse_document(document, self._reading)

    async def parse(self, document: Document, outstanding: int) -> Artifact:
        """Parses a document in a worker, or here if the workers are busy or no batch would fill."""
        # No more than their share of what is left, or this process would wait for them at the end.
        share = outstanding * self._workers.count / (self._workers.count + 1)
        has_room = self._workers.are_usable and self._away < min(self.capacity, share)
        is_large = isinstance(document.content, bytes) and len(document.content) > _LARGE_BODY
        if not has_room or is_large or outstanding < BATCH:
            return self.parse_here(document)
        self._away += 1
        if not self._results or self._is_full.is_set():
            self._batch, self._is_full = [], asyncio.Event()
            self._results = asyncio.create_task(self._send(self._batch, self._is_full))
        position = len(self._batch)
        self._batch.append(document)
        if len(self._batch) == BATCH:
            self._is_full.set()
        return (await self._results)[position]

    async def _send(self, batch: list[Document], is_full: asyncio.Event) -> list[Artifact]:
        loop = asyncio.get_running_loop()
        loop.call_later(_PATIENCE, is_full.set)
        await is_full.wait()
        try:
            return await loop.run_in_executor(
                self._workers.pool, _parse_batch, batch, self._reading
            )
        except BrokenExecutor:
            if self._workers.failed_to_start:
                return list(map(self.parse_here, batch))
            raise Error("a worker process died, perhaps for lack of memory; try again") from None
        finally:
            self._away -= len(batch)
