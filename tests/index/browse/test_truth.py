"""A page says what the tables and its downloads say, and its links reach the very thing."""

import csv
import io
import re
import shutil

import httpx
import networkx as nx
import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from doxygen_to_sqlite.analysis.questions.catalog import all_questions
from tests.browser import chromium, serving
from tests.index.browse.conftest import PAGES, needs_chromium
from tests.made_up import store_graph
from tests.support import API, CPP, column, crawl, rows, run

ARGUMENTS = {
    "file": "base.h",
    "source": "main.cpp",
    "target": "base.h",
    "class": "geo::Left",
    "name": "geo::Left",
    "type": "geo::Left",
    "method": "paint::Medium::dab",
    "text": "socket",
}


def hrefs(node, selector="a"):
    return [link.attributes.get("href") for link in node.css(selector)]


def words(text):
    return re.findall(r"\w+", text)


def downloaded(several, question, **asked):
    response = several[1].get(f"/several/ask-{question}.csv", params=asked)
    assert response.status_code == 200, response.text
    return list(csv.reader(io.StringIO(response.text)))


@pytest.mark.parametrize("name", all_questions())
def test_a_questions_page_has_the_cells_of_its_csv(several, get, name):
    arguments = all_questions()[name].arguments
    site = "one" if "method" in arguments or name == "deprecated" else "geo"
    asked = {argument: ARGUMENTS[argument] for argument in arguments} | {"site": site}
    columns, *expected = downloaded(several, name, **asked)
    answer = get(f"/several/ask-{name}", all="answer", **asked).css_first("#answer")
    headings = [heading.text(strip=True).lower() for heading in answer.css("thead th")]
    for line, values in zip(answer.css("tbody tr"), expected, strict=True):
        cells = dict(zip(headings, line.css("td"), strict=True))
        for name, value in zip(columns, values, strict=True):
            cell = cells.get(name.removeprefix("is_").replace("_", " "))
            shown = words(cell.text(separator=" ")) if cell else []  # an empty column is left out
            if name.startswith("is_") and value:
                value = "yes" if value in ("1", "True") else "no"
            elif name == "members" and shown[:1] == ["all"]:
                shown = shown[2:]
            elif not value and shown == ["unknown"]:
                continue
            assert shown == words(re.sub(r"\]\(.*?\)", "", value)), name


@pytest.mark.parametrize("glob", ["*.[hc]", "[bm]*", '["dmlc', '["*.h"]'])
def test_a_glob_with_brackets_excludes_the_same_from_both(several, get, glob):
    asked = {"site": "geo", "exclude": glob}
    shown = [c.text() for c in get("/several/ask-heavy-headers", **asked).css("#answer td.file")]
    _, *kept = downloaded(several, "heavy-headers", **asked)
    assert shown == [row[0] for row in kept]
    assert ("src/core/base.h" in shown) == (glob == '["dmlc')


def test_a_download_refuses_what_the_page_refuses(several):
    for source, status in (("nosuch.h", 404), ("util.h", 400), ("", 400)):
        asked = {"source": source, "target": "base.h", "site": "geo"}
        assert several[1].get("/several/ask-why.csv", params=asked).status_code == status


def test_cuts_download_in_both_forms(several):
    columns, *cuts = downloaded(several, "cuts", site="geo")
    records = several[1].get("/several/ask-cuts.json", params={"site": "geo"}).json()
    assert [list(record) for record in records] == [columns] * len(cuts) != []


def test_each_overload_leads_to_its_own_page(several, get):
    sql = "select id from members where qualified_name = 'paint::open' and site_id = 1"
    expected = {f"{PAGES}/member/{id_}" for id_ in column(several[0], sql)}
    page = get("/several/ask-where", name="paint::open", site="one")
    assert set(hrefs(page, "#answer td.name a")) == expected and len(expected) == 2


@pytest.mark.slow
def test_a_cycles_mark_in_the_matrix_leads_to_its_cuts(db):
    with serving(store_graph(db, nx.cycle_graph(4, nx.DiGraph))) as origin:
        matrix = LexborHTMLParser(httpx.get(f"{origin}/-/doxygen/test/matrix/1").text)
        [href] = set(hrefs(matrix, "a[aria-label^='How to break']"))
        assert len(matrix.css(f"{href} tbody tr")) == 1


def test_unknown_includes_are_null(several):
    sql = """select includes, pulls_in, included_by > 0 from file_metrics m
        join files f on f.id = m.file_id where f.name = 'vector' and f.site_id = 3"""
    assert rows(several[0], sql) == [(None, None, 1)]


