import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import COMMAND, CPP, SMALL, misuse, run


def test_the_summary_says_what_was_found_and_what_to_do_next(serve, site, db):
    host = serve(site("cpp-1.18.0-defaults"))
    result = run("crawl", db, host.landing)
    for pattern in (
        f"Site +{host.tree}",
        "Doxygen 1.18.0",
        "Loaded +94 classes",
        r"`problems` has rows \(doubtful: 2\)",
        f"Next +doxygen-to-sqlite serve {db}",
    ):
        assert re.search(pattern, result.stdout), pattern
    assert result.stderr and "\x1b" not in result.output


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(site, db):
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    command, drawn = [*COMMAND, "crawl", db, site(SMALL)], b""
    with subprocess.Popen(command, stderr=theirs, stdout=subprocess.DEVNULL, env=environment):
        os.close(theirs)
        with suppress(OSError):  # how a pseudo-terminal ends
            while chunk := os.read(ours, 4096):
                drawn += chunk
    assert "━" in drawn.decode()


def test_a_sites_text_cannot_drive_the_terminal(copy_of, db):
    tree = copy_of(SMALL)
    for page in tree.glob("*.html"):
        page.write_text(page.read_text().replace('id="projectname">c', 'id="projectname">\x1b[2Jc'))
    for output in (run("crawl", db, tree).output, run("sites", db).output):
        assert "\x1b" not in output and r"\x1b[2Jc" in output


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "doxygen_to_sqlite", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.search(r"httpx|sqlite_utils|lxml|selectolax|rich|asyncio", imported)


@pytest.mark.parametrize("typed", ["docs.tar.xz", "Docs.ZIP", "docs.tgz/html", "index.html"])
def test_a_missing_file_is_not_taken_for_a_host(db, typed):
    assert f"there is no file {typed} here" in misuse("crawl", db, typed, "--offline")


def test_a_missing_folder_and_an_ambiguous_name_are_wrong_usage(crawled, db):
    assert "is not a folder here" in misuse("crawl", db, "./nowhere")
    assert "is ambiguous" in misuse("show", crawled(CPP), "util.h")
