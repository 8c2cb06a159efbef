"""A bad crawl never replaces a good one."""

import shutil

import pytest

from tests.host import TREE
from tests.support import API, CPP, SMALL, column, crawl, drop_lines, edit, facts, rows, run


def with_notes(db):
    rows(db, "create table notes (member_id references members(id) on delete cascade)")
    rows(db, "insert into notes select id from members")
    return db.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "pages"), [(CPP, "class*_1_1*.html"), (SMALL, "struct*.html")])
def test_a_half_finished_deploy_changes_nothing(serve, copy_of, db, name, pages):
    host = serve(copy_of(name))
    before = with_notes(crawl(db, host.tree))
    host.fail([page.name for page in host.folder.glob(pages)], lambda request: request.reply(404))
    line = run("crawl", db, host.tree, status=1).stderr.splitlines()[-1]
    assert "documents have gone" in line and "HTTP 404" in line and "--force" in line
    assert db.read_bytes() == before
    assert "may be incomplete" in run("crawl", db, host.tree, "--force").stdout


def test_a_site_that_we_can_no_longer_read_changes_nothing(copy_of, db):
    tree = copy_of(CPP)
    before = with_notes(crawl(db, tree))
    for page in tree.glob("*.html"):
        page.write_text(page.read_text().replace("memItem", "cell"))
    assert "members were found" in run("crawl", db, tree, status=1).stderr
    assert db.read_bytes() == before


def test_another_project_replaces_a_site_only_by_force(site, crawled, db):
    before = with_notes(crawl(db, site(CPP), name="latest"))
    assert "another project" in run("crawl", db, site(SMALL), "--name", "latest", status=1).stderr
    assert db.read_bytes() == before
    run("crawl", db, site(SMALL), "--name", "latest", "--calls", "--force")
    assert facts(db) == facts(crawled(SMALL))


def test_a_project_is_known_by_its_classes_and_files_and_not_by_its_name(site, db):
    rows(crawl(db, site("java-1.18.0-svg"), name="x"), "update sites set project = 'c'")
    assert "another project" in run("crawl", db, site(SMALL), "--name", "x", status=1).stderr
    assert column(crawl(db, site("java-1.18.0-svg"), name="x"), "select project from sites") == [
        "java"
    ]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("name", "page"),
    [
        (SMALL, "structring.html"),
        (SMALL, "ring_8h.html"),
        (CPP, "classgeo_1_1Holder.html"),
        (CPP, "namespacegeo.html"),
        (API, "classpaint_1_1Medium.html"),
        (API, "sheet_8h.html"),
        (API, "sheet_8h_source.html"),
        ("cpp-1.18.0-defaults", "nodoc_8h_source.html"),
    ],
)
@pytest.mark.parametrize("content", [None, ""])
def test_a_page_that_is_missing_for_one_crawl_keeps_its_rows(copy_of, db, name, page, content):
    page = copy_of(name) / page
    with_notes(crawl(db, page.parent))
    bookkeeping = ["problems", "coverage", "artifacts"]
    before, notes = facts(db, bookkeeping), rows(db, "select * from notes")
    away = page.rename(page.with_suffix(".away"))
    if content is not None:
        page.write_text(content)
    for _ in range(2):
        assert "incomplete" in run("crawl", db, page.parent, status=3).stderr
        assert facts(db, bookkeeping) == before and rows(db, "select * from notes") == notes
        assert column(db, "select path from problems where kind = 'stale copy'") == [page.name]
    away.replace(page)
    run("crawl", db, page.parent)
    assert facts(db, bookkeeping) == before and rows(db, "select * from notes") == notes


@pytest.mark.sampled
@pytest.mark.parametrize("index", ["topics.html", "annotated.html", "files.html"])
def test_an_index_that_the_menu_still_lists_cannot_go_missing_unnoticed(copy_of, db, index):
    tree = copy_of(SMALL)
    before = with_notes(crawl(db, tree))
    (tree / index).unlink()
    assert f"the index {index}" in run("crawl", db, tree, status=1).stderr
    assert db.read_bytes() == before
    run("crawl", db, tree, "--force")
    run("crawl", db, tree)


def test_an_index_that_has_left_the_menu_too_is_simply_gone(copy_of, db):
    tree = copy_of(SMALL)
    crawl(db, tree)
    (tree / "topics.html").unlink()
    for file in (*tree.glob("*.js"), *tree.glob("*.html")):
        file.write_text(file.read_text().replace("topics.html", "index.html"))
    run("crawl", db, tree)


def test_force_accepts_the_loss_and_the_link_is_then_merely_dead(host, db):
    crawl(db, host.tree)
    (host.folder / "unionword.html").unlink()
    for flags in (["--force"], []):
        run("crawl", db, host.tree, *flags)
        assert rows(db, "select path, kind from problems") == [("unionword.html", "dead link")]
        assert column(db, "select name from members where name = 'whole'") == []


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
