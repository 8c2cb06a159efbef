import subprocess
import sys
from pathlib import Path

import pytest

from index.ingest import collect, workers
from tests.support import CPP, crawl, facts, wait_until

# Small sites are parsed inline, so the threshold is lowered.
WITH_WORKERS = """
from index.ingest import collect
from index.cli import main
collect.LARGE_SITE = 0
collect.worker_count = lambda: 2
main()
"""


@pytest.mark.parametrize("over_http", [False, True])
def test_workers_give_the_same_rows(serve, site, crawled, db, monkeypatch, over_http):
    expected, batches = facts(crawled(CPP)), []

    class Patient(workers.Parser):
        def start_workers(self):
            super().start_workers()
            self._started.result()

        def _send(self, batch, is_full):
            batches.append(batch)
            return super()._send(batch, is_full)

    monkeypatch.setattr(collect, "LARGE_SITE", 0)
    monkeypatch.setattr(collect, "worker_count", lambda: 2)
    monkeypatch.setattr(collect, "Parser", Patient)
    crawl(db, serve(site(CPP)).tree if over_http else site(CPP), calls=True)
    assert facts(db) == expected and sum(map(len, batches)) > 100


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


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
