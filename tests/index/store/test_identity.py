import shutil
import subprocess

import pytest

from tests.support import (
    CPP,
    SMALL,
    TABLES,
    assert_whole,
    column,
    crawl,
    drop_lines,
    edit,
    misuse,
    refusal,
    rows,
    run,
)


def dump(db, site_id=1):
    return {
        table: rows(db, f'select * from "{table}" where site_id = ?', site_id) for table in TABLES
    }


def remove_word(tree):
    (tree / "unionword.html").unlink()
    drop_lines(tree / "annotated.html", "unionword.html")


def test_crawling_again_changes_no_row(site, db):
    assert dump(crawl(db, site(CPP))) == dump(crawl(db, site(CPP)))


def test_ids_stay_are_never_reused_and_other_sites_are_untouched(site, copy_of, db):
    other = dump(crawl(db, site("java-1.18.0-svg")))
    tree, sql = copy_of(SMALL), "select name, id from classes where site_id = 2"
    before = dict(rows(crawl(db, tree), sql))
    remove_word(tree)
    edit(tree / "structring.html", "Next write.", "Zebra.")
    assert dict(rows(crawl(db, tree), sql)) == {n: id_ for n, id_ in before.items() if n != "word"}
    assert len(rows(db, "select * from members_fts('zebra')")) == 1
    assert rows(db, "select * from classes_fts('word')") == []
    assert dict(rows(crawl(db, site(SMALL), name=str(tree)), sql))["word"] > max(before.values())
    assert dump(db) == other
    assert_whole(db)


def test_users_tables_and_views_survive(copy_of, db):
    tree = copy_of(SMALL)
    crawl(db, tree)
    rows(db, "create table notes (class_id references classes(id) on delete cascade, note)")
    rows(db, "insert into notes select id, 'mine' from classes where name in ('ring', 'word')")
    rows(db, "create view noted as select name from notes join classes on id = class_id order by 1")
    assert column(crawl(db, tree), "select * from noted") == ["ring", "word"]
    remove_word(tree)
    assert column(crawl(db, tree), "select * from noted") == ["ring"]
    assert_whole(db)


def test_a_users_row_is_never_left_dangling(copy_of, db):
    tree = copy_of(SMALL)
    crawl(db, tree)
    rows(db, "create table notes (class_id references classes(id))")
    rows(db, "insert into notes select id from classes where name = 'word'")
    remove_word(tree)
    before = db.read_bytes()
    assert "your table notes" in run("crawl", db, tree, status=1).stderr
    assert "your table notes" in refusal("forget", db, tree)
    assert db.read_bytes() == before


def test_sites_rename_and_forget(site, db):
    crawl(db, site(SMALL), name="example.org/latest")
    run("rename", db, "https://example.org/latest/", "december")
    crawl(db, site(SMALL), name="example.org/latest")
    listed = run("sites", db).stdout.splitlines()[2:]
    assert [line.split()[:4] for line in listed] == [
        ["december", "c", "1.0", "1.13.2"],
        ["example.org/latest", "c", "1.0", "1.13.2"],
    ]
    assert "already" in refusal("rename", db, "example.org/latest", "december")
    kept = dump(db, 2)
    run("forget", db, "december")
    assert not any(dump(db, 1).values()) and dump(db, 2) == kept
    assert len(rows(db, "select * from classes_fts('word')")) == 1
    assert_whole(db)


@pytest.mark.parametrize("command", ["forget", "rename"])
@pytest.mark.parametrize("part", ["1.1", "1", "https:///"])
def test_forget_and_rename_take_only_a_whole_name(site, db, command, part):
    before = crawl(db, site(SMALL), name="1.10").read_bytes()
    assert "whole name" in misuse(command, db, part, *(["x"] if command == "rename" else []))
    assert db.read_bytes() == before


def test_a_part_of_a_name_ends_at_a_boundary(site, db):
    for name in ("lib/1.10/html", "lib/2.0.1"):
        crawl(db, site(SMALL), name=name)
    assert "(lib/1.10/html)" in run("report", db, "--site", "1.10").stdout
    for part in ("1.1", "2.0", "0.1"):
        assert "no site matches" in misuse("report", db, "--site", part)
    for command in ("compat", "diff"):
        assert "give two sites" in misuse(command, db, "1.10", "html")


@pytest.mark.sampled
@pytest.mark.parametrize("command", ["crawl", "force", "forget"])
def test_an_edited_row_blocks_nothing_and_is_put_right(site, db, command):
    tree = site(SMALL)
    before = dump(crawl(crawl(db, tree), site("java-1.18.0-svg")))
    rows(db, "update classes set brief = 'Zebra.'")
    run(
        *{"crawl": ["crawl", db, tree], "force": ["crawl", db, tree, "--force"]}.get(
            command, ["forget", db, tree]
        )
    )
    assert dump(db) == before or (command == "forget" and not any(dump(db).values()))
    rows(db, "insert into classes_fts(classes_fts, rank) values ('integrity-check', 1)")


@pytest.mark.skipif(not shutil.which("doxygen"), reason="needs Doxygen")
def test_with_short_names_an_id_follows_its_class(db, tmp_path):
    def build_and_crawl(*names):
        classes = (f"/** A. */ struct {name} {{ /** B. */ int in{name}; }};" for name in names)
        (tmp_path / "a.h").write_text("\n".join(classes))
        shutil.rmtree(tmp_path / "html", ignore_errors=True)
        settings = "INPUT=a.h\nSHORT_NAMES=YES\nGENERATE_LATEX=NO\nHAVE_DOT=NO\nQUIET=YES"
        subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=tmp_path, check=True)
        crawl(db, tmp_path / "html")
        return dict(rows(db, "select name, id from classes union select name, id from members"))

    before = build_and_crawl("Mid", "Old", "Zed")
    pages = rows(db, "select refid from classes where name = 'Mid'")
    after = build_and_crawl("Alpha", "Mid", "Zed")
    assert pages != rows(db, "select refid from classes where name = 'Mid'")
    assert all(after[name] == before[name] for name in ("Mid", "Zed", "inMid", "inZed"))
    assert after["Alpha"] > before["Zed"] and after["inAlpha"] > before["inZed"]


def test_with_short_names_an_id_follows_its_class_to_another_header(built, db):
    kept, added = "/** K */ struct Kept {};", "/** A */ struct Added {};"
    sql = "select id, refid from classes where name = 'Kept'"
    old = built({"a.h": kept}, "SHORT_NAMES=YES", "old")
    new = built({"a.h": added, "b.h": kept}, "SHORT_NAMES=YES", "new")
    [before], [after] = (rows(crawl(db, tree, name="s", force=True), sql) for tree in (old, new))
    assert before[0] == after[0] and before[1] != after[1]
