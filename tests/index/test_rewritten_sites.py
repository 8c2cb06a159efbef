"""Sites that a host, a build step or a second run of Doxygen has been over."""

import re
import shutil
import subprocess
from urllib.parse import urljoin

import pytest

from tests.host import TREE
from tests.sites.generate import REWRITTEN
from tests.support import API, CPP, SMALL, column, crawl, drop_lines, edit, facts, rows, run

SUBDIRS = "cpp-1.9.7-german-subdirs"
EVIDENCE = ["artifacts"]


def relink(tree, change):
    """`change` gets each link's path from the root, and the link as it was."""
    for file in [*tree.rglob("*.html"), *tree.rglob("*.svg")]:
        here = f"/{file.relative_to(tree).as_posix()}"

        def replace(found, here=here):
            return f'{found[1]}="{change(urljoin(here, found[2])[1:], found[2])}'

        file.write_text(
            re.sub(r'(href|src)="([\w./-]+\.(?:html|svg|css))', replace, file.read_text())
        )


LINKS = {
    "absolute": lambda path, _: f"https://docs.example.org/v1/{path}",
    "no scheme": lambda path, _: f"//docs.example.org/{path}",
    "from the root": lambda path, _: f"{TREE}{path}",
    "dotted": lambda _, link: f"./{link}",
    "no extension": lambda _, link: link.removesuffix(".html"),
    "with a query": lambda _, link: f"{link}?v=3",
}


@pytest.mark.sampled
@pytest.mark.parametrize("style", LINKS)
@pytest.mark.parametrize("name", [API, SUBDIRS])
def test_rewritten_links_give_the_same_rows(copy_of, crawled, db, name, style):
    tree = copy_of(name)
    relink(tree, LINKS[style])
    assert facts(crawl(db, tree, calls=True), EVIDENCE) == facts(crawled(name), EVIDENCE)


def test_a_host_that_strips_extensions_gives_the_same_rows(host, crawled, db):
    relink(host.folder, lambda path, _: TREE + path.removesuffix(".html").removesuffix("index"))

    def strip(request):
        if request.name.endswith(".html"):
            request.reply(308, Location=TREE + request.name.removesuffix(".html"))
            return True
        request.name += ".html" * (bool(request.name) and "." not in request.name)
        return False

    host.fault = strip
    assert facts(crawl(db, f"{host.tree}structring", calls=True), EVIDENCE) == facts(
        crawled(SMALL), EVIDENCE
    )


@pytest.mark.sampled
@pytest.mark.parametrize("name", REWRITTEN)
def test_a_formatter_a_minifier_or_an_optimiser_changes_no_row(crawled, name):
    ours, original = (facts(crawled(n), EVIDENCE, spaces=False) for n in (name, REWRITTEN[name][0]))
    assert ours == original


def test_a_minified_page_that_stops_short_is_still_refused(copy_of, db):
    page = copy_of("api-1.13.2-minified") / "classpaint_1_1Sheet.html"
    page.write_bytes(page.read_bytes()[:9000])
    assert rows(crawl(db, page.parent), "select path, kind from problems") == [
        (page.name, "unreadable")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"<title>[^<]*</title>", ""),
        (r'fill="#999999"', 'class="a"'),
        (r'stroke="#63b8ff"', 'class="b"'),
    ],
)
def test_a_graph_that_has_lost_its_meaning_invents_nothing(
    copy_of, crawled, db, pattern, replacement
):
    tree = copy_of(SUBDIRS)
    for graph in tree.rglob("*.svg"):
        graph.write_text(re.sub(pattern, replacement, graph.read_text()))
    crawl(db, tree)
    assert "unreadable" in column(db, "select kind from problems")
    for sql in (
        "select class, base from class_bases where base not like '%vector%' and base != 'P'",
        "select file, included from file_includes",
    ):
        assert set(rows(db, sql)) == set(rows(crawled(SUBDIRS), sql))


def test_a_partial_mirror_is_partial(copy_of, db):
    tree = copy_of(CPP)
    lost = {page.name for page in tree.glob("classgeo_1_1many*.html")}
    relink(tree, lambda path, link: f"https://example.org/docs/{path}" if path in lost else link)
    for name in lost:
        (tree / name).unlink()
    said = run("crawl", db, tree).stdout
    assert re.search(
        r"classes may be incomplete: \d\d of 93 pages could not be read, such as classgeo", said
    )


