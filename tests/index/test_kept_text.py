"""Text and members that Doxygen shows in unusual places reach their rows."""

import re

import pytest

from tests.support import column, crawl, edit, rows, run

FILE = "/** @file */\n"
PROBLEMS = "select path, kind from problems"
SPECIALISED = """/** Any. */ template<class T> void put(T t);
/** For int. */ template<> void put<int>(int t);
/** Any. */ template<class T> constexpr bool tiny = false;
/** For char. */ template<> constexpr bool tiny<char> = true;
"""
SPECIALISED_OUTSIDE = """enum class Axis { X };
/** A point. */ class Point {
 protected:
  /** Any. */ template<Axis N> static double get();
};
/** The first. */ template<> inline double Point::get<Axis::X>() { return 1; }
"""
BLOCKS_IN_CELLS = """/** Recipes.
 * <table><tr><th>Task<th>How
 * <tr><td>Start<td>@code
 * prime(); // needed once
 * start();
 * @endcode
 * <tr><td>Modes<td><ul><li>not armed</li><li>safe</li></ul>
 * <tr><td>Steps<td><ol><li>fill</li><li>drain<br>dry</li></ol>
 * <tr><td>Sizes<td><table><tr><td>S<td>1<tr><td>M<td>2</table>
 * </table>
 */
void how(void);
"""


def test_an_explicit_specialisation_keeps_its_empty_template(built, db):
    crawl(db, built({"a.h": FILE + SPECIALISED}))
    assert rows(db, "select signature, template_parameters from members where name like '%>'") == [
        ("template <> void put< int >(int t)", ""),
        ("template <> constexpr bool tiny< char > = true", ""),
    ]


@pytest.mark.parametrize("scope", ["", "geo::"])
def test_a_specialisation_outside_its_class_is_a_member_of_the_class(built, db, scope):
    code = (
        f"/** Geo. */ namespace geo {{\n{SPECIALISED_OUTSIDE}}}" if scope else SPECIALISED_OUTSIDE
    )
    crawl(db, built({"a.h": FILE + code}))
    assert rows(
        db,
        "select qualified_name, template_parameters, protection, is_static, description"
        " from members where class_id order by 1",
    ) == [
        (f"{scope}Point::get", "Axis N", "protected", 1, "Any."),
        (f"{scope}Point::get< Axis::X >", "", "protected", 1, "The first."),
    ]
    assert rows(db, PROBLEMS) == []


def test_the_brief_of_an_inline_field_ends_before_its_sections(built, db):
    code = "/** P. */ struct packet { int size; /**< In bytes. @deprecated Use length. */ };"
    crawl(db, built({"a.h": FILE + code}, "INLINE_SIMPLE_STRUCTS=YES"))
    assert rows(db, "select brief, deprecated from members") == [("In bytes.", "Use length.")]


def test_the_blocks_of_a_cell_stay_apart(built, db):
    crawl(db, built({"a.h": FILE + BLOCKS_IN_CELLS}))
    assert column(db, "select description from members")[0].splitlines()[-4:] == [
        "| Start | `prime(); // needed once`<br>`start();` |",
        "| Modes | - not armed<br>- safe |",
        "| Steps | 1. fill<br>2. drain<br>dry |",
        r"| Sizes | S \| 1<br>M \| 2 |",
    ]
    assert re.search(r"// needed once\n +start\(\);\n", run("show", db, "how").output)


def test_a_task_list_keeps_its_ticks(built, db):
    site = built({"a.h": f"{FILE}/** Formats.\n * - PNG\n * - TIFF\n */\nvoid load();"})
    edit(site / "a_8h.html", "<li>PNG", '<li class="checked">PNG')  # as 1.13 and 1.18 write it
    edit(site / "a_8h.html", "<li>TIFF", '<li class="unchecked">TIFF')
    assert column(crawl(db, site), "select description from members") == [
        "Formats.\n\n- [x] PNG\n- [ ] TIFF"
    ]


def test_the_joiners_of_newer_versions_are_dropped(built, db):
    code = '/** Splits.\n *\n * HERE\n */\nvoid f(const char *s = "ARG");'
    site = built({"a.h": FILE + code})
    markup = (  # as 1.18 writes it
        r'</p><p class="formulaDsp"><img class="formulaDsp" alt="\&zwj;[ x \\&zwj;[2pt] y \&zwj;]"'
        r' src="form_1.png"/></p><pre class="fragment">sed \&zwj;(a\&zwj;)</pre><p>'
    )
    edit(site / "a_8h.html", "HERE", markup)
    edit(site / "a_8h.html", "ARG", r"\\&zwj;(")
    assert rows(crawl(db, site), "select args, description from members") == [
        (
            r'(const char *s="\\(")',
            "Splits.\n\n```math\nx \\\\[2pt] y\n```\n\n```\nsed \\(a\\)\n```",
        )
    ]


def test_a_group_that_has_only_a_page_keeps_its_text(built, db):
    code = "/** @defgroup g G\n Words. */\n/** @page p Macros\n @ingroup g\n - ONE\n - TWO\n*/"
    crawl(db, built({"a.h": code}))
    assert column(db, "select description from groups")[0].endswith("Macros\n\n- ONE\n- TWO")
    assert rows(db, PROBLEMS) == []


def test_a_definition_adds_its_own_brief(built, db):
    header = (
        f"{FILE}/** @brief Frees a glob. */\nvoid drop(int glob);\n/** @brief Same. */ void f();"
    )
    source = (
        f"{FILE}/** @brief Releases what find() gave. */\nvoid drop(int glob) {{}}\n"
        "/** @brief Same. */ void f() {}"
    )
    crawl(db, built({"a.h": header, "a.c": source}))
    assert rows(db, "select brief, description from members order by name") == [
        ("Frees a glob.", "Frees a glob.\n\nReleases what find() gave.\n\nFrees a glob."),
        ("Same.", "Same."),
    ]


def test_inline_classes_can_have_fields_with_one_anchor(built, db):
    code = """/** @defgroup g G\n @{ */
        /** A. */ struct A { int salt; /**< Of the session. */ };
        /** B. */ struct B { int salt; /**< Of the context. */ };
        /** @} */"""
    options = "INLINE_GROUPED_CLASSES=YES OPTIMIZE_OUTPUT_FOR_C=YES HIDE_SCOPE_NAMES=YES"
    crawl(db, built({"a.h": code}, options))
    assert len(set(column(db, "select anchor from members"))) == 1
    assert rows(db, "select qualified_name, description from members order by 1") == [
        ("A::salt", "Of the session."),
        ("B::salt", "Of the context."),
    ]


def test_an_unnamed_enum_is_read_from_a_row_with_no_anchor(built, db):
    site = built({"a.h": f"{FILE}/** Codes. */ enum {{ OK, /**< Fine. */ BAD /**< Not. */ }};"})
    page = site / "a_8h.html"
    page.write_text(re.sub(r'<tr class="memitem:\w+"', "<tr", page.read_text()))  # as before 1.8
    assert rows(crawl(db, site), "select name, description from members order by 1") == [
        ("", "Codes."),
        ("BAD", "Not."),
        ("OK", "Fine."),
    ]
    assert rows(db, PROBLEMS) == []
