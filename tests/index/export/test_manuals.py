"""The manual in its three forms, and the inventory, read back by the programs that they are for."""

import io
import plistlib
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.parse import unquote, urlsplit

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from sphinx.application import Sphinx

from doxygen_to_sqlite.domain.description import Element, Tag
from doxygen_to_sqlite.export.manual.dialects import Material
from doxygen_to_sqlite.text.highlight import as_mathml
from doxygen_to_sqlite.text.html_prose import HtmlWriter
from tests.index.text.test_portable import BLOCKS, TEXT
from tests.renderers import differences
from tests.support import API, CPP, SITES, SMALL, column, crawl, run

SHAPES = """/** @file */
/** @mainpage Shapes
    Welcome. @image html dot.png "A dot"
    @section use Using it
    The area is @f$ \\pi r^2 @f$, or r<sup>2</sup>. */
namespace geo {
/** A point. */ struct Point { int x; /**< Across. */ };
/** Any shape. */ class Shape { public: /** Draws it. */ void draw(); };
/** A circle. @note Keep it round. */
class Circle : public Shape { public:
    /** Moves it. */ void move(Point to);
    /** Moves it far. @code move(a, b); @endcode */
    void move(const Point &first_of_the_points, const Point &second_of_the_points, int steps);
    /** Lines. */ enum class Style { Solid, /**< Whole. */ Dashed = 4 };
    /** @name Sizes
        @{ */
    /** Grows. */ void grow();
    /** @} */
}; }
"""
PNG = b"\x89PNG\r\n\x1a\n" + bytes(24)


def export(db, format_, path):
    run("export", db, "--format", format_, "-o", path)
    return path


@pytest.fixture
def shapes(built, db, tmp_path):
    (tmp_path / "built").mkdir()
    (tmp_path / "built/dot.png").write_bytes(PNG)
    options = "JAVADOC_AUTOBRIEF=YES EXTRACT_ALL=YES USE_MATHJAX=YES IMAGE_PATH=."
    return crawl(db, built({"shapes.h": SHAPES}, options), base_url="https://x.org/api")


def test_a_page_has_summaries_one_heading_for_a_name_and_what_it_inherits(shapes, tmp_path):
    folder = export(shapes, "markdown", tmp_path / "out")
    text = (folder / "classes/geo-circle.md").read_text()
    page = LexborHTMLParser(MarkdownIt("commonmark").enable("table").render(text))
    assert [heading.text() for heading in page.css("h2, h3")] == [
        *("Summary", "Description", "Types", "Style", "Functions", "move", "Sizes", "grow"),
        "Inherited members",
    ]
    rows = [[cell.text() for cell in row.css("td")] for row in page.css("tbody tr")]
    assert ["move (2 overloads)", "Moves it."] in rows and ["Solid", "", "Whole."] in rows
    assert {code.attributes.get("class") for code in page.css("pre code")} == {"language-cpp"}
    assert "move(\n    const Point &first_of_the_points,\n" in text
    assert (
        "[`Point`](../classes/geo-point.md)" in text and "[`draw`](../classes/geo-shape.md#" in text
    )
    home = (folder / "index.md").read_text()
    assert "Welcome." in home and '<a id="use">' in home and "This site" not in home
    assert (folder / re.search(r"!\[.*\]\((.*?)\)", home)[1]).read_bytes() == PNG
    assert (export(shapes, "xml", tmp_path / "xml") / "dot.png").read_bytes() == PNG


@pytest.mark.sampled(API)
@pytest.mark.parametrize("name", SITES)
def test_commonmark_and_mkdocs_read_each_page_alike(crawled, tmp_path, name):
    assert list(differences(export(crawled(name), "markdown", tmp_path))) == []


def assert_links_resolve(root):
    pages = {page.resolve(): LexborHTMLParser(page.read_text()) for page in root.rglob("*.html")}
    for path, page in pages.items():
        for node in page.css("a[href], img[src]") if path.name != "404.html" else ():
            link = urlsplit(node.attributes.get("href") or node.attributes.get("src") or "")
            if link.path and not link.scheme:
                target = (path.parent / unquote(link.path)).resolve()
                assert target.exists(), (path, link)
                assert not link.fragment or pages[target].css(f'[id="{link.fragment}"]'), link
    return pages


