"""Checks that the structure has all that a site shows, in listings too, and nothing invented."""

import shutil

import pytest

from tests.support import CPP, column, crawl, edit, rows, run

FILE = "/** @file */\n"
BASES = "select class, base_as_written, protection, from_listing from class_bases order by 1, 2"
STATUS = "select status from completeness where fact = ?"
HIDDEN = """#ifndef A_H
#define A_H
#include <stddef.h>
/// \\cond
#include "b.h"
#  include <sys/types.h>
/// \\endcond
#ifdef _WIN32
#include <windows.h>
#endif
const char *shader = R"(
#include "ghost.h"
#define GHOST 1
)";
#endif
"""


@pytest.mark.parametrize("options", ["", "CLANG_ASSISTED_PARSING=YES"])
@pytest.mark.parametrize("name", ["a.h", "a.cpp"])
def test_includes_that_only_a_listing_shows(built, db, name, options):
    crawl(db, built({name: FILE + HIDDEN, "b.h": FILE}, f"SOURCE_BROWSER=YES {options}"))
    sql = """select f.name, from_listing, line from includes join files f on f.id = included_id
        order by line"""
    assert rows(db, sql) == [("stddef.h", 0, 4), ("b.h", 1, 6), ("sys/types.h", 1, 7)]
    assert column(db, STATUS, "includes") == ["complete"]


@pytest.mark.parametrize("options", ["", "CLANG_ASSISTED_PARSING=YES"])
def test_a_header_with_no_page_has_every_branch_but_no_raw_string(built, db, tmp_path, options):
    crawl(db, built({"a.h": HIDDEN, "b.h": FILE}, options))
    sql = "select spelling from includes order by line"
    assert column(db, sql) == ["stddef.h", "b.h", "sys/types.h", "windows.h"]
    assert column(db, "select name from members") == ["shader"]
    assert column(db, STATUS, "includes") == ["partial"]
    assert "ghost" not in run("export", db, "--format", "headers", "-o", tmp_path / "out").stderr


def test_includes_in_untaken_branches_are_named(built, db):
    code = f"{FILE}#ifdef _WIN32\n#include <windows.h>\n#endif\n"
    crawl(db, built({"a.h": code, "b.h": f"{FILE}#include <x>\n"}))
    answer = run("query", db, "includes", "a.h")
    assert answer.stdout == "None found.\n" and "windows.h" in answer.stderr


def test_bases_that_only_a_listing_shows(built, db, tmp_path):
    code = """namespace n {
    /** S */ template <class T> struct Solver { /** s */ int solve(); };
    /** T */ struct T {};
    namespace detail { struct Secret {}; }
    /** L */ template <class M> class LLT
    #ifndef PARSED_BY_DOXYGEN
      : public Solver<LLT<M> >, detail::Secret
    #endif
    {};
    /** W */ template <class T> struct Wrap
    #ifndef PARSED_BY_DOXYGEN
      : T
    #endif
    {};
    }"""
    crawl(db, built({"a.h": FILE + code}, "PREDEFINED=PARSED_BY_DOXYGEN HIDE_UNDOC_CLASSES=YES"))
    assert rows(db, BASES) == [
        ("n::LLT", "detail::Secret", "private", 1),
        ("n::LLT", "n::Solver< LLT< M > >", "public", 1),
        ("n::Wrap", "T", "public", 1),  # its parameter, and not n::T
    ]
    assert column(db, "select class from class_ancestors where ancestor = 'n::Solver'") == [
        "n::LLT"
    ]
    run("export", db, "--format", "xml", "-o", tmp_path / "xml")
    assert not any("compoundref" in file.read_text() for file in tmp_path.glob("xml/*.xml"))


@pytest.mark.parametrize(
    "code",
    [
        "/** X */ class X\n#ifdef FAST\n: public Base\n#endif\n{};",
        "#ifndef F\n/** X */ class X {};\n#else\n///@cond\nclass X : Base {};\n///@endcond\n#endif",
        "#define BASES : public Base\n/** X */\nclass X BASES {};",
    ],
)
def test_a_head_that_we_cannot_settle_is_never_none(built, db, code):
    options = "MACRO_EXPANSION=YES EXPAND_ONLY_PREDEF=YES PREDEFINED=BASES="
    crawl(db, built({"a.h": f"{FILE}/** B */ struct Base {{}};\n{code}\n"}, options))
    answer = run("query", db, "ancestors", "X")
    assert answer.stdout == "None found.\n" and "an #if or a macro" in answer.stderr


def test_an_external_base_keeps_its_namespace(built, db):
    code = "/** A */ struct A : one::Thing {};\n/** B */ struct B : two::Thing {};"
    crawl(db, built({"a.h": FILE + code}, "HIDE_SCOPE_NAMES=YES"))
    assert column(db, "select base from class_bases order by 1") == ["one::Thing", "two::Thing"]
    assert len(rows(db, "select 1 from classes where origin = 'external'")) == 2


