from tests.support import (
    CPP,
    SMALL,
    TABLES,
    assert_whole,
    column,
    crawl,
    drop_lines,
    edit,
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
    assert "your table notes" in refusal("forget", db, SMALL)
    assert db.read_bytes() == before


def test_sites_rename_and_forget(site, db):
    crawl(db, site(SMALL), name="example.org/latest")
    run("rename", db, "latest", "december")
    crawl(db, site(SMALL), name="example.org/latest")
    listed = run("sites", db).stdout.splitlines()[2:]
    assert [line.split()[:4] for line in listed] == [
        ["december", "c", "1.0", "1.13.2"],
        ["example.org/latest", "c", "1.0", "1.13.2"],
    ]
    assert "already" in refusal("rename", db, "latest", "december")
    assert "several" in refusal("forget", db, "e")
    assert "no site matches" in refusal("forget", db, "zzz")
    kept = dump(db, 2)
    run("forget", db, "december")
    assert not any(dump(db, 1).values()) and dump(db, 2) == kept
    assert len(rows(db, "select * from classes_fts('word')")) == 1
    assert_whole(db)
