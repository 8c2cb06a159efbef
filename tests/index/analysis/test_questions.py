import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from doxygen_to_sqlite.analysis.questions.catalog import questions
from tests.support import CPP, SMALL, crawl, misuse, refusal, rows, run

DEFAULTS = "cpp-1.18.0-defaults"


@pytest.fixture
def ask(crawled):
    def ask(*question, column=None, site=CPP):
        found = json.loads(run("query", crawled(site), *question, "--json").stdout)
        return [row[column] for row in found] if column else found

    return ask


def test_with_no_question_it_lists_them(crawled):
    listed = run("query", crawled(CPP)).stdout
    assert "why SOURCE TARGET" in listed and len(listed.splitlines()) == len(questions()) + 1
    assert "did you mean cycles?" in misuse("query", crawled(CPP), "cylces")
    assert "why SOURCE TARGET" in run("query", crawled(CPP), "why", "a", status=2).stderr


def test_the_printed_sql_runs_as_it_is(crawled):
    sql = run("query", crawled(CPP), "includes", "--sql").stdout
    with closing(sqlite3.connect(crawled(CPP))) as db:
        found = db.execute(sql, {"site": "", "file": "bits.h"}).fetchall()
    assert found == [("src/core/detail/deep/bits.h", "cstdint", 1, "external", None)]


@pytest.mark.parametrize(
    "name", ["src/net/util.h", "net/util.h", "./src/net/util.h", " net\\util.h\r", "net_2util_8h"]
)
def test_a_file_by_path_suffix_or_refid(ask, name):
    assert ask("includes", name, column="file") == ["src/core/util.h"]


@pytest.mark.parametrize(
    "name", ["geo::net::Options", "net::Options", "::geo::net::Options", "net.Options"]
)
def test_a_class_by_any_end_of_its_name(ask, name):
    assert ask("ancestors", name, column="class") == ["geo::Options"]


def test_ambiguous_and_unknown_names(crawled):
    db = crawled(CPP)
    assert "src/core/util.h, src/net/util.h" in misuse("query", db, "includes", "util.h")
    assert "geo::Options, geo::net::Options" in misuse("query", db, "uses", "Options")
    assert "did you mean geo::Diamond" in refusal("query", db, "ancestors", "diamnod")
    assert "src/net/socket.h" in refusal("query", db, "why", "app", "soket.h")
    assert "mean src/net/util.h" in refusal("query", db, "includes", "/home/me/src/net/util.h")
    assert "did you mean GEO_CLAMP" in refusal("query", db, "where", "geo_clump")
    assert "no file named '%'" in refusal("query", db, "includes", "%")


def test_why_gives_evidence_urls(serve, site, db):
    host = serve(site(CPP))
    steps = json.loads(run("query", crawl(db, host.tree), "why", "app", "nodoc.h", "--json").stdout)
    assert len(steps) == 3 and steps[0]["evidence"] == f"{host.tree}main_8cpp.html"
    assert steps[-1]["evidence"] == f"{host.tree}base_8h.html"


def test_why_from_a_directory_into_its_own_child(ask):
    assert ask("why", "core", "core/detail", column="includes") == ["src/core/detail/impl.h"]


def test_a_cycle_through_an_inactive_branch_is_not_certain(ask):
    files = [row for row in ask("cycles") if row["kind"] == "file"]
    assert [(row["members"], row["is_certain"]) for row in files] == [
        ("src/net/socket.h, src/net/wire/frame.h", 1)
    ]
    assert set(ask("cycles", column="is_certain", site="cpp-1.9.1-no-file-pages")) == {0}


@pytest.mark.parametrize("name", [CPP, DEFAULTS, "cpp-1.9.7-german-subdirs"])
def test_hierarchies_pass_through_instances(ask, name):
    found = ask("ancestors", "Overlay", site=name)
    assert [(row["class"], row["depth"], row["instance"]) for row in found] == [
        ("geo::Layer", 1, "geo::Layer< int >"),
        ("geo::Canvas", 2, None),
    ]
    found = ask("descendants", "Canvas", column="class", site=name)
    assert [name for name in found if "Box" not in name] == [  # that one is doubtful
        "geo::Layer",
        "geo::Runner",
        "geo::Screen",
        "geo::Overlay",
    ]
    assert ask("descendants", "Box<int,4>", column="class", site=name) == ["geo::IntBox"]


def test_uses_and_used_by(ask):
    assert [(row["member"], row["class"]) for row in ask("uses", "Socket")] == [
        ("last", "geo::net::Frame"),
        ("options", "geo::net::Options"),
    ]
    assert [(row["class"], row["type"]) for row in ask("used-by", "Box")] == [
        ("geo::Holder", "geo::Box< int, 4 >")
    ]


def test_extension_points(ask):
    assert [
        (row["class"], row["methods"], row["implemented_by"]) for row in ask("extension-points")
    ] == [
        ("geo::Base", "area", "geo::Diamond, geo::Left, geo::Right"),
        ("geo::Canvas", "paint", "geo::Overlay, geo::Screen"),
    ]
    found = ask("extension-points", site="java-1.18.0-svg")
    assert {row["class"]: row["implemented_by"] for row in found} == {
        "org.zoo.Animal": "org.zoo.Lion",
        "org.zoo.care.Fed": "org.zoo.Lion",
    }


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("Socket", "net/socket.h"),
        ("encode", "net/wire/frame.h"),
        ("GEO_CLAMP", "core/util.h"),
        ("Socket::send", "net/socket.h"),
        ("operator<<", "core/extras.h"),
    ],
)
def test_where(ask, name, file):
    assert ask("where", name, column="file") == [f"src/{file}"]


