import shutil
from collections import Counter

import pytest

from doxygen_to_sqlite.domain.errors import Error
from tests.host import LANDING, TREE
from tests.support import CPP, SMALL, column, crawl, facts, refusal, rows

WITH_DOT, WITH_SVG = "cpp-1.9.1-dot-uml", "cpp-1.9.7-german-subdirs"


@pytest.mark.sampled
@pytest.mark.parametrize(
    "address",
    [
        "{landing}",
        "{landing}/",
        "{tree}",
        "{bare_tree}",
        "{tree}structring.html#details",
        "{tree}index.html?a=1&b=$2",
        "{tree}ring_8h__incl.svg",
        "{no_scheme}",
        "  {tree}\r\n",
    ],
)
def test_any_address_of_a_site_finds_its_tree(host, db, address):
    forms = {"bare_tree": host.tree.rstrip("/"), "no_scheme": host.landing.removeprefix("http://")}
    crawl(db, address.format(landing=host.landing, tree=host.tree, **forms))
    name = host.tree.removeprefix("http://").rstrip("/")
    assert rows(db, "select name, url, complete from sites") == [(name, host.tree, 1)]
    assert column(db, "select url from classes where name = 'ring'") == [
        f"{host.tree}structring.html"
    ]


@pytest.mark.slow
def test_a_page_in_a_subfolder_finds_the_root(serve, site, db):
    host = serve(site(WITH_SVG))
    page = next(site(WITH_SVG).glob("d*/d*/class*_base.html")).relative_to(site(WITH_SVG))
    assert column(crawl(db, f"{host.tree}{page}"), "select url from sites") == [host.tree]


@pytest.mark.slow
@pytest.mark.parametrize("name", [WITH_DOT, WITH_SVG, "cpp-1.9.7-bitmaps-short-xhtml"])
def test_a_host_gives_the_same_facts_as_a_folder_with_no_waste(serve, site, crawled, db, name):
    host = serve(site(name))
    assert facts(crawl(db, host.landing)) == facts(crawled(name))
    twice = {name for name, times in Counter(hit.name for hit in host.hits).items() if times > 1}
    assert {name.partition(".")[0] for name in twice} <= {"index", "annotated", "files"}
    assert len([name for name in host.answered(404) if name.endswith(".dot")]) <= 6
    outside = {hit.name for hit in host.hits if hit.name.startswith("/")}
    assert outside == {"/robots.txt", "/", "/api/python", LANDING, f"{LANDING}/", TREE.rstrip("/")}


@pytest.mark.slow
def test_the_svg_is_preferred_and_dot_fills_its_gaps(serve, copy_of, db):
    host = serve(copy_of(CPP))
    (host.folder / "classgeo_1_1Left__inherit__graph.svg").unlink()
    (host.folder / "classgeo_1_1Right__inherit__graph.svg").write_text("<svg><g")
    crawl(db, host.tree)
    assert sorted(hit.name for hit in host.hits if hit.name.endswith(".dot")) == [
        "classgeo_1_1Left__inherit__graph.dot",
        "classgeo_1_1Right__inherit__graph.dot",
    ]


def test_a_listing_is_fetched_once_for_each_header_and_for_no_source_file(serve, site, db):
    host = serve(site("cpp-1.18.0-defaults"))
    crawl(db, host.tree)
    headers = sorted(file.name for file in host.folder.glob("*_8h*_source.html"))
    assert sorted(hit.name for hit in host.hits if "_source" in hit.name) == headers


def test_the_tree_may_be_two_links_away_but_not_three(host, db):
    host.pages["/two/"] = b'<meta http-equiv="Refresh" content="0; url=/api/cpp/">'
    host.pages["/three/"] = b'<a href="../two/">on</a>'
    assert column(crawl(db, f"{host.origin}/two/"), "select url from sites") == [host.tree]
    with pytest.raises(Error, match="found no Doxygen site"):
        crawl(db, f"{host.origin}/three/")


def test_the_search_takes_a_few_dozen_requests(host, db):
    links = "".join(f'<a href="/{n}/">x</a>' for n in range(500)).encode()
    host.pages |= {f"/{n}/": links for n in range(500)}
    assert "found no Doxygen site" in refusal("crawl", db, f"{host.origin}/0/")
    assert len(host.hits) <= 48
    assert list(db.parent.glob("test.db*")) == []