@pytest.mark.slow
def test_the_mkdocs_project_builds_strictly(shapes, tmp_path):
    project = export(shapes, "mkdocs", tmp_path / "out")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=project, check=True)
    pages = assert_links_resolve(project / "site")
    circle, home = (pages[project / "site" / n] for n in ("classes/geo-circle.html", "index.html"))
    assert "Keep it round." in circle.css_first(".admonition.note").text()
    assert circle.css('.highlight a[href$="geo-point.html"]') and circle.css(".highlight .k")
    assert home.css_first("math msup").text() == "r2" and home.css("sup")
    assert (project / "site/search/search_index.json").exists()


def test_a_docset_stands_alone_and_indexes_each_thing_by_its_type(shapes, tmp_path):
    docset = export(shapes, "docset", tmp_path / "Shapes.docset")
    documents = docset / "Contents/Resources/Documents"
    pages = assert_links_resolve(documents)
    with closing(sqlite3.connect(docset / "Contents/Resources/docSet.dsidx")) as index:
        entries = index.execute("select name, type, path from searchIndex").fetchall()
        index.execute("create index made_by_zeal on searchIndex (name)")
    assert {entry[:2] for entry in entries} >= {
        *(("geo", "Namespace"), ("geo::Point", "Struct"), ("geo::Point::x", "Field")),
        *(("geo::Circle::move", "Method"), ("geo::Circle::Style::Solid", "Value")),
    }
    for page, _, anchor in (path.partition("#") for _, _, path in entries):
        assert not anchor or pages[documents / page].css(f'[id="{anchor}"]')
    text = (documents / "classes/geo-circle.html").read_text()
    assert "<html><!-- Online page at https://x.org/api/classgeo_1_1Circle.html -->" in text
    assert 'name="//apple_ref/cpp/Method/move" class="dashAnchor"' in text
    assert not any(page.css("script, [src^=http], link[href^=http]") for page in pages.values())
    assert plistlib.loads((docset / "Contents/Info.plist").read_bytes())["isDashDocset"]
    export(shapes, "docset", docset)
    run("export", shapes, "--format", "docset", "-o", tmp_path / "x", status=2)


@pytest.mark.slow
@settings(max_examples=100)
@given(st.lists(BLOCKS, min_size=1, max_size=2), TEXT)
def test_a_sites_text_is_only_text_in_material_and_in_html(blocks, title):
    note = Element(Tag.SECTION, (Element(Tag.TITLE, (title,)), *blocks), "note")
    renderer = markdown.Markdown(extensions="admonition tables toc pymdownx.superfences".split())
    material, plain = (
        w(lambda _: None, str, 1, "cpp", lambda _: None) for w in (Material, HtmlWriter)
    )
    for html in (renderer.convert(material.blocks([*blocks, note])), plain.blocks([*blocks, note])):
        page = LexborHTMLParser(html)
        assert not page.css("script, img, [onclick], [onerror], [href^=javascript]"), html


