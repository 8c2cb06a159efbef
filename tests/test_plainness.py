"""The program leaves the libraries that it shares a process with as it found them."""

import subprocess
import sys

CRAWL_THEN_LOOK = """
import sqlite3, sys
before = dict(sqlite3.adapters)
from index.cli import run
try:
    run()
except SystemExit as end:
    assert not end.code
assert sqlite3.adapters == before
assert None not in sys.modules.values() and "isal" not in sys.modules
"""


def test_a_crawl_registers_no_adapter_and_blanks_no_module(host, db):
    command = [sys.executable, "-c", CRAWL_THEN_LOOK, "crawl", db, host.tree]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and db.exists(), done.stderr
