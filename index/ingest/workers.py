"""Starts and stops the processes that parse documents. Each imports this, so it stays light."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from doxygen_to_sqlite.crawler.documents import Document

from ..domain.facts import Artifact, Kind
from ..parse import Reading, read_artifact

_MAX_WORKERS = 4  # beyond this the main process is the bottleneck, and each costs memory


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


def parse_batch(documents: list[Document], reading: Reading) -> list[Artifact]:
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
            self.pool, self._started = pool, pool.submit(parse_batch, [], Reading())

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
