import json
import shutil
import subprocess

import pytest

import doxygen_to_sqlite
from tests.index.analysis.test_compat import DOXYFILE, needs_doxygen
from tests.support import API, column, crawl, misuse, refusal, run

pytestmark = needs_doxygen

COMMON = "struct Pot { int drops; %s }; int kept();"
RELEASES = {  # as they are crawled, which is not their order
    "1.10": COMMON % "int lids;" + "/** @deprecated Use kept(). */ int dry(int *sheet);",
    "1.2": COMMON % "",
    "2.0": COMMON % "int lids;",
    "1.9": COMMON % "" + "int dry(int sheet);",
}


def publish(folder, version, code):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "pot.h").write_text(code + "\n")
    options = f"{DOXYFILE}\nPROJECT_NAME=Pots\nPROJECT_NUMBER={version}"
    subprocess.run(["doxygen", "-"], input=options, text=True, cwd=folder, check=True)
    return folder / "html"


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("releases")
    for name, (version, code) in zip("abcd", RELEASES.items(), strict=True):
        crawl(folder / "pots.db", publish(folder / name, version, code), name=name)
    return folder / "pots.db"


def events(db, *arguments):
    found = json.loads(run("history", db, *arguments, "--format", "json").stdout)["events"]
    return [(event["version"], event["event"], event["verdict"]) for event in found]


def test_a_history_follows_the_order_of_versions(releases):
    assert events(releases, "dry") == [
        ("1.9", "added", "compatible"),
        ("1.10", "changed", "source"),
        ("1.10", "deprecated", "deprecated"),
        ("2.0", "removed", "source"),
    ]
    assert events(releases, "kept") == [("1.2", "present", None)]
    assert events(releases, "pot") == [("1.2", "present", None), ("1.10", "changed", "binary")]
    assert "now  int dry(int *sheet)" in run("history", releases, "dry").stdout
    assert "did you mean" in refusal("history", releases, "kep")


def test_with_no_name_it_has_a_line_for_each_release(releases):
    found = doxygen_to_sqlite.open(releases).history()["releases"]
    assert [release["version"] for release in found] == ["1.2", "1.9", "1.10", "2.0"]
    assert found[0]["changes"] is None and found[3]["changes"]["source"] == 1


def test_the_newest_release_answers_and_every_project_is_looked_in(releases, site, db):
    assert "Using c, the newest of 4 releases" in run("show", releases, "Pot").stdout
    assert "the newest of 4" in run("query", releases, "where", "kept").stderr
    shutil.copy(releases, db)
    crawl(db, site(API), name="paint")
    assert (
        "in c" in run("show", db, "kept").stdout and "in paint" in run("show", db, "Sheet").stdout
    )
    assert "--site" in misuse("query", db, "hierarchies")
    assert "--project" in misuse("history", db)
    assert events(db, "kept") == events(db, "kept", "--project", "POTS")


def test_update_carries_on_past_a_failure_and_keeps_snapshots(tmp_path, db):
    broken, live = (publish(tmp_path / name, "1.0", RELEASES["1.9"]) for name in ("a", "b"))
    crawl(db, broken, name="a")
    crawl(db, live, name="first")
    run("rename", db, "first", "kept")
    crawl(db, live, name="earlier")
    crawl(db, live, name="live", base_url="https://x.org/docs")
    shutil.rmtree(broken)
    publish(tmp_path / "b", "2.0", RELEASES["2.0"])
    text = run("update", db, status=1).stdout
    assert "a: failed" in text and "kept: skipped" in text and "earlier: skipped" in text
    assert "version 1.0 → 2.0" in text and "1 member removed: dry" in text
    assert column(db, "select version from sites order by name") == ["1.0", "1.0", "1.0", "2.0"]
    assert column(db, "select url from sites where name = 'live'") == ["https://x.org/docs/"]
    assert run("update", db, "live").stdout == "live: unchanged\n"
    assert "snapshot" in refusal("update", db, "kept")
