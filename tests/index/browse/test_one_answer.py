"""Asks about directories in every way, and expects one answer."""

import json
import sqlite3
from contextlib import closing

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from doxygen_to_sqlite.store.derived import fill_derived_rows
from tests.browser import serving
from tests.support import column, crawl, misuse, rows, run

INCLUDES = {
    "top.h": ["a/a.h", "b/b.h"],
    "a/a.h": ["top.h", "a/impl/a.hpp"],
    "a/z.h": ["a/impl/z.hpp"],
    "a/impl/a.hpp": ["a/a.h", "b/b.h"],
    "a/impl/z.hpp": ["a/z.h"],
    "b/b.h": [],
}
OWN = {(".", "a"): 1, (".", "b"): 1, ("a", "."): 1, ("a", "a/impl"): 2}
OWN |= {("a/impl", "a"): 2, ("a/impl", "b"): 1}
AT_DEPTH_1 = {(".", "a"): 1, (".", "b"): 1, ("a", "."): 1, ("a", "b"): 1}
VIEW = "select source, target, count from directory_dependencies"


def headers(includes):
    return {
        path: "/** @file */\n#pragma once\n" + "".join(f"#include <{name}>\n" for name in names)
        for path, names in includes.items()
    }


@pytest.fixture
def library(built, db):
    return crawl(db, built(headers(INCLUDES) | {"py/x.py": "## @file\n# X.\n"}, "INCLUDE_PATH=."))


def query(db, *words):
    return json.loads(run("query", db, *words, "--json").stdout)


def counts(records):
    pairs = [tuple(record.values() if isinstance(record, dict) else record) for record in records]
    assert len({pair[:2] for pair in pairs}) == len(pairs)
    return {(source, target): count for source, target, count in pairs}


def test_tables_commands_report_and_export_agree(library):
    report = json.loads(run("report", library, "--format", "json").stdout)
    assert counts(rows(library, VIEW)) == OWN == counts(query(library, "dependencies"))
    assert counts(report["strongest_couplings"]) == OWN
    for question in ("dependencies", "coupling", "cycles"):
        assert query(library, question) == query(library, question, "--depth", "9")
    dot = run("export", library, "--format", "dot", "--graph", "directories").stdout
    assert dot.count("->") == len(OWN)
    assert [step["includes"] for step in query(library, "why", ".", "b")] == ["b/b.h"]


def test_a_depth_means_the_same_everywhere(library, tmp_path):
    report = json.loads(run("report", library, "--depth", "1", "--format", "json").stdout)
    assert counts(query(library, "dependencies", "--depth", "1")) == AT_DEPTH_1
    assert counts(report["strongest_couplings"]) == AT_DEPTH_1
    assert [cycle["loop"] for cycle in report["top_level_cycles"]] == [". -> a -> ."]
    assert report["cheapest_cuts"] == query(library, "cuts", "--depth", "1")
    rule = '[[rule]]\nname = "r"\ntype = "acyclic"\ndepth = 1\n'
    (tmp_path / "rules").write_text(rule)
    assert "directory" in misuse("check", library, tmp_path / "rules")
    (tmp_path / "rules").write_text(rule + 'level = "directory"')
    found = json.loads(run("check", library, tmp_path / "rules", "--format=json", status=1).stdout)
    assert [(v["file"], v["line"]) for v in found["violations"]] == [("a/a.h", 3), ("top.h", 3)]


def test_the_pages_agree_too(library):
    [b] = column(library, "select id from directories where name = 'b'")
    with serving(library) as origin:
        matrix, page = (
            LexborHTMLParser(httpx.get(f"{origin}/-/doxygen/test/{path}").text)
            for path in ("matrix/1", f"directory/{b}")
        )
    cells = [
        (*a.attributes["title"].split(" → "), int(a.text())) for a in matrix.css("td a[title]")
    ]
    assert counts(cell for cell in cells if cell[0] != cell[1]) == AT_DEPTH_1
    layers = [cell.text() for cell in matrix.css("td.layer")]
    coupling = query(library, "coupling", "--depth", "1")
    assert layers == [str(row["layer"]).replace("None", "unknown") for row in coupling]
    assert layers[-1] == "unknown" and len(matrix.css("#cuts-of-cycle-1 tbody tr")) == 1
    assert [cell.text() for cell in page.css("#used-by td.directory")] == [".", "a/impl"]


def test_the_report_folds_headers_and_their_implementation_files(built, db):
    pairs = {
        path: [n for n in names if "a/" in n] for path, names in INCLUDES.items() if "a/" in path
    }
    text = " ".join(
        run("report", crawl(db, built(headers(pairs), "INCLUDE_PATH=."))).stdout.split()
    )
    assert "2 cycles of a header and its own implementation file" in text
    assert "a/z.h ->" not in text and "a/impl/z.hpp ->" not in text


def test_directories_that_share_a_path_are_one(built, db):
    files = {"m/lib/m.h": ["lib/n.h", "lib/x/x.h"], "n/lib/n.h": ["lib/x/x.h"], "n/lib/x/x.h": []}
    crawl(db, built(headers(files), "INPUT=m/lib INPUT+=n/lib INCLUDE_PATH=m INCLUDE_PATH+=n"))
    rows(db, "update directories set path = substr(path, 3) where path like '_/%'")
    rows(db, "update directories set parent_id = null where path = 'lib'")
    assert counts(rows(db, VIEW)) == {("lib", "lib/x"): 2}
    assert counts(query(db, "dependencies", "--depth", "9")) == {("lib", "lib/x"): 2}
    assert len(query(db, "why", "lib", "lib/x")) == 1


def test_a_migration_adds_the_rows_of_the_top_level(library):
    tables = "directory_includes directory_metrics cycles".split()
    whole = query(library, "cycles"), query(library, "coupling"), rows(library, VIEW)
    rows(library, "delete from directory_includes where source_id is null or target_id is null")
    rows(library, "delete from directory_metrics where directory_id is null")
    rows(library, "update directory_metrics set fan_in = 0")
    rows(library, "delete from cycle_members where directory_id is null and file_id is null")
    kept = [set(rows(library, f"select id, key from {table}")) for table in tables]
    with closing(sqlite3.connect(library)) as connection, connection:
        fill_derived_rows(connection)
    assert (query(library, "cycles"), query(library, "coupling"), rows(library, VIEW)) == whole
    for table, ids in zip(tables, kept, strict=True):
        assert ids <= set(rows(library, f"select id, key from {table}"))
