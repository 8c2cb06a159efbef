import multiprocessing
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import CPP, crawl, facts, wait_until

# Only a large site has workers started.
WITH_WORKERS = """
import atexit
from doxygen_to_sqlite.cli import main
from doxygen_to_sqlite.ingest import batches, collect, workers

collect.LARGE_SITE, workers.worker_count = 0, lambda: 2
start, send, sent = workers.Workers.start, batches.Parser._send, []
workers.Workers.start = lambda self: (start(self), self._started.result())
batches.Parser._send = lambda self, batch, full: sent.append(batch) or send(self, batch, full)
atexit.register(lambda: print(sum(map(len, sent))))
main()
"""


@pytest.mark.sampled
@pytest.mark.parametrize("over_http", [False, True])
def test_workers_give_the_same_rows(serve, site, crawled, db, over_http):
    address = serve(site(CPP)).tree if over_http else site(CPP)
    command = [sys.executable, "-c", WITH_WORKERS, "crawl", db, address, "--calls"]
    sent = subprocess.check_output(command, text=True).split()[-1]
    assert facts(db) == facts(crawled(CPP)) and int(sent) > 100


@pytest.mark.slow
def test_a_process_that_may_have_no_children_can_crawl(site, crawled, db):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(crawl, [db, site(CPP)], {"calls": True})
    assert facts(db) == facts(crawled(CPP))


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("signal", [2, 9, 15])
def test_workers_end_when_the_crawl_does(serve, site, db, signal):
    host = serve(site(CPP))
    host.fault = lambda request: len(host.hits) > 60 and not request.hang()
    command = [sys.executable, "-c", WITH_WORKERS, "crawl", db, host.tree]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    wait_until(lambda: len(host.hits) > 60)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    assert len(children) >= 2
    process.send_signal(signal)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    wait_until(lambda: not any(map(is_running, children)))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_outlives_one_interrupt_but_not_two(serve, site, db):
    host = serve(site(CPP))
    host.fault = lambda request: len(host.hits) > 60 and not request.hang()
    command = [sys.executable, "-c", WITH_WORKERS, "crawl", db, host.tree]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: len(host.hits) > 60)
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            worker = next(c for c in children if "Loky" in Path(f"/proc/{c}/cmdline").read_text())
            wait_until(lambda: len(os.listdir(f"/proc/{worker}/task")) > 1)  # it is set up
            status = Path(f"/proc/{worker}/status")
            before = re.search("SigCgt:.*", status.read_text())[0]
            os.kill(int(worker), 2)
            wait_until(lambda: before not in status.read_text())
            assert is_running(worker)
            os.kill(int(worker), 2)
            wait_until(lambda: not is_running(worker))
        finally:
            process.kill()


@pytest.mark.slow
def test_documents_that_waited_for_workers_which_could_not_start_are_still_read(site, crawled, db):
    script = """
from doxygen_to_sqlite.cli import main
from doxygen_to_sqlite.ingest import batches, collect, workers

collect.LARGE_SITE, workers.worker_count = 0, lambda: 1
workers._start_worker = lambda lifeline: __import__("os")._exit(1)
main()
"""
    subprocess.run([sys.executable, "-c", script, "crawl", db, site(CPP), "--calls"], check=True)
    assert facts(db) == facts(crawled(CPP))
