import random
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from index.domain.errors import Error
from tests.support import (
    CPP,
    SMALL,
    column,
    crawl,
    drop_lines,
    edit,
    facts,
    rows,
    run,
    start,
    wait_until,
)

PAGE = "structring.html"


def test_a_second_crawl_downloads_only_what_changed(host, db):
    crawl(db, host.tree)
    host.forget()
    edit(host.folder / PAGE, "Next write.", "Next slot.")
    crawl(db, host.tree)
    assert host.answered(200) == [PAGE] and len(host.answered(304)) > 10
    assert column(db, "select brief from members where name = 'head'") == ["Next slot."]


def test_last_modified_serves_where_there_is_no_etag(host, db):
    date = "Wed, 21 Oct 2015 07:28:00 GMT"

    def by_date(request):
        if request.headers["If-Modified-Since"] == date:
            request.reply(304)
        else:
            request.reply(200, request.file(), Last_Modified=date)

    host.fail(PAGE, by_date)
    assert facts(crawl(db, host.tree)) == facts(crawl(db, host.tree))
    assert [status for name, status in host.answers if name == PAGE] == [200, 304]


def test_the_cache_is_one_compressed_file(serve, site, db):
    crawl(db, serve(site(CPP)).tree)
    assert sorted(file.name for file in db.parent.iterdir()) == ["test.db", "test.db.cache"]
    [size] = column(db, "select sum(size) from artifacts")
    assert Path(f"{db}.cache").stat().st_size < 0.6 * size


def test_offline_rebuilds_with_no_request(host, db):
    with pytest.raises(Error, match="not in the cache"):
        crawl(db, host.landing, offline=True)
    expected = facts(crawl(db, host.landing))
    host.forget()
    for address in (host.landing, host.tree):
        db.unlink()
        run("crawl", db, address, "--offline")
        assert facts(db) == expected
    assert host.hits == []


@pytest.mark.parametrize("damage", ["deleted", "garbage", "cut", *range(6)])
def test_a_damaged_cache_costs_only_a_download(host, db, damage):
    expected = facts(crawl(db, host.tree))
    cache = Path(f"{db}.cache")
    body, dice = bytearray(cache.read_bytes()), random.Random(damage)
    for _ in range(40):
        body[dice.randrange(100, len(body))] = dice.randrange(256)
    cache.write_bytes({"garbage": b"junk" * 999, "cut": body[:9000]}.get(damage, body))
    if damage == "deleted":
        cache.unlink()
    assert facts(crawl(db, host.tree)) == expected


@pytest.mark.parametrize(
    "change", ["etag = etag || char(10)", "modified = x'00'", "url = 'http://x/'", "body = null"]
)
def test_a_changed_value_in_the_cache_is_not_believed(host, db, change):
    expected = facts(crawl(db, host.landing))
    with closing(sqlite3.connect(f"{db}.cache")) as cache, cache:
        cache.execute(f"update documents set {change} where body is not null")
    host.forget()
    assert facts(crawl(db, host.landing)) == expected
    assert PAGE in host.answered(200)


@pytest.mark.parametrize("header", ["ETag", "Last_Modified"])
@pytest.mark.parametrize("value", ['"caf\xe9"', '"a\tb"'])
def test_a_validator_that_cannot_be_sent_back_costs_only_a_download(host, db, header, value):
    host.fail(PAGE, lambda request: request.reply(200, request.file(), **{header: value}))
    assert facts(crawl(db, host.tree)) == facts(crawl(db, host.tree))
    assert host.answered(200).count(PAGE) == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_crawl_carries_on(serve, site, crawled, db, how):
    host = serve(site(CPP))
    host.fault = lambda request: len(host.hits) > 250 and not request.hang()
    process = start("crawl", db, host.landing, "--calls")
    wait_until(lambda: len(host.hits) > 254)
    process.send_signal(how)
    assert "Traceback" not in process.communicate()[1] and not db.exists()
    fetched = set(host.answered(200))
    host.forget()
    host.fault = lambda request: False
    assert facts(crawl(db, host.landing, calls=True)) == facts(crawled(CPP))
    assert len(fetched & {hit.name for hit in host.hits}) <= 0.05 * len(fetched)


@pytest.mark.parametrize(
    "reply",
    [(500, b""), (403, b""), (200, b"<html><body>Are you human?</body></html>"), (200, b"")],
)
def test_a_bad_day_removes_no_facts(host, db, reply):
    expected = facts(crawl(db, host.tree), without=["problems"])
    host.fail([PAGE, "files.html"], lambda request: request.reply(*reply))
    for _ in range(2):
        assert facts(crawl(db, host.tree), without=["problems"]) == expected
    assert column(db, "select kind from problems") == ["stale copy"] * 2
    assert column(db, "select complete from sites") == [1]


def test_with_no_copy_the_rest_is_loaded_and_a_rerun_completes_it(host, db, crawled):
    host.fail(PAGE, lambda request: request.reply(403))
    assert "incomplete" in run("crawl", db, host.tree, "--calls", status=3).stderr
    assert column(db, "select complete from sites") == [0]
    assert column(db, "select status from completeness where fact = 'members'") == ["partial"]
    host.fault = lambda request: False
    run("crawl", db, host.tree, "--calls")
    assert facts(db) == facts(crawled(SMALL))


def test_an_incomplete_crawl_replaces_a_complete_one_only_by_force(host, db):
    before = crawl(db, host.tree).read_bytes()
    Path(f"{db}.cache").unlink()
    host.fail(PAGE, lambda request: request.reply(403))
    assert "--force" in run("crawl", db, host.tree, status=1).stderr
    assert db.read_bytes() == before
    run("crawl", db, host.tree, "--force", status=3)
    assert column(db, "select complete from sites") == [0]


def test_a_page_that_is_gone_takes_its_facts(host, db):
    crawl(db, host.tree)
    (host.folder / "unionword.html").unlink()
    run("crawl", db, host.tree)
    assert rows(db, "select path, kind from problems") == [("unionword.html", "dead link")]
    assert column(db, "select name from members where name = 'whole'") == []
    drop_lines(host.folder / "annotated.html", "unionword.html")
    assert "word" not in column(crawl(db, host.tree), "select name from classes")
