"""`--lean`, a second crawl of an unchanged site, and pruning the cache."""

import shutil
import subprocess

import pytest

from index.ingest import pipeline
from tests.support import CPP, SITES, column, crawl, edit, facts, run

EVIDENCE = ["artifacts", "problems"]


@pytest.mark.parametrize("name", [n for n in SITES if any(w in n for w in ("dot", "svg", "both"))])
def test_lean_gives_the_same_rows(site, crawled, db, name):
    crawl(db, site(name), calls=True, lean=True)
    assert facts(db, EVIDENCE) == facts(crawled(name), EVIDENCE)


def test_lean_asks_for_fewer_graphs(host, db, tmp_path):
    crawl(tmp_path / "full.db", host.tree)
    full = len(host.hits)
    run("crawl", db, host.tree, "--lean")
    assert len(host.hits) - full < full


HELD = """
/// A part.
struct Part {};
/// Has no field.
struct Functor { void run(); void stop(); };
/// Has a field with no text.
struct Quiet { Part part; void run(); };
/// Has a private field.
class Secretive { Part part; };
/// A base.
struct Base {};
/// Its instances have a base.
template <class T> struct Box : protected Base {};
/// Derives from an instance.
struct Crate : private Box<int> {};
/// A root.
struct Tree {};
/// Its child.
struct Oak : Tree {};
"""


@pytest.mark.skipif(not (shutil.which("doxygen") and shutil.which("dot")), reason="needs both")
@pytest.mark.parametrize("hides", ["NO", "YES"])
def test_lean_skips_only_the_class_graphs_that_can_add_nothing(tmp_path, hides):
    (tmp_path / "held.h").write_text(HELD)
    config = f"HAVE_DOT=YES\nDOT_CLEANUP=NO\nUML_LOOK=YES\nHIDE_UNDOC_MEMBERS={hides}"
    subprocess.run(["doxygen", "-"], input=config.encode(), cwd=tmp_path, capture_output=True)
    full, lean = (crawl(tmp_path / f"{n}.db", tmp_path / "html", lean=n) for n in (False, True))
    assert facts(lean, EVIDENCE) == facts(full, EVIDENCE)
    assert column(lean, "select member from collaborations") == ["part"]
    skipped = not column(lean, "select 1 from artifacts where path like '%Functor__coll%'")
    assert skipped == (hides == "NO")
    [read] = column(lean, "select group_concat(path) from artifacts where kind = 'hierarchy graph'")
    titles = " ".join((tmp_path / "html" / path).read_text() for path in read.split(","))
    assert "Crate" in titles and "Oak" not in titles and "Quiet" not in titles


@pytest.fixture
def resolved(monkeypatch):
    calls, resolve = [], pipeline.resolve
    monkeypatch.setattr(pipeline, "resolve", lambda corpus: calls.append(1) or resolve(corpus))
    return calls


def test_only_a_change_is_read_again(copy_of, serve, db, resolved, monkeypatch):
    folder = copy_of(CPP)
    url = serve(folder).tree
    before = facts(crawl(db, url))
    assert facts(crawl(db, url)) == before and len(resolved) == 1
    edit(folder / "classgeo_1_1Holder.html", "Public Attributes", "Public attributes")
    assert facts(crawl(db, url)) != before and len(resolved) == 2
    crawl(db, url, calls=True)
    crawl(db, url, calls=True, force=True)
    monkeypatch.setattr("index.ingest.receipt.__version__", "99")
    crawl(db, url, calls=True)
    assert len(resolved) == 5


def test_a_document_that_was_missing_is_noticed_when_it_comes(copy_of, db):
    page = copy_of(CPP) / "classgeo_1_1Holder.html"
    away = page.rename(page.with_suffix(".away"))
    assert column(crawl(db, page.parent), "select path from problems where kind = 'dead link'")
    away.rename(page)
    assert not column(crawl(db, page.parent), "select path from problems where kind = 'dead link'")


def test_the_cache_keeps_only_what_a_site_uses(site, serve, db):
    def cached():
        return column(f"{db}.cache", "select url from documents where body is not null")

    first, second = serve(site(CPP)).tree, serve(site(CPP)).tree
    crawl(crawl(db, second, name="second", calls=True), first, name="first", calls=True)
    expected = facts(crawl(db, first, name="first"))
    assert {url.startswith(second) for url in cached() if "cgraph" in url} == {True}
    assert facts(crawl(db, first, name="first", offline=True)) == expected
    run("forget", db, "second")
    assert {url.startswith(first) for url in cached()} == {True}
