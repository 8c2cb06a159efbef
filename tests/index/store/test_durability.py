import random
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from index.store import write
from tests.support import CPP, SMALL, assert_whole, column, crawl, facts, start, wait_until


@pytest.mark.parametrize("seed", range(6))
def test_killed_while_writing_it_holds_the_old_crawl_or_the_new(site, crawled, db, seed):
    shutil.copy(crawled(SMALL), db)
    process = start("crawl", db, site(CPP), "--name", SMALL, "--calls")
    wait_until(lambda: Path(f"{db}-journal").exists() or process.poll() is not None)
    time.sleep(random.Random(seed).uniform(0, 0.04))
    process.kill()
    process.communicate()
    assert_whole(db)
    assert facts(db) in (facts(crawled(SMALL)), facts(crawled(CPP)))
    assert facts(crawl(db, site(CPP), name=SMALL, calls=True)) == facts(crawled(CPP))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_on_a_full_disk_it_holds_the_old_crawl(serve, site, crawled, db):
    import resource

    size = Path(shutil.copy(crawled(SMALL), db)).stat().st_size

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    process = start("crawl", db, serve(site(CPP)).tree, "--name", SMALL, preexec_fn=limit)
    assert "is the disk full?" in process.communicate()[1].splitlines()[-1]
    assert process.returncode == 1
    assert_whole(db)
    assert facts(db) == facts(crawled(SMALL))


def test_a_reader_sees_the_old_crawl_until_the_new_one_is_whole(site, crawled, db, monkeypatch):
    shutil.copy(crawled(SMALL), db)
    seen, write_table = set(), write._write_table
    with closing(sqlite3.connect(f"{db.as_uri()}?mode=ro", uri=True, timeout=0)) as reader:

        def count():
            return reader.execute("select count(*) from classes where origin = 'site'").fetchall()[
                0
            ]

        monkeypatch.setattr(
            write, "_write_table", lambda *args: seen.add(count()) or write_table(*args)
        )
        crawl(db, site(CPP), name=SMALL)
        assert seen == {(4,)} and count() == (93,)


def test_two_crawls_into_one_database_both_succeed(serve, site, db):
    hosts = [serve(site(name)) for name in (CPP, "cpp-1.9.1-dot-uml")]
    processes = [start("crawl", db, host.tree) for host in hosts]
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    assert column(db, "select complete from sites") == [1, 1]
    assert_whole(db)
