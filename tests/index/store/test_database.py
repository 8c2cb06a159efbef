import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from doxygen_to_sqlite.ingest import job
from doxygen_to_sqlite.store import database, write
from doxygen_to_sqlite.store.sites import choose_site
from doxygen_to_sqlite.store.write import write_site
from tests.support import SMALL, TABLES, assert_whole, column, crawl, facts, refusal, rows, run


@pytest.mark.parametrize("command", ["crawl", "sites", "forget"])
@pytest.mark.parametrize("content", ["text", "one byte", "other database", "newer"])
def test_a_database_that_is_not_ours_is_refused_untouched(site, crawled, db, command, content):
    if content == "other database":
        rows(db, "create table sites (name)")
    elif content == "newer":
        rows(shutil.copy(crawled(SMALL), db), "pragma user_version = 99")
    else:
        db.write_text("x" if content == "one byte" else "my notes " * 99)
    before = db.read_bytes()
    arguments = {"crawl": [site(SMALL)], "sites": [], "forget": [SMALL]}[command]
    assert ("newer release" if content == "newer" else "is not a") in refusal(
        command, db, *arguments
    )
    assert db.read_bytes() == before and list(db.parent.iterdir()) == [db]


def test_a_bad_place_for_the_database_is_found_before_any_request(host, tmp_path):
    assert "does not exist" in refusal("crawl", tmp_path / "no" / "x.db", host.tree)
    assert "is a folder" in refusal("crawl", tmp_path, host.tree)
    assert host.hits == []


def test_a_locked_database_is_refused_clearly(site, db, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT", 0.05)
    with closing(sqlite3.connect(crawl(db, site(SMALL)))) as other:
        other.execute("begin immediate")
        assert "locked by another crawl" in run("crawl", db, site(SMALL), status=1).stderr


def test_every_view_starts_with_the_site_and_every_key_names_its_column(crawled):
    views = column(
        crawled(SMALL), "select name from sqlite_master where type = 'view' and name not glob '_*'"
    )
    first = "select name from pragma_table_info(?) where cid = 0"
    assert {column(crawled(SMALL), first, view)[0] for view in views} == {"site"}
    keys = 'select distinct k."to" from sqlite_master m, pragma_foreign_key_list(m.name) k'
    assert column(crawled(SMALL), keys) == ["id"]


def test_every_table_is_in_the_registry(crawled):
    sql = "select name from sqlite_master where type = 'table' and sql like '%AUTOINCREMENT%'"
    assert sorted(column(crawled(SMALL), sql)) == sorted([*TABLES, "sites"])


def test_a_site_reads_back_as_the_records_that_were_written(site, db, monkeypatch):
    models = []
    monkeypatch.setattr(job, "write_site", lambda *a: models.append(a[3]) or write_site(*a))
    with database.reading(crawl(db, site(SMALL))) as connection:
        stored = choose_site(connection, None)
        assert stored.about == models[0].site
        assert list(stored.artifacts.values()) == list(models[0].artifacts.values())
        assert [
            (m.name, m.declaration.args, m.description.brief) for m in stored.members.values()
        ] == [(m.name, m.declaration.args, m.description.brief) for m in models[0].members.values()]
        assert {row.has_page for row in stored.files.values() if row.refid} == {True}


def test_a_key_to_a_later_table_is_stored_as_an_id(site, crawled, db, monkeypatch):
    monkeypatch.setattr(write, "TABLES", write.TABLES[::-1])
    assert facts(crawl(db, site(SMALL), calls=True)) == facts(crawled(SMALL))
    assert_whole(db)


def test_a_fact_with_no_coverage_row_is_unknown(site, crawled, db):
    rows(shutil.copy(crawled(SMALL), db), "delete from coverage where fact = 'includes'")
    answer = run("query", db, "cycles")
    assert answer.stdout == "Unknown.\n" and "crawl again" in answer.stderr
    report = json.loads(run("report", db, "--format", "json").stdout)
    assert report["cycles"] is None and {"fact": "includes", "count": None} in report["size"]
    crawl(db, site(SMALL), name="again")
    assert (
        json.loads(run("diff", db, SMALL, "again", "--format", "json").stdout)["includes"] is None
    )
