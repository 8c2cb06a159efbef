"""Checks that no default loses a row, passes a gate unseen, or lets a site plant a file."""

import io
import plistlib
import signal
import subprocess
import sys
import tarfile

import pytest

from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.store import database
from doxygen_to_sqlite.text.highlight import as_mathml
from tests.support import API, SMALL, column, crawl, misuse, refusal, rows, run

FILE = "/** @file */\n"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


def archive(tree):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as file:
        file.add(tree, "html")
    return buffer.getvalue()


@pytest.fixture
def archives(site, host):
    """Serves docs.tgz, which is another project if its query ends in 2."""
    bodies = [archive(site(name)) for name in (SMALL, API)]
    host.fault = lambda request: (
        "docs.tgz" in request.path and not request.reply(200, bodies[request.path.endswith("2")])
    )
    return host.tree + "docs.tgz"


@pytest.mark.parametrize("old_db", [1, 2], indirect=True)
def test_update_leaves_a_site_whose_state_is_unknown(old_db):
    before = rows(old_db, "select crawled_at from sites")
    assert "to make it follow its address" in run("update", old_db).output
    assert rows(old_db, "select crawled_at from sites") == before


def test_addresses_that_differ_in_their_query_are_two_sites(archives, db):
    crawl(crawl(db, f"{archives}?ref=v1"), f"{archives}?ref=v2")
    run("update", db)
    assert column(db, "select project from sites order by name") == ["c", "api"]


def test_update_refuses_without_a_token_that_was_not_stored(archives, db):
    crawl(db, f"{archives}?token=SECRET2")
    output = run("update", db, status=1).output
    assert "was not stored" in output and "SECRET" not in output
    assert not any(b"SECRET" in file.read_bytes() for file in db.parent.glob("test.db*"))


def test_update_reaches_a_local_site_that_had_no_scheme(host, db):
    crawl(db, host.tree.removeprefix("http://"))
    host.forget()
    run("update", db)
    assert host.answered(304)


def test_forget_takes_its_own_archive_from_the_cache_and_no_other(archives, db):
    crawl(crawl(db, f"{archives}?ref=v1", name="one"), f"{archives}?ref=v2", name="two")
    run("forget", db, "two")
    run("crawl", db, f"{archives}?ref=v1", "--name", "one", "--offline")
    run("crawl", db, f"{archives}?ref=v2", "--name", "two", "--offline", status=1)


def test_forget_says_what_it_did_when_the_file_cannot_be_compacted(site, db, monkeypatch):
    def full_disk(self):
        raise Error("database or disk is full")

    crawl(crawl(db, site(SMALL), name="one"), site(SMALL), name="two")
    monkeypatch.setattr("sqlite_utils.Database.vacuum", full_disk)
    result = run("forget", db, "two")
    assert "Forgot two" in result.stdout and "could not be compacted" in result.stderr
    assert column(db, "select name from sites") == ["one"]


@pytest.mark.parametrize("old_db", [1, 2, 3], indirect=True)
def test_a_migration_keeps_triggers_however_they_are_spelled(old_db):
    mine = {
        "on_upper": "trigger {} after update on Directory_METRICS begin select 1; end",
        "on_view": "trigger {} instead of insert on Class_Bases begin select 1; end",
        "on_other_view": "trigger {} instead of insert on group_contents begin select 1; end",
        "on_count": "index {} on directory_includes(count)",
        "of_view": "view {} as select owner from member_list",
    }
    for name, definition in mine.items():
        rows(old_db, f"create {definition.format(name)}")
    run("rename", old_db, "loose", "other")
    assert set(mine) <= set(column(old_db, "select name from sqlite_master"))
    rows(old_db, "alter table notes rename to my_notes")


@pytest.mark.parametrize(
    ("old_db", "statement", "named"),
    [
        (2, "alter table _sections add column my_note", "my_note"),
        (2, "create view my_keys as select key from _links", "my_keys"),
        (3, "create view class_ancestors as select 1", "class_ancestors"),
        (3, "alter table sites add column IS_NEWEST", "is_newest"),
    ],
    indirect=["old_db"],
)
def test_a_migration_that_would_lose_a_users_thing_names_it(old_db, statement, named):
    rows(old_db, statement)
    before = old_db.read_bytes()
    assert named in refusal("rename", old_db, "loose", "other")
    assert "paint" in run("sites", old_db).stdout and old_db.read_bytes() == before


def test_check_cannot_pass_on_a_dead_link(built, db, tmp_path):
    tree = built({"a.h": f'{FILE}#include "b.h"', "b.h": f"{FILE}#include <x>", "c.h": FILE})
    for page in tree.glob("a_8h*.html"):
        page.unlink()
    rule = '[[rule]]\nname = "r"\ntype = "forbidden"\nfrom = "{}"\nto = "b.h"'
    for source, status in (("a.h", 3), ("c.h", 0)):
        (tmp_path / "rules").write_text(rule.format(source))
        result = run("check", crawl(db, tree), tmp_path / "rules", status=status)
        assert ("a.h" in result.stderr) == bool(status)
    crawl(db, tree, name="second")
    assert "--site" in misuse("check", db, tmp_path / "rules")


