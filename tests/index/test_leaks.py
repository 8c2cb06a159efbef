"""Nothing secret is printed or left behind, and nothing from a site becomes a command."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import API, COMMAND, SMALL, crawl, rows, run


def test_forget_leaves_no_word_and_no_former_address(serve, site, db):
    first, second, other = (serve(site(name)) for name in (API, API, SMALL))
    crawl(crawl(db, other.tree), first.landing, name="gone")
    crawl(db, second.landing, name="gone")
    run("forget", db, "gone")
    left = b"".join(file.read_bytes() for file in db.parent.glob("test.db*")).lower()
    assert not re.findall(
        b"paint|wipeabl|" + f":{first.server_port}/|:{second.server_port}/".encode(), left
    )
    run("crawl", db, other.tree, "--offline")
    run("forget", db, other.tree)
    assert not Path(f"{db}.cache").exists()


@pytest.mark.parametrize("status", [401, 404, 200])
def test_an_error_never_prints_a_token(host, db, status):
    host.fault = lambda request: not request.reply(status, b"<html>No</html>")
    address = host.tree.replace("://", "://me:SECRET@") + "?token=SECRET"
    assert "SECRET" not in run("crawl", db, address, status=1).output


def test_nor_does_a_mistyped_command(crawled):
    address = "https://example.org/docs?token=SECRET"
    assert "SECRET" not in run("report", crawled(SMALL), "--site", address, status=2).output
    assert "SECRET" not in run("sites", crawled(SMALL), address, status=2).output


@pytest.mark.parametrize("path", ["::error::x/", " ::add-mask::x/", "a##[error]/"])
def test_no_output_is_a_command_to_github(crawled, db, tmp_path, path):
    shutil.copy(crawled(SMALL), db)
    rows(db, "update files set path = ? || path", path)
    (tmp_path / "rules").write_text('[[rule]]\nname="r"\ntype="forbidden"\nfrom="*"\nto="ring.h"')
    for command, status in (
        (["query", db, "included-by", "ring.h"], 0),
        (["query", db, "included-by", "ring.h", "--csv"], 0),
        (["query", db, "included-by", "ring.h", "--json"], 0),
        (["show", db, "ring.h"], 0),
        (["check", db, tmp_path / "rules"], 1),
    ):
        text = run(*command, status=status).stdout
        assert "error" in text or "add-mask" in text
        assert not re.search(r"^\s*::|##\[", text, re.M), command
        if "--json" in command:
            assert json.loads(text)[0]["file"].startswith(path)


@pytest.mark.parametrize("format_", ["markdown", "text"])
def test_redirected_output_is_utf_8_whatever_the_code_page(crawled, db, format_):
    shutil.copy(crawled(SMALL), db)
    rows(db, "update sites set project = 'Größe 名'")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text = subprocess.check_output([*COMMAND, "report", db, "--format", format_], env=environment)
    assert "Größe 名" in text.decode()
