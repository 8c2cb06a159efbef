"""`--lean`, a second crawl of an unchanged site, and pruning the cache."""

import shutil
import subprocess

import pytest

from doxygen_to_sqlite.ingest import job
from tests.support import CPP, SITES, column, crawl, edit, facts, run

EVIDENCE = ["artifacts", "problems"]


@pytest.mark.sampled(CPP)
@pytest.mark.parametrize("name", [n for n in SITES if any(w in n for w in ("dot", "svg", "both"))])
def test_lean_gives_the_same_rows(site, crawled, db, name):
    crawl(db, site(name), calls=True, lean=True)
    assert facts(db, EVIDENCE) == facts(crawled(name), EVIDENCE)


def test_lean_asks_for_fewer_graphs(host, db, tmp_path):
    crawl(tmp_path / "full.db", host.tree)
    full = len(host.hits)
    run("crawl", db, host.tree, "--lean")
    assert len(host.hits) - full < full


FAMILIES = """
/// A part.
struct Part {};
/// Only its graph shows its field.
struct Quiet { Part part; };
/// A base.
struct Base {};
/// Its instances have a base.
template <class T> struct Box : protected Base {};
/// Derives from an instance.
struct Crate : private Box<int> {};
/// A root.
struct Tree {};
/// Its child.
struct Oak : protected Tree {};
/// Last in the alphabet, so that its graph is the one that is probed.
struct Zebra {};
struct Undocumented {};
/// Only its text shows its base.
struct Orphan : Undocumented {};
"""


@pytest.fixture
def drawn(tmp_path):
    if not (shutil.which("doxygen") and shutil.which("dot")):
        pytest.skip("needs doxygen and dot")

    def build(*settings):
        (tmp_path / "families.h").write_text(FAMILIES)
        config = "\n".join(("HAVE_DOT=YES", "DOT_CLEANUP=NO", "GENERATE_LATEX=NO", *settings))
        subprocess.run(["doxygen", "-"], input=config.encode(), cwd=tmp_path, capture_output=True)
        return tmp_path / "html"

    return build


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["UML_LOOK=YES", "UML_LOOK=NO", "COLLABORATION_GRAPH=NO"])
def test_lean_skips_only_the_class_graphs_that_can_add_nothing(drawn, tmp_path, setting):
    html = drawn(setting, "HIDE_UNDOC_MEMBERS=YES")
    full, lean = (crawl(tmp_path / f"{n}.db", html, lean=n) for n in (False, True))
    assert facts(lean, EVIDENCE) == facts(full, EVIDENCE)
    read = column(lean, "select path from artifacts where path like '%.dot'")
    assert "structBox__inherit__graph.dot" in read
    for leaf in ("structOak__inherit__graph.dot", "structCrate__inherit__graph.dot"):
        assert (leaf in read) == (setting == "COLLABORATION_GRAPH=NO")
    hierarchy = " ".join((html / p).read_text() for p in read if p.startswith("inherit_graph"))
    assert "Crate" in hierarchy and "Oak" not in hierarchy


@pytest.mark.slow
def test_a_base_that_graphs_hide_is_read_from_the_text(drawn, db):
    crawl(db, drawn("UML_LOOK=YES", "HIDE_UNDOC_CLASSES=YES"))
    signature = column(db, "select signature from classes where name = 'Orphan'")
    assert signature == ["struct Orphan : public Undocumented"]


@pytest.fixture
def resolved(monkeypatch):
    calls, resolve = [], job.resolve
    monkeypatch.setattr(job, "resolve", lambda corpus: calls.append(1) or resolve(corpus))
    return calls


@pytest.mark.slow
def test_only_a_change_is_read_again(copy_of, serve, db, resolved, monkeypatch):
    folder = copy_of(CPP)
    url = serve(folder).tree
    before = facts(crawl(db, url))
    assert facts(crawl(db, url)) == before and len(resolved) == 1
    edit(folder / "classgeo_1_1Holder.html", "Public Attributes", "Public attributes")
    assert facts(crawl(db, url)) != before and len(resolved) == 2
    crawl(db, url, calls=True)
    crawl(db, url, calls=True, force=True)
    monkeypatch.setattr("doxygen_to_sqlite.ingest.receipt._code_digest", lambda: "another parser")
    crawl(db, url, calls=True)
    assert len(resolved) == 5


@pytest.mark.slow
def test_a_document_that_was_missing_is_noticed_when_it_comes(copy_of, db):
    page = copy_of(CPP) / "classgeo_1_1Holder.html"
    away = page.rename(page.with_suffix(".away"))
    assert column(crawl(db, page.parent), "select path from problems where kind = 'dead link'")
    away.rename(page)
    assert not column(crawl(db, page.parent), "select path from problems where kind = 'dead link'")


@pytest.mark.slow
def test_the_cache_keeps_only_what_a_site_uses(site, serve, db):
    def cached():
        return column(f"{db}.cache", "select url from documents where body is not null")

    first, second = serve(site(CPP)).tree, serve(site(CPP)).tree
    crawl(crawl(db, second, name="second", calls=True), first, name="first", calls=True)
    expected = facts(crawl(db, first, name="first", calls=False))
    assert {url.startswith(second) for url in cached() if "cgraph" in url} == {True}
    assert facts(crawl(db, first, name="first", offline=True)) == expected
    run("forget", db, "second")
    assert {url.startswith(first) for url in cached()} == {True}
