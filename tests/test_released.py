"""What a release offered keeps working. `released.toml` is only ever added to."""

import inspect
import json
import tomllib

import click
import httpx
import pytest

import doxygen_to_sqlite as api
from doxygen_to_sqlite.cli import main
from tests.browser import serving
from tests.support import CPP, ROOT, SMALL, column, crawl, run

RELEASED = tomllib.loads((ROOT / "tests/released.toml").read_text())
DIFF_KEYS = """old new classes moved_classes files members bases includes directory_counts
new_cycles notes"""
ROUTES = (
    """site/1 search/1?q=base class/1 file/1?depth=3 directory/1 matrix/1 includes/1?target=2"""
)


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_commands_and_flags(name):
    offered, parameters = RELEASED["commands"][name], main.commands[name].params
    assert [p.name for p in parameters if isinstance(p, click.Argument)] == offered["arguments"]
    flags = {flag: p for p in parameters if isinstance(p, click.Option) for flag in p.opts}
    for flag, *choices in map(str.split, offered["flags"]):
        assert set(choices) <= set(getattr(flags[flag].type, "choices", ())), flag
    assert {flag for flag, p in flags.items() if p.required} <= {"--format"}


@pytest.mark.parametrize("name", RELEASED["tables"])
def test_tables_and_views_keep_their_columns_in_order(crawled, name):
    offered = RELEASED["tables"][name].split()
    assert (
        column(crawled(SMALL), "select name from pragma_table_info(?)", name)[: len(offered)]
        == offered
    )


@pytest.mark.parametrize("name", RELEASED["questions"])
def test_the_keys_of_each_answer(crawled, name):
    offered = RELEASED["questions"][name]
    [first, *_] = json.loads(run("query", crawled(CPP), name, *offered["example"], "--json").stdout)
    assert list(first)[: len(offered["keys"].split())] == offered["keys"].split()


def test_the_keys_of_report(crawled):
    report = json.loads(run("report", crawled(CPP), "--format", "json").stdout)
    for section, keys in RELEASED["report"].items():
        assert set(keys.split()) <= set(
            report[section] if section == "site" else report[section][0]
        )
    assert isinstance(report["notes"], dict)


def test_the_keys_of_diff(site, db):
    crawl(crawl(db, site(SMALL), name="a"), site(CPP), name="b")
    found = json.loads(run("diff", db, "a", "b", "--format", "json").stdout)
    assert set(DIFF_KEYS.split()) <= set(found)
    assert list(found["classes"][0])[:3] == ["change", "name", "detail"]


@pytest.mark.slow
@pytest.mark.parametrize("which", ["new", "old"])
def test_routes_and_canned_queries(crawled, old_db, which):
    db = crawled(CPP) if which == "new" else old_db
    before = db.read_bytes()
    with serving(db) as origin, httpx.Client(base_url=origin, timeout=60) as client:
        assert client.get("/").headers["location"] == "/-/doxygen"
        assert f"/-/doxygen/{db.stem}/" in client.get("/-/doxygen").text
        for route in ROUTES.split():
            assert client.get(f"/-/doxygen/{db.stem}/{route}").status_code == 200, route
        for name, offered in RELEASED["questions"].items():
            values = dict(
                zip(offered["parameters"].split(), [*offered["example"], "", ""], strict=False)
            )
            answer = client.get(f"/{db.stem}/ask-{name}.json", params=values | {"_shape": "array"})
            # The examples are of another library than the old database has.
            assert answer.status_code == 200 or (which == "old" and answer.json()["error"]), name
            if which == "new":
                assert set(offered["keys"].split()) <= set(answer.json()[0]), name
    assert db.read_bytes() == before


def test_the_python_api(site, db):
    def signature(function):
        return [
            (p.name, p.kind.name[0], p.default)
            for p in inspect.signature(function).parameters.values()
        ]

    required = inspect.Parameter.empty
    assert signature(api.crawl)[:2] == [("database", "P", required), ("site", "P", required)]
    assert {("name", "K", None), ("calls", "K", None), ("force", "K", False)} <= set(
        signature(api.crawl)
    )
    assert signature(api.load)[:3] == [
        ("database", "P", required),
        ("files", "P", required),
        ("name", "K", "loose"),
    ]
    assert api.crawl(db, site(SMALL), name="mine") == "mine"
    assert api.load(str(db), [site(SMALL) / "structring.html"]) == "loose"
    with pytest.raises(api.Error, match="not a folder"):
        api.crawl(db, "no/such/place")
