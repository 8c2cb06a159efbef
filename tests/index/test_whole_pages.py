"""All that a page shows ends up in a row, or is reported."""

import pytest

from tests.support import column, crawl, edit, rows, run

FILE = "/** @file */\n"
PROBLEMS = "select path, kind from problems"


def described(built, db, text, files=None):
    crawl(
        db, built({"a.h": f"{FILE}/** {text}\n */\nvoid f();\n", **(files or {})}, "IMAGE_PATH=.")
    )
    return column(db, "select description from members")[0]


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ('<ol start="5"><li>drain<li>fill</ol>', "5. drain\n6. fill"),
        ('<ol type="a"><li>hot<li>cold</ol>', "- (a) hot\n- (b) cold"),
        (
            '<ol type="I"><li>one<li value="14">more<li>last</ol>',
            "- (I) one\n- (XIV) more\n- (XV) last",
        ),
        ('<ul><li>steps<ol start="3"><li>go</ol></ul>', "- steps\n\n  3. go"),
        ("\n -# outer\n   -# inner", "1. outer\n   1. inner"),
        (
            '<table><tr><td rowspan="2" colspan="2">A<td>1<tr><td>2<tr><td>x<td>y<td>z</table>',
            "| A |  | 1 |\n|  |  | 2 |\n| x | y | z |",
        ),
    ],
)
def test_lists_and_tables_keep_their_meaning(built, db, text, markdown):
    assert described(built, db, text).endswith(markdown)


def test_xml_keeps_the_numbering_of_a_list(built, db, tmp_path):
    described(built, db, '<ol type="a" start="2"><li>b<li value="9">i</ol>')
    run("export", db, "--format", "xml", "-o", tmp_path / "xml")
    xml = (tmp_path / "xml/a_8h.xml").read_text()
    assert '<orderedlist type="a" start="2">' in xml and xml.count("<listitem value=") == 1


def test_a_picture_keeps_its_text_and_is_stored(built, db, serve, tmp_path):
    text = "![pin one](p.png) ![twin](q.png) ![gone](r.png) ![far](https://example.org/s.png)"
    assert "![pin one](p.png)" in described(built, db, text, {"p.png": "PNG", "q.png": "PNG"})
    host = serve(tmp_path / "built/html")
    crawl(web := tmp_path / "web.db", host.tree)
    assert rows(web, "select path, content from images") == [("p.png", b"PNG"), ("q.png", b"PNG")]
    [(status, reason)] = rows(web, "select status, reason from coverage where fact = 'images'")
    assert status == "partial" and reason.startswith("1 picture missing")


def test_a_section_can_be_linked_to_in_exports(built, db, tmp_path):
    text = (
        "/** @page firing Firing\n @section cool Cooling\n Wait. */\n"
        "/** @page faq Questions\n See @ref cool. */"
    )
    crawl(db, built({"a.dox": text}))
    tags = run("export", db, "--format", "tagfile").stdout
    assert '<docanchor file="firing.html" title="Cooling">cool</docanchor>' in tags
    run("export", db, "--format", "markdown", "-o", md := tmp_path / "md")
    assert "firing.md#cool)" in (md / "guides/questions.md").read_text()
    assert '<a id="cool"></a>' in (md / "guides/firing.md").read_text()


def test_a_member_group_shows_its_heading_and_text(built, db, tmp_path):
    text = (
        "/** A lamp. */ struct Lamp {\n/** @name Colour\n Only while off.\n @{ */\n"
        "/** W. */ void warm();\n/** @} */\n};"
    )
    crawl(db, built({"a.h": text}))
    assert "Colour\n  Only while off.\n  Lamp::warm" in run("show", db, "Lamp").stdout
    run("export", db, "--format", "markdown", "-o", tmp_path / "md")
    assert "## Colour\n\nOnly while off." in (tmp_path / "md/classes/lamp.md").read_text()


