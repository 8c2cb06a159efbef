import base64
import ssl
import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
import trustme

from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.ingest import collect
from tests.host import TREE
from tests.support import CPP, column, crawl, refusal, rows, run, start

PAGE = "structring.html"


def gaps(hits):
    return [later.time - earlier.time for earlier, later in pairwise(hits)]


def test_the_user_agent_names_us(host, db):
    run("crawl", db, host.tree)
    assert all(hit.headers["user-agent"].startswith("doxygen-to-sqlite/0.") for hit in host.hits)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "rules",
    [
        b"User-agent: *\nDisallow: /api/",
        b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /\r\n",
        b"User-agent: *\nAllow: /\n\nUser-agent: Doxygen-To-SQLite\nDisallow: /*/html/",
    ],
)
@pytest.mark.parametrize("address", ["tree", "landing"])
def test_robots_txt_can_forbid_the_tree(host, db, rules, address):
    host.pages["/robots.txt"] = rules
    assert "--ignore-robots" in refusal("crawl", db, getattr(host, address))
    assert not any(hit.target.startswith(TREE) for hit in host.hits)
    run("crawl", db, host.tree, "--ignore-robots")


def test_forbidden_dot_files_are_not_taken_for_absent_ones(serve, site, db):
    host = serve(site("fortran-1.9.1-dot"))
    host.pages["/robots.txt"] = b"User-agent: *\nDisallow: /*.dot$"
    assert "--ignore-robots" in run("crawl", db, host.tree, status=3).stderr


def test_the_longest_rule_wins_and_a_forbidden_page_is_reported(host, db):
    host.pages["/robots.txt"] = (
        f"User-agent: *\nDisallow: /\nAllow: {TREE}\nDisallow: {TREE}{PAGE}$".encode()
    )
    run("crawl", db, host.tree, status=3)
    assert not host.asked(PAGE)
    assert rows(db, "select path, kind from problems") == [(PAGE, "unavailable")]


@pytest.mark.parametrize("status", [401, 403])
def test_a_4xx_robots_txt_allows_everything(host, db, status):
    host.fail("/robots.txt", lambda request: request.reply(status))
    assert column(crawl(db, host.tree), "select complete from sites") == [1]


@pytest.mark.parametrize(
    "act", [lambda request: request.reply(500), lambda request: request.reset()]
)
def test_a_broken_robots_txt_forbids_everything(host, db, act):
    host.fail("/robots.txt", act)
    with pytest.raises(Error, match="--ignore-robots"):
        crawl(db, host.tree)
    assert {hit.name for hit in host.hits} == {"/robots.txt"} and len(host.hits) > 3


@pytest.mark.parametrize("by_robots", [False, True])
def test_a_delay_spaces_all_connections(host, db, by_robots):
    host.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 0.03" if by_robots else b""
    run("crawl", db, host.tree, "--delay", 0 if by_robots else 0.03)
    assert sum(gaps(host.hits)) >= 0.03 * (len(host.hits) - 4)


@pytest.mark.parametrize("concurrency", [1, 3])
def test_concurrency_is_a_ceiling_that_is_reached(host, db, concurrency):
    active, most = set(), []

    def watch(request):
        active.add(threading.get_ident())
        most.append(len(active))
        time.sleep(0.03)
        active.discard(threading.get_ident())

    host.fault = watch
    run("crawl", db, host.tree, "--concurrency", concurrency)
    assert max(most) == concurrency


@pytest.mark.sampled
@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_every_worker(host, db, status, as_date):
    def refuse(request):
        request.reply(
            status, Retry_After=formatdate(time.time() + 2, usegmt=True) if as_date else 1
        )

    host.fail("files.html", refuse, times=1)
    crawl(db, host.tree)
    refused, retried, _ = host.asked("files.html")
    assert retried.time - refused.time >= 1
    # Only what was already in flight arrives during the pause.
    assert len([hit for hit in host.hits if refused.time < hit.time < refused.time + 1]) <= 16
    assert column(db, "select complete from sites") == [1]


def test_a_long_retry_after_stops_the_crawl(host, db):
    host.fail(PAGE, lambda request: request.reply(429, Retry_After=3600))
    with pytest.raises(Error, match=r"wait 60 minutes; come back after \d{4}-"):
        crawl(db, host.tree)
    assert len(host.asked(PAGE)) == 1 and not db.exists()


