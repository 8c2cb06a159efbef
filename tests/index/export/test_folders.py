"""Doxygen's XML and Markdown, read back by the programs that they are for."""

import io
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt
from sphinx.application import Sphinx

from tests import api_key
from tests.support import API, CPP, SITES, edit, refusal, rows, run, start

APART = "api-1.9.7-german-apart"


def export(db, format_, folder):
    run("export", db, "--format", format_, "-o", folder)
    return folder


def defined(folder):
    """The ids of the compounds and the members, and those that are referred to."""
    nodes = [node for file in folder.rglob("*.xml") for node in ET.parse(file).iter()]
    return {n.get("id") for n in nodes if n.get("id")}, {n.get("refid") for n in nodes} - {None}


@pytest.mark.sampled(API)
@pytest.mark.parametrize("name", [API, "api-1.9.1-dynamic", APART])
def test_the_xml_says_what_doxygens_own_does(site, crawled, tmp_path, name):
    truth = api_key.from_xml(site(name).parent / "xml")
    ours = api_key.from_xml(export(crawled(name), "xml", tmp_path))
    assert {kind: ours[kind] for kind in api_key.QUERIES} == {k: truth[k] for k in api_key.QUERIES}


@pytest.mark.parametrize("name", [API, CPP])
def test_the_xml_has_the_attributes_of_doxygens_own(site, crawled, tmp_path, name):
    def attributes(folder):
        found = {}
        for file in folder.glob("*.xml"):
            for node in ET.parse(file).iterfind(".//memberdef"):
                flags = "static const explicit mutable constexpr noexcept strong".split()
                found[node.get("id")] = (
                    *map(node.get, ("kind", "prot", "refqual")),
                    {flag for flag in flags if node.get(flag) == "yes"},
                    node.get("virt") == "pure-virtual",
                )
        return found

    ours, truth = (
        attributes(export(crawled(name), "xml", tmp_path)),
        attributes(site(name).parent / "xml"),
    )
    shared = {key for key in ours.keys() & truth.keys() if truth[key][0] != "friend"}
    assert len(shared) > 50 and {k: ours[k] for k in shared} == {k: truth[k] for k in shared}
    assert 'line="-' not in "".join(file.read_text() for file in tmp_path.glob("*.xml"))


def test_the_xml_has_doxygens_ids_even_where_a_page_has_no_anchor(site, crawled, tmp_path):
    def members(folder):
        tags = ("memberdef", "enumvalue")
        nodes = (node for file in folder.glob("*.xml") for node in ET.parse(file).iter())
        return {node.get("id"): node.findtext("name") for node in nodes if node.tag in tags}

    name = "api-1.18.0-defaults"
    ours = members(export(crawled(name), "xml", tmp_path))
    assert "Rough" in ours.values() and ours.keys() <= members(site(name).parent / "xml").keys()


@pytest.mark.sampled(API)
@pytest.mark.parametrize("name", SITES)
def test_every_reference_in_the_xml_is_to_something_in_it(crawled, tmp_path, name):
    ids, referred = defined(export(crawled(name), "xml", tmp_path))
    assert referred and referred - ids == set()


@pytest.mark.slow
def test_breathe_builds_a_manual(crawled, tmp_path):
    export(crawled(API), "xml", tmp_path / "xml")
    (tmp_path / "conf.py").write_text(
        "extensions = ['breathe']\nbreathe_projects = {'p': 'xml'}\nbreathe_default_project = 'p'"
    )
    (tmp_path / "index.rst").write_text(
        ".. doxygenclass:: paint::Medium\n   :members:\n\n.. doxygenfunction:: pot_put\n\n"
        ".. doxygenpage:: start\n"
    )
    warnings = io.StringIO()
    Sphinx(
        tmp_path, tmp_path, tmp_path / "out", tmp_path / "trees", "html", None, None, warnings
    ).build()
    text = " ".join(re.sub("<[^>]*>", "", (tmp_path / "out/index.html").read_text()).split())
    assert (
        "virtual bool dab(const Spot &amp;at, Mix mix = Mix::Cover, int *old = nullptr) = 0" in text
    )
    assert "The spot to ink." in text and "pot_status pot_put(" in text and "Pale inks" in text
    assert not re.search("WARNING: (?!while setting up)", warnings.getvalue())  # of a second Sphinx


@pytest.mark.sampled(API)
@pytest.mark.parametrize("name", SITES)
def test_every_link_and_anchor_in_the_markdown_resolves(crawled, tmp_path, name):
    export(crawled(name), "markdown", tmp_path)
    parser, count = MarkdownIt("commonmark").enable("table"), 0
    for page in (*tmp_path.rglob("*.md"), *tmp_path.glob("llms*.txt")):
        for link in map(urlsplit, re.findall(r'href="([^"]+)"', parser.render(page.read_text()))):
            if not link.scheme:
                target, count = (page.parent / link.path).read_text(), count + 1
                assert not link.fragment or f'id="{link.fragment}"' in target, (page, link)
    assert count


