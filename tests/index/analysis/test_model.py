"""Every consumer goes through one model, so they agree."""

import json
import shutil
import sqlite3
import subprocess
import xml.etree.ElementTree as ET

import pytest

import doxygen_to_sqlite
from tests.support import API, CPP, column, crawl, rows, run

needs_doxygen = pytest.mark.skipif(not shutil.which("doxygen"), reason="needs Doxygen")


@pytest.fixture
def build(tmp_path, db):
    def build(name, source, settings=""):
        (folder := tmp_path / name).mkdir()
        (folder / "a.h").write_text(source)
        settings += (
            "\nINPUT=a.h\nEXTRACT_ALL=YES\nGENERATE_LATEX=NO\nHAVE_DOT=NO\nQUIET=YES\nWARNINGS=NO"
        )
        subprocess.run(["doxygen", "-"], input=settings, text=True, cwd=folder, check=True)
        return crawl(db, folder / "html", name=name)

    return build


def answer(*command):
    return json.loads(run(*command).stdout)


def test_every_command_looks_a_name_up_in_the_same_way(crawled):
    db = crawled(CPP)
    assert answer("query", db, "ancestors", "overlay", "--json")[0]["class"] == "geo::Layer"
    assert (
        answer("query", db, "where", "Overlay::clear", "--json")[0]["name"] == "geo::Canvas::clear"
    )
    for typed in ("Box<char>::as", "Box::as(std::function<void(int)>) const"):
        assert answer("show", db, typed, "--format=json")["name"] == "geo::Box::as"
    assert "geo::Overlay inherits this" in run("query", db, "overrides", "Overlay::clear").stderr
    assert (
        "Overlay"
        in run("export", db, "--format=dot", "--graph=inheritance", "--around=overlay").stdout
    )


@needs_doxygen
def test_diff_and_compat_agree_on_what_is_the_same_signature(build):
    build("old", "typedef int id; void f(unsigned a); void g(id); long h(); void k(int a);")
    db = build(
        "new", "typedef int id; void f(unsigned int b); void g(int); long int h(); void k(char *);"
    )
    assert [
        row["name"] for row in answer("diff", db, "old", "new", "--format=json")["members"]
    ] == ["k"]
    assert [c["name"] for c in answer("compat", db, "old", "new", "--format=json")["changes"]] == [
        "k"
    ]


@needs_doxygen
def test_an_explicit_constructor_does_not_convert(build):
    classes = "struct Loose { Loose(int); }; struct Strict { explicit Strict(int); };"
    build("old", classes + "void loose(int); void strict(int);")
    db = build("new", classes + "void loose(Loose); void strict(Strict);")
    changes = answer("compat", db, "old", "new", "--format=json")["changes"]
    assert {c["name"]: c["verdict"] for c in changes} == {"loose": "binary", "strict": "source"}


@needs_doxygen
def test_stacked_diamonds_list_each_base_once(build):
    level = (
        "struct L{0} : virtual D{1} {{}}; struct R{0} : virtual D{1} {{}}; "
        "struct D{0} : L{0}, R{0} {{}};"
    )
    source = "struct D0 { void top(); void hidden(); }; " + "".join(
        level.format(n, n - 1) for n in range(1, 6)
    )
    db = build(
        "s", source.replace("struct R3 : virtual D2 {}", "struct R3 : virtual D2 { int hidden; }")
    )
    [entry] = answer("show", db, "D5", "--format=json")["entries"]
    inherited = [
        item["name"]
        for listed in entry["lists"]
        if listed["inherited_from"]
        for item in listed["items"]
    ]
    assert inherited == ["R3::hidden", "D0::top"]


@needs_doxygen
def test_the_xml_says_which_bases_are_virtual_and_names_no_two_files_alike(build, tmp_path):
    source = (
        "namespace RTW { struct A {}; struct B : virtual A {}; } namespace rtw { struct A; int n; }"
    )
    db = build("s", source, "CASE_SENSE_NAMES=YES\nCLASS_GRAPH=TEXT")
    run("export", db, "--format=xml", "-o", tmp_path / "xml")
    names = [file.name.lower() for file in (tmp_path / "xml").glob("namespace*")]
    assert len(set(names)) == 2
    assert (
        ET.parse(tmp_path / "xml/structRTW_1_1B.xml").find(".//basecompoundref").get("virt")
        == "virtual"
    )


def test_a_class_that_using_copied_is_marked_and_is_not_a_second_match(crawled):
    sql = "select c.name, o.name from classes c join classes o on o.id = c.original_id"
    found = [
        pair
        for name in ("cpp-1.18.0-defaults", CPP, API, "api-1.18.0-defaults")
        for pair in rows(crawled(name), sql)
    ]
    assert found and all(copy != original for copy, original in found)


@pytest.mark.parametrize("old_db", [2], indirect=True)
def test_the_kind_definition_is_migrated_to_a_method(old_db):
    rows(old_db, "update members set kind = 'definition', class_id = null where name = 'area'")
    run("rename", old_db, "loose", "other")
    assert column(old_db, "select owner || ' ' || kind from member_list where name = 'area'") == [
        "paint::Sheet function"
    ]


def test_a_notebook_can_run_sql_but_not_write(crawled, old_db):
    for path in (crawled(API), old_db):
        before, db = path.read_bytes(), doxygen_to_sqlite.open(path).sqlite()
        assert "paint::Sheet" in [row["name"] for row in db["classes"].rows]
        assert "options" in db["sites"].columns_dict
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            db["sites"].delete_where()
        db.close()
        assert path.read_bytes() == before