@pytest.mark.parametrize("given_in", ["header", "netrc", "url"])
def test_credentials_reach_their_origin_and_nothing_else(host, serve, db, tmp_path, given_in):
    token = base64.b64encode(b"me:s3cret").decode()
    moved = serve(host.folder)

    def guard(request):
        if request.headers["Authorization"] != f"Basic {token}":
            request.reply(401)
        elif request.name in ("/moved", PAGE):
            request.reply(302, Location=moved.tree)
        else:
            return False
        return True

    host.fault = guard
    assert "HTTP 401" in refusal("crawl", db, host.tree)
    flags = ["--header", f"Authorization: Basic {token}"] if given_in == "header" else []
    origin = host.origin.replace("//", "//me:s3cret@") if given_in == "url" else host.origin
    if given_in == "netrc":
        (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password s3cret\n")
    said = run("crawl", db, origin + TREE, *flags, status=3).output
    assert moved.hits == []
    said += run("crawl", db, f"{origin}/moved", *flags).output
    said += refusal("crawl", db, f"{origin}/nothing/", *flags)
    assert moved.hits and not any("authorization" in hit.headers for hit in moved.hits)
    written = said.encode() + b"".join(file.read_bytes() for file in tmp_path.glob("test.db*"))
    assert b"s3cret" not in written and token.encode() not in written


def test_a_malformed_header_is_not_echoed(host, db):
    assert "s3cret" not in run("crawl", db, host.tree, "--header", "s3cret", status=2).output


def test_the_proxy_variables_are_obeyed(host, serve, db, monkeypatch):
    proxy = serve(host.folder)
    monkeypatch.setenv("HTTP_PROXY", proxy.origin)
    crawl(db, host.tree)
    assert host.hits == [] and all(hit.target.startswith(host.origin) for hit in proxy.hits)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    crawl(db, host.tree)
    assert host.hits


def test_the_ca_variable_is_obeyed(host, serve, db, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    secure = serve(host.folder, tls=context)
    assert "certificate" in refusal("crawl", db, secure.tree)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    crawl(db, secure.tree.removeprefix("https://"))
    assert column(db, "select url from sites") == [secure.tree]


@pytest.mark.parametrize(
    ("text", "login"),
    [
        (
            "machine a login x password y\n\n# work\nmachine 127.0.0.1 login me password p#w",
            b"me:p#w",
        ),
        ('\ufeffmachine 127.0.0.1\r\n  login me\r\n  password "a b"\r\n', b"me:a b"),
        (
            "macdef init\nmachine 127.0.0.1 login no\n\nmachine 127.0.0.1 login me password w",
            b"me:w",
        ),
        ("machine a.example login x password y\ndefault login me password w", None),
        ("this is no netrc", None),
    ],
)
def test_netrc_is_read_as_curl_reads_it_but_for_its_default(host, db, tmp_path, text, login):
    (tmp_path / "netrc").write_bytes(text.encode())
    crawl(db, host.tree)
    sent = {hit.headers.get("authorization") for hit in host.hits}
    assert sent == {login and f"Basic {base64.b64encode(login).decode()}"}


@pytest.mark.parametrize(
    ("exempt", "is_direct"),
    [
        ("::1/128,127.0.0.0/8", True),
        ("[::1], 127.0.0.1", True),
        ("*", True),
        ("::1/128,.example.org", False),
    ],
)
def test_no_proxy_takes_networks(host, serve, db, monkeypatch, exempt, is_direct):
    monkeypatch.setenv("NO_PROXY", exempt)
    crawl(db, host.tree)  # with no proxy, it is no error
    host.forget()
    monkeypatch.setenv("HTTP_PROXY", serve(host.folder).origin)
    crawl(db, host.tree)
    assert bool(host.hits) == is_direct


def test_an_endless_crawl_delay_is_refused_with_its_cost(host, db):
    host.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 86400"
    assert "100 documents would take 100 days" in refusal("crawl", db, host.tree)
    assert len(host.hits) == 1


def test_a_long_crawl_delay_is_announced_before_the_wait(host, db):
    host.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 120"
    with start("crawl", db, host.tree) as process:
        line = process.stderr.readline()
        process.kill()
    assert "2 minutes between requests" in line and "3.3 hours" in line


@pytest.mark.slow
def test_the_time_for_the_documents_found_is_announced(serve, site, db, monkeypatch):
    monkeypatch.setattr(collect, "_LONG_CRAWL", 0.01)
    said = run("crawl", db, serve(site(CPP)).tree, "--delay", 0.001).stderr
    assert said.count("documents known so far will take") == 1


def test_a_retry_after_that_no_calendar_holds(host, db):
    date = "Wed, 21 Oct 99999999999 07:28:00 GMT"
    host.fail(PAGE, lambda request: request.reply(429, Retry_After=date), times=1)
    assert column(crawl(db, host.tree), "select complete from sites") == [1]


def test_the_systems_exceptions_to_its_proxy_are_obeyed(host, serve, db, monkeypatch):
    proxy = serve(host.folder)
    monkeypatch.setattr(
        "doxygen_to_sqlite.crawler.proxies.getproxies", lambda: {"http": proxy.origin}
    )
    monkeypatch.setattr(
        "doxygen_to_sqlite.crawler.proxies.proxy_bypass", lambda name: name in host.origin
    )
    crawl(db, host.tree)
    assert host.hits and not proxy.hits
