"""Runs whole commands, and takes medians of alternating runs."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PROGRAM = str(Path(sys.executable).with_name("doxygen-to-sqlite"))


def use_two_cores():
    """Children inherit it, so the figures mean the same on a larger machine."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


@contextmanager
def _running(command):
    """Waits for it at the end. If it failed, the benchmark ends with its last words."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        yield process
        if process.wait():
            log.seek(0)
            sys.exit(log.read()[-2000:].strip())


def seconds(*command):
    start = time.perf_counter()
    with _running(command):
        pass
    return time.perf_counter() - start


def processor_seconds(*command):
    """Of all its processes. Half of it is the least that it could take on two cores."""
    before = os.times()
    seconds(*command)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def peak_megabytes(*command):
    """Resident memory of all its processes together. Never timed, as watching costs time."""
    peak = 0
    with _running(command) as process:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.02)
    return peak / 2**20


def medians(runs, *jobs):
    taken = [[job() for job in jobs] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*taken, strict=True)]
