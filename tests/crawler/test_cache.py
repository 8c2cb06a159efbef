import os
import random
import signal
import sqlite3
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from doxygen_to_sqlite.domain.errors import Error
from tests.support import (
    CPP,
    SMALL,
    column,
    crawl,
    edit,
    facts,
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
            request.reply(304, Last_Modified=date)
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
    for address in (host.landing, f"{host.landing}/", host.tree):
        db.unlink()
        run("crawl", db, address, "--offline")
        assert facts(db) == expected
    assert host.hits == []


@pytest.mark.sampled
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


@pytest.mark.sampled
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


@pytest.mark.sampled
@pytest.mark.parametrize("header", ["ETag", "Last_Modified"])
@pytest.mark.parametrize("value", ['"caf\xe9"', '"a\tb"'])
def test_a_validator_that_cannot_be_sent_back_costs_only_a_download(host, db, header, value):
    host.fail(PAGE, lambda request: request.reply(200, request.file(), **{header: value}))
    assert facts(crawl(db, host.tree)) == facts(crawl(db, host.tree))
    assert host.answered(200).count(PAGE) == 2


@pytest.mark.slow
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
    assert len(fetched & set(host.answered(200))) <= 0.05 * len(fetched)


@pytest.mark.sampled
@pytest.mark.parametrize("reply", [(500, b""), (200, b"")])
def test_a_bad_day_removes_no_facts_and_leaves_the_site_incomplete(host, db, reply):
    expected = facts(crawl(db, host.tree), without=["problems", "coverage"])
    host.fail([PAGE, "files.html"], lambda request: request.reply(*reply))
    for _ in range(2):
        assert facts(crawl(db, host.tree), without=["problems", "coverage"]) == expected
    assert column(db, "select kind from problems") == ["stale copy"] * 2
    assert column(db, "select complete from sites") == [0]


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


@pytest.mark.sampled
@pytest.mark.parametrize(
    "reply", [(401, b""), (403, b""), (500, b""), (200, b"<html>Log in</html>")]
)
def test_an_expired_login_never_gives_the_cached_site(host, db, reply):
    before = crawl(db, host.tree, name="old").read_bytes()
    host.fault = lambda request: not request.reply(*reply)
    with pytest.raises(Error):
        crawl(db, host.tree, name="new")
    assert db.read_bytes() == before


def test_a_rollback_is_seen_on_a_host_that_goes_by_dates(copy_of, db):
    page = copy_of(SMALL) / PAGE
    handler = partial(SimpleHTTPRequestHandler, directory=page.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for old, new, date in (("Next write.", "2.0", 2e8), (">2.0", ">1.0", 1e8)):
            edit(page, old, new)
            os.utime(page, (date, date))
            crawl(db, f"127.0.0.1:{server.server_port}")
            assert column(db, "select brief from members where name = 'head'") == [new[-3:]]
        server.shutdown()


def test_a_resumed_crawl_does_not_mix_two_deployments(host, db):
    host.fault = lambda request: (
        request.name.endswith(".svg") and not request.reply(429, Retry_After=3600)
    )
    with pytest.raises(Error, match="come back"):
        crawl(db, host.tree, concurrency=1)
    assert host.asked(PAGE)
    host.fault = lambda request: False
    edit(host.folder / PAGE, "Next write.", "Next slot.")
    assert column(crawl(db, host.tree), "select brief from members where name = 'head'") == [
        "Next slot."
    ]
