import shutil

import httpx
import pytest

from tests.browser import serving
from tests.support import CPP, column, rows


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
