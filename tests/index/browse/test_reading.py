"""Reading an API: documentation, search, questions and comparisons."""

import csv
import io
import re
from urllib.parse import parse_qs, urljoin, urlsplit

import httpx
import networkx as nx
import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from doxygen_to_sqlite.browse.folding import fold
from doxygen_to_sqlite.domain.graph import Digraph
from tests.browser import serving
from tests.index.browse.conftest import PAGES, needs_chromium
from tests.made_up import path_of, store_graph
from tests.support import column


@pytest.mark.slow
def test_every_link_of_every_page_of_a_site_works(several):
    client, seen, queue = several[1], set(), [f"{PAGES}/site/1"]
    for address in queue:
        response = client.get(address)
        assert response.status_code == 200, address
        if not address.startswith(PAGES) or "html" not in response.headers["content-type"]:
            continue
        page = LexborHTMLParser(response.text)
        if "(one)" not in page.css_first("title").text() and address != queue[0]:
            continue
        for link in page.css("a[href]"):
            url = urlsplit(urljoin(address, link.attributes.get("href") or ""))
            target = url.path + f"?{url.query}" * bool(url.query)
            # One of each of Datasette's own pages is enough, and one of each sort of search.
            kind = target
            if not url.path.startswith(PAGES) or "/search/" in url.path:
                kind = re.sub(r"\d+$", "", url.path) + re.sub(r"q=.*", "", url.query)[:60]
            if not url.scheme and kind not in seen:
                seen.add(kind)
                queue.append(target)
    assert {"member", "guide", "group", "namespace", "concept", "module", "compare", "ask"} <= {
        address.split("/")[4] for address in queue if address.startswith(PAGES)
    }


def test_a_class_page_is_its_documentation(get, path):
    sheet = get(path("class", "paint::Sheet"))
    assert (
        "(one)" in sheet.css_first("title").text() and "(one)" in sheet.css_first(".trail").text()
    )
    assert "template <typename F" in sheet.css_first("#functions").text()
    inherited = sheet.css_first("#inherited-from-paint-medium")
    assert "int scrub() deprecated" in inherited.text() and "weigh" not in inherited.text()
    assert path("class", "paint::Spot") in [a.attributes["href"] for a in sheet.css("a.type")]
    assert "In two" in sheet.css_first(".heading dl").text()
    prose = get(path("class", "paint::Medium")).css_first("#description")
    assert prose.css("table, pre") and "<b>this</b>" in prose.text() and not prose.css("b")


def test_a_member_has_a_page(get, path):
    dab = get(path("member", "paint::Medium::dab"))
    assert re.fullmatch(r"virtual bool dab\(.*\) = 0", dab.css_first(".whole").text())
    assert "paint::Sheet::dab" in dab.css_first("#overridden-by").text()
    assert path("member", "paint::Medium::wipe") in [
        a.attributes["href"] for a in dab.css("#description a")
    ]
    assert get(path("member", "paint::open")).css("#overloads li")
    assert "src/paint/oven.h, src/paint/sheet.h" in get(path("member", "paint::dry")).text()


def test_search_leads_to_the_thing_itself(get, path):
    def hits(text):
        return get(f"{PAGES}/search/1", q=text).css("#results tbody tr")

    assert hits("Sheet::scrub")[0].css_first("a").attributes["href"] == path(
        "member", "paint::Medium::scrub"
    )
    assert "/guide/" in hits("whole rows")[0].css_first("a").attributes["href"]
    assert [hit.css_first("a").text() for hit in hits("paint::open")] == ["paint::open (+1)"]


def test_an_instances_graph_agrees_with_its_lists(get, path):
    page = get(path("class", "geo::Box< int, 4 >"))
    drawn = {node.text() for node in page.css("#hierarchy .own text")}
    listed = {cell.text() for cell in page.css("#descendants td.class, #ancestors td.class")}
    assert drawn == listed != set() and "src/core/box.h" in page.css_first(".heading dl").text()


def test_the_overview_of_several_sites_keeps_them_apart(get):
    page = get("/-/doxygen")
    assert not page.css(".bar [role=search]") and page.css(".sizes a")
    assert all("/site/" in a.attributes["href"] for a in page.css("a[href*='all=']"))


