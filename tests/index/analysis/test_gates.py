"""The commands that pass or fail a library, as a CI job runs them."""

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