def test_rows_that_we_cannot_read_make_members_partial(copy_of, db):
    tree = copy_of(SMALL)
    edit(tree / "structring.html", "memItem", "cell")
    result = run("crawl", db, tree)
    assert re.search(
        r"members may be incomplete: \d of the \d+ that pages list .* structring.html#a",
        result.stdout,
    )
    assert "not fully understood" in result.stderr


@pytest.mark.parametrize(
    ("old", "new"), [('id="row_', 'id="line_'), ('href="structport.html"', 'href="a/b/port.html"')]
)
def test_an_index_that_we_cannot_read_makes_classes_partial(copy_of, db, old, new):
    tree = copy_of(SMALL)
    edit(tree / "annotated.html", old, new)
    assert re.search(
        r"classes may be incomplete: \d of 4 links in annotated.html", run("crawl", db, tree).stdout
    )


def test_a_diagram_with_no_known_relative_makes_inheritance_partial(copy_of, db):
    tree = copy_of(API)
    drop_lines(tree / "hierarchy.html", "classpaint_1_1Sheet.html")
    for evidence in (*tree.glob("*.svg"), *tree.glob("*_source.html")):
        evidence.unlink()
    assert "no relative is known of 2 classes" in run("crawl", db, tree).stdout


def test_pages_from_another_run_are_counted(copy_of, db):
    tree = copy_of(SMALL)
    edit(tree / "structring.html", "&#160;1.0", "&#160;0.9")
    assert "another run of Doxygen wrote 1 page" in run("crawl", db, tree).stdout


@pytest.mark.sampled
@pytest.mark.parametrize("earlier", [CPP, "cpp-1.9.1-dot-uml"])
def test_leftover_indexes_bring_nothing_back(copy_of, site, crawled, db, earlier):
    tree = copy_of(earlier)
    shutil.copytree(site(SMALL), tree, dirs_exist_ok=True)
    without = ["problems", "artifacts"]
    assert facts(crawl(db, tree, calls=True), without) == facts(crawled(SMALL), without)
    left = column(db, "select path from problems where kind = 'leftover'")
    assert {"hierarchy.html", "namespaces.html"} <= set(left)


@pytest.mark.sampled
@pytest.mark.skipif(not shutil.which("doxygen"), reason="no doxygen on PATH")
@pytest.mark.parametrize("menu", ["", "GENERATE_TREEVIEW=YES", "HTML_DYNAMIC_MENUS=NO"])
@pytest.mark.parametrize("kept", ["struct Base {}; struct Leaf {};", "struct Base {};", "int f();"])
def test_doxygen_run_again_into_one_folder(tmp_path, db, menu, kept):
    config = f"EXTRACT_ALL=YES\nGENERATE_LATEX=NO\nHAVE_DOT=NO\nQUIET=YES\nINPUT=a.h\n{menu}"
    for source in ("namespace gone { int f(); } struct Base {}; struct Leaf : Base {};", kept):
        (tmp_path / "a.h").write_text(source)
        subprocess.run(["doxygen", "-"], input=config, text=True, cwd=tmp_path, check=True)
    crawl(db, tmp_path / "html")
    assert rows(db, "select * from inheritance") == rows(db, "select * from namespaces") == []
    assert column(db, "select count(*) from classes") == [kept.count("struct")]


def test_with_no_menu_a_lone_index_is_used_and_doubted(copy_of, site, db):
    tree = copy_of("c-1.18.0-inline-structs")
    (tree / "doxygen_crawl.html").unlink()
    for name in ("namespaces.html", "namespacegeo.html"):
        shutil.copy(site("cpp-1.18.0-defaults") / name, tree)
    assert "namespaces.html" in column(
        crawl(db, tree), "select path from problems where kind = 'doubtful'"
    )


@pytest.mark.sampled
@pytest.mark.parametrize("command", ["crawl", "load"])
def test_a_leftover_dot_file_loses_to_the_svg(copy_of, db, command):
    tree = copy_of(CPP)
    stem = tree / "classgeo_1_1Holder__coll__graph"
    edit(stem.with_suffix(".dot"), "$classgeo_1_1Diamond.html", "$classgeo_1_1Canvas.html")
    run(
        command,
        db,
        *([tree] if command == "crawl" else [stem.with_suffix(s) for s in (".dot", ".svg")]),
    )
    assert column(db, "select uses from class_uses where member = 'one'") == ["geo::Diamond"]