def test_removals_that_may_only_be_hidden_do_not_pass(built, db, tmp_path):
    friends = "".join(f"/** f */ friend int f{n}(Pot);" for n in range(3))
    for name, more in (("old", friends), ("new", "")):
        code = f"{FILE}/** P */ struct Pot {{ /** s */ int size(); {more} }};"
        crawl(db, built({"a.h": code}, "VERBATIM_HEADERS=NO", name), name=name)
    gate = ("compat", db, "old", "new", "--fail-on", "source")
    assert "f0" in run(*gate, status=3).stderr
    run("diff", db, "old", "new", "--exit-code", status=3)
    (tmp_path / "use.cpp").write_text("int n = Pot().size();")
    run(*gate, "--used-by", tmp_path / "use.cpp")


def test_values_that_square_one_another_end(built, db):
    values = ", ".join(f"V{n + 1} = V{n} * V{n}" for n in range(40))
    for name, first in (("old", 3), ("new", 5)):
        code = f"{FILE}/** E */ enum E {{ V0 = {first}, {values} }};"
        crawl(db, built({"a.h": code}, name=name), name=name)
    assert "V0" in run("compat", db, "old", "new", "--all").stdout


@pytest.mark.parametrize("format_", ["xml", "markdown", "mkdocs", "docset"])
def test_only_harmless_pictures_are_exported(built, db, tmp_path, format_):
    script = b"<script>PLANTED</script>"
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" onload="PLANTED">%s<rect/></svg>' % script
    pictures = {"conf.py": b"PLANTED", "fake.png": script, "real.png": PNG, "drawn.svg": svg}
    tags = "".join(f'<img src="{name}" alt="p">' for name in pictures)
    tree = built({"a.h": f"{FILE}/** A pot. {tags} */ struct Pot {{ int size; }};"})
    for name, content in pictures.items():
        (tree / name).write_bytes(content)
    said = run("export", crawl(db, tree), "--format", format_, "-o", tmp_path / "o.docset").stderr
    written = [file.read_bytes() for file in tmp_path.glob("o.docset/**/*") if file.is_file()]
    assert not any(b"PLANTED" in content for content in written) and "conf.py" in said
    assert PNG in written and any(b"<rect/>" in content for content in written)


def test_only_c_and_cpp_sources_are_written_as_headers(built, db, tmp_path):
    names = ["conftest.py", "GNUmakefile", "Core"]
    files = dict.fromkeys(names, "#define X 1\n")
    files["a.h"] = FILE + "".join(f'#include "{name}"\n' for name in names)
    options = (
        "FILE_PATTERNS=* EXTENSION_MAPPING=no_extension=C++ SOURCE_BROWSER=YES EXTRACT_ALL=YES"
    )
    crawl(db, built(files, options))
    said = run("export", db, "--format", "headers", "-o", tmp_path / "out").stderr
    assert sorted(file.name for file in tmp_path.glob("out/[!.]*")) == ["Core", "a.h"]
    assert "conftest.py" in said and "GNUmakefile" in said


@pytest.mark.parametrize("tex", [r"\cancel{x}", r"\boxed{x}", r"\nosuch{x}"])
def test_a_formula_that_would_lose_its_meaning_stays_tex(tex):
    assert "<math" in as_mathml("x^2", False) and not as_mathml(tex, False)


def test_two_releases_give_docsets_of_different_names(site, db, tmp_path):
    crawl(crawl(db, site(SMALL), name="one"), site(SMALL), name="two")
    for name in ("one", "two"):
        run("export", db, "--format", "docset", "--site", name, "-o", tmp_path / f"{name}.docset")
    plists = (plistlib.loads(file.read_bytes()) for file in tmp_path.glob("*/Contents/Info.plist"))
    assert len({plist["CFBundleName"] for plist in plists}) == 2


def test_an_old_sqlite_is_refused_before_any_request(host, db, monkeypatch):
    monkeypatch.setattr(database.sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "3.35" in refusal("crawl", db, host.tree)
    assert not host.answered(200)


INTERRUPT_THE_IMPORTS = """
import signal, sys
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == "click" and signal.raise_signal(2))
from doxygen_to_sqlite.__main__ import run
run()
"""


def test_ctrl_c_while_starting_prints_no_traceback():
    done = subprocess.run([sys.executable, "-c", INTERRUPT_THE_IMPORTS], capture_output=True)
    assert done.returncode == 128 + signal.SIGINT and b"Traceback" not in done.stderr