def test_a_directory_has_the_sites_own_counts(several, get):
    [(directory, count)] = rows(
        several[0],
        """select a.id, e.count from directory_edges e join directories a on a.id = e.source_id
        join directories b on b.id = e.target_id
        where e.site_id = 3 and a.name = 'net' and b.name = 'core'""",
    )
    page = get(f"{PAGES}/directory/{directory}")
    [line] = (
        line
        for line in page.css("#published-counts tbody tr")
        if [cell.text() for cell in line.css("td")[:2]] == ["src/net", "src/core"]
    )
    assert line.css_first("td.published").text() == str(count)
    behind = get(line.css_first("td.published a").attributes["href"]).css("#includes tbody tr")
    assert str(len(behind)) == line.css_first("td.counted").text() == str(count)
    assert page.css("#published-graph svg")


def test_compare_opens_the_upgrade_from_either_end_and_filters(get):
    assert "From one to two" in get(f"{PAGES}/compare/2").css_first("h1").text()
    assert "downgrade" in get(f"{PAGES}/compare/2", new=1).css_first(".heading").text()
    [change] = get(f"{PAGES}/compare/1", new=2, text="SCRUB", verdict="source").css("#changes > li")
    assert "/member/" in hrefs(change, "a.declaration[href]")[0]
    assert not get(f"{PAGES}/compare/1", new=2, text="nosuch").css("#changes > li")
    assert not get(f"{PAGES}/compare/1", new=2, header="nosuch.h").css("#changes > li")


def test_a_members_history_and_a_name_that_only_another_release_has(get, path):
    history = get(path("member", "paint::Medium::scrub")).css_first("#history").text()
    assert "present" in history and "removed" in history
    assert "but geo has" in get(f"{PAGES}/search/1", q="Diamond").css_first("main").text()


def test_names_in_views_and_in_sql_results_lead_to_our_pages(get, path):
    left = path("class", "geo::Left")
    assert left in hrefs(get("/several/class_list", site="geo"), "td a")
    assert left in hrefs(get("/several", sql="select 'geo::Left' as class"), "td a")


@pytest.mark.slow
def test_links_lead_to_a_site_on_http_and_across_sites(serve, site, db, tmp_path):
    for name, fixture in (("other", CPP), ("app", "plugin-1.13.2-tagfile")):
        shutil.copytree(site(fixture), tmp_path / "both" / name)
    root = serve(tmp_path / "both").tree
    for name in ("other", "app"):
        crawl(db, root + name, name=name)
    [(own, url)] = rows(db, "select min(id), url from classes where site_id = 1 and url not null")
    derived = column(db, "select id from classes where site_id = 2 and origin = 'site'")
    foreign = column(db, "select id from classes where site_id = 1")
    with serving(db) as origin:
        served, *pages = (
            LexborHTMLParser(httpx.get(f"{origin}/-/doxygen/test/class/{id_}").text)
            for id_ in (own, *derived)
        )
    assert url in hrefs(served, "a[href]") and httpx.get(url).status_code == 200
    linked = {href for page in pages for href in hrefs(page, "a[href]")}
    assert linked & {f"/-/doxygen/test/class/{id_}" for id_ in foreign}


@pytest.mark.parametrize("table", ["concepts", "modules"])
def test_a_concept_and_a_module_have_a_page(several, get, table):
    [(id_, name)] = rows(several[0], f"select min(id), name from {table}")
    assert name in get(f"{PAGES}/{table[:-1]}/{id_}").css_first("h1").text()


@pytest.mark.slow
@needs_chromium
def test_the_filter_hides_rows_of_tables_and_holds_after_back(tab, path):
    tab.goto(path("class", "geo::many::Trunk"))
    shown = tab.locator("#descendants tbody tr:visible")
    name = shown.last.locator("a").first.inner_text()
    tab.get_by_label("Filter the lists").fill(name)
    expect(tab.locator("#filter + small")).to_contain_text(" of ")
    count = shown.count()
    assert 0 < count < tab.locator("#descendants tbody tr").count()
    shown.last.locator("a").first.click()
    tab.go_back()
    expect(tab.get_by_label("Filter the lists")).to_have_value(name)
    expect(shown).to_have_count(count)


