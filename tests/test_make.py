import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.host import TREE
from tests.support import ROOT, SMALL, column


@pytest.fixture
def make(tmp_path):
    """In a checkout with spaces in its path, whose environment is the one that runs the tests."""
    checkout = tmp_path / "a checkout"
    (checkout / ".venv").mkdir(parents=True)
    (checkout / ".venv/bin").symlink_to(Path(sys.executable).parent)
    for name in ("Makefile", "tests"):
        (checkout / name).symlink_to(ROOT / name)

    def run(*arguments):
        command = ["make", "--old-file=.venv/.core", "crawl", *arguments]
        environment = {"PATH": str(Path(shutil.which("make")).parent)}
        done = subprocess.run(
            command, cwd=checkout, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return checkout, done

    return run


def test_a_url_with_shell_characters_arrives_unchanged(make, host):
    query = "?a=1&b=$HOME&c=$(info)'x'"
    checkout, done = make(f"SITE={host.tree}{query}", "ARGS=--name 'v $2'")
    assert TREE + query in [hit.target for hit in host.hits]
    assert column(checkout / "doxygen.db", "select name from sites") == ["v $2"]
    assert "make serve\n" in done.stdout


def test_paths_with_spaces_arrive_unchanged(make, site, tmp_path):
    tree = shutil.copytree(site(SMALL), tmp_path / "my $site's docs")
    checkout, _ = make(f"SITE={tree}", "DB=my data.db")
    assert column(checkout / "my data.db", "select name from sites") == [str(tree)]


def test_with_no_site_it_crawls_the_example(make):
    checkout, done = make()
    assert "bundled example" in done.stderr
    assert column(checkout / "example.db", "select name from sites") == ["example"]
