"""A site remembers the options that it was crawled with, and never a credential."""

from pathlib import Path

import pytest

from tests.support import CPP, SMALL, column, crawl, rows, run

BASE = "https://example.org/docs/"


@pytest.mark.slow
def test_a_plain_crawl_keeps_what_options_stored_until_they_are_turned_off(copy_of, db):
    def stored():
        return rows(db, "select url, exists (select 1 from calls) from sites")

    tree = copy_of(CPP)
    run("crawl", db, tree, "--calls", "--base-url", BASE)
    run("crawl", db, tree / "files.html", "--force")
    assert stored() == [(BASE, 1)]
    run("crawl", db, tree, "--no-calls")
    assert stored() == [(BASE, 0)]
    run("crawl", db, tree, "--no-base-url")
    assert stored() == [(None, 0)]


def test_another_site_does_not_take_them(site, db):
    crawl(crawl(db, site(SMALL), name="a", base_url=BASE), site(SMALL))
    assert column(db, "select url from sites order by id") == [BASE, None]


def test_robots_are_ignored_only_on_the_host_that_it_was_said_of(serve, site, db):
    first, second = serve(site(SMALL)), serve(site(SMALL))
    for host in (first, second):
        host.pages["/robots.txt"] = b"User-agent: *\nDisallow: /"
    run("crawl", db, first.tree, "--name", "x", "--ignore-robots")
    run("crawl", db, first.tree, "--name", "x")
    assert "robots.txt" in run("crawl", db, second.tree, "--name", "x", status=1).stderr


def test_no_credential_is_stored(host, site, db):
    address = host.tree.replace("://", "://me:SECRET@") + "?token=SECRET"
    run("crawl", db, address, "--header", "X-Key: SECRET")
    run("crawl", db, site(SMALL), "--base-url", "https://me:SECRET@example.org/?token=SECRET")
    assert column(db, "select address from sites order by id")[0] == host.tree
    assert b"SECRET" not in db.read_bytes() + Path(f"{db}.cache").read_bytes()


@pytest.mark.parametrize("old_db", [2], indirect=True)
def test_the_migration_works_out_the_options_from_the_rows(old_db):
    rows(old_db, "update sites set location = '/docs', url = ? where name = 'paint'", BASE)
    rows(old_db, "update artifacts set kind = 'call graph' where id = 1")
    run("rename", old_db, "loose", "other")
    assert rows(old_db, "select address, options from sites order by id") == [
        ("/docs", f'{{"calls":true,"base_url":"{BASE}"}}'),
        (None, None),
    ]
