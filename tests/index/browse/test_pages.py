import asyncio
import json
import re
import shutil
import socket
import subprocess
import sys
import xml.etree.ElementTree as ET
from urllib.parse import urljoin

import httpx
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from doxygen_to_sqlite.analysis.questions.catalog import questions
from doxygen_to_sqlite.browse import layout
from doxygen_to_sqlite.browse.folding import fold
from doxygen_to_sqlite.domain.graph import Digraph
from tests.browser import running, serving
from tests.made_up import path_of, store_graph
from tests.support import CPP, SMALL, column, crawl, refusal, rows

TABLES = "/my+site~2Ev2"


def dom(response):
    assert response.status_code == 200, response.url
    return LexborHTMLParser(response.text)


def test_every_link_on_each_kind_of_page_works(client, address):
    pages = [
        "/",
        address("class", "geo::Holder"),
        address("class", "geo::Box< int, 4 >"),
        address("file", "base.h"),
    ]
    pages += [
        address("file", "vector"),
        address("directory", "net"),
        f"/-/doxygen{TABLES}/matrix/1",
        f"/-/doxygen{TABLES}/search/1?q=tensor",
    ]
    links = set()
    for path in pages:
        response = client.get(path)
        links |= {
            urljoin(str(response.url), a.attributes["href"]).partition("#")[0]
            for a in dom(response).css("a[href]:not([rel])")
            if a.attributes.get("href")
        }
    one_of_each = {
        re.sub(r"/\d+$", "", link): link
        for link in sorted(links)
        if link.startswith(str(client.base_url))
    }
    assert len(one_of_each) > 50
    assert [link for link in one_of_each.values() if client.get(link).status_code != 200] == []


def test_the_sql_behind_a_list_gives_its_rows(client, address):
    page = dom(client.get(address("directory", "core")))
    for slug in ("directories", "used-by", "files"):
        table = dom(client.get(page.css_first(f"#{slug} header a").attributes["href"]))
        assert len(table.css("table tbody tr")) == len(page.css(f"#{slug} tbody tr")) > 0


def test_a_cycle_links_each_of_its_members(db):
    with serving(store_graph(db, nx.cycle_graph(6, nx.DiGraph))) as origin:
        cycle = dom(httpx.get(f"{origin}/-/doxygen")).css_first("#cycles tbody tr")
    assert {a.text() for a in cycle.css("details a")} == set(map(path_of, range(6)))


def test_namesakes_in_a_graph_show_their_directories(client, address):
    page = dom(client.get(address("file", "main.cpp"), params={"depth": 9}))
    assert {"core/util.h", "net/util.h", "box.h"} <= {t.text() for t in page.css("#graph text")}


def test_a_file_in_search_results_has_no_unknown_file(client):
    page = dom(client.get(f"/-/doxygen{TABLES}/search/1?q=socket"))
    assert "src/net/socket.h" in [cell.text() for cell in page.css("td.name")]
    assert not page.css("#results .unknown")


def test_only_http_links_are_taken_from_a_site(client, address):
    assert (
        'href="https://docs.example/canvas.html"'
        in client.get(address("class", "geo::Canvas")).text
    )
    assert "javascript:" not in client.get(address("class", "geo::Screen*")).text


def test_a_graph_downloads_as_svg(client, address):
    response = client.get(address("class", "geo::Holder"), params={"download": "neighbours"})
    assert "geo::Diamond" in [
        text.text for text in ET.fromstring(response.content).iterfind(".//{*}text")
    ]


@pytest.mark.parametrize("path", ["includes/1?target=x", "nothing/1"])
def test_a_page_that_does_not_exist(client, path):
    assert client.get(f"/-/doxygen{TABLES}/{path}").status_code == 404


def test_tables_have_labels_links_search_and_questions(client):
    assert "geo::Diamond" in [
        a.text() for a in dom(client.get(f"{TABLES}/inheritance")).css("td a")
    ]
    for table, text, count in (
        ("classes", "tensor", 2),
        ("files", "leaves", 1),
        ("members", "clamp", 1),
    ):
        assert len(client.get(f"{TABLES}/{table}.json?_search={text}&_shape=array").json()) == count
    found = client.get(f"{TABLES}/ask-ancestors.json?class=Overlay&site=&_shape=array").json()
    assert [row["class"] for row in found] == ["geo::Layer", "geo::Canvas"]
    listed = client.get(f"{TABLES}").text
    assert all(
        f"ask-{name}" in listed or client.get(f"{TABLES}/ask-{name}").is_success
        for name in questions()
    )


def test_datasettes_own_errors_are_answered(client):
    assert client.get(TABLES, params={"sql": "delete from sites"}).status_code == 400
    assert client.get("/no/such/thing/at/all").status_code == 404


@pytest.mark.slow
def test_it_stays_open_during_a_crawl_and_unknown_shows_as_unknown(site, db):
    with serving(crawl(db, site(SMALL), name="latest")) as origin:
        assert "c 1.0" in httpx.get(f"{origin}/-/doxygen").text
        crawl(db, site("cpp-1.18.0-defaults"), name="latest", force=True)
        [holder] = column(db, "select id from classes where name = 'geo::Holder'")
        section = dom(httpx.get(f"{origin}/-/doxygen/test/class/{holder}")).css_first("#has").text()
    assert "unknown" in section and "does not publish collaborations" in section


