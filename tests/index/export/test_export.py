import io
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET

import networkx as nx
import pygraphviz
import pytest

from tests.support import API, CPP, SMALL, column, refusal, rows, run

USER = """/** @file */
/** Uses geo::Base::put(double), geo::net::encode(), #GEO_CLAMP and geo::Box. */
class Mine : public geo::Left {};
"""


def graphml(db, *flags):
    graph = nx.read_graphml(
        io.BytesIO(run("export", db, "--format", "graphml", *flags).stdout_bytes)
    )
    return nx.relabel_nodes(graph, dict(graph.nodes(data="label")))


@pytest.mark.sampled
@pytest.mark.parametrize(
    "name",
    [CPP, "cpp-1.9.7-german-subdirs", "cpp-1.9.7-bitmaps-short-xhtml", "cpp-1.9.1-no-file-pages"],
)
def test_every_tag_leads_to_a_page_and_an_anchor_that_exist(site, crawled, name):
    tags = ET.fromstring(run("export", crawled(name), "--format", "tagfile").stdout_bytes)
    assert all((site(name) / page.text).exists() for page in tags.iter("filename"))
    with_a_home = (
        "select count(*) from members where anchor != '' and name != '' and kind != 'using'"
    )
    members = list(tags.iter("member"))
    own_anchors = {v.get("anchor") for v in tags.iter("enumvalue")} - {
        m.findtext("anchor") for m in members
    }
    assert len(members) + len(own_anchors) == column(crawled(name), with_a_home)[0]
    for member in members:
        assert member.findtext("anchor") in (site(name) / member.findtext("anchorfile")).read_text()


@pytest.mark.skipif(not shutil.which("doxygen"), reason="no doxygen on PATH")
def test_doxygen_links_another_project_through_the_tag_file(crawled, tmp_path):
    run("export", crawled(CPP), "--format", "tagfile", "-o", tmp_path / "geo.tag")
    (tmp_path / "mine.h").write_text(USER)
    config = "INPUT=mine.h\nTAGFILES=geo.tag=../geo\nGENERATE_LATEX=NO\nHAVE_DOT=NO\nQUIET=YES"
    subprocess.run(["doxygen", "-"], input=config, text=True, cwd=tmp_path, check=True)
    [page] = tmp_path.glob("html/class*ine.html")
    expected = column(
        crawled(CPP),
        """select page || '.html#' || anchor from members
        where name in ('encode', 'GEO_CLAMP') or args = '(double value)'""",
    )
    links = set(re.findall(r'href="\.\./geo/([^"]+)"', page.read_text()))
    assert len(expected) == 3 and links >= {
        *expected,
        "classgeo_1_1Left.html",
        "classgeo_1_1Box.html",
    }


def test_graphml_holds_the_whole_graph(crawled):
    db = crawled(CPP)
    assert set(graphml(db).edges) == set(rows(db, "select file, included from file_includes"))
    bases = graphml(db, "--graph", "inheritance")
    assert set(bases.edges) == set(rows(db, "select class, base from class_bases"))
    assert bases.edges["geo::Right", "geo::Base"]["protection"] == "protected"
    assert graphml(db, "--graph", "directories").edges["src/net", "src/core"]["count"] == 2


def test_the_part_around_one_node(crawled):
    db = crawled(CPP)
    assert set(graphml(db, "--graph", "inheritance", "--around", "Layer")) == {
        "geo::Canvas",
        "geo::Layer",
        "geo::Overlay",
    }
    assert set(graphml(db, "--around", "frame.h", "--depth", 1)) == {
        "src/net/wire/frame.h",
        "src/net/socket.h",
        "src/core/box.h",
    }
    assert set(graphml(db, "--graph", "directories", "--around", "wire", "--depth", 1)) == {
        "src/net/wire",
        "src/net",
        "src/core",
    }


def test_graphviz_renders_awkward_names_as_they_are(crawled, db):
    name = 'A< "x" > &amp; \\N {|} ö\\'
    rows(shutil.copy(crawled(SMALL), db), "update classes set name = ? where name = 'word'", name)
    dot = run("export", db, "--format", "dot", "--graph", "inheritance").stdout
    svg = ET.fromstring(pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot"))
    assert name in [text.text for text in svg.iterfind(".//{*}text")]
    assert name in graphml(db, "--graph", "inheritance")


def test_it_will_not_write_over_the_database(crawled, db):
    shutil.copy(crawled(SMALL), db)
    assert "is a database" in refusal("export", db, "--format", "dot", "-o", db)
    assert "does not exist" in refusal(
        "export", db, "--format", "dot", "-o", db.parent / "no/x.dot"
    )


def test_the_tag_file_has_guides_and_namespaces_with_no_page(crawled):
    def compounds(name):
        tags = ET.fromstring(run("export", crawled(name), "--format", "tagfile").stdout_bytes)
        return {(c.get("kind"), c.findtext("name")): c for c in tags}

    assert compounds(API)["page", "start"].findtext("title") == "Getting started"
    name = "cpp-1.18.0-defaults"
    sql = """select n.name from members join namespaces n on n.id = namespace_id
        where refid is null and class_id is null"""
    pageless = column(crawled(name), sql)
    assert pageless and all(compounds(name)["namespace", n].findall("member") for n in pageless)