def test_several_trees_are_listed(host, db):
    host.pages["/both/"] = f'<a href="{TREE}">new</a> <a href="/old/">old</a>'.encode()
    host.pages["/old/"] = (host.folder / "index.html").read_bytes()
    host.pages["/old/annotated.html"] = (host.folder / "annotated.html").read_bytes()
    line = refusal("crawl", db, f"{host.origin}/both/")
    assert host.tree in line and f"{host.origin}/old/" in line


def test_a_tree_on_another_host_is_named_but_not_visited(host, serve, db):
    other = serve(host.folder)
    host.pages["/away/"] = f'<a href="{other.tree}">API reference</a>'.encode()
    assert other.tree in refusal("crawl", db, f"{host.origin}/away/")
    assert other.hits == []


def test_a_front_page_of_the_authors_own_does_not_hide_the_tree(host, db):
    (host.folder / "index.html").write_text("<html><body>Welcome</body></html>")
    crawl(db, host.tree)
    assert rows(db, "select complete from sites") == [(1,)]
    assert rows(db, "select * from problems") == []


@pytest.mark.parametrize(
    ("body", "said"),
    [(b"%PDF-1.7", "is a PDF"), (b"PK\x03\x04", "archive"), (b"\x1f\x8b\x08", "archive")],
)
def test_a_pdf_or_an_archive_is_named_as_such(host, db, tmp_path, body, said):
    host.pages["/manual"] = body
    (tmp_path / "manual").write_bytes(body)
    assert said in refusal("crawl", db, f"{host.origin}/manual")
    assert said in refusal("crawl", db, tmp_path / "manual")
    assert list(tmp_path.glob("test.db*")) == []


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("no/such/folder", "not a folder"),
        ("ftp://127.0.0.1/", "not supported"),
        ("http://127.0.0.1:x/", "not a valid URL"),
        (" ", "empty"),
    ],
)
def test_nonsense_gets_one_line(db, typed, said):
    assert said in refusal("crawl", db, typed, status=2)


def test_a_host_that_is_down_changes_nothing(host, db):
    host.stop()
    with pytest.raises(Error, match="cannot reach .* refused"):
        crawl(db, host.tree)
    assert list(db.parent.glob("test.db*")) == []


def test_a_folder_may_be_above_the_tree_or_any_page_in_it(site, tmp_path, db):
    tree = shutil.copytree(site(SMALL), tmp_path / "my docs/usr/html")
    shutil.copytree(site("fortran-1.9.1-dot"), tree / "second site")
    for address in (tmp_path / "my docs", tree / "structring.html", tree.as_uri()):
        assert column(crawl(db, address), "select name from sites") == [str(tree)]
    assert "grid::cell" not in column(db, "select name from classes")
    shutil.copytree(site(SMALL), tmp_path / "my docs/other")
    assert "several" in refusal("crawl", db, tmp_path / "my docs")


def test_a_link_never_leads_out_of_a_folder(copy_of, tmp_path, db):
    tree = copy_of(SMALL)
    (tree / "structport.html").rename(tmp_path / "outside.html")
    (tree / "structport.html").symlink_to(tmp_path / "outside.html")
    index = tree / "annotated.html"
    index.write_text(index.read_text().replace("unionword.html", "../outside.html"))
    assert rows(crawl(db, tree), "select path, message from problems order by 1") == [
        ("annotated.html", "1 of 4 links in annotated.html could not be placed, such as word"),
        ("structport.html", "it leads out of the folder"),
    ]
    assert column(db, "select count(*) from members where name = 'ready'") == [0]


def test_a_site_remade_from_doxygens_xml_is_named_as_such(host, db, tmp_path):
    page = b"""<!DOCTYPE html><html><head><link href="m-dark+documentation.compiled.css"></head>
    <body><div class="m-container"><a href="annotated.html">Classes</a></div></body></html>"""
    host.pages["/m/"] = host.pages["/m/annotated.html"] = page
    (tmp_path / "m").mkdir()
    (tmp_path / "m/index.html").write_bytes(page)
    for address in (f"{host.origin}/m/", tmp_path / "m"):
        assert "m.css made from Doxygen's XML" in refusal("crawl", db, address)


def test_a_linked_subfolder_never_leads_out_of_a_folder(copy_of, db, tmp_path):
    tree = copy_of(WITH_SVG)
    [page] = tree.rglob("classgeo_1_1*idden.html")
    page.parent.symlink_to(page.parent.rename(tmp_path / "outside"))
    sql = "select message from problems where path = ?"
    assert column(crawl(db, tree), sql, str(page.relative_to(tree))) == [
        "it leads out of the folder"
    ]
