"""Rules that no fixture site puts to the test, each on the least source that does."""

from tests.support import column, crawl, rows, run

FILE = "/** @file */\n"


def test_a_class_lists_its_nested_classes_but_not_theirs(built, db):
    code = "/** A */ struct A { /** B */ struct B { /** C */ struct C {}; }; };"
    crawl(db, built({"a.h": code}))
    text = run("show", db, "A").stdout
    assert "A::B" in text and "A::B::C" not in text


def test_a_macros_body_loses_only_its_equals_sign(built, db):
    crawl(db, built({"a.h": f"{FILE}/** P */\n#define PURE = 0\n"}))
    assert rows(db, "select name, value from members") == [("PURE", "0")]


def test_one_undocumented_enumerator_does_not_show_that_all_are_listed(built, db):
    crawl(db, built({"a.h": f"{FILE}/** f */ int f();\n/** E */ enum E {{ One }};"}))
    assert column(db, "select status from completeness where fact like 'undoc%'") == [
        "not published"
    ]


def test_an_interfaces_method_that_is_labelled_abstract_stays_so(built, db):
    code = "/** I */ public interface I { /** f */ abstract void f(); /** g */ void g(); }"
    crawl(db, built({"I.java": code}, "OPTIMIZE_OUTPUT_JAVA=YES"))
    assert dict(rows(db, "select name, virtualness from members")) == {
        "f": "pure virtual",
        "g": None,
    }


def test_an_includer_that_only_a_relation_page_names(built, db):
    files = {"app/main.cpp": '#include "../lib/b.h"\n', "app/a.h": FILE, "lib/b.h": FILE}
    options = "HAVE_DOT=YES DOT_IMAGE_FORMAT=svg INCLUDE_GRAPH=NO INCLUDED_BY_GRAPH=NO"
    sql = """select a.path, b.path from includes
        join files a on a.id = file_id join files b on b.id = included_id"""
    assert rows(crawl(db, built(files, options)), sql) == [("app/main.cpp", "lib/b.h")]
