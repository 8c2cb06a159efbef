import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from doxygen_to_sqlite.store import write
from tests.support import CPP, SMALL, assert_whole, column, crawl, facts, run, start

# Dies at the nth statement that changes a row, having forced its pages out to the file.
KILLED_AT = """
import os, signal, sqlite3, sys
from doxygen_to_sqlite.cli import main

left, connect = int(sys.argv.pop(1)), sqlite3.connect

def watch(statement):
    global left
    left -= statement.startswith(("insert", "update", "delete"))
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

class Watched(sqlite3.Connection):
    def execute(self, sql, *values):
        if sql == "begin immediate":
            self.executescript("pragma cache_spill = 1; pragma cache_size = 1")
            self.set_trace_callback(watch)
        return super().execute(sql, *values)

sqlite3.connect = lambda *args, **options: connect(*args, **options, factory=Watched)
main()
"""


@pytest.mark.sampled
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("statement", [15, 30, 60])
def test_killed_while_writing_it_holds_the_old_crawl(site, crawled, db, statement):
    before = Path(shutil.copy(crawled(SMALL), db)).read_bytes()
    command = ["crawl", db, site(CPP), "--name", SMALL, "--calls", "--force"]
    done = subprocess.run([sys.executable, "-c", KILLED_AT, str(statement), *command])
    assert done.returncode == -signal.SIGKILL
    assert db.read_bytes() != before and Path(f"{db}-journal").exists()  # it fell inside the write
    assert SMALL in run("sites", db).stdout
    assert_whole(db)
    assert facts(db) == facts(crawled(SMALL))
    assert facts(crawl(db, site(CPP), name=SMALL, force=True)) == facts(crawled(CPP))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_on_a_full_disk_it_holds_the_old_crawl(serve, site, crawled, db):
    import resource

    size = Path(shutil.copy(crawled(SMALL), db)).stat().st_size

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    process = start(
        "crawl", db, serve(site(CPP)).tree, "--name", SMALL, "--force", preexec_fn=limit
    )
    assert "check for a full disk" in process.communicate()[1].splitlines()[-1]
    assert process.returncode == 1
    assert_whole(db)
    assert facts(db) == facts(crawled(SMALL))


def test_a_reader_sees_the_old_crawl_until_the_new_one_is_whole(site, crawled, db, monkeypatch):
    shutil.copy(crawled(SMALL), db)
    seen, insert = set(), write._insert
    with closing(sqlite3.connect(f"{db.as_uri()}?mode=ro", uri=True, timeout=0)) as reader:

        def count():
            return reader.execute("select count(*) from classes where origin = 'site'").fetchall()[
                0
            ]

        monkeypatch.setattr(write, "_insert", lambda *args: seen.add(count()) or insert(*args))
        crawl(db, site(CPP), name=SMALL, force=True)
        assert seen == {(4,)} and count() == (93,)


@pytest.mark.slow
def test_two_crawls_into_one_database_both_succeed(serve, site, db):
    hosts = [serve(site(name)) for name in (CPP, "cpp-1.9.1-dot-uml")]
    processes = [start("crawl", db, host.tree) for host in hosts]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    assert column(db, "select complete from sites") == [1, 1]
    assert_whole(db)
