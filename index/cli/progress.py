"""Shows a progress bar on a terminal, and a plain line now and then anywhere else."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from doxygen_to_sqlite.crawler.walk import Progress

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def show_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _plain_lines()
        return
    from rich import console, progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("Finding the site", total=None)

    def update(done: int, known: int) -> None:
        stage = "Reading" if done < known else "Saving"
        bar.update(task, description=stage, completed=done, total=known)

    with bar:
        yield update


def _plain_lines() -> Progress:
    due = 0.0

    def update(done: int, known: int) -> None:
        nonlocal due
        if done == known:
            print("Read everything; saving", file=sys.stderr)
        elif time.monotonic() >= due:
            print(
                f"Read {done:,} of {known:,} documents known so far"
                if due
                else "Found the site; reading",
                file=sys.stderr,
            )
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    return update
