"""The commands that pass or fail a library, as a CI job runs them."""

import json
import shutil
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

import doxygen_to_sqlite as api
from doxygen_to_sqlite.analysis.questions.answers import exclusions
from doxygen_to_sqlite.analysis.questions.catalog import expand
from doxygen_to_sqlite.domain.globs import matcher
from tests.support import CPP, ROOT, SMALL, crawl, refusal, rows, run

RULE = '[[rule]]\nname = "r"\ntype = "forbidden"\nfrom = "{}"\nto = "{}"'


def test_nothing_passes_on_an_incomplete_site(site, db, tmp_path):
    crawl(crawl(db, site(SMALL), name="old"), site(SMALL), name="new")
    (tmp_path / "rules").write_text(RULE.format("ring.h", "ring.c"))
    check = ("check", db, tmp_path / "rules", "--site", "new")
    commands = [
        ("compat", db, "old", "new", "--fail-on", "source"),
        ("diff", db, "new", "old"),
        check,
    ]
    for command in commands:
        run(*command)
    rows(db, "update sites set complete = 0 where name = 'new'")
    for command in commands:
        assert "new is incomplete" in run(*command, status=3).stderr
    assert "no baseline" in refusal(*check, "--write-baseline", tmp_path / "baseline", status=3)
    with pytest.raises(api.Error, match="incomplete"):
        api.open(db).compat("old", "new")
    assert "is incomplete" in run("query", db, "cycles", "--site", "new").stderr


def test_check_does_not_pass_without_the_listing_of_a_file_in_a_rule(built, db, tmp_path):
    hidden = '#include <x>\n/// @cond\n#include "b.h"\n/// @endcond\n'  # its page lists only <x>
    files = {"a.h": hidden, "b.h": "", "c.h": "#include <x>\n"}
    tree = built({name: f"/** @file */\n{text}" for name, text in files.items()})

    def check(source, site, status):
        (tmp_path / "rules").write_text(RULE.format(source, "b.h"))
        return run("check", db, tmp_path / "rules", "--site", site, status=status)

    crawl(db, tree, name="whole")
    (tree / "a_8h_source.html").unlink()
    crawl(db, tree, name="holed")
    assert "a.h -> b.h" in check("a.h", "whole", 1).stdout
    assert "includes are not all known: a.h\n" in check("a.h", "holed", 3).stderr
    check("c.h", "holed", 0)


@pytest.mark.parametrize("old_db", [3], indirect=True)
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", 0),
        ('#include "paint/oven.h"', 3),
        ('#ifdef OVEN\n#include "paint/oven.h"\n#endif', 0),  # a branch that was not taken
    ],
)
def test_check_holds_format_3s_includes_against_its_listings(old_db, tmp_path, text, status):
    pot = "file_id = (select id from files where name = 'pot.h')"
    rows(old_db, f"update sources set text = ? || text where {pot}", f"{text}\n")
    (tmp_path / "rules").write_text(RULE.format("pot.h", "oven.h"))
    said = run("check", old_db, tmp_path / "rules", "--site", "paint", status=status).stderr
    assert ("includes are not all known: src/plain/pot.h\n" in said) == bool(status)


def crawl_with_and_without_the_hierarchy(built, db, old, new):
    """Only that page shows Jar's base, and so that Jar::fill is a `using` declaration."""
    for name, parameter in (("whole", old), ("holed", new)):
        header = f"""struct Pot {{ /** Fills. */ void fill({parameter}); }};
            struct Jar : Pot {{ using Pot::fill; }};"""
        tree = built({"a.h": header}, "EXTRACT_ALL=YES CLASS_GRAPH=NO VERBATIM_HEADERS=NO", name)
        if name == "holed":
            (tree / "hierarchy.html").unlink()
        crawl(db, tree, name=name)
    kinds = "select kind from members where qualified_name = 'Jar::fill' order by site_id"
    assert rows(db, kinds) == [("using",), ("function",)]


def test_a_lost_hierarchy_makes_up_no_change(built, db):
    crawl_with_and_without_the_hierarchy(built, db, "int", "int")
    for sites in (("whole", "holed"), ("holed", "whole")):
        diff = run("diff", db, *sites, "--format", "json", "--exit-code", status=3)
        assert json.loads(diff.stdout)["members"] == []
        assert json.loads(run("compat", db, *sites, "--format", "json").stdout)["changes"] == []


@pytest.mark.parametrize(
    "header",
    [
        "struct Pot { /** N. */ int n; }; struct Jar : Pot { using Pot::n; };",
        "struct Pot { /** V. */ int v(int=1); }; struct Jar : Pot { using Pot::v; int v(int); };",
    ],
)
def test_nor_does_it_make_a_field_or_a_default_of_a_using_declaration(built, db, header):
    for name in ("whole", "holed"):
        tree = built({"a.h": header}, "EXTRACT_ALL=YES CLASS_GRAPH=NO VERBATIM_HEADERS=NO", name)
        if name == "holed":
            (tree / "hierarchy.html").unlink()
        crawl(db, tree, name=name)
    for sites in (("whole", "holed"), ("holed", "whole")):
        assert json.loads(run("diff", db, *sites, "--format", "json").stdout)["members"] == []
        assert json.loads(run("compat", db, *sites, "--format", "json").stdout)["changes"] == []


def test_nor_does_diff_take_a_bases_change_for_one_of_the_class_that_uses_it(built, db):
    crawl_with_and_without_the_hierarchy(built, db, "int", "long")
    for sites in (("whole", "holed"), ("holed", "whole")):
        found = json.loads(run("diff", db, *sites, "--format", "json").stdout)["members"]
        assert [(row["change"], row["name"]) for row in found] == [("changed", "Pot::fill")]


@pytest.mark.parametrize(
    ("glob", "path", "matches"),
    [
        ("core/**/*.h", "core/top.h", True),
        ("core/**/*.h", "src/core/a/b/deep.h", True),
        ("core/**/top.h", "core/stop.h", False),
        ("**/top.h", "top.h", True),
        ("a/**/b/**/c", "a/b/c", True),
        ("core/**", "core/top.h", True),
        ("core/*.h", "core/a/deep.h", True),
        ("core", "hardcore/top.h", False),
    ],
)
def test_what_a_glob_matches(glob, path, matches):
    assert matcher([glob])(path) == matches


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "?", "[!a]", "a*"]), min_size=1, max_size=4),
    st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=4),
)
def test_sql_and_python_agree_on_a_glob(glob, path):
    glob, path = "/".join(glob), "/".join(path)
    sql = expand("WITH $excluded SELECT count(*) > 0 FROM excluded WHERE '/' || :path GLOB pattern")
    values = {"exclude": exclusions([glob]), "path": path}
    assert sqlite3.connect(":memory:").execute(sql, values).fetchone()[0] == matcher([glob])(path)


@pytest.mark.parametrize("top", ["", "lib/", "lib/include/"])
def test_an_annotation_names_the_file_in_the_repository(crawled, db, tmp_path, monkeypatch, top):
    shutil.copytree(ROOT / "tests/sources/cpp/src", tmp_path / "repository" / top)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "repository"))
    rows(
        shutil.copy(crawled(CPP), db),
        "update files set path = substr(path, 5) where path like 'src/%'",
    )
    (tmp_path / "rules").write_text(RULE.format("app/**/*.cpp", "socket.h"))
    text = run("check", db, tmp_path / "rules", "--format", "github", status=1).stdout
    assert text.startswith(f"::error file={top}app/main.cpp,")
