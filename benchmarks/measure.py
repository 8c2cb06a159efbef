"""Runs whole commands, and takes medians of alternating runs."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

PROGRAM = str(Path(sys.executable).with_name("doxygen-to-sqlite"))
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def use_two_cores():
    """Children inherit it, so the figures mean the same on a larger machine."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, **QUIET)
    return time.perf_counter() - start


def peak_megabytes(*command):
    """Resident memory of all its processes together. Never timed, as watching costs time."""
    process, peak = psutil.Popen(list(map(str, command)), **QUIET), 0
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.02)
    assert process.wait() == 0
    return peak / 2**20


def medians(runs, *jobs):
    taken = [[job() for job in jobs] for _ in range(runs)]
    return [statistics.median(column) for column in zip(*taken, strict=True)]