def test_a_formula_cannot_bring_in_markup():
    for tex in (r"\href{javascript:f}{x}", r"\text{<script>f</script>}", r"\style{color:red}{x}"):
        assert not re.search("href|<script|style=", as_mathml(tex, False) or "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "roles"),
    [
        (API, ":cpp:class:`paint::Sheet` :cpp:func:`paint::Medium::dab` :cpp:enum:`paint::Mix`"),
        (API, ":cpp:enumerator:`paint::Mix::Cover` :ref:`start`"),
        (SMALL, ":c:struct:`ring` :c:member:`ring.head` :c:union:`word` :c:func:`ring_put`"),
        (CPP, ":cpp:class:`geo::Box\\<bool, 1>` :c:macro:`GEO_CLAMP` :cpp:type:`geo`"),
        ("python-1.9.7-defaults", ":py:class:`shop.goods.Item` :py:meth:`shop.goods.Item.total`"),
    ],
)
def test_sphinx_links_to_the_original_site(site, crawled, tmp_path, name, roles):
    for _ in range(2):  # it replaces its own file
        export(crawled(name), "inventory", tmp_path / "objects.inv")
    (tmp_path / "conf.py").write_text(
        "extensions = ['sphinx.ext.intersphinx']\nnitpicky = True\n"
        "intersphinx_mapping = {'api': ('https://x.org/api', 'objects.inv')}"
    )
    (tmp_path / "index.rst").write_text(f"Title\n=====\n\n{roles}\n")
    warnings = io.StringIO()
    Sphinx(
        tmp_path, tmp_path, tmp_path / "out", tmp_path / "t", "html", None, None, warnings
    ).build()
    links = re.findall(
        r'href="https://x.org/api/([^"#]+)#?([^"]*)', (tmp_path / "out/index.html").read_text()
    )
    assert "reference target not found" not in warnings.getvalue()
    assert len(links) == roles.count("`") // 2
    assert all(anchor in (site(name) / page).read_text() for page, anchor in links)


def test_another_project_links_alike_with_our_tag_file_and_with_doxygens(built, db, tmp_path):
    files = {
        "a.h": """/** @file */ /** @page guide Guide
            @section first First
            Text @anchor spot here. */
            /** N. */ namespace n { /** E. */ enum class Mode { Fast /**< F. */ };
            /** C. */ template <class T> concept Small = sizeof(T) < 4; }""",
        "b.m": "/** P. */\n@protocol Pours\n/** Does. */\n- (void)pour;\n@end\n",
    }
    crawl(db, built(files, "GENERATE_TAGFILE=../theirs.tag", "library"))
    export(db, "tagfile", tmp_path / "ours.tag")
    page = (
        "/** @mainpage\n@ref n::Mode::Fast, @ref n::Small, @ref first, @ref spot, @ref Pours-p */"
    )
    found = []
    for name in ("theirs", "ours"):
        options = f"TAGFILES=../{name}.tag=https://x.org WARNINGS=YES WARN_LOGFILE=log"
        html = (built({"main.dox": page}, options, name) / "index.html").read_text()
        log = (tmp_path / name / "log").read_text()
        found.append((re.findall(r'href="(https://x.org[^"]*)', html), log.count("warning")))
    assert found[0] == found[1] and len(found[1][0]) >= 4


def test_the_xml_has_what_doxygen_always_writes(site, crawled, tmp_path):
    def facts(folder):
        text = "".join(file.read_text() for file in sorted(folder.glob("class*Sheet.xml")))
        functions = re.findall(r'<memberdef [^>]*kind="function"[^>]*>', text)
        always = set.intersection(*(set(re.findall(r"(\w+)=", tag)) for tag in functions))
        return always, set(re.findall(r"<name>(\w+)</name></member>", text))

    ours, theirs = facts(export(crawled(API), "xml", tmp_path)), facts(site(API).parent / "xml")
    assert ours[0] >= theirs[0] and "scrub" in ours[1] & theirs[1]


def test_a_title_in_llms_txt_has_no_bracket(crawled, db, tmp_path):
    shutil.copy(crawled(API), db)
    column(db, "update classes set name = 'Event::[union]' where id = 1 returning id")
    assert (
        "- [Event::(union)](" in (export(db, "markdown", tmp_path / "o") / "llms.txt").read_text()
    )


def test_a_groups_text_is_read_under_a_layout_with_no_heading(built, db):
    layout = '<doxygenlayout><group><detaileddescription title=""/></group></doxygenlayout>'
    page = "/** @defgroup blocks Blocks\n\nFirst words.\n\n@section more More\nLast words. */"
    crawl(db, built({"a.dox": page, "a.h": "struct A {};", "l.xml": layout}, "LAYOUT_FILE=l.xml"))
    [text] = column(db, "select description from groups")
    assert "First words." in text and "Last words." in text
