import json
import shutil

import pytest

from tests.support import CPP, SMALL, crawl, drop_lines, edit, rows, run

DEFAULTS = "cpp-1.18.0-defaults"


@pytest.fixture
def twice(once, site, db):
    """Fills `db` with one fixture site, as both "old" and "new"."""

    def fill(folder):
        for name in ("old", "new"):
            crawl(folder / "both.db", site(folder.name), name=name)

    return lambda name: shutil.copy(once(f"twice/{name}", fill) / "both.db", db)


def changes(db, old="old", new="new"):
    found = json.loads(run("diff", db, old, new, "--format", "json").stdout)
    return {
        section: [tuple(row.values()) for row in listed]
        for section, listed in found.items()
        if isinstance(listed, list) and listed
    }


@pytest.mark.sampled
@pytest.mark.parametrize(
    "other",
    [
        "cpp-1.9.1-dot-uml",
        "cpp-1.9.7-german-subdirs",
        "cpp-1.9.7-bitmaps-short-xhtml",
        "cpp-1.9.1-no-file-pages",
    ],
)
def test_the_same_source_built_another_way_is_no_change(site, db, other):
    crawl(db, site(CPP), name="old")
    crawl(db, site(other), name="new")
    assert changes(db) == changes(db, "new", "old") == {}
    run("diff", db, "old", "new", "--exit-code")


def test_what_one_site_does_not_publish_is_not_removed(site, db):
    crawl(db, site("cpp-1.18.0-both-uml"), name="old")
    crawl(db, site(DEFAULTS), name="new")
    assert changes(db) == {}
    text = run("diff", db, "old", "new").stdout
    assert "2 more only in old (geo" in text


def test_loose_files_and_unread_pages_give_no_false_change(site, copy_of, db):
    crawl(db, site(CPP), name="old")
    tree = copy_of(CPP)
    (tree / "classgeo_1_1Box.html").unlink()
    crawl(db, tree, name="new")
    assert changes(db) == {} and "only in part" in run("diff", db, "old", "new").stdout
    run("load", db, site(CPP) / "box_8h__incl.dot")
    assert changes(db, "loose", "old") == changes(db, "old", "loose") == {}


def test_a_different_build_path_is_no_change(twice, db):
    twice(SMALL)
    for table in ("files", "directories"):
        rows(db, f"update {table} set path = 'work/v2/' || path where site_id = 2")
    assert changes(db) == changes(db, "new", "old") == {}


def test_a_directory_that_moved_is_a_change(twice, db):
    twice(SMALL)
    rows(db, "update files set path = replace(path, '/ring/', '/loop/') where site_id = 2")
    assert ("removed", "src/ring/ring.h", None) in changes(db)["files"]


def test_each_kind_of_change(site, copy_of, db):
    crawl(db, site(SMALL), name="old")
    tree = copy_of(SMALL)
    (tree / "unionword.html").unlink()
    drop_lines(tree / "annotated.html", "unionword.html")
    edit(tree / "structring.html", ">head</a>", ">front</a>")
    edit(tree / "structcursor__t.html", "size_t&#160;", "long&#160;")
    edit(
        tree / "ring_8h.html",
        "&lt;stddef.h&gt;",
        '"<a class="el" href="port_8h.html">io/port.h</a>"',
    )
    edit(tree / "ring_8h_source.html", "&lt;stddef.h&gt;", "&quot;io/port.h&quot;")
    crawl(db, tree, name="new")
    assert changes(db) == {
        "classes": [("removed", "word", "union")],
        "members": [
            ("changed", "cursor_t::at", "size_t at -> long at"),
            ("added", "ring::front", "cursor_t front"),
            ("removed", "ring::head", "cursor_t head"),
        ],
        "includes": [
            ("added", "src/ring/ring.h", "io/port.h"),
            ("removed", "src/ring/ring.h", "stddef.h"),
        ],
        "directory_counts": [("added", "src/ring -> src/io", "0 -> 1")],
        "new_cycles": [
            ("added", "src/io -> src/ring -> src/io", "2 in a directory cycle"),
            ("added", "src/io/port.h -> src/ring/ring.h -> src/io/port.h", "2 in a file cycle"),
        ],
    }
    assert (
        "| removed | word | union |"
        in run("diff", db, "old", "new", "--format", "markdown", "--exit-code", status=1).stdout
    )


def test_a_class_that_moves_or_changes_its_bases_arguments(twice, db):
    twice(CPP)
    moved = "file_id = (select max(id) from files where name = 'box.h')"
    rows(db, f"update classes set {moved} where site_id = 2 and name = 'geo::Left'")
    renamed = "name = 'geo::Layer< char >'"
    rows(db, f"update classes set {renamed} where site_id = 2 and name = 'geo::Layer< int >'")
    found = changes(db)
    assert found["moved_classes"] == [("changed", "geo::Left", "src/core/base.h -> src/core/box.h")]
    assert ("changed", "geo::Overlay", "geo::Layer< int > -> geo::Layer< char >") in found["bases"]


def test_an_undocumented_destructor_is_not_removed_by_a_site_that_may_hide_it(site, db):
    crawl(db, site("cpp-1.18.0-both-uml"), name="old")
    crawl(db, site(DEFAULTS), name="new")
    bare = """update members set name = '~' || ?1, qualified_name = 'geo::' || ?1 || '::~' || ?1,
        type = null, args = '()', brief = null where qualified_name = ?2"""
    rows(db, bare, "Canvas", "geo::Canvas::paint")
    rows(db, bare, "Screen", "geo::Screen::paint")
    rows(db, "delete from members where site_id = 2 and name = '~Screen'")
    assert changes(db) == {} and rows(db, "select site_id from members where name = '~Screen'")


def test_bases_that_go_or_change(twice, db):
    twice(CPP)
    derived = "derived_id = (select id from classes where name = ? and site_id = 2)"
    rows(db, f"delete from inheritance where {derived}", "geo::Screen")
    rows(db, f"update inheritance set protection = 'public' where {derived}", "geo::Hidden")
    assert changes(db)["bases"] == [
        ("changed", "geo::Hidden", "geo::Base protection: private -> public"),
        ("removed", "geo::Screen", "geo::Canvas"),
    ]


def test_a_base_that_becomes_virtual(built, db):
    for name, word in (("old", ""), ("new", "virtual")):
        code = f"/** B */ struct Base {{}};\n/** D */ struct Derived : {word} Base {{}};"
        crawl(db, built({"a.h": code}, "CLASS_GRAPH=TEXT VERBATIM_HEADERS=NO", name), name=name)
    assert changes(db) == {"bases": [("changed", "Derived", "Base is_virtual: 0 -> 1")]}