@pytest.mark.parametrize(
    ("file", "text", "options", "sql", "expected"),
    [
        (
            "a.h",
            "/** B. */ template<class T> requires (sizeof(T) < 8) class Box {};",
            "",
            "select signature from classes",
            ["template <class T> requires (sizeof(T) < 8) class Box"],
        ),
        (
            "a.h",
            (
                "/** @defgroup g G\n @{ */\n/** W. */ template<class T> concept Word = true;\n"
                "/** @} */"
            ),
            "",
            "select kind || ' ' || name from group_contents",
            ["concept Word"],
        ),
        (
            "a.cs",
            "/** T. */ public class Till { /** Sum. */ public int Total { get; protected set; } }",
            "",
            "select signature from members",
            ["public int Total { get; protected set; }"],
        ),
        (
            "a.h",
            (
                "/** @defgroup g G\n @{ */\n/** A cog. */ struct Cog { /** T. */ void turn(); "
                "};\n/** @} */"
            ),
            "INLINE_GROUPED_CLASSES=YES",
            "select description from classes",
            ["A cog."],
        ),
        (
            "a.h",
            "/** @page todo Todo\n Ask before you start. */\n/** @todo Later. */ void f();",
            "",
            "select description from guides",
            ["Ask before you start."],
        ),
        (
            "a.cpp",
            "namespace { /** Top. */ int top; }",
            "EXTRACT_ALL=YES EXTRACT_ANON_NSPACES=YES",
            "select qualified_name from members",
            ["anonymous_namespace{a.cpp}::top"],
        ),
        (
            "a.h",
            (
                "/** V. */ struct value { /** Makes it. */ API value(const char *value); };\n"
                "/** A. */ struct API {};"
            ),
            "",
            "select role from type_uses union select type from members where type is not null",
            [],
        ),
    ],
)
def test_each_part_is_kept(built, db, file, text, options, sql, expected):
    crawl(db, built({file: FILE + text}, options))
    assert column(db, sql) == expected and rows(db, PROBLEMS) == []


@pytest.mark.parametrize("options", ["", "VERBATIM_HEADERS=NO", "DISABLE_INDEX=YES"])
def test_a_namespace_that_no_index_lists_is_found(built, db, options):
    text = (
        "namespace a { namespace b {\n/** C. */ namespace c {\n/** M. */\n"
        "int mix() {}\n} }\n/** P. */ class Pot {}; }"
    )
    crawl(db, built({"a.h": text}, options))
    assert rows(db, "select qualified_name, brief, from_listing from members") == [
        ("a::b::c::mix", None, 0)
    ]


def test_a_signature_names_parameters_as_the_text_does(built, db):
    files = {
        "a.h": f"{FILE}int kill(int signum);",
        "a.c": f"{FILE}/** K. @param sig Which. */ int kill(int sig) {{}}",
    }
    crawl(db, built(files))
    sql = "select signature, p.name from members m join parameters p on m.id = member_id"
    assert set(rows(db, sql)) == {("int kill(int sig)", "sig")}


def test_a_site_of_only_guides_loads(built, db):
    files = {
        "README.md": "# Manual\n\nSee @subpage firing.",
        "f.md": "# Firing {#firing}\n\nSlowly.",
    }
    crawl(db, built(files, "USE_MDFILE_AS_MAINPAGE=README.md"))
    assert column(db, "select title from guides order by position") == ["Manual", "Firing"]


GROUP = {
    "a.h": "/** @defgroup g G\n Group text. */\n"
    "/** @brief Dips.\n\n More. @ingroup g */ void dip();"
}


def test_a_page_inside_a_group_is_kept_as_newer_versions_write_it(built, db):
    site = built(GROUP)
    page = (
        '<h3 class="doxsection"><a id="r"></a>Recipes</h3><div class="textblock"><p>Mix.</p></div>'
    )
    edit(
        site / "group__g.html",
        "<p >Group text. </p>",
        f'<div class="textblock"><p>Group text.</p></div>{page}',
    )
    assert column(crawl(db, site), "select description from groups") == [
        "Group text.\n\n### Recipes\n\nMix."
    ]


def test_a_text_that_we_cannot_place_is_reported(built, db):
    site = built(GROUP)
    end = "</div><!-- contents -->"
    edit(site / "group__g.html", end, f'<div class="textblock"><p>Astray.</p></div>{end}')
    assert rows(crawl(db, site), PROBLEMS) == [("group__g.html", "not understood")]
    assert (
        "could not place"
        in column(db, "select reason from coverage where fact = 'descriptions'")[0]
    )


def test_more_is_no_part_of_a_brief_in_a_paragraph(built, db):
    site = built(GROUP)
    edit(site / "group__g.html", 'mdescRight">Dips', 'mdescRight"><hr/><p> Dips')
    assert column(crawl(db, site), "select brief from members") == ["Dips."]


def test_a_member_with_a_block_and_no_row_is_loaded(built, db):
    site = built({"a.h": f"{FILE}/** One. */ int one;\n/** Two. */ int two;"})
    page = site / "a_8h.html"
    lines = page.read_text().splitlines(keepends=True)
    [anchor] = [line.split(":")[1][:33] for line in lines if "memitem:" in line and ">two<" in line]
    page.write_text("".join(line for line in lines if f":{anchor}" not in line))
    assert rows(crawl(db, site), "select signature, description from members order by 1") == [
        ("int one", "One."),
        ("int two", "Two."),
    ]


