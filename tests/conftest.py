import functools
import os
import shutil
import tarfile

import pytest
from hypothesis import HealthCheck, settings

from tests.host import Host
from tests.support import ROOT, SMALL, crawl

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "DOXYGEN_TO_SQLITE_FROM_MAKE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A fixture site's pages, which must not be changed. Its XML lies beside them."""

    @functools.cache
    def unpack(name):
        folder = tmp_path_factory.mktemp("site")
        with tarfile.open(next(ROOT.glob(f"tests/sites/**/{name}.tar.xz"))) as archive:
            archive.extractall(folder, filter="data")
        return folder / "html"

    return unpack


@pytest.fixture(scope="session")
def crawled(site, tmp_path_factory):
    """A fixture site's database, which must not be changed."""
    return functools.cache(
        lambda name: crawl(
            tmp_path_factory.mktemp("db") / "site.db", site(name), name=name, calls=True
        )
    )


@pytest.fixture
def old_db(tmp_path):
    """A database of format 1, with a user's things in it and its cache beside it."""
    with tarfile.open(ROOT / "tests/databases/format-1.tar.xz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old/old.db"


@pytest.fixture
def copy_of(site, tmp_path):
    return lambda name: shutil.copytree(site(name), tmp_path / name)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "test.db"


@pytest.fixture
def serve():
    hosts = []

    def start(folder, **options):
        hosts.append(Host(folder, **options))
        return hosts[-1]

    yield start
    for started in hosts:
        started.stop()


@pytest.fixture
def host(serve, copy_of):
    return serve(copy_of(SMALL))