def test_external_headers(ask):
    assert ask("external-headers")[0] == {"header": "vector", "files": 2, "directories": "src/core"}


def test_search(ask):
    assert set(ask("search", "tensor", column="name")[:2]) == {"geo::MXTensor", "geo::dl_tensor"}
    assert ask("search", "box", column="name")[0] == "geo::Box"
    assert ask("search", "operator<<", column="name")[0] == "geo::Canvas::operator<<"
    assert ask("search", "Socket::fl", column="name") == ["geo::net::Socket::flush"]
    assert "geo::Box::as" in ask("search", "as", column="name")[:2]
    assert ask("search", "unit interval", column="name")[0] == "GEO_CLAMP"
    for text in ('zq"qz', "NEAR(", "%", "'; vacuum --", " "):
        assert ask("search", text) == []


@pytest.mark.parametrize("owner", ["geo::Canvas", "geo::Canvas< int >"])
def test_search_puts_a_constructor_after_the_classes(crawled, db, owner):
    shutil.copy(crawled(CPP), db)
    rows(db, "update members set qualified_name = ? || '::Canvas' where name = 'Canvas'", owner)
    rows(db, "update classes set name = 'geo::CanvasOverlay' where name = 'geo::Overlay'")
    found = json.loads(run("query", db, "search", "canvas", "--json").stdout)
    assert [row["kind"] for row in found[:3]] == ["class", "class", "function"]


@pytest.mark.parametrize(
    "question", ["heavy-headers", "coupling", "dependencies", "cycles", "external-headers"]
)
@pytest.mark.parametrize("glob", ["net/*", "*/net/*", "src/net/"])
def test_exclude(ask, question, glob):
    def mentions(found):
        return sum("src/net" in str(row) for row in found)

    assert mentions(ask(question)) and not mentions(
        ask(question, "--exclude", glob, "--exclude", "x")
    )


def test_csv_is_safe_in_a_spreadsheet(crawled):
    row, *_ = csv.DictReader(
        io.StringIO(run("query", crawled(CPP), "search", "dl_tensor", "--csv").stdout)
    )
    assert row["brief"] == "'=SUM(1,2) starts like a formula."


def test_an_empty_answer_says_whether_it_means_none(crawled):
    unknown = run("query", crawled(DEFAULTS), "uses", "Holder")
    assert unknown.stdout == "Unknown.\n" and "does not publish collaborations" in unknown.stderr
    none = run("query", crawled(CPP), "included-by", "main.cpp")
    assert (none.stdout, none.stderr) == ("None.\n", "")


@pytest.mark.parametrize(
    "question",
    [("includes", "<vector>"), ("why", "vector", "base.h"), ("ancestors", "std::exception")],
)
def test_what_lies_beyond_an_external_thing_is_unknown(crawled, question):
    assert run("query", crawled(CPP), *question).stdout == "Unknown.\n"


def test_an_unknown_instance_is_answered_as_its_template_and_says_so(crawled):
    answer = run("query", crawled(CPP), "descendants", "Box<char>")
    assert "geo::IntBox" in answer.stdout and "no Box<char>, so this is for Box" in answer.stderr


def test_used_by_looks_inside_a_wrapper(crawled, db):
    def holders():
        return run("query", db, "used-by", "geo::Screen").stdout

    shutil.copy(crawled(CPP), db)
    rows(db, "update classes set name = 'geo::Box< geo::Screen, 4 >' where name like '%< int, 4 >'")
    assert "geo::Holder  box       geo::Box< geo::Screen, 4 >" in holders()
    rows(db, "update classes set name = 'other::geo::Screen' where name = 'Orphan'")
    assert holders() == "None found.\n"


@pytest.mark.parametrize(
    ("question", "typed", "clean"),
    [
        ("includes", {"file": ' "net\\util.h" '}, {"file": "net/util.h"}),
        ("included-by", {"file": "<core/box.h>"}, {"file": "box.h"}),
        (
            "why",
            {"source": "main_8cpp", "target": "<vector>"},
            {"source": "main.cpp", "target": "vector"},
        ),
        ("ancestors", {"class": "::geo::Left "}, {"class": "Left"}),
        ("where", {"name": "::geo::net::encode()"}, {"name": "encode"}),
        ("where", {"name": "classgeo_1_1Left"}, {"name": "Left"}),
        ("search", {"text": "Box<bool,1>"}, {"text": "Box< bool, 1 >"}),
        ("search", {"text": "operator <<"}, {"text": "operator<<"}),
        ("search", {"text": "Socket::flush()"}, {"text": "Socket::flush"}),
        ("heavy-headers", {"exclude": "net/"}, {"exclude": "*/net/*"}),
    ],
)
def test_the_sql_itself_takes_names_as_typed(crawled, question, typed, clean):
    """So Datasette answers as the command does."""
    sql, blank = questions()[question].sql, {"site": "", "exclude": ""}
    with closing(sqlite3.connect(crawled(CPP))) as db:
        found, expected = (db.execute(sql, blank | given).fetchall() for given in (typed, clean))
    assert found == expected != []


def test_names_as_people_write_them(ask):
    assert ask("where", "Layer<float>") == ask("where", "Layer")
    assert ask("where", "operator <<") == ask("where", "operator<<")
    assert ask("descendants", "Box<>") == ask("descendants", "Box")
    assert ask("search", "std::exc", column="kind") == ["external class"]


def test_a_site_must_be_chosen_among_several(site, db):
    crawl(db, site(SMALL), name="ring")
    crawl(db, site(CPP), name="ring two")
    assert "--site" in misuse("query", db, "cycles")
    assert run("query", db, "cycles", "--site", "ring").stdout == "None.\n"
    assert "socket.h" in run("query", db, "cycles", "--site", "two").stdout
