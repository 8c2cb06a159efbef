import shutil

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.browser import CHROMIUM, chromium, serving
from tests.support import API, CPP, column, crawl, rows

PAGES = "/-/doxygen/several"
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH")


@pytest.fixture(scope="session")
def browsed(crawled, tmp_path_factory):
    """The C++ fixture, with a hostile name and a hostile link put in."""
    db = shutil.copy(crawled(CPP), tmp_path_factory.mktemp("browse") / "my site.v2.db")
    hostile = 'geo::Screen<script>alert("x")</script>'
    rows(
        db,
        "update classes set name = ?, url = 'javascript:alert(1)' where name = 'geo::Screen'",
        hostile,
    )
    rows(
        db, "update classes set url = 'https://docs.example/canvas.html' where name = 'geo::Canvas'"
    )
    return db


@pytest.fixture(scope="session")
def origin(browsed):
    with serving(browsed) as origin:
        yield origin


@pytest.fixture
def client(origin):
    with httpx.Client(
        base_url=origin, follow_redirects=True, trust_env=False, timeout=60
    ) as client:
        yield client


@pytest.fixture
def address(browsed):
    def address(kind, name):
        table = {"class": "classes", "file": "files", "directory": "directories"}[kind]
        [row_id] = column(browsed, f"select id from {table} where name glob ?", name)
        return f"/-/doxygen/my+site~2Ev2/{kind}/{row_id}"

    return address


@pytest.fixture(scope="session")
def several(once, site, tmp_path_factory):
    def fill(folder):
        db = folder / "several.db"
        sites = {"one": API, "two": API, "geo": CPP, "shop": "python-1.9.7-defaults"}
        for name, fixture in sites.items():
            crawl(db, site(fixture), name=name)
        rows(db, "update members set name = 'rub' where name = 'scrub' and site_id = 2")

    db = tmp_path_factory.mktemp("several") / "several.db"
    shutil.copy(once("several", fill) / db.name, db)
    with serving(db) as origin, httpx.Client(base_url=origin, timeout=60) as client:
        yield db, client


@pytest.fixture
def get(several):
    def get(path, **params):
        response = several[1].get(path, params=params or None, follow_redirects=True)
        assert response.status_code == 200, path
        return LexborHTMLParser(response.text)

    return get


@pytest.fixture
def path(several):
    def path(kind, name):
        table, names = {"class": ("classes", "name"), "member": ("members", "qualified_name")}[kind]
        [row_id] = column(several[0], f"select min(id) from {table} where {names} = ?", name)
        return f"{PAGES}/{kind}/{row_id}"

    return path


@pytest.fixture
def tab(several):
    with chromium() as browser:
        yield browser.new_page(base_url=str(several[1].base_url))
