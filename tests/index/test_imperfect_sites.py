"""Sites with pages missing, stale, damaged or at odds with one another."""

import re
import shutil

import pytest

from tests.support import CPP, SMALL, column, crawl, drop_lines, edit, facts, rows, run

DEFAULTS = "cpp-1.18.0-defaults"
LINKED_BASES = """select class, base from class_bases
    where base in (select name from classes where origin = 'site') order by 1, 2"""


@pytest.fixture
def with_dot(copy_of):
    """The C++ site, with its graphs only as DOT, which is easy to edit."""
    tree = copy_of(CPP)
    for picture in tree.glob("*.svg"):
        picture.unlink()
    return tree


def disagreements(db):
    return column(db, "select message from problems where kind = 'disagreement'")


@pytest.mark.sampled
@pytest.mark.parametrize("name", [DEFAULTS, "cpp-1.9.1-dot-uml"])
def test_without_the_hierarchy_every_base_with_a_page_is_found(copy_of, crawled, db, name):
    tree = copy_of(name)
    (tree / "hierarchy.html").unlink()
    assert rows(crawl(db, tree), LINKED_BASES) == rows(crawled(name), LINKED_BASES)
    assert column(db, "select status from completeness where fact = 'inheritance'") == ["partial"]


@pytest.mark.sampled
@pytest.mark.parametrize("index", ["files.html", "annotated.html", "namespaces.html"])
@pytest.mark.parametrize("name", [DEFAULTS, "cpp-1.9.1-dot-uml"])
def test_another_index_can_be_missing(copy_of, crawled, db, name, index):
    tree = copy_of(name)
    (tree / index).unlink()
    crawl(db, tree)
    for sql in ("select refid, path from files", "select refid, name, kind from classes"):
        assert set(rows(db, sql)) == set(rows(crawled(name), sql))
    # Only the class index names the namespace of one undocumented enum.
    assert set(column(db, "select path from problems where kind != 'doubtful'")) <= {
        "extras_8h.html"
    }


def test_the_navigation_scripts_list_pages_that_nothing_else_does(copy_of, db):
    tree = copy_of("python-1.9.7-defaults")
    (tree / "annotated.html").unlink()
    (tree / "hierarchy.html").unlink()
    drop_lines(tree / "namespaces.html", "SoldOut")
    drop_lines(tree / "namespaceshop_1_1goods.html", "SoldOut")
    (tree / "navtreedata.js").write_text('var NAVTREEINDEX =\n[\n"annotated.html"\n];')
    (tree / "navtreeindex0.js").write_text('{\n"classshop_1_1goods_1_1SoldOut.html":[1,0]\n};')
    assert "shop.goods.SoldOut" in column(crawl(db, tree), "select name from classes")


def test_stale_pages_are_not_read(copy_of, site, crawled, db):
    tree = copy_of(SMALL)
    for stale in [*site(CPP).glob("class*_*"), *site(CPP).glob("inherit*_*")]:
        shutil.copy(stale, tree)
    assert facts(crawl(db, tree, calls=True)) == facts(crawled(SMALL))


def test_unreadable_documents_are_problems_and_the_crawl_goes_on(copy_of, db):
    tree = copy_of(SMALL)
    (tree / "structring.html").write_bytes(b"")
    (tree / "structport.html").write_bytes((tree / "structport.html").read_bytes()[:4000])
    (tree / "unionword.html").unlink()
    (tree / "ring_8h.html").write_bytes(
        (tree / "ring_8h.html").read_bytes().replace(b"Largest", b"\xff")
    )
    assert "dead link: 1, unreadable: 2" in run("crawl", db, tree).stdout
    assert rows(db, "select path, message from problems order by 1") == [
        ("structport.html", "the page is cut off"),
        ("structring.html", "it is empty"),
        ("unionword.html", "no such file"),
    ]
    assert column(db, "select brief from members where name = 'RING_MAX'") == ["\ufffd capacity."]


def test_a_half_copied_site_replaces_a_sound_one_only_by_force(copy_of, db):
    tree = copy_of(CPP)
    before = crawl(db, tree).read_bytes()
    for page in [*tree.glob("class*_1_1*.html"), *tree.glob("struct*.html")]:
        page.write_bytes(b"")
    assert "have become unreadable" in run("crawl", db, tree, status=1).stderr
    assert db.read_bytes() == before
    assert "could not be read" in run("crawl", db, tree, "--force").stderr
    sql = "select status from completeness where fact = 'collaborations'"
    assert column(crawl(db, tree), sql) == ["partial"]


