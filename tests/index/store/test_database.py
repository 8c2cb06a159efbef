import shutil
import sqlite3
from contextlib import closing

import pytest

from index.store import database, schema
from tests.support import SMALL, assert_whole, column, crawl, facts, refusal, rows, run

STRUCTURE = """select m.type, m.name, c.* from sqlite_master m
    left join pragma_table_info(m.name) c order by m.name, c.cid"""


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


@pytest.fixture
def next_release(monkeypatch):
    """There is one format so far, so this stands in for the second."""
    latest = schema.schema_sql() + "CREATE INDEX members_kind ON members(kind);\n"

    def release(step):
        monkeypatch.setattr(schema, "schema_sql", lambda: latest)
        monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, step])

    return release


def test_a_migrated_database_equals_a_fresh_one(site, db, tmp_path, next_release):
    crawl(db, site(SMALL))
    next_release(lambda old: old.execute("CREATE INDEX members_kind ON members(kind)"))
    run("sites", db)
    fresh = crawl(tmp_path / "fresh.db", site(SMALL))
    assert rows(db, STRUCTURE) == rows(fresh, STRUCTURE) and facts(db) == facts(fresh)
    assert (
        column(db, "pragma user_version")
        == column(fresh, "pragma user_version")
        == [schema.current_version()]
    )
    assert_whole(db)


def test_a_failed_migration_changes_nothing(site, db, next_release):
    before = crawl(db, site(SMALL)).read_bytes()
    next_release(
        lambda old: [
            old.execute(sql) for sql in ("delete from problems", "drop view class_list", "oops")
        ]
    )
    refusal("sites", db)
    assert db.read_bytes() == before


def test_a_locked_database_is_refused_clearly(site, db, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT", 0.05)
    with closing(sqlite3.connect(crawl(db, site(SMALL)))) as other:
        other.execute("begin immediate")
        assert "locked by another crawl" in run("crawl", db, site(SMALL), status=1).stderr


def test_every_view_starts_with_the_site_and_every_key_names_its_column(crawled):
    views = column(crawled(SMALL), "select name from sqlite_master where type = 'view'")
    first = "select name from pragma_table_info(?) where cid = 0"
    assert {column(crawled(SMALL), first, view)[0] for view in views} == {"site"}
    keys = 'select distinct k."to" from sqlite_master m, pragma_foreign_key_list(m.name) k'
    assert column(crawled(SMALL), keys) == ["id"]
