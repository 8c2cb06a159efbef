"""Rules that only an unusual input reaches."""

import json
import shutil

from doxygen_to_sqlite.domain.signatures.splitting import split_declared
from tests.support import API, column, crawl, rows, run

FILE = "/** @file */\n"


def test_a_default_can_hold_an_equals_sign():
    assert split_declared("int a = b = 1") == [("int a", "b = 1")]


def test_diff_sees_a_function_become_noexcept(built, db):
    for name, ending in (("old", ""), ("new", " noexcept")):
        crawl(db, built({"a.h": f"{FILE}/** F. */ void f(){ending};"}, name=name), name=name)
    assert "noexcept" in run("diff", db, "old", "new", "--exit-code", status=1).stdout


def test_a_using_declaration_keeps_every_overload_of_a_base(crawled, db):
    shutil.copy(crawled(API), db)
    rows(db, "update members set args = '(int, int)' where kind = 'using' and name = 'tilt'")
    rows(db, "delete from members where qualified_name like '%Sheet::tilt' and kind != 'using'")
    assert "void tilt(int degrees)" in run("show", db, "Sheet").stdout


def test_a_name_that_using_repeats_is_not_ambiguous(crawled):
    assert run("show", crawled(API), "dry").stdout.startswith("paint::dry (function)")


def test_a_nested_class_may_only_be_hidden_as_private(built, db):
    code = "/** A. */ class A { /** B. */ struct B {}; /** N. */ int n; public: /** F. */ int f; };"
    for name, options in (("old", "EXTRACT_PRIVATE=YES"), ("new", "")):
        crawl(db, built({"a.h": FILE + code}, options, name), name=name)
    assert json.loads(run("diff", db, "old", "new", "--format", "json").stdout)["classes"] == []


def test_the_projects_own_header_comes_before_a_system_one(built, db):
    files = {"lib/string.h": f"{FILE}#include <stdio.h>\n", "a.h": f"{FILE}#include <string.h>\n"}
    files["old/lib/other.h"] = FILE
    crawl(db, built(files, "SEARCH_INCLUDES=NO"))
    rows(db, "update files set name = 'string.h' where name = 'stdio.h'")
    assert "string.h" in run("query", db, "includes", "string.h", "--csv").stdout


def test_a_folders_base_url_does_not_follow_it_to_a_host(serve, built, db):
    site = built({"a.h": f"{FILE}/** F. */ void f();"})
    crawl(db, site, name="lib", base_url="https://example.org/")
    host = serve(site)
    crawl(db, host.tree, name="lib")
    assert column(db, "select url from sites") == [host.tree]
