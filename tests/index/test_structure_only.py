"""`crawl --structure-only` gives the structure of the full crawl, and says that it has no more."""

import pytest

from tests.support import API, CPP, SITES, column, refusal, rows, run

VIEWS = """class_list class_bases class_uses file_list file_includes published_directory_counts
    directory_dependencies""".split()


@pytest.mark.sampled(CPP)
@pytest.mark.parametrize("name", [name for name in SITES if "no-file-pages" not in name])
def test_the_structure_is_that_of_the_full_crawl(site, crawled, db, name):
    run(
        "crawl",
        db,
        site(name),
        "--structure-only",
        "--name",
        column(crawled(name), "select name from sites")[0],
    )
    for view in VIEWS:
        full, structure = (
            sorted(map(repr, rows(one, f"select * from {view}"))) for one in (crawled(name), db)
        )
        assert structure == full, view
    assert rows(db, "select * from members") == rows(db, "select * from sources") == []


def test_nothing_reads_as_none_and_no_gate_passes(site, db):
    for name in ("a", "b"):
        run("crawl", db, site(API), "--structure-only", "--name", name)
    assert column(db, "select status from completeness where fact = 'members'") == ["unknown"] * 2
    assert not column(db, "select path from artifacts where kind in ('guide', 'image')")
    for question in (
        ["deprecated"],
        ["search", "paint"],
        ["extension-points"],
        ["where", "Medium"],
    ):
        assert "--no-structure-only" in run("query", db, *question, "--site", "a").stderr
    assert "--no-structure-only" in refusal("show", db, "paint::Medium::scrub", "--site", "a")
    assert "--no-structure-only" in run("export", db, "--format", "tagfile", "--site", "a").stderr
    assert "--no-structure-only" in refusal("compat", db, "a", "b", "--fail-on", "source", status=3)
    assert "--no-structure-only" in run("diff", db, "a", "b", "--exit-code", status=3).stderr


@pytest.mark.slow
def test_it_is_remembered_keeps_every_id_and_deletes_nothing_unasked(site, db):
    def ids():
        tables = "files", "classes", "inheritance", "includes", "directories"
        return {
            (table, *row) for table in tables for row in rows(db, f"select id, key from {table}")
        }

    run("crawl", db, site(CPP), "--structure-only")
    before = ids()
    run("update", db)
    assert not rows(db, "select * from members")
    run("crawl", db, site(CPP), "--no-structure-only")
    assert before <= ids() and (members := rows(db, "select * from members"))
    assert "--force" in refusal("crawl", db, site(CPP), "--structure-only")
    assert rows(db, "select * from members") == members
    run("crawl", db, site(CPP), "--structure-only", "--force")
    assert not rows(db, "select * from members")


def test_a_brief_is_no_description_and_no_page_reads_as_memberless(site, db, tmp_path):
    run("crawl", db, site(API), "--name", "1.0")
    run("crawl", db, site(API), "--structure-only", "--name", "2.0")
    counts = "select count(brief) > 0, count(description) from classes where site_id = 2"
    assert rows(db, counts) == [(1, 0)]
    assert "--no-structure-only" in refusal("show", db, "paint::Medium::scrub")
    assert "Nothing is known of sources" in run("show", db, "paint::Medium", "--source").stdout
    assert "members in 2.0: the crawl asked only" in run("diff", db, "1.0", "2.0").stdout
    run("export", db, "--site", "2.0", "--format", "markdown", "-o", tmp_path / "out")
    assert "Nothing is known of members" in (tmp_path / "out/classes/paint-medium.md").read_text()
