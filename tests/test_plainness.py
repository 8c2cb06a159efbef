"""The program leaves the libraries that it shares a process with as it found them."""

import re
import subprocess
import sys
from collections import Counter

from tests.support import ROOT, SMALL

CRAWL_THEN_LOOK = """
import sqlite3, sys
before = dict(sqlite3.adapters)
from doxygen_to_sqlite.__main__ import run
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


def test_a_users_own_index_or_crawler_module_is_no_obstacle(site, db, tmp_path):
    for name in ("index", "crawler"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    (tmp_path / "mine.py").write_text("import sys, doxygen_to_sqlite as d; d.crawl(*sys.argv[1:])")
    subprocess.run([sys.executable, "mine.py", db, site(SMALL)], cwd=tmp_path, check=True)
    assert db.exists()


def test_no_two_classes_share_a_name():
    files = [*ROOT.glob("index/**/*.py"), *ROOT.glob("crawler/**/*.py")]
    names = Counter(n for f in files for n in re.findall(r"^class ([A-Z]\w*)", f.read_text(), re.M))
    # The Python API's `Site` is a thin front for the model's.
    assert [name for name, count in names.items() if count > 1] == ["Site"]


def test_the_first_request_does_not_wait_for_the_parsers():
    script = """import sys, doxygen_to_sqlite.cli.progress, doxygen_to_sqlite.ingest.pipeline
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    late = {"doxygen_to_sqlite.parse", "doxygen_to_sqlite.resolve", "networkx"}
    assert "doxygen_to_sqlite.crawler.site" in loaded and late.isdisjoint(loaded)