@pytest.mark.slow
def test_plain_datasette_works_and_leaves_other_databases_alone(crawled, tmp_path):
    other, private = tmp_path / "other.db", shutil.copy(crawled(SMALL), tmp_path / "private.db")
    rows(other, "create table classes (name, title)")
    (tmp_path / "config.json").write_text(json.dumps({"databases": {"private": {"allow": False}}}))
    command = [sys.executable, "-m", "datasette", crawled(CPP), other, private, "-p", 0]
    with running(*command, "-m", tmp_path / "config.json") as origin:
        assert [h.text().split()[0] for h in dom(httpx.get(f"{origin}/-/doxygen")).css("h1")] == [
            "cpp"
        ]
        assert httpx.get(f"{origin}/").status_code == 200
        assert (
            "ask-" not in httpx.get(f"{origin}/other").text
            and "ask-" in httpx.get(f"{origin}/site").text
        )
        for name in ("other", "private"):
            assert httpx.get(f"{origin}/-/doxygen/{name}/class/1").status_code == 404


@pytest.mark.slow
def test_a_dense_graph_is_folded_by_edges_too(db):
    with serving(store_graph(db, nx.complete_graph(60, nx.DiGraph))) as origin:
        page = dom(httpx.get(f"{origin}/-/doxygen/test/file/1", timeout=60))
    assert len(page.css("#graph .edge")) < 60
    assert any("more arrows" in node.text() for node in page.css("#graph .fold"))


@given(
    st.integers(0, 400),
    st.integers(0, 99),
    st.integers(1, 5),
    st.dictionaries(st.integers(0, 199), st.integers(1, 9)),
)
def test_folds_count_exactly_what_is_hidden(edges, seed, depth, clicks):
    graph = nx.gnm_random_graph(200, edges, seed=seed, directed=True)
    graph.add_edges_from((0, n) for n in range(1, 2 * seed))
    branches = fold(0, Digraph(graph, graph.edges), depth, 15, clicks)
    assert len(branches.parents) + sum(branches.folds.values()) == len(nx.descendants(graph, 0))
    assert all(graph.has_edge(parent, child) for child, parent in branches.parents.items())


def test_a_slow_layout_is_ended(monkeypatch):
    monkeypatch.setattr(layout, "_SECONDS", 0.001)
    assert asyncio.run(layout.lay_out("digraph { slow }")) is None


def test_serve_names_what_is_wrong(crawled, db, monkeypatch):
    assert "does not exist" in refusal("serve", db)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal("serve", crawled(SMALL), "--port", taken.getsockname()[1])
    monkeypatch.delitem(sys.modules, "doxygen_to_sqlite.browse.server")
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert "pip install '.[browse]'" in refusal("serve", crawled(SMALL))


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["C#", "a%20b", "what?"])
def test_serve_takes_any_path(crawled, tmp_path, folder):
    (tmp_path / "top" / folder).mkdir(parents=True)
    db = shutil.copy(crawled(SMALL), tmp_path / "top" / folder / "x.db")
    with serving(db) as origin:
        assert "c 1.0" in httpx.get(f"{origin}/-/doxygen").text
        assert "ring" in httpx.get(f"{origin}/x/classes").text
    assert [path.name for path in (tmp_path / "top").rglob("*")] == [folder, "x.db"]


@pytest.mark.slow
def test_serve_follows_a_database_that_is_made_anew(site, db):
    with serving(crawl(db, site(SMALL))) as origin:
        assert "ring" in httpx.get(f"{origin}/test/classes").text
        db.unlink()
        assert httpx.get(f"{origin}/-/doxygen").status_code == 503
        crawl(db, site("java-1.18.0-svg"))
        for path in ("/test/classes", "/-/doxygen"):
            assert "Animal" in httpx.get(origin + path).text


@pytest.mark.slow
def test_a_question_is_denied_with_its_tables(crawled, tmp_path):
    databases = [shutil.copy(crawled(SMALL), tmp_path / f"{name}.db") for name in ("open", "shut")]
    denied = {"databases": {"shut": {"tables": {"members": {"allow": False}}}}}
    (tmp_path / "config.json").write_text(json.dumps(denied))
    with running(
        sys.executable, "-m", "datasette", *databases, "-p", 0, "-m", tmp_path / "config.json"
    ) as origin:
        answers = [
            httpx.get(f"{origin}/{db.stem}/ask-search.json?text=ring_put&site=") for db in databases
        ]
        assert "ask-search" not in httpx.get(f"{origin}/shut").text
    assert "ring.h" in answers[0].text and answers[1].status_code in (403, 404)


def test_a_questions_page_agrees_with_its_csv(client):
    asked = {"site": "", "exclude": "*.[hc],[dm]*"}
    for name in ("cycles", "dependencies", "cuts"):
        page = dom(client.get(f"{TABLES}/ask-{name}", params=asked))
        lines = client.get(f"{TABLES}/ask-{name}.csv", params=asked).text.splitlines()
        assert len(page.css("table.list tbody tr")) == len(lines) - 1, name
    assert "socket.h" in dom(client.get(f"{TABLES}/ask-cycles")).css_first("td.code div").text()
    assert client.get(f"{TABLES}/ask-why.csv?source=app&target=util.h").status_code == 400
    assert client.get(f"{TABLES}/ask-cycles", params={"exclude": '["dmlc'}).status_code == 200


@pytest.mark.slow
def test_plain_datasette_serves_an_older_format_as_a_migrated_copy(old_db):
    before, address = old_db.read_bytes(), "/old/ask-descendants.json?class=Medium&site=paint"
    shown = subprocess.check_output([sys.executable, "-m", "datasette", old_db, "--get", address])
    assert b"paint::Sheet" in shown and old_db.read_bytes() == before
