import gzip
import random
from itertools import repeat

import pytest

from doxygen_to_sqlite.crawler import retry
from doxygen_to_sqlite.domain.errors import Error
from tests.support import CPP, SMALL, column, crawl, facts, rows

PAGE = "structring.html"
LOGIN = b"<!DOCTYPE html><html><body><form>Sign in</form></body></html>"
PASSING_FAULTS = {
    "408": lambda request: request.reply(408),
    "500": lambda request: request.reply(500),
    "503": lambda request: request.reply(503),
    "reset": lambda request: request.reset(),
    "cut off": lambda request: request.cut_off(),
    "cut-off gzip": lambda request: request.reply(
        200, gzip.compress(request.file() or b"x")[:-20], Content_Encoding="gzip"
    ),
    "silence": lambda request: request.hang(),
    "drip": lambda request: request.stream(repeat(b" ", 500), pause=0.02),
}


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_passing_fault_is_retried(host, db, crawled, fault):
    host.fail(PAGE, PASSING_FAULTS[fault], times=2)
    assert facts(crawl(db, host.tree, calls=True, timeout=1, backoff=0.01)) == facts(crawled(SMALL))
    assert len(host.asked(PAGE)) == 3


def test_retries_back_off(host, db):
    host.fail(PAGE, PASSING_FAULTS["500"], times=4)
    crawl(db, host.tree, backoff=0.02)
    times = [hit.time for hit in host.asked(PAGE)]
    assert all(times[n + 1] - times[n] >= 0.02 * 2**n for n in range(4))


@pytest.mark.slow
def test_a_tenth_of_requests_failing_changes_nothing(serve, site, crawled, db):
    host = serve(site(CPP))

    def fault(request):
        dice = random.Random(f"{request.name} {len(host.asked(request.name))}")
        if dice.random() < 0.1:
            PASSING_FAULTS[dice.choice(["503", "reset", "cut off"])](request)
            return True
        return False

    host.fault = fault
    assert facts(crawl(db, host.landing, calls=True)) == facts(crawled(CPP))
    assert len(host.answered(503)) > 5


def test_gzip_is_unpacked(host, db, crawled):
    host.fail(PAGE, lambda r: r.reply(200, gzip.compress(r.file()), Content_Encoding="gzip"))
    assert facts(crawl(db, host.tree, calls=True)) == facts(crawled(SMALL))


@pytest.mark.sampled
@pytest.mark.parametrize("fault", ["reset", "503"])
def test_a_host_that_goes_away_ends_the_crawl(serve, site, db, fault):
    host = serve(site(CPP))
    host.fault = lambda request: len(host.hits) > 30 and not PASSING_FAULTS[fault](request)
    with pytest.raises(Error, match="stopped answering"):
        crawl(db, host.tree, timeout=2)
    assert len({hit.name for hit in host.hits}) < 60 and not db.exists()


@pytest.mark.slow
def test_a_silent_host_gets_a_few_last_chances_and_no_more(serve, site, db):
    host = serve(site(CPP))
    host.fault = lambda request: len(host.hits) > 30 and not request.hang()
    with pytest.raises(Error, match="stopped answering"):
        crawl(db, host.tree, timeout=2)
    answered = {name for name, _ in host.answers}
    assert len([hit for hit in host.hits[30:] if hit.name in answered]) == 4
    assert len({hit.name for hit in host.hits}) < 60 and not db.exists()


@pytest.mark.slow
def test_many_bad_pages_are_not_a_dead_host(serve, site, db):
    host = serve(site(CPP))
    host.fail([f"classgeo_1_1many_1_1Leaf{n:02}.html" for n in range(1, 31)], PASSING_FAULTS["500"])
    crawl(db, host.tree)
    assert rows(db, "select count(*) from problems where kind = 'unavailable'") == [(30,)]


def behind_a_cache(host, fault):
    """The first 30 addresses go on working, and no other does."""
    host.fault = lambda request: (
        request.name not in [hit.name for hit in host.hits[:30]] and not fault(request)
    )


@pytest.mark.slow
def test_a_dead_host_behind_a_cache_is_not_asked_again_and_again(serve, site, db):
    host = serve(site(CPP))
    behind_a_cache(host, PASSING_FAULTS["500"])
    [lost] = column(crawl(db, host.tree), "select count(*) from problems")
    assert lost > 60 and len(host.answered(500)) <= lost + 16 * retry.ATTEMPTS


