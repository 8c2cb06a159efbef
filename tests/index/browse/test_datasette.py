"""Checks what Datasette's own pages say of our tables, with the plugin and without it."""

import csv
import io
import json
import shutil
import sys
from importlib.metadata import version

import httpx
import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from doxygen_to_sqlite.store.schema import descriptions
from tests.browser import running, serving
from tests.index.browse.conftest import needs_chromium
from tests.support import CPP, SMALL, column, crawl, edit, refusal, rows, run, start

STOCK = """from datasette.plugins import pm; pm.unregister(name='doxygen')
from datasette.cli import cli; cli()"""
LEADING = ["file_list", "class_list", "member_list", "class_bases", "class_ancestors"]


@pytest.fixture(scope="module")
def releases(site, tmp_path_factory):
    """Two releases, of which the newer was crawled first and has one base fewer."""
    db = tmp_path_factory.mktemp("releases") / "two.db"
    crawl(crawl(db, site(CPP), name="v2"), site(CPP), name="v1")
    rows(db, "update sites set version = substr(name, 2) || '.0'")
    leaf = "select id from classes where name = 'geo::many::Leaf07' and site_id = 1"
    rows(db, f"delete from inheritance where derived_id = ({leaf})")
    run("rename", db, "v1", "old")
    with serving(db) as origin, httpx.Client(base_url=origin, follow_redirects=True) as client:
        yield db, client


def check_that_it_explains_itself(client, name):
    page = LexborHTMLParser(client.get(f"/{name}").text)
    links = [a.text() for a in page.css("section.content a")]
    assert [text for text in links if text in descriptions()][:5] == LEADING
    assert not [text for text in links if text.startswith(("_", "sqlite_"))]
    assert client.get(page.css_first("dd a").attributes["href"]).status_code == 200
    text = client.get(f"/{name}/directory_edges").text
    assert "Do not sum these counts" in text and "the number on the arrow" in text
    assert "--calls" in client.get(f"/{name}/calls").text
    assert "shows inheritance only in part" in client.get(f"/{name}/class_ancestors").text


def test_every_public_table_view_and_column_is_described(crawled):
    sql = """select name from sqlite_master where type in ('table', 'view')
        and name not glob '_*' and name not glob '*_fts*' and name not glob 'sqlite_*'"""
    assert sorted(descriptions()) == sorted(column(crawled(SMALL), sql))
    for name, described in descriptions().items():
        assert described.text.startswith("One row for"), name
        assert all(described.columns.values()) and "key" not in described.columns


def test_the_plugin_explains_the_tables_and_hides_keys(releases):
    check_that_it_explains_itself(releases[1], "two")
    table = LexborHTMLParser(releases[1].get("/two/classes").text)
    assert table.css("th.col-name") and not table.css(".col-key")
    assert "key" in releases[1].get("/two/classes.json?_shape=array").json()[0]


@pytest.mark.slow
def test_stock_datasette_does_too_with_the_export(releases, tmp_path):
    db, file = shutil.copy(releases[0], tmp_path / "my lib.v2.db"), tmp_path / "metadata.json"
    for _ in range(2):
        run("export", db, "--format", "datasette", "-o", file)
    config = ("-c", file) if version("datasette") >= "1" else ()
    with (
        running(sys.executable, "-c", STOCK, db, "-m", file, *config, "-p", 0) as origin,
        httpx.Client(base_url=origin, follow_redirects=True) as client,
    ):
        assert client.get("/-/doxygen").status_code == 404
        check_that_it_explains_itself(client, "my+lib~2Ev2")
        canned = client.get("/my+lib~2Ev2/ask-hierarchies.json?_shape=array").json()
    assert canned == json.loads(run("query", db, "hierarchies", "--json").stdout)
    edit(file, "One row", "A row")
    assert "edited" in refusal("export", db, "--format", "datasette", "-o", file)


def test_the_page_the_csv_and_the_json_answer_for_the_newest(releases):
    db, client = releases
    newest, older = (
        json.loads(run("query", db, "hierarchies", "--json", "--site", site).stdout)
        for site in ("v2", "old")
    )
    whole = client.get("/two/ask-hierarchies.json?_shape=objects").json()
    assert whole["rows"] == newest != older and whole["site"] == "v2"
    assert whole["completeness"] == "partial" and "only in part" in " ".join(whole["notes"])
    download = client.get("/two/ask-hierarchies.csv")
    counts = [row["descendants"] for row in csv.DictReader(io.StringIO(download.text))]
    page = LexborHTMLParser(client.get("/two/ask-hierarchies").text)
    assert counts == [str(row["descendants"]) for row in newest]
    assert counts == [cell.text() for cell in page.css("td.descendants")]
    assert download.headers["x-doxygen-site"] == "v2" and "Using v2, the newest" in page.text()


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("included-by.json?file=core/bsae.h&site=geo", 404, "did you mean src/core/base.h"),
        ("included-by.json?file=util.h&site=geo&_shape=array", 400, "ambiguous"),
        ("hierarchies.json?site=nosuch", 404, "no site matches"),
        ("dependencies.json?site=shop", 400, "does not publish includes"),
    ],
)
def test_json_refuses_what_the_command_refuses(several, address, status, said):
    response = several[1].get(f"/several/ask-{address}")
    assert response.status_code == status and said in response.json()["error"]


def test_a_value_is_linked_only_as_what_its_column_holds(get):
    sql = "select 'vector' as name, 'vector' as type, 'vector' as class, 'vector' as included"
    page = get("/several", sql=f"{sql}, 'geo' as site")
    assert [bool(cell.css("a")) for cell in page.css("tbody td")][:4] == [False] * 3 + [True]


@pytest.mark.slow
@needs_chromium
def test_download_csv_takes_what_was_just_typed(tab):
    tab.goto("/several/ask-included-by?site=geo&file=box.h")
    expect(tab.locator("#answer")).to_contain_text("frame.h")
    tab.get_by_label("File").fill("frame.h")
    with tab.expect_download() as download:
        tab.get_by_text("Download CSV").click()
    text = download.value.path().read_text()
    assert "socket.h" in text and "frame.h" not in text


@pytest.mark.parametrize(("host", "status"), [("localhost:1", 200), ("rebound.example", 403)])
def test_serve_answers_only_to_this_machines_names(releases, host, status):
    assert releases[1].get("/two.json", headers={"host": host}).status_code == status


def test_serve_warns_when_others_can_reach_it(crawled):
    with start("serve", crawled(SMALL), "--host", "0.0.0.0", "--port", 0) as process:
        try:
            assert "anyone who can reach" in process.stderr.readline()
            assert "http://127.0.0.1:" in process.stdout.readline()
        finally:
            process.kill()
