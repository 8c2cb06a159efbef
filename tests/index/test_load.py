import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doxygen_to_sqlite as api
from tests.support import CPP, SMALL, column, facts, refusal, rows, run

FILES = [
    "classgeo_1_1Left__inherit__graph.dot",
    "classgeo_1_1IntBox__inherit__graph.svg",
    "classgeo_1_1Holder__coll__graph.svg",
    "classgeo_1_1Box.html",
    "box_8h.html",
    "base_8h__incl.dot",
    "nodoc_8h_source.html",
    "dir_aebb8dcc11953d78e620bbef0b9e2183_dep.dot",
]


@pytest.mark.slow
@settings(max_examples=8)
@given(st.permutations(FILES))
def test_one_at_a_time_in_any_order_equals_all_together(site, tmp_path_factory, order):
    folder = tmp_path_factory.mktemp("load")
    api.load(folder / "together.db", [site(CPP) / name for name in FILES])
    for name in order:
        api.load(folder / "apart.db", [site(CPP) / name])
    assert facts(folder / "apart.db") == facts(folder / "together.db")


def test_a_lone_graph_names_its_subject_by_its_file(site, db, tmp_path):
    run(
        "load",
        db,
        shutil.copy(site(CPP) / FILES[0], tmp_path / FILES[0].replace(".dot", " (1).dot")),
    )
    assert rows(db, "select refid, origin, url from classes where name = 'geo::Left'") == [
        ("classgeo_1_1Left", "site", None)
    ]
    assert rows(db, "select base, protection from class_bases where class = 'geo::Left'") == [
        ("geo::Base", "public")
    ]
    assert column(db, "select name from sites") == ["loose"]


def test_a_renamed_graph_has_a_subject_with_no_refid(site, db, tmp_path):
    run("load", db, shutil.copy(site(CPP) / FILES[0], tmp_path / "my graph.dot"))
    assert rows(db, "select refid, origin from classes where name = 'geo::Left'") == [
        (None, "site")
    ]


@pytest.mark.sampled
@pytest.mark.parametrize("name", [CPP, "cpp-1.9.7-german-subdirs", "cpp-1.9.7-bitmaps-short-xhtml"])
def test_a_whole_site_loads_as_it_crawls(site, crawled, db, name):
    run("load", db, *site(name).rglob("*.*"))
    for sql in (
        "select refid, name, kind from classes",
        "select class, base, protection from class_bases",
        "select file, included, spelling from file_includes",
        "select owner, name, protection from member_list",
    ):
        assert set(rows(db, sql)) == set(rows(crawled(name), sql))


def test_the_legends_invented_classes_are_not_loaded(site, db):
    run("load", db, site(CPP) / "graph_legend.dot")
    assert rows(db, "select * from classes") == []


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.dot", b"digraph g { a -> b }"),
        ("a.dot", b""),
        ("a.svg", b'<svg xmlns="http://www.w3.org/2000/svg"><circle/></svg>'),
        ("a.html", b"<html><body>Hello</body></html>"),
        ("a.txt", b"Hello"),
        ("a.pdf", b"%PDF-1.4"),
    ],
)
def test_a_foreign_file_gets_one_line_and_changes_nothing(site, db, tmp_path, name, body):
    (tmp_path / name).write_bytes(body)
    assert name in refusal("load", db, site(CPP) / FILES[0], tmp_path / name)
    assert not db.exists()


def test_a_damaged_graph_is_a_problem(site, db, tmp_path):
    (tmp_path / FILES[0]).write_bytes((site(CPP) / FILES[0]).read_bytes()[:900])
    run("load", db, tmp_path / FILES[0])
    assert rows(db, "select path, kind from problems") == [(FILES[0], "unreadable")]


def test_a_damaged_file_does_not_replace_its_good_copy(site, db, tmp_path):
    run("load", db, site(CPP) / FILES[0])
    before = db.read_bytes()
    (tmp_path / FILES[0]).write_bytes((site(CPP) / FILES[0]).read_bytes()[:900])
    assert "was kept" in refusal("load", db, tmp_path / FILES[0])
    assert db.read_bytes() == before


def test_a_name_belongs_to_one_command(site, db):
    api.crawl(db, site(SMALL), name="crawled")
    api.load(db, [site(CPP) / FILES[0]], name="loaded")
    assert "made by `crawl`" in refusal("load", db, site(CPP) / FILES[0], "--name", "crawled")
    with pytest.raises(api.Error, match="made by `load`"):
        api.crawl(db, site(SMALL), name="loaded")
