"""Headers, as their listings show them."""

import json
import re
import shutil
import subprocess
import tarfile

import pytest

from tests.support import API, ROOT, SMALL, column, crawl, facts, refusal, rows, run

TILE = """#pragma once
#include <kiln/detail/heat.h>
#include <kiln/secret.inl>
#define KILN_MAX 1300
namespace kiln {
/** Holds a handle. */
class Handle { public: /** Closes it. */ void close(); };
/** Can be drawn. */
class Shape {
 public:
  /**
   * Draws it.
   */
  void draw(int x,
            int y);
};
/** A tile. */
class Tile : public virtual Shape, Handle {};
int fire(Tile *tile, int degrees);
enum Cone { LOW = 4, HIGH };
}
"""
KILN = {
    "src/include/kiln/tile.h": TILE,
    "src/include/kiln/detail/heat.h": "/** @file */\n/** Heats it. */\nvoid fire_up(int n);\n",
    "src/tile.cpp": "#include <kiln/tile.h>\n",
}


@pytest.fixture
def kiln(built, db):
    return crawl(db, built(KILN))


@pytest.mark.sampled
@pytest.mark.parametrize("name", [API, "api-1.9.1-dynamic", "api-1.18.0-defaults"])
def test_every_line_of_code_is_at_its_own_number(crawled, name):
    sql = "select name, text from sources join files on files.id = file_id where name like '%.h'"
    assert len(stored := rows(crawled(name), sql)) == 3
    for file, text in stored:
        real = next((ROOT / "tests/sources/api").rglob(file)).read_text().split("\n")
        lines = [(line, real[number]) for number, line in enumerate(text.split("\n")) if line]
        assert lines and all(whole.startswith(line) or "/**" in whole for line, whole in lines)


def test_a_head_gives_the_access_and_order_of_bases(kiln):
    sql = """select name, protection, is_virtual, position
        from inheritance join classes on classes.id = base_id order by position"""
    assert rows(kiln, sql) == [("kiln::Shape", "public", 1, 1), ("kiln::Handle", "private", 0, 2)]
    shown = run("show", kiln, "Tile").stdout
    assert "class Tile : public virtual kiln::Shape, private kiln::Handle" in shown
    assert "draw" in shown and "close" not in shown


def test_with_no_listing_a_head_says_that_access_is_unknown(built, db, tmp_path):
    crawl(db, built(KILN, "VERBATIM_HEADERS=NO"))
    assert run("show", db, "Tile").stdout.count("/* access unknown */") == 1  # Shape is proven
    assert "no headers to write" in refusal(
        "export", db, "--format", "headers", "-o", tmp_path / "h"
    )


def test_a_base_that_becomes_private_breaks_source(built, db):
    crawl(db, built(KILN), name="old")
    private = KILN | {"src/include/kiln/tile.h": TILE.replace("public virtual", "virtual")}
    crawl(db, built(private, name="new"), name="new")
    assert "Tile" in run("compat", db, "old", "new", "--fail-on", "source", status=1).stdout


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_exported_headers_compile_and_missing_ones_are_named(kiln, tmp_path):
    result = run("export", kiln, "--format", "headers", "-o", out := tmp_path / "include")
    assert result.stderr.count("Missing") == 1 and "kiln/secret.inl" in result.stderr
    (out / "kiln/secret.inl").touch()
    command = ["g++", "-fsyntax-only", "-I", out, "-xc++", "-"]
    use = "#include <kiln/tile.h>\nvoid use(kiln::Tile t) { fire_up(KILN_MAX); t.%s; }"
    assert subprocess.run(command, input=use % "draw(1, 2)", text=True).returncode == 0
    refused = subprocess.run(command, input=use % "close()", text=True, capture_output=True)
    assert "tile.h:7:" in refused.stderr


def test_a_header_with_no_page_gives_its_members(kiln):
    sql = "select qualified_name, kind, line, anchor from members where from_listing order by 3, id"
    assert rows(kiln, sql) == [
        ("KILN_MAX", "define", 4, ""),
        ("kiln::fire", "function", 19, ""),
        ("kiln::Cone", "enum", 20, ""),
        ("kiln::LOW", "enumvalue", 20, ""),
        ("kiln::HIGH", "enumvalue", 20, ""),
    ]
    assert "from a listing" in run("show", kiln, "KILN_MAX").stdout
    assert "int fire(Tile *tile, int degrees)" in run("show", kiln, "tile.h").stdout
    assert "kiln/tile.h" in run("query", kiln, "where", "fire").stdout
    found = json.loads(run("query", kiln, "search", "fir", "--json").stdout)
    assert [row["name"] for row in found] == ["fire_up", "kiln::fire"]


