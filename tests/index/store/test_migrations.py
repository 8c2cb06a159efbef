"""A database that a release wrote, with a user's own things in it."""

import hashlib
import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from doxygen_to_sqlite.store import migrations
from doxygen_to_sqlite.store.database import changing
from tests.support import API, SMALL, assert_whole, column, crawl, misuse, refusal, rows, run

USERS = ("notes", "noted", "my_members_by_kind", "removals", "log_removal")
EVERY_RELEASE = pytest.mark.parametrize("old_db", [1, 2, 3], indirect=True)
READING = [
    ["sites"],
    ["query", "search", "wipe", "--site", "paint"],
    ["report", "--site", "paint"],
    ["diff", "paint", "loose"],
    ["export", "--format", "tagfile", "--site", "paint"],
]


def contents(db, like=None):
    """Every row of the tables that `like` has, in the columns that it has."""
    like = like or db
    sql = "select name from sqlite_master where type = 'table' and name not glob '*_fts*'"
    found = {}
    for table in column(like, sql):
        names = '", "'.join(column(like, "select name from pragma_table_info(?)", table))
        if table in ("_subjects", "_links", "_sections"):
            names = names.removesuffix('", "key')
        found[table] = set(rows(db, f'select "{names}" from "{table}"'))
    return found


def schema(db):
    found = dict(rows(db, "select name, sql from sqlite_master where sql is not null"))
    return {name: re.sub(r"--.*|\s", "", sql) for name, sql in found.items()}


def migrate(db):
    run("rename", db, "loose", "other")
    run("rename", db, "other", "loose")


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    def add_step(sql):
        (tmp_path / "step.sql").write_text(sql)
        monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, tmp_path / "step.sql"])

    return add_step


def test_a_released_step_never_changes():
    hashes = [hashlib.sha256(step.read_bytes()).hexdigest()[:16] for step in migrations.STEPS[:2]]
    assert hashes == ["efe82437fd962103", "54ae98d405ef996e"]


@pytest.mark.sampled
@EVERY_RELEASE
def test_every_id_and_every_row_of_the_users_is_kept(old_db, tmp_path):
    original = tmp_path / "original.db"
    original.write_bytes(old_db.read_bytes())
    with changing(old_db):
        pass
    before, after = contents(original), contents(old_db, original)
    assert len(before["notes"]) > 30
    before["sqlite_sequence"] = {row for row in before["sqlite_sequence"] if row[0][0] != "_"}
    for growing in ("coverage", "sqlite_sequence"):
        assert {row[0] for row in before.pop(growing)} <= {row[0] for row in after.pop(growing)}
    for private in ("_format", "_receipts"):
        before.pop(private, None), after.pop(private, None)
    for side in (before, after):  # a 0 that meant unknown is NULL
        side["file_metrics"] = {tuple(value or 0 for value in row) for row in side["file_metrics"]}
    assert after == before
    assert [schema(old_db)[name] for name in USERS] == [schema(original)[name] for name in USERS]
    assert rows(old_db, "select * from noted") == rows(original, "select * from noted")
    assert column(old_db, "pragma user_version") == [migrations.latest_format()]
    assert_whole(old_db)
    run("forget", old_db, "paint")  # their key and their trigger still act
    assert (
        len(rows(old_db, "select * from notes")) == 9 < len(rows(old_db, "select * from removals"))
    )


@EVERY_RELEASE
def test_a_migrated_database_has_the_schema_of_a_new_one(old_db, crawled):
    rows(old_db, "alter table classes drop column reviewer")
    migrate(old_db)
    ours = {name: sql for name, sql in schema(old_db).items() if name not in USERS}
    assert ours == schema(crawled(SMALL))


@EVERY_RELEASE
def test_a_command_that_fails_does_not_migrate(old_db):
    before = old_db.read_bytes()
    misuse("forget", old_db, "nosuch")
    refusal("rename", old_db, "loose", "paint")
    assert old_db.read_bytes() == before


@EVERY_RELEASE
def test_a_users_key_on_a_column_that_is_not_unique(old_db):
    rows(old_db, "drop table notes")
    rows(old_db, "create table mine (class references classes(name))")
    assert "paint" in run("sites", old_db).stdout
    run("forget", old_db, "paint")
    assert column(old_db, "select name from sites") == ["loose"]


def test_a_member_of_format_1_is_given_a_signature(old_db):
    migrate(old_db)
    signatures = set(column(old_db, "select signature from members"))
    assert {"void wipe() noexcept", "~Medium()"} <= signatures and None not in signatures


def test_a_failed_migration_changes_nothing(old_db, next_release):
    before = old_db.read_bytes()
    next_release("drop view class_list;\noops;")
    assert "syntax error" in refusal("rename", old_db, "loose", "other")
    assert old_db.read_bytes() == before


def test_a_users_row_that_already_dangles_does_not_stop_it(old_db):
    rows(old_db, "insert into notes (member_id) values (99999)")
    migrate(old_db)
    assert column(old_db, "select count(*) from notes where member_id = 99999") == [1]