def test_a_question_says_what_the_command_says(get):
    assert (
        "did you mean"
        in get("/several/ask-why", source="bse.h", target="box.h", site="geo")
        .css_first(".error")
        .text()
    )
    assert "(geo)" in get("/several/ask-cycles", site="CPP").css_first("title").text()
    assert (
        "unknown"
        in get("/several/ask-includes", file="vector", site="geo").css_first("#answer h2").text()
    )
    chain = get("/several/ask-why", source="main.cpp", target="base.h", site="geo")
    assert all("/file/" in a.attributes["href"] for a in chain.css("#answer td a")) and chain.css(
        "td a"
    )


def test_exclude_takes_commas(several):
    asked = {"site": "geo", "exclude": "core/*, net/*", "_shape": "array"}
    files = [
        row["file"]
        for row in several[1].get("/several/ask-heavy-headers.json", params=asked).json()
    ]
    assert not [file for file in files if "core/" in file or "net/" in file]


@pytest.mark.slow
def test_a_questions_csv_is_a_whole_download(db):
    with serving(store_graph(db, nx.DiGraph((n, 0) for n in range(1, 1201)))) as origin:
        response = httpx.get(f"{origin}/test/ask-included-by.csv", params={"file": path_of(0)})
    assert "attachment" in response.headers["content-disposition"]
    assert len(list(csv.DictReader(io.StringIO(response.text)))) == 1200


def test_the_compare_page_filters_by_verdict(get):
    [change] = get(f"{PAGES}/compare/1", new=2, verdict="source").css("#changes > li")
    assert "paint::Medium::scrub" in change.text() and len(change.css(".sides > div")) == 2
    assert len(get(f"{PAGES}/compare/1", new=2).css("#changes > li")) == 2


def test_rows_lead_to_our_pages_and_a_lost_visitor_can_search(get, several):
    assert get("/several/classes/1").css(f"a[href='{PAGES}/class/1']")
    lost = several[1].get(f"{PAGES}/class/999999")
    assert lost.status_code == 404 and f'action="{PAGES}/search/1"' in lost.text


def test_the_matrixs_sql_is_the_matrix_and_a_cycle_has_its_cut(get):
    page = get(f"{PAGES}/matrix/3")
    counts = get(page.css_first("section header a").attributes["href"]).css("td.col-includes")
    assert sorted(c.text() for c in counts) == sorted(a.text() for a in page.css(".matrix td a"))
    assert get(f"{PAGES}/site/3").css("#cheapest-cuts td a")


def test_no_sql_has_a_backslash_which_datasettes_formatter_breaks(get, several):
    [file] = column(several[0], "select min(id) from files where name = 'base.h'")
    link = get(f"{PAGES}/file/{file}").css_first("#included-by-in-all header a")
    assert "\\" not in parse_qs(urlsplit(link.attributes["href"]).query)["sql"][0]


def test_opening_a_fold_folds_nothing_else_away():
    graph = nx.balanced_tree(4, 3, nx.DiGraph)
    graph.add_edges_from((f"{n}", f"{n}.") for n in range(30))
    graph.add_edges_from((0, f"{n}") for n in range(30))
    before, after = (
        fold(0, Digraph(graph, graph.edges), 99, 36, clicks) for clicks in ({}, {0: 1})
    )
    assert before.parents.keys() < after.parents.keys()


@pytest.mark.slow
@needs_chromium
def test_the_filter_suggestions_and_a_tables_note(tab, path):
    tab.goto(path("class", "paint::Sheet"))
    tab.get_by_label("Filter the lists").fill("scrub")
    expect(tab.locator(".members > li:visible")).to_have_count(1)
    tab.get_by_label("Search").press_sequentially("awkw")
    expect(tab.locator("#suggestions option")).to_have_text(["paint::Sheet::awkward"])
    tab.goto("/several/cycles")
    expect(tab.locator("#gaps")).to_contain_text("shop does not publish includes")


@pytest.mark.slow
@needs_chromium
def test_the_matrix_opens_in_view_and_closes_on_a_phone(tab):
    tab.set_viewport_size({"width": 360, "height": 500})
    tab.goto(f"{PAGES}/matrix/3")
    count = tab.locator(".matrix tbody tr").count()
    tab.get_by_label("Open core").click()
    expect(tab.locator(":target")).to_be_in_viewport()
    names = tab.locator(".matrix tbody th a:not([aria-label])").all_inner_texts()
    places = [place for place, name in enumerate(names) if name.startswith("core")]
    assert places == list(range(places[0], places[-1] + 1))
    tab.locator(".tall").evaluate("box => box.scrollLeft = 999")
    expect(tab.locator(":target")).to_be_in_viewport(ratio=0.9)
    tab.get_by_label("Close src/core", exact=True).click()
    expect(tab.locator(".matrix tbody tr")).to_have_count(count)
