import json
import shutil

import pytest
from markdown_it import MarkdownIt

from tests.support import API, CPP, SITES, column, crawl, refusal, rows, run


@pytest.fixture
def show(crawled):
    def show(name, site=API):
        return json.loads(run("show", crawled(site), name, "--format", "json").stdout)["entries"]

    return show


@pytest.fixture
def ask(crawled):
    return lambda *words: json.loads(run("query", crawled(API), *words, "--json").stdout)


def names(entry, title):
    return [
        item["name"].rpartition("::")[2]
        for listing in entry["lists"]
        if listing["title"] == title
        for item in listing["items"]
    ]


def test_a_class_lists_what_it_inherits_without_what_is_hidden(show):
    [sheet] = show("Sheet")
    # Not the destructor, the overridden dab and wipe, the hidden weigh, or the private secret.
    assert names(sheet, "Inherited from paint::Medium") == ["scrub", "blank", "revision"]
    assert names(sheet, "Using declarations") == ["tilt"]


def test_a_base_reached_twice_is_listed_once_and_a_private_one_not_at_all(show):
    [diamond] = show("Diamond", CPP)
    inherited = names(diamond, "Inherited from geo::Base")
    assert inherited.count("count") == 1 and "area" not in inherited
    assert names(show("IntBox", CPP)[0], "Inherited from geo::Box< int, 4 >")
    assert not [x for x in show("RealBox", CPP)[0]["lists"] if x["inherited_from"]]


def test_a_base_with_no_page_is_said_to_be_unknown(crawled):
    text = run("show", crawled("plugin-1.13.2-tagfile"), "Loaded").stdout
    assert "What it inherits from geo::Left is not known." in text


def test_an_inherited_method_is_found_through_the_derived_class(show):
    [scrub] = show("Sheet::scrub")
    assert scrub["name"] == "paint::Medium::scrub" and "which cannot fail" in scrub["deprecated"]


@pytest.mark.parametrize(
    "name", ["open", "paint::open", " ::paint::open() ", "paint.open(", "OPEN"]
)
def test_overloads_come_together(show, name):
    assert sorted(e["parameters"][0]["name"] for e in show(name)) == ["name", "side"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *[("sheet.h", "file"), ("paint\\sheet.h", "file"), ("src/plain/", "directory")],
        *[("paint", "namespace"), ("Pots", "group"), ("Getting started", "page")],
        *[("Wipeable", "concept"), ("brushes", "module"), ("Grid<int>", "class")],
        *[("Sheet::operator()", "function"), ("operator bool", "function"), ("POT_MAX", "define")],
    ],
)
def test_anything_has_a_page(show, name, kind):
    assert [entry["kind"] for entry in show(name)] == [kind]


def test_an_unclear_name_lists_candidates(crawled):
    assert "paint::Medium::dab, paint::Sheet::dab" in refusal("show", crawled(API), "dab", status=2)
    assert "Sheet, paint::Sheet?" in refusal("show", crawled(API), "Shete")


def test_the_text_and_the_markdown(crawled):
    text = run("show", crawled(API), "Medium::dab").stdout
    assert "    virtual bool dab(const Spot &at" in text and "- at (in): The spot to ink." in text
    assert "Overridden by\n  paint::Sheet::dab" in text
    markdown = run("show", crawled(API), "Medium", "--format", "markdown").stdout
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    assert "<h1>paint::Medium</h1>" in html and "<td>low</td>" in html and "<b>" not in html


def test_a_sites_text_cannot_move_the_cursor(crawled, db):
    shutil.copy(crawled(API), db)
    rows(db, "update members set brief = 'a' || char(27) || '[2J', signature = char(27)")
    for format_ in ("text", "markdown"):
        shown = run("show", db, "Sheet", "--format", format_).stdout
        assert "\x1b" not in shown and "x1b" in shown


@pytest.mark.sampled(API)
@pytest.mark.parametrize("name", SITES)
def test_every_class_and_file_can_be_shown(crawled, name):
    sql = """select min(refid) from classes where origin = 'site' and anchor is null
        union select max(refid) from files where origin = 'site'"""
    for refid in filter(None, column(crawled(name), sql)):
        assert run("show", crawled(name), refid).stdout.strip()


def test_search_takes_words_in_any_form_and_order(ask):
    [first, *_] = ask("search", "skipping", "outside", "spot")
    assert first["name"].endswith("::dab") and "Spots outside are skipped" in first["snippet"]
    assert first["signature"].endswith(("= 0", "override"))
    assert ask("search", "sheet area")[0]["name"] == "paint::Sheet::area"
    assert ask("search", "scrub(")[0]["name"] == "paint::Medium::scrub"
    assert ask("search", "whole rows")[0]["name"] == "In a hurry"


def test_deprecated(ask):
    found = {row["name"]: row["deprecated"] for row in ask("deprecated")}
    assert set(found) >= {"paint::Grid", "paint::Medium::scrub", "paint::Mix::Plus"}
    assert found["paint::Mix::Plus"] == "Use Add."


def test_undocumented(ask):
    found = {row["directory"]: row for row in ask("undocumented")}
    assert found["src/plain"]["percent_documented"] == 100
    assert 0 < found["src/paint"]["undocumented_members"] < found["src/paint"]["members"]


def test_overrides_implementations_and_usages(ask):
    [up] = ask("overrides", "Sheet::wipe()")
    assert (up["relation"], up["method"]) == ("overrides", "paint::Medium::wipe")
    assert [row["method"] for row in ask("implementations", "dab")] == ["paint::Sheet::dab"]
    uses = {(row["role"], row["member"]) for row in ask("usages", "paint::Spot")}
    assert uses >= {("holds", "paint::Sheet::hook"), ("takes", "paint::Medium::dab")}
    assert ("returns", "paint::open") in {(r["role"], r["member"]) for r in ask("usages", "Medium")}


def test_where_names_every_header(ask):
    files = [row["file"] for row in ask("where", "paint::dry")]
    assert files == ["src/paint/oven.h", "src/paint/sheet.h"]


@pytest.mark.parametrize("question", [["deprecated"], ["undocumented"], ["usages", "Sheet"]])
def test_an_old_database_says_crawl_again(old_db, question):
    answer = run("query", old_db, *question, "--site", "paint")
    assert answer.stdout == "Unknown.\n" and "crawl again" in answer.stderr
    shown = run("show", old_db, "Sheet", "--site", "paint").stdout
    assert "crawl again" in shown and "int area() const" in shown


def test_crawling_offline_fills_an_old_database_and_keeps_its_ids(old_db):
    sql = "select id, qualified_name, anchor from members"
    before, notes = rows(old_db, sql), rows(old_db, "select * from noted")
    [url] = column(old_db, "select url from sites where name = 'paint'")
    crawl(old_db, url, name="paint", offline=True)
    assert set(before) < set(rows(old_db, sql)) and rows(old_db, "select * from noted") == notes
    assert "Spots outside are skipped." in run("show", old_db, "Medium::dab", "--site=paint").stdout
    sql = "select fact, status from completeness where site = 'paint'"
    status = dict(rows(old_db, sql))
    assert status["parameters"] == "complete" and status["guides"] != "complete"