def test_so_does_one_from_a_tag_file_with_no_listing(built, db):
    built(
        {"b.h": "/** N */ namespace Lib_1 { /** T */ struct Thing {}; }"}, "GENERATE_TAGFILE=t", "b"
    )
    options = "HIDE_SCOPE_NAMES=YES VERBATIM_HEADERS=NO TAGFILES=../b/t=https://example.org/b"
    crawl(db, built({"a.h": "/** A */ struct A : Lib_1::Thing {};"}, options))
    assert column(db, "select base from class_bases") == ["Lib_1::Thing"]


@pytest.mark.parametrize(
    ("options", "of_r"),
    [
        ("", None),
        ("EXTRACT_PRIVATE=YES", "private"),
        ("EXTRACT_PRIVATE=YES OUTPUT_LANGUAGE=German", "private"),
    ],
)
def test_inherited_members_prove_a_bases_protection(built, db, options, of_r):
    code = "".join(f"/** C */ struct {name} {{ /** f */ void {name}f(); }};" for name in "PQR")
    code += """/** D */ class D : public P, protected Q, private R {
        public: /** a */ void a(); private: /** b */ void b(); };
    /** E */ class E : public P, private R {};
    /** M */ struct M : P { /** m */ void m(); };
    /** Twice */ class Twice : private P, public M {};"""
    crawl(db, built({"a.h": FILE + code}, f"VERBATIM_HEADERS=NO {options}"))
    found = {(class_, base): protection for class_, base, protection, _ in rows(db, BASES)}
    assert [found["D", base] for base in "PQR"] == ["public", None, of_r]
    assert [found["E", base] for base in "PR"] == ["public", of_r]
    assert found["Twice", "M"] == "public" and found["Twice", "P"] in (None, "private")


def test_directory_counts_need_no_linked_breadcrumb(copy_of, crawled, db):
    name = "cpp-1.9.7-bitmaps-short-xhtml"
    tree = copy_of(name)
    for page in tree.rglob("dir_0*_0*.xhtml"):
        page.write_text(
            page.read_text().replace('"navelem"><a class="el" href=', '"navelem"><a x=')
        )
    sql = "select source, target, count, counted from published_directory_counts order by 1, 2"
    assert rows(crawl(db, tree), sql) == rows(crawled(name), sql) != []


def test_our_count_of_each_arrow_is_the_published_one(crawled):
    counts = rows(crawled(CPP), "select count, counted from published_directory_counts")
    assert len(counts) > 4 and all(count == counted for count, counted in counts)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_a_stub_page_is_no_class_of_the_project(built, db):
    code = """/** B */ template <class T> class Box { public: /** v */ T v; };
    /** K */ class Key : public Box<int> {};"""
    tree = built({"a.h": FILE + code}, "HAVE_DOT=YES DOT_IMAGE_FORMAT=svg HIDE_UNDOC_RELATIONS=NO")
    assert (tree / "classint.html").exists()
    assert column(crawl(db, tree), "select class from class_list order by 1") == ["Box", "Key"]


def test_a_file_that_only_an_a_to_z_list_leads_to(built, db):
    crawl(db, built({"notes.dox": "int stray;", "a.h": f"{FILE}int a;"}, "EXTRACT_ALL=YES"))
    assert column(db, "select name from members order by 1") == ["a", "stray"]
    assert rows(db, "select * from problems") == []


def test_php_namespaces_nest(built, db):
    crawl(db, built({"a.php": "<?php\nnamespace Shop\\Cart;\nclass Line {}"}, "EXTRACT_ALL=YES"))
    assert rows(db, "select class, namespace from class_list") == [
        ("Shop\\Cart\\Line", "Shop\\Cart")
    ]
    assert len(rows(db, "select 1 from namespaces where parent_id")) == 1


def test_a_brief_keeps_its_formula(built, db):
    brief = "/** @brief Gives \\f$x^2\\f$ here. */"
    crawl(db, built({"a.h": f"{FILE}{brief} int f();\n{brief} struct S {{}};"}))
    sql = "select brief from members union all select brief from class_list"
    assert column(db, sql) == ["Gives \\(x^2\\) here."] * 2


def test_a_relation_page_that_cannot_be_placed_is_reported(copy_of, db):
    tree = copy_of("cpp-1.9.7-bitmaps-short-xhtml")
    page = min(tree.rglob("dir_0*_0*.xhtml"))
    edit(page, '<td class="dirtab"><a class="el" href=', '<td class="dirtab"><a x=')
    assert column(crawl(db, tree), STATUS, "directory counts") == ["partial"]
