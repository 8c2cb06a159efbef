import os
import shutil
import subprocess
import tarfile
from collections import defaultdict

import pytest
from filelock import FileLock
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


def pytest_configure(config):
    # Not in pyproject.toml, since .ci/installed runs the tests without it.
    config.addinivalue_line("markers", "slow: run by `make test-slow`, and not by `make test`")
    config.addinivalue_line(
        "markers",
        "sampled(*words): one check over many cases; all are slow but those whose id has one of "
        "the words, or with no words, the first",
    )


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    cases = defaultdict(list)
    for item in items:
        if marker := item.get_closest_marker("sampled"):
            cases[item.function, marker.args].append(item)
    for (_, words), repeats in cases.items():
        kept = [case for case in repeats if any(word in case.callspec.id for word in words)]
        for case in set(repeats) - set(kept or repeats[:1]):
            case.add_marker("slow")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "DOXYGEN_TO_SQLITE_FROM_MAKE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """`once(name, fill)` gives a folder that the first test worker to ask for it has filled."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def folder(name, fill):
        place, done = shared / name, shared / f"{name}.done"
        place.parent.mkdir(exist_ok=True)
        with FileLock(f"{place}.lock"):
            if not done.exists():
                place.mkdir(exist_ok=True)
                fill(place)
                done.touch()
        return place

    return folder


@pytest.fixture(scope="session")
def site(once):
    """A fixture site's pages, which must not be changed. Its XML lies beside them."""

    def unpack(folder):
        with tarfile.open(next(ROOT.glob(f"tests/sites/**/{folder.name}.tar.xz"))) as archive:
            archive.extractall(folder, filter="data")

    return lambda name: once(f"sites/{name}", unpack) / "html"


@pytest.fixture(scope="session")
def crawled(once, site):
    """A fixture site's database, which must not be changed."""

    def fill(folder):
        crawl(folder / "site.db", site(folder.name), name=folder.name, calls=True)

    return lambda name: once(f"databases/{name}", fill) / "site.db"


@pytest.fixture
def old_db(tmp_path, request):
    """A database of format 1, or of the one given, with a user's things in it and its cache."""
    number = getattr(request, "param", 1)
    with tarfile.open(ROOT / f"tests/databases/format-{number}.tar.xz") as archive:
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


@pytest.fixture
def built(tmp_path):
    """`built({"a.h": text}, options)` runs the installed Doxygen, and gives the site's folder."""
    if not shutil.which("doxygen"):
        pytest.skip("needs Doxygen")

    def build(files, options="", name="built"):
        for path, text in files.items():
            (file := tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        settings = "QUIET=YES WARNINGS=NO GENERATE_LATEX=NO HAVE_DOT=NO RECURSIVE=YES " + options
        config = "\n".join(settings.split()).encode()
        subprocess.run(["doxygen", "-"], input=config, cwd=tmp_path / name, check=True)
        return tmp_path / name / "html"

    return build


@pytest.fixture(params=["gcc", "clang"])
def compiler(request, monkeypatch):
    """Makes each of the two compilers the user's, and gives the first word of its name."""
    c, cpp = {"gcc": ("gcc", "g++"), "clang": ("clang", "clang++")}[request.param]
    if not shutil.which(cpp):
        pytest.skip(f"no {cpp} on PATH")
    monkeypatch.setenv("CC", c)
    monkeypatch.setenv("CXX", cpp)
    return request.param
