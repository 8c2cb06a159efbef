"""Holds the views against the questions, and against the summary of a crawl."""

import json
import re

import networkx as nx
import pytest

import doxygen_to_sqlite as api
from tests.made_up import store_graph
from tests.support import CPP, SMALL, column, crawl, rows, run

pytestmark = pytest.mark.filterwarnings("ignore:.*has no page on this site")


@pytest.fixture(params=["real", "with cycles"])
def library(request, crawled, db):
    if request.param == "real":
        return crawled(CPP)
    return store_graph(db, nx.gnm_random_graph(14, 30, seed=1, directed=True))


@pytest.mark.sampled
def test_class_ancestors_has_the_rows_of_both_questions(library):
    pairs = sorted(rows(library, "select class, ancestor, depth from class_ancestors"))
    names = column(library, "select distinct name from classes where origin != 'instance'")
    with api.open(library) as database:
        opened = database.site()
        up, down = (
            [(name, r["class"], r["depth"]) for name in names for r in opened.ask(question, name)]
            for question in ("ancestors", "descendants")
        )
        tops = {row["class"]: row["descendants"] for row in opened.ask("hierarchies")}
    assert pairs == sorted(up) == sorted((b, a, depth) for a, b, depth in down) != []
    assert all(number == [pair[1] for pair in pairs].count(top) for top, number in tops.items())


def test_transitive_includes_has_the_rows_of_both_questions(library):
    pairs = sorted(rows(library, "select file, included from transitive_includes"))
    sql = "select coalesce(path, name), coalesce(path, '<' || name || '>') from files"
    with api.open(library) as database:
        opened = database.site()
        down, up = (
            [(name, r["file"]) for name, typed in rows(library, sql) for r in opened.ask(q, typed)]
            for q in ("includes", "included-by")
        )
    assert pairs == sorted(down) == sorted((b, a) for a, b in up) != []


def test_each_number_in_the_summary_is_the_count_of_what_it_names(site, db):
    summary = run("crawl", db, site(CPP)).stdout
    counted = re.findall(r"([\d,]+) [a-z ]+ \((\w+)\)", summary)
    assert {"class_bases", "member_list", "artifacts"} <= {name for _, name in counted}
    for number, name in counted:
        assert column(db, f"select count(*) from {name}") == [int(number.replace(",", ""))]


def test_owner_kind(crawled):
    sql = "select distinct owner_kind from member_list where owner = ?"
    kinds = [column(crawled(CPP), sql, owner) for owner in ("geo::Base", "geo", "src/core/util.h")]
    assert kinds == [["class"], ["namespace"], ["file"]]


def test_newest_sites_follows_every_change(site, db):
    def newest():
        return sorted(column(db, "select site from newest_sites"))

    for name, fixture in (("ring", SMALL), ("lib-1.10", CPP), ("lib-1.9", CPP)):
        crawl(db, site(fixture), name=name)
    rows(db, "update sites set version = null")
    run("rename", db, "ring", "c")
    assert newest() == ["c", "lib-1.10"]
    run("rename", db, "lib-1.9", "lib-2.0")
    assert newest() == ["c", "lib-2.0"]
    run("forget", db, "lib-2.0")
    assert newest() == ["c", "lib-1.10"]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("older", "newer", "name"),
    [
        ("4.9.0", "4.x", "b"),
        ("2.0.0-preview1", "2.0.0", "b"),
        ("3.1.0-SNAPSHOT", "3.1.0", "b"),
        ("1.2~rc1", "1.2", "b"),
        ("1_9_0", "1_81_0", "b"),
        ("2024-03-15", "2024-10-02", "b"),
        ("R2023a", "R2023b", "b"),
        ("1.0.2", "1.0.2a", "b"),
        ("2.0.0", "1c9f3ab", "master"),
    ],
)
def test_versions_as_projects_spell_them(site, db, older, newer, name):
    crawl(crawl(db, site(SMALL), name=name), site(SMALL), name="crawled last")
    rows(db, "update sites set version = iif(name = ?, ?, ?)", name, newer, older)
    run("rename", db, "crawled last", "z")
    assert column(db, "select site from newest_sites") == [name]
    assert json.loads(run("report", db, "--format", "json").stdout)["site"]["name"] == name


def test_an_order_that_is_not_known_is_said(site, db):
    crawl(crawl(db, site(SMALL), name="one"), site(SMALL), name="two")
    assert "Using two, one of 2 releases" in run("query", db, "cycles").stderr


def test_a_version_in_a_name_settles_the_order(site, db):
    crawl(crawl(db, site(SMALL), name="lib-1.10"), site(SMALL), name="lib-1.9")
    rows(db, "update sites set version = null")
    assert "Using lib-1.10, the newest of 2 releases" in run("query", db, "cycles").stderr