@pytest.mark.slow
def test_a_silent_host_behind_a_cache_ends_the_crawl(serve, site, db):
    host = serve(site(CPP))
    behind_a_cache(host, PASSING_FAULTS["silence"])
    with pytest.raises(Error, match="stopped answering"):
        crawl(db, host.tree, timeout=2)
    assert len({hit.name for hit in host.hits}) < 80


def test_one_line_of_text_for_many_paths_is_not_content(host, db):
    names = [PAGE, "structport.html", "ring_8h__incl.svg"]
    host.fail(names, lambda request: request.reply(200, b"Service temporarily unavailable"))
    assert column(crawl(db, host.tree), "select complete from sites") == [0]


@pytest.mark.sampled
@pytest.mark.parametrize("body", [LOGIN, b'{"error": "rate limit"}'])
@pytest.mark.parametrize("name", [PAGE, "files.html", "ring_8h__incl.svg"])
def test_a_login_or_error_page_is_not_content(host, db, name, body):
    host.fail(name, lambda request: request.reply(200, body))
    crawl(db, host.tree)
    assert rows(db, "select path, kind from problems") == [(name, "unavailable")]
    assert name not in column(db, "select path from artifacts")


@pytest.mark.sampled
@pytest.mark.parametrize("answer", ["403", "error page", "front page"])
def test_a_host_that_never_says_404_still_gives_a_complete_crawl(host, db, crawled, answer):
    front = (host.folder / "index.html").read_bytes()
    reply = {"403": (403, b""), "error page": (200, LOGIN), "front page": (200, front)}[answer]
    host.fault = lambda request: request.file() is None and not request.reply(*reply)
    assert facts(crawl(db, host.tree, calls=True)) == facts(crawled(SMALL))
    assert facts(crawl(db, host.tree, calls=True, offline=True)) == facts(crawled(SMALL))


def test_the_same_page_for_every_path_is_no_site(host, db):
    page = (host.folder / "annotated.html").read_bytes()
    host.fault = lambda request: not request.reply(200, page)
    with pytest.raises(Error, match="found no"):
        crawl(db, host.tree)


@pytest.mark.parametrize(
    ("location", "said"),
    [
        (PAGE, "in a loop"),
        ("/elsewhere/page.html", "out of the tree"),
        ("%2e%2e/secret.html", "out of the tree"),
        ("file:///nothing.html", "out of the tree"),
    ],
)
def test_redirects_end_and_stay_in_the_tree(host, db, location, said):
    host.fail(PAGE, lambda request: request.reply(302, Location=location))
    [message] = column(crawl(db, host.tree), "select message from problems")
    assert said in message
    assert [hit.name for hit in host.hits if "/" in hit.name] == ["/robots.txt"]


def test_a_redirect_inside_the_tree_is_followed(host, db, crawled):
    (host.folder / PAGE).rename(host.folder / "moved.html")
    host.fail(PAGE, lambda request: request.reply(308, Location="moved.html"))
    assert facts(crawl(db, host.tree, calls=True)) == facts(crawled(SMALL))


def test_links_out_of_the_tree_are_not_followed(host, serve, db):
    other = serve(host.folder)
    index = host.folder / "annotated.html"
    text = index.read_text().replace("structport.html", f"{other.tree}structport.html")
    text = text.replace("unionword.html", "../up.html").replace(PAGE, "file:///nothing.html")
    index.write_text(text)
    crawl(db, host.tree)
    assert other.hits == []
    assert [hit.name for hit in host.hits if "/" in hit.name] == ["/robots.txt"]


def test_a_long_header_and_a_latin_1_reason_are_no_fault(host, db, crawled):
    def answer(request):
        request.send_response(200, "Tr\xe8s bien")
        request.send_header("Content-Security-Policy", "default-src " + "a.example " * 3000)
        request.send_header("Content-Length", len(request.file()))
        request.end_headers()
        request.wfile.write(request.file())

    host.fail(PAGE, answer)
    assert facts(crawl(db, host.tree, calls=True)) == facts(crawled(SMALL))


def test_a_failing_host_is_checked_with_a_page_that_it_had(serve, site, db):
    host = serve(site(CPP))
    host.fault = lambda request: len(host.hits) > 30 and not request.reply(500)
    with pytest.raises(Error, match="stopped answering"):
        crawl(db, host.tree)
    failed = set(host.answered(500))
    assert failed & set(host.answered(200)) and not failed & set(host.answered(404))
