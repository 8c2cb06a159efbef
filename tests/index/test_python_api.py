import asyncio
import inspect
import subprocess
import sys

import pytest

import doxygen_to_sqlite as api
from doxygen_to_sqlite.cli import main
from tests.support import API, CPP, SMALL, facts, run

UNGUARDED = """
import sys, doxygen_to_sqlite
from doxygen_to_sqlite.ingest import collect, workers

start = workers.Workers.start
workers.Workers.start = lambda self: (start(self), self._started.result())
collect.LARGE_SITE, workers.worker_count = 0, lambda: 2
print("once")
doxygen_to_sqlite.crawl(*sys.argv[1:], calls=True)
"""


def test_crawl_has_every_option_of_the_command():
    offered = set(inspect.signature(api.crawl).parameters)
    assert offered - {"database"} == {p.name for p in main.commands["crawl"].params} - {
        "db",
        "no_base_url",
    }


def test_options_reach_the_host(host, db):
    api.crawl(db, host.tree, headers={"X-Team": "blue"}, concurrency=2)
    assert all(hit.headers["x-team"] == "blue" for hit in host.hits)
    for bad in ({"concurrency": 0}, {"delay": float("nan")}, {"headers": {"A": "b\nC: d"}}):
        with pytest.raises(api.Error):
            api.crawl(db, host.tree, **bad)


def test_crawl_inside_a_running_event_loop(site, db):
    async def cell(where):
        return api.crawl(db, where, name="mine")

    assert asyncio.run(cell(site(SMALL))) == "mine"
    with pytest.raises(api.Error, match="not a folder"):
        asyncio.run(cell("no/such/place"))


@pytest.mark.slow
def test_a_script_needs_no_main_guard(site, crawled, db, tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    command = [sys.executable, tmp_path / "script.py", db, site(CPP)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("once\n", "") and facts(db) == facts(crawled(CPP))


def test_a_site_answers_in_plain_records(crawled):
    with api.open(crawled(API)) as database:
        [site] = database.sites
    assert site.show("Sheet::area")["entries"][0]["returns"] == "Width times height."
    assert site.search("ink spot")[0]["name"].endswith("::dab")
    assert [row["class"] for row in site.ask("descendants", "Medium")] == ["paint::Sheet"]
    assert site.graph("inheritance").edges["paint::Sheet", "paint::Medium"] == {
        "protection": "public"
    }
    with pytest.raises(api.Error, match="write it as: why SOURCE TARGET"):
        site.ask("why", "a")


def test_unknown_is_not_none(crawled):
    site = api.open(crawled("python-1.9.7-defaults")).site()
    with pytest.warns(api.UnknownWarning, match="does not publish includes"):
        assert not site.ask("cycles").is_known
    with pytest.warns(api.UnknownWarning):
        assert site.graph().graph["notes"]


def test_a_forgotten_site_says_so(site, db):
    api.crawl(db, site(SMALL), name="a")
    handle = api.open(db).site("a")
    run("forget", db, "a")
    with pytest.raises(api.Error, match="no longer"):
        handle.search("ring")