def test_every_member_is_documented_once(crawled, tmp_path):
    export(crawled(API), "markdown", tmp_path)
    anchors = sum(
        len(re.findall(r'<a id="(?:g*a\w{32,}|m\d+)"', page.read_text()))
        for page in tmp_path.rglob("*.md")
    )
    assert [(anchors,)] == rows(crawled(API), "select count(*) from members")
    title, _, summary, *rest = (tmp_path / "llms.txt").read_text().splitlines()
    assert (title, summary[:2]) == ("# api 1.0", "> ") and "## Classes" in rest
    assert "Spots outside are skipped." in (tmp_path / "llms-full.txt").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", [API, CPP])
def test_mkdocs_builds_it_strictly(crawled, tmp_path, name):
    export(crawled(name), "markdown", tmp_path / "docs")
    strictness = "{anchors: warn, unrecognized_links: warn, absolute_links: warn}"
    (tmp_path / "mkdocs.yml").write_text(f"site_name: API\nvalidation: {strictness}\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=tmp_path, check=True)
    if name == API:
        html = (tmp_path / "site/classes/paint-medium/index.html").read_text()
        assert "&lt;b&gt;this" in html and "<td>low</td>" in html


def test_names_from_a_site_are_safe_as_file_names(crawled, db, tmp_path):
    shutil.copy(crawled(CPP), db)
    for row_id, name in enumerate(["../../x", "CON", "Same", "same", "a" * 400, "<>", "名"], 1):
        rows(db, "update classes set name = ? where id = ?", name, row_id)
    names = [page.name for page in export(db, "markdown", tmp_path / "out").glob("classes/*")]
    assert [(len(names),)] == rows(db, "select count(*) from classes where origin = 'site'")
    assert all(re.fullmatch(r"[a-z0-9_-]{1,99}\.md", n) and n != "con.md" for n in names)
    rows(db, "update classes set refid = '../escaped' where id = 1")
    assert "would lead out" in refusal("export", db, "--format", "xml", "-o", tmp_path / "xml")
    assert not list(tmp_path.glob("*xml"))


@pytest.mark.parametrize(("format_", "index"), [("xml", "index.xml"), ("markdown", "index.md")])
def test_an_export_touches_only_what_it_wrote(crawled, tmp_path, format_, index):
    (tmp_path / index).write_text("mine")
    assert "is not from an export" in refusal(
        "export", crawled(API), "--format", format_, "-o", tmp_path
    )
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    (tmp_path / index).rename(tmp_path / "mine.md")
    assert list(export(crawled(API), format_, tmp_path).rglob("*paint*"))
    assert not list(export(crawled(CPP), format_, tmp_path).rglob("*paint*"))
    assert (tmp_path / "mine.md").read_text() == "mine"


def test_a_symbolic_link_is_not_followed(crawled, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/classes").symlink_to(tmp_path)
    command = ("export", crawled(API), "--format", "markdown", "-o", tmp_path / "out")
    assert "would lead out" in refusal(*command)


@pytest.mark.sampled
@pytest.mark.parametrize("format_", ["xml", "markdown"])
def test_an_old_database_is_exported_with_a_warning(old_db, tmp_path, format_):
    done = run("export", old_db, "--site", "paint", "--format", format_, "-o", tmp_path / "out")
    assert "crawl again" in done.stderr
    assert any("Inks one spot." in f.read_text() for f in (tmp_path / "out").rglob("*edium.*"))


@pytest.mark.parametrize(("format_", "index"), [("xml", "index.xml"), ("markdown", "index.md")])
def test_an_edited_file_is_replaced_only_by_force(crawled, tmp_path, format_, index):
    (export(crawled(API), format_, tmp_path) / index).write_text("mine")
    command = ("export", crawled(API), "--format", format_, "-o", tmp_path)
    assert "was edited" in refusal(*command) and (tmp_path / index).read_text() == "mine"
    run(*command, "--force")
    assert "mine" not in (tmp_path / index).read_text()
    shutil.copy(crawled(API), tmp_path / index)
    assert "is a database" in refusal(*command, "--force")


def test_another_format_does_not_replace_an_export(crawled, tmp_path):
    before = sorted(export(crawled(API), "markdown", tmp_path).rglob("*"))
    assert "as markdown" in refusal("export", crawled(API), "--format", "xml", "-o", tmp_path)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("format_", ["tagfile", "dot", "graphml"])
def test_one_file_replaces_only_an_export_as_it_was_written(crawled, tmp_path, format_):
    file, flags = tmp_path / "out", ("--format", format_, "-o", tmp_path / "out")
    file.write_text(run("export", crawled(CPP), "--format", format_).stdout)
    run("export", crawled(API), *flags)
    edit(file, "sheet", "mine")
    assert "was edited" in refusal("export", crawled(API), *flags) and "mine" in file.read_text()
    shutil.copy(crawled(CPP), file)
    assert "is a database" in refusal("export", crawled(API), *flags, "--force")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("format_", ["tagfile", "markdown"])
def test_a_full_disk_leaves_the_earlier_export_whole(crawled, tmp_path, format_):
    import resource

    def contents():
        return {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")}

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    flags = ("--format", format_, "-o", tmp_path / "out")
    run("export", crawled(API), *flags)
    before, process = contents(), start("export", crawled(CPP), *flags, preexec_fn=limit)
    assert "too large" in process.communicate()[1] and contents() == before