@pytest.mark.slow
@needs_chromium
def test_a_questions_form_keeps_the_site_and_names_an_empty_field(tab):
    tab.goto("/several/ask-why")
    tab.locator("select[name=site]").select_option("geo")
    tab.get_by_role("button", name="Ask").click()
    expect(tab.get_by_role("alert")).to_have_text("Give the source and the target.")
    expect(tab.locator("select[name=site]")).to_have_value("geo")


@pytest.mark.slow
@needs_chromium
def test_a_guide_has_its_picture_its_formula_and_its_sections(built, db):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="7"/>'
    text = (
        "/** @page firing Firing\n See @ref cool first.\n\n"
        " ![pin](p.svg)\n\n @f$x^2@f$ m<sup>3</sup>\n"
        + "\n A long wait.\n" * 60
        + " @section cool Cooling\n Wait. */"
    )
    crawl(db, built({"a.h": text, "p.svg": picture}, "IMAGE_PATH=. USE_MATHJAX=YES"))
    [guide] = column(db, "select id from guides where title = 'Firing'")
    with serving(db) as origin, chromium() as browser:
        tab = browser.new_page()
        tab.goto(f"{origin}/-/doxygen/test/guide/{guide}")
        assert tab.locator("main img").evaluate("image => image.naturalWidth") == 9
        expect(tab.locator("math msup")).to_be_visible()
        expect(tab.locator("sup")).to_have_text("3")
        tab.get_by_role("link", name="Cooling").first.click()
        expect(tab.get_by_role("heading", name="Cooling")).to_be_in_viewport()


@pytest.mark.slow
@needs_chromium
def test_a_rows_page_leads_to_ours(tab):
    tab.goto("/several/classes/1")
    tab.get_by_role("link", name="Its page").click()
    expect(tab).to_have_url(re.compile(f"{PAGES}/class/1$"))


@pytest.mark.slow
def test_a_page_has_the_events_that_the_command_gives(built, db):
    old = """struct B { void move(int x, int y); };
        struct C : B { void f(int a); void g(int); enum { Key }; int type;
        static void s(int n); };"""
    new = """struct B { void move(B by); };
        struct C : B { void f(int a); void f(char *b); void g(long); struct Key {}; void h();
        static void s(int count); };"""
    for version, header in ((1, old), (2, new)):
        options = f"PROJECT_NAME=lib PROJECT_NUMBER={version}.0 EXTRACT_ALL=YES"
        crawl(db, built({"c.h": header}, options, f"v{version}"), name=f"v{version}")
    sql = """select 'member', id, qualified_name from members where name > 'A'
        union all select 'class', id, name from classes"""
    events = {}
    with serving(db) as origin:
        for kind, id_, name in rows(db, sql):
            page = LexborHTMLParser(httpx.get(f"{origin}/-/doxygen/test/{kind}/{id_}").text)
            shown = [cell.text() for cell in page.css("#history td:last-child")]
            if name not in events:
                events[name] = re.findall(r"\(v\d\): (.*)", run("history", db, name).stdout)
            assert len([text for text in shown if ": " in text]) == len(events[name])
            assert all(any(text.startswith(event) for text in shown) for event in events[name])
        compare = httpx.get(f"{origin}/-/doxygen/test/compare/1", params={"text": "C"}).text
    assert events["C::type"] == ["present", "removed (source)"]
    assert events["C::Key"] == ["present", "changed (source; an enumerator became a struct)"]
    assert events["C::h"] == ["added (compatible)"] and events["C::s"] == ["present"]
    assert events["C::f"] == ["present", "changed (compatible; 1 overload added)"]
    assert events["C"][-1] == "changed (source; 1 member from B: move)"
    assert "B::move" in LexborHTMLParser(compare).css_first("#changes").text()


def test_compare_does_not_choose_another_project(get):
    page = get(f"{PAGES}/compare/4")
    assert "no other release" in page.css_first(".brief").text() and page.css("select[name=new]")


def test_json_obeys_the_depth(several):
    response = several[1].get("/several/ask-coupling.json", params={"site": "geo", "depth": 1})
    assert [row["directory"] for row in response.json()] == ["src"]


def test_a_class_of_a_structure_only_site_says_that_its_members_are_unknown(site, db):
    crawl(db, site(API), structure_only=True)
    [class_id] = column(db, "select id from classes where name = 'paint::Medium'")
    with serving(db) as origin:
        page = httpx.get(f"{origin}/-/doxygen/test/class/{class_id}", timeout=60)
    text = LexborHTMLParser(page.text).body.text()
    assert "Nothing is known of members" in text and "--no-structure-only" in text