def test_where_dot_failed_the_dot_file_is_still_found(copy_of, crawled, db):
    tree = copy_of(CPP)
    for page in tree.glob("*.html"):
        page.write_text(
            re.sub(r"<iframe scrolling.*?</iframe>", "<!-- SVG 0 -->", page.read_text())
        )
    for picture in tree.glob("*.svg"):
        picture.unlink()
    crawl(db, tree)
    for sql in (
        "select class, base, protection from class_bases",
        "select source, count from published_directory_counts",
    ):
        assert sorted(rows(db, sql)) == sorted(rows(crawled(CPP), sql))


def test_a_wrong_published_count_stays_and_is_reported(with_dot, db):
    tree = with_dot
    for graph in tree.glob("dir_*_dep.dot"):
        graph.write_text(graph.read_text().replace('headlabel="5"', 'headlabel="9"'))
    sql = """select count from published_directory_counts
        where source = 'src/net' and target = 'src/core'"""
    assert column(crawl(db, tree), sql) == [9]
    assert any(
        "published as 9" in message and "we count 5" in message for message in disagreements(db)
    )


def test_a_graph_that_drops_a_base_unmarked_is_filled_in_and_reported(with_dot, db):
    tree = with_dot
    for graph in tree.glob("classgeo_1_1Hidden__*.dot"):
        drop_lines(graph, "-> Node1 ")
    sql = "select base, protection from class_bases where class = 'geo::Hidden'"
    assert rows(crawl(db, tree), sql) == [("geo::Base", "private")]
    [message] = disagreements(db)
    assert "geo::Hidden deriving from geo::Base" in message and message.endswith("kept")


def test_a_child_shown_under_a_namesake_too_keeps_the_base_that_it_names(copy_of, db):
    tree = copy_of(CPP)
    for page in ("hierarchy.html", "annotated.html"):
        edit(
            tree / page, '"classgeo_1_1Hidden.html" target="_self">', '"classLeft.html">Left</a><a>'
        )
    twin = (tree / "classgeo_1_1Hidden.html").read_text().replace("Hidden", "Left")
    (tree / "classLeft.html").write_text(re.sub(r"<iframe scrolling.*", "", twin))
    child = '<tr id="row_999_0_"><td><a class="el" href="structgeo_1_1Self.html">Self</a></tr>'
    parent = '<tr id="row_999_"><td><a class="el" href="classLeft.html">Left</a></td></tr>'
    edit(
        tree / "hierarchy.html",
        '<table class="directory">',
        f'<table class="directory">{parent}{child}',
    )
    sql = """select b.refid from inheritance join classes b on b.id = base_id
        where derived_id = (select id from classes where name = 'geo::Self')"""
    assert column(crawl(db, tree), sql) == ["classgeo_1_1Left"]
    assert any("geo::Self" in message and "left out" in message for message in disagreements(db))


def test_a_base_with_no_page_survives_graphs_that_hide_it(with_dot, db):
    tree = with_dot
    for graph in tree.glob("classgeo_1_1Error__*.dot"):
        drop_lines(graph, "Node2")
    assert column(crawl(db, tree), "select base from class_bases where class = 'geo::Error'") == [
        "std::exception"
    ]


def test_two_classes_with_one_node_id_give_no_edge(copy_of, db):
    [graph] = [
        dot for dot in copy_of(CPP).glob("inherit_graph_*.dot") if "geo::Screen" in dot.read_text()
    ]
    screen, overlay = (
        re.search(rf'(Node\d+) \[[^\n]*"geo::{name}"', graph.read_text())[1]
        for name in ("Screen", "Overlay")
    )
    edit(graph, overlay, screen)
    run("load", db, graph)
    assert not {"geo::Screen", "geo::Overlay"} & set(column(db, "select class from class_bases"))
    assert "share a node id" in disagreements(db)[0]


def test_a_site_older_than_1_8_loads_with_a_warning(tmp_path, db):
    def page(name, body):
        (tmp_path / name).write_text(
            f"<html><body><!-- Generated by Doxygen 1.5.2 -->{body}</body></html>"
        )

    link = '<a class="el" href="class{0}.html">{0}</a>'.format
    cells = "".join(
        f'<tr><td class="indexkey">{link(name)}</td><td class="indexvalue">Hi</td></tr>'
        for name in "AB"
    )
    page("annotated.html", f"<table>{cells}</table>")
    page("hierarchy.html", f"<ul><li>{link('A')}<ul><li>{link('B')}</ul></ul>")
    page("classB.html", "<h1>B Class Reference</h1>")
    page(
        "classA.html",
        "<h1>A Class Reference</h1><table><tr><td><h2>Protected Attributes</h2></td></tr><tr>"
        '<td class="memItemLeft">int</td><td class="memItemRight">'
        '<a class="el" href="classA.html#0b2e">size</a></td></tr></table>',
    )
    assert "Doxygen 1.5.2 is older than 1.8" in run("crawl", db, tmp_path).stderr
    assert rows(db, "select class, base from class_bases") == [("B", "A")]
    assert rows(db, "select qualified_name, protection from members") == [("A::size", "protected")]