@pytest.mark.parametrize("format_", ["markdown", "xml", "tagfile"])
def test_exports_leave_out_what_only_a_listing_shows(kiln, tmp_path, format_):
    (out := tmp_path / "out").mkdir()
    run("export", kiln, "--format", format_, "-o", out / "export")
    text = "".join(file.read_text() for file in out.rglob("*") if file.is_file())
    assert "fire_up" in text and "KILN_MAX" not in text and "Cone" not in text


def test_what_a_namespace_page_documents_is_not_listed_again(built, db):
    text = "/** N. */ namespace n {\n/** Doc. */ int f(unsigned a);\nint f(char *);\n}\n"
    crawl(db, built({"a.h": text}, "HIDE_UNDOC_MEMBERS=YES"))
    sql = "select args, from_listing from members order by 2"
    assert rows(db, sql) == [("(unsigned a)", 0), ("(char *)", 1)]


def test_show_prints_source_lines(kiln):
    assert (
        "14    void draw(int x,\n    15              int y);\n"
        in run("show", kiln, "draw", "--source").stdout
    )
    assert "18  class Tile" not in run("show", kiln, "Tile").stdout


def test_an_archive_is_read_from_its_url(serve, site, crawled, db, tmp_path):
    (tmp_path / "public").mkdir()
    with tarfile.open(tmp_path / "public/docs.tar.gz", "w:gz") as archive:
        archive.add(site(SMALL), "html")
    url = serve(tmp_path / "public").tree + "docs.tar.gz"
    crawl(db, f"{url}?signature=secret", calls=True, base_url="example.org/api")
    crawl(db, f"{url}?signature=secret")
    crawl(db, f"{url}?signature=secret", offline=True)
    assert facts(db) == facts(crawled(SMALL))
    [(name, base_url)] = rows(db, "select name, url from sites")
    assert name.startswith(f"{url}#query-") and base_url == "https://example.org/api/"
    assert not any(b"secret" in file.read_bytes() for file in tmp_path.glob("test.db*"))
    assert column(db, "select complete from sites") == [1]


def test_only_headers_are_stored(built, db):
    files = KILN | {"src/COPYING": "Free.\n", "src/include/kiln/All": "#include <kiln/tile.h>\n"}
    crawl(db, built(files, "SOURCE_BROWSER=YES FILE_PATTERNS=* EXTRACT_ALL=YES"))
    sql = "select name from sources join files on files.id = file_id order by 1"
    assert column(db, sql) == ["All", "heat.h", "tile.h"]
    assert column(db, "select status from coverage where fact = 'sources'") == ["complete"]


def test_a_listing_says_which_header_declares_a_member_of_a_group(built, db):
    definition = "/** @defgroup g G */\n/** Joins. @ingroup g */\nint join(int n) { return n; }"
    crawl(db, built({"a.h": "\nint\njoin(int n);\n", "a.c": definition}))
    assert "a.h" in run("query", db, "where", "join").stdout
    assert "2  int\n    3  join(int n);" in run("show", db, "join", "--source").stdout


def test_what_doxygen_damages_in_a_listing_is_repaired(built, db):
    code = """/** @file */
#include <stddef.h>
/** One. */ struct One { size_t n; };
// plain remark
/** Two. */ struct Two {};
#define P 3
/** Q. */ int q(int a);
// static int old(int);
/** F. */
#define F(n) \\
  /** Does it. \\
      More. */ \\
  int n();
\f
"""
    [text] = column(crawl(db, built({"a.h": code})), "select text from sources")
    expected = re.sub(r"(?s)/\*\*.*?\*/", lambda c: "\\\n" * c[0].count("\n"), code)
    assert [line.split() for line in text.split("\n")][:13] == [
        line.split() for line in expected.split("\n")
    ][:13]
    assert "\u240c" not in text and rows(db, "select * from problems") == []
