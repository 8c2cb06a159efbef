"""A bad crawl never replaces a good one."""

import shutil

import pytest

from tests.host import TREE
from tests.support import CPP, SMALL, column, crawl, drop_lines, edit, facts, rows, run


def with_notes(db):
    rows(db, "create table notes (member_id references members(id) on delete cascade)")
    rows(db, "insert into notes select id from members")
    return db.read_bytes()


@pytest.mark.parametrize(("name", "pages"), [(CPP, "class*_1_1*.html"), (SMALL, "struct*.html")])
def test_a_half_finished_deploy_changes_nothing(serve, copy_of, db, name, pages):
    host = serve(copy_of(name))
    before = with_notes(crawl(db, host.tree))
    host.fail([page.name for page in host.folder.glob(pages)], lambda request: request.reply(404))
    line = run("crawl", db, host.tree, status=1).stderr.splitlines()[-1]
    assert "documents have gone" in line and "HTTP 404" in line and "--force" in line
    assert db.read_bytes() == before
    assert "partial" in run("crawl", db, host.tree, "--force").stdout


def test_a_site_that_we_can_no_longer_read_changes_nothing(copy_of, db):
    tree = copy_of(CPP)
    before = with_notes(crawl(db, tree))
    for page in tree.glob("*.html"):
        page.write_text(page.read_text().replace("memItem", "cell"))
    assert "members were found" in run("crawl", db, tree, status=1).stderr
    assert db.read_bytes() == before


def test_a_site_that_really_shrank_replaces_the_old_one(site, crawled, db):
    crawl(db, site(CPP), name="latest")
    result = run("crawl", db, site(SMALL), "--name", "latest", "--calls")
    assert facts(db) == facts(crawled(SMALL))
    assert "held the project cpp, which c has now replaced" in result.stderr
    assert "Warning" not in run("crawl", db, site(SMALL), "--name", "latest").stderr


def test_another_project_of_the_same_name_is_warned_of(site, db):
    rows(crawl(db, site("java-1.18.0-svg"), name="x"), "update sites set project = 'c'")
    assert "no class or file in common" in run("crawl", db, site(SMALL), "--name", "x").stderr


def redeploy(tree):
    drop_lines(tree / "annotated.html", "unionword.html")
    edit(tree / "structring.html", "Next write.", "Next slot.")


def test_a_site_redeployed_in_mid_crawl_is_read_again(host, db):
    def on_first_graph(request):
        if request.name.endswith(".svg") and not (host.folder / "done").exists():
            (host.folder / "done").touch()
            redeploy(host.folder)

    host.fault = on_first_graph
    assert "changed during the crawl" in run("crawl", db, host.tree, "--concurrency", 1).stderr
    assert column(db, "select brief from members where name = 'head'") == ["Next slot."]


def test_a_site_that_keeps_changing_is_not_stored(host, db):
    def vary(request):
        request.reply(200, request.file().replace(b">ring<", f">ring{len(host.hits)}<".encode()))

    host.fail("annotated.html", vary)
    assert "keeps changing" in run("crawl", db, host.tree, status=1).stderr and not db.exists()


def test_validators_do_not_follow_a_redirect_to_another_tree(host, db):
    for version in ("v1", "v2"):
        shutil.copytree(host.folder, host.folder.parent / "all" / version)
    host.folder, latest = host.folder.parent / "all", ["v1"]
    edit(host.folder / "v2/structring.html", "Next write.", "Next slot.")

    def by_date(request):
        if request.name == "latest/":
            request.reply(302, Location=f"{TREE}{latest[0]}/")
        elif request.headers["If-Modified-Since"]:  # nothing here is newer than what we have
            request.reply(304)
        elif body := request.file():
            request.reply(200, body, Last_Modified="Wed, 21 Oct 2015 07:28:00 GMT")
        else:
            return False
        return True

    host.fault = by_date
    crawl(db, f"{host.tree}latest/", name="latest")
    latest[0] = "v2"
    crawl(db, f"{host.tree}latest/", name="latest")
    assert column(db, "select url from sites") == [f"{host.tree}v2/"]
    assert column(db, "select brief from members where name = 'head'") == ["Next slot."]