def test_doxygen_1_6_gives_labels_parameters_and_enumerators(db, tmp_path):
    enum, function = "a" + "1" * 32, "a" + "2" * 32
    value = f"{enum}a{'3' * 32}"

    def row(left, anchor, name, right):
        link = f'<a class="el" href="classPot.html#{anchor}">{name}</a>'
        return (
            f'<tr><td class="memItemLeft">{left}&nbsp;</td>'
            f'<td class="memItemRight">{link} {right}</td></tr>'
        )

    def block(anchor, head, text):
        proto = f'<div class="memproto"><table class="memname"><tr>{head}</tr></table></div>'
        return (
            f'<a class="anchor" id="{anchor}"></a>'
            f'<div class="memitem">{proto}<div class="memdoc">{text}</div></div>'
        )

    def section(title, cells):
        return f"<dl><dt><b>{title}</b></dt><dd><table><tr>{cells}</tr></table></dd></dl>"

    pages = {
        "annotated": (
            '<h1>Class List</h1><table><tr><td class="indexkey">'
            '<a class="el" href="classPot.html">Pot</a></td></tr></table>'
        ),
        "classPot": "<h1>Pot Class Reference</h1><table><tr><td><h2>Protected Types</h2></td></tr>"
        + row("enum", enum, "Cone", "{ LOW }")
        + "<tr><td><h2>Firing</h2></td></tr>"
        + row("void", function, "fire", "(int n)")
        + '</table><hr/><a name="_details"></a><h2>Detailed Description</h2><p>A pot.</p>'
        + "<hr/><h2>Member Function Documentation</h2>"
        + block(
            enum,
            '<td class="memname">enum Pot::Cone<code> [protected]</code></td>',
            section(
                "Enumerator: ",
                f'<td><em><a class="anchor" id="{value}"></a>LOW</em></td><td>Cool.</td>',
            ),
        )
        + block(
            function,
            '<td class="memname">void Pot::fire</td><td><code> [inline, protected]</code></td>',
            "<p>Fires.</p>"
            + section("Parameters:", "<td><tt>[in]</tt></td><td><em>n</em></td><td>Heat.</td>"),
        ),
    }
    for name, body in pages.items():
        page = (
            "<html><body><!-- Generated by Doxygen 1.6.3 -->"
            f'<div class="contents">{body}</div></body></html>'
        )
        (tmp_path / f"{name}.html").write_text(page)
    crawl(db, tmp_path)
    assert column(db, "select description from classes") == ["A pot."]
    assert rows(db, "select name, direction, description from parameters") == [("n", "in", "Heat.")]
    assert rows(
        db, "select name, protection, specifiers, substr(description, 1, 5) from members"
    ) == [
        ("Cone", "protected", "", None),
        ("LOW", "protected", None, "Cool."),
        ("fire", "protected", "inline", "Fires"),
    ]


def test_a_function_that_doxygen_names_after_an_attribute_is_doubtful(built, db):
    site = built({"a.h": f"{FILE}/** Stops. */ void stop(int n);"})
    edit(site / "a_8h.html", ">stop</a>", ">__declspec</a>")
    assert rows(crawl(db, site), PROBLEMS) == [("a_8h.html", "doubtful")]


def test_a_page_that_only_an_a_to_z_list_links_to_makes_members_partial(built, db):
    site = built({"a.h": f"{FILE}/** P. */ struct Pot {{ /** N. */ int n; }};"})
    edit(site / "functions.html", "structPot.html#", "structLid.html#")
    assert rows(crawl(db, site), PROBLEMS) == [("functions.html", "not understood")]
    assert column(db, "select status from coverage where fact = 'members'") == ["partial"]


def test_a_link_in_an_array_size_is_not_the_name_of_a_field(built, db):
    code = """/** K. */ enum a_kind_of_packet { ONE };
    /** P. */ struct Packet {
    /** D. */ union { /** Pad. */ char pad[sizeof(enum a_kind_of_packet)]; } data; };"""
    site = built({"a.h": FILE + code})
    edit(site / "structPacket.html", "sizeof(enum ", "sizeof(enum <br/>\n" + "&#160;" * 6)
    assert column(crawl(db, site), "select name from members where class_id order by 1") == [
        "data",
        "pad",
    ]