KILLED_MIDWAY = """
import os, signal
from doxygen_to_sqlite.cli import main
from doxygen_to_sqlite.store import sites

def die(site, name):
    site.db.execute("pragma cache_spill = 1")
    site.db.execute("pragma cache_size = 1")
    site.db.execute("create table filler as select zeroblob(9000000)")
    os.kill(os.getpid(), signal.SIGKILL)

sites.rename_site = die
main()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_in_the_middle_leaves_the_old_format_whole(old_db):
    before = contents(old_db), schema(old_db)
    done = subprocess.run([sys.executable, "-c", KILLED_MIDWAY, "rename", old_db, "loose", "x"])
    assert done.returncode == -signal.SIGKILL and Path(f"{old_db}-journal").exists()
    assert "paint" in run("sites", old_db).stdout
    assert (contents(old_db), schema(old_db)) == before
    assert column(old_db, "pragma user_version") == [1]


@pytest.mark.sampled
@EVERY_RELEASE
@pytest.mark.parametrize("command", READING)
def test_reading_an_older_format_needs_no_write_permission(old_db, monkeypatch, command):
    before, connect = old_db.read_bytes(), sqlite3.connect

    def read_only(path, *args, **options):
        """What SQLite falls back to on a file that may not be written. Root may write any."""
        if os.fspath(path) != str(old_db):
            return connect(path, *args, **options)
        return connect(f"{old_db.as_uri()}?mode=ro", *args, **options, uri=True)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert "paint" in run(command[0], old_db, *command[1:]).stdout
    assert old_db.read_bytes() == before


@pytest.mark.parametrize("which", ["old", "new"])
def test_a_database_restored_from_a_dump_is_ours(old_db, crawled, site, db, which):
    source = old_db if which == "old" else crawled(SMALL)
    db.write_bytes(source.read_bytes())
    with closing(sqlite3.connect(db)) as connection:  # all that `.dump` loses
        connection.executescript("pragma application_id = 0; pragma user_version = 0")
    assert run("sites", db).stdout == run("sites", source).stdout
    crawl(db, site(SMALL), name="another")
    assert column(db, "pragma user_version") == [migrations.latest_format()]
    assert_whole(db)


@pytest.mark.parametrize(
    "statement", ["create table guides (mine)", "alter table members add column line"]
)
def test_a_users_name_that_format_2_takes_stops_writing_but_not_reading(old_db, statement):
    rows(old_db, statement)
    before = old_db.read_bytes()
    advice = refusal("rename", old_db, "loose", "other").partition("for example with: ")[2]
    assert old_db.read_bytes() == before
    assert "paint::Sheet" in run("show", old_db, "Sheet", "--site", "paint").stdout
    rows(old_db, advice)
    migrate(old_db)
    assert_whole(old_db)


@pytest.mark.parametrize("key", ["", "references file_metrics(id) on delete cascade"])
def test_what_a_user_has_on_a_table_that_gains_nulls_is_kept(old_db, key):
    for statement in (
        "alter table file_metrics add column remark",
        "update file_metrics set remark = 'seen ' || id",
        "create index my_remarks on file_metrics(remark)",
        "create view my_metrics as select id, remark from file_metrics",
        f"create table mine (metrics_id {key})",
        "insert into mine select id from file_metrics",
    ):
        rows(old_db, statement)
    mine = "select * from mine join my_metrics on id = metrics_id"
    before = rows(old_db, mine)
    migrate(old_db)
    assert rows(old_db, mine) == before != [] and "my_remarks" in schema(old_db)
    external = """select distinct includes from file_metrics m join files f on f.id = m.file_id
        where origin = 'external'"""
    assert column(old_db, external) == [None]
    assert_whole(old_db)


def test_rows_whose_keys_were_stored_in_full_keep_their_ids(site, db):
    crawl(db, site(API))
    sql = "select p.id, p.key, m.id, m.key from parameters p join members m on m.id = member_id"
    before = rows(db, sql)
    assert sum(key == str(row_id) for *_, row_id, key in before) > 30
    rows(db, "update members set key = page || '#' || anchor where key = cast(id as text)")
    whole = "(select key from members where id = member_id) || char(9) || position"
    rows(db, f"update parameters set key = {whole}")
    assert not set(rows(db, sql)) & set(before)
    crawl(db, site(API), force=True)
    assert rows(db, sql) == before


@pytest.mark.parametrize("old_db", [2], indirect=True)
def test_descriptions_keep_their_links_their_trees_and_their_index(old_db):
    questions = [
        "select * from links",
        "select * from sections",
        "select id, name, brief, words, tree from _subjects order by id",
        # As the cookbook of that release joined them.
        """select s.name, s.words, snippet(_subjects_fts, 3, '[', ']', '', 9) from _subjects_fts
        cross join _subjects s on s.id = _subjects_fts.rowid where _subjects_fts match 'the'""",
    ]
    before = [sorted(rows(old_db, sql), key=str) for sql in questions]
    migrate(old_db)
    assert [sorted(rows(old_db, sql), key=str) for sql in questions] == before and all(before)
    rows(old_db, "insert into _subjects_fts(_subjects_fts, rank) values ('integrity-check', 1)")


@pytest.mark.parametrize("old_db", [2], indirect=True)
def test_a_users_key_to_a_private_table_costs_no_row(old_db):
    rows(old_db, "create table mine (link references _links(id) on delete cascade)")
    rows(old_db, "insert into mine select id from _links")
    before = old_db.read_bytes()
    assert "paint" in run("sites", old_db).stdout
    assert "mine has a foreign key to our private" in refusal("rename", old_db, "loose", "other")
    assert old_db.read_bytes() == before
