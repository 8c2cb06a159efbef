"""A stranger's headers go through the user's compiler: what it must survive, and never show."""

import pytest

from doxygen_to_sqlite.analysis.compiler import header_tree
from tests.index.analysis.test_compat import build, compat, needs_doxygen
from tests.support import column, crawl, run

pytestmark = needs_doxygen

OLD, NEW = "int dry(int sheet);", "int dry(int *sheet);"


def breaks(result):
    return {c["name"]: c["checked"] for c in result["changes"] if c["verdict"] == "source"}


@pytest.mark.sampled
def test_a_header_that_leaves_a_brace_open_is_named_and_spoils_no_other(tmp_path, compiler):
    db = build(
        tmp_path, *({"a_bad.h": f"namespace n {{ {text}", "good.h": text} for text in (OLD, NEW))
    )
    assert breaks(result := compat(db))["dry"] and "a_bad.h" in " ".join(result["unseen"])


@pytest.mark.slow
@pytest.mark.parametrize("bad", ["unknown_t lost(int);", "#error Windows only\nint lost(int);"])
def test_one_bad_header_does_not_spoil_the_others(tmp_path, bad, compiler):
    old = {"a_bad.h": bad, "good.h": OLD}
    new = {"a_bad.h": bad.replace("(int)", "(int, int)"), "good.h": NEW}
    result = compat(build(tmp_path, old, new))
    assert breaks(result) == {"dry": True, "lost": False}
    assert "a_bad.h" in " ".join(result["notes"])
    assert (
        "lost: parameters changed (not checked)"
        in run("compat", tmp_path / "both.db", "old", "new").stdout
    )


def test_a_header_that_the_build_makes_is_not_needed(tmp_path):
    header = '#include "lib_export.h"\nclass LIB_EXPORT Pot {{ public: {} }};'
    db = build(tmp_path, {"a.h": header.format(OLD)}, {"a.h": header.format(NEW)})
    assert breaks(compat(db)) == {"Pot::dry": True}


@pytest.mark.slow
def test_a_header_named_like_the_systems_does_not_take_its_place(tmp_path):
    both = {"locale.h": "#pragma once\n#include <string>\nstd::string name();"}
    old, new = ({"a.h": f'#include "locale.h"\n{text}'} | both for text in (OLD, NEW))
    assert breaks(compat(build(tmp_path, old, new))) == {"dry": True}


@pytest.mark.sampled
@pytest.mark.parametrize("include", ['#include "{}"', '#define P "{}"\n#include P'])
def test_a_local_file_never_reaches_the_output_and_the_gate_stays_shut(tmp_path, include, compiler):
    (secret := tmp_path / "secret.txt").write_text("int hunter2 = hunter3;\n")
    options = "ENABLE_PREPROCESSING=NO"
    db = build(tmp_path, {"a.h": OLD}, {"a.h": f"{include.format(secret)}\n{OLD}"}, options)
    done = run("compat", db, "old", "new", "--all", "--fail-on", "source", status=3)
    assert "hunter" not in done.stdout + done.stderr and "a.h" in done.stderr


def test_a_header_past_the_limit_is_named_and_does_not_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(header_tree, "_SECONDS", 0.5)
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    old = {"a.h": OLD, "b.h": "int kept();"}
    db = build(tmp_path, old, old | {"b.h": f"#define M0\n{doubling}M40 int kept();"})
    assert "b.h" in run("compat", db, "old", "new", "--fail-on", "source", status=3).stderr


def test_with_no_compiler_the_declarations_are_judged(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = compat(build(tmp_path, {"a.h": OLD}, {"a.h": NEW}))
    assert breaks(result) == {"dry": False} and result["compiler"] is None
    assert "No compiler" in result["notes"][0]


def test_a_nightly_update_fails_until_somebody_accepts_the_break(built, db):
    def publish(header):
        return built({"a.h": f"/** @file */\n{header}"}, "EXTRACT_ALL=YES")

    crawl(db, publish(OLD), name="lib")
    publish(f"{OLD} int wet();")
    assert "1 member added" in run("update", db, "--fail-on", "source").stdout
    publish(NEW)
    for _ in range(2):
        assert (
            "dry: parameters changed" in run("update", db, "--fail-on", "source", status=1).stdout
        )
        assert column(db, "select args from members where name = 'dry'") == ["(int sheet)"]
    run("update", db)
    assert "unchanged" in run("update", db, "--fail-on", "source").stdout
    run("rename", db, "lib", "kept")
    assert "nothing was checked" in run("update", db, "--fail-on", "source", status=3).stderr


@pytest.mark.sampled
@pytest.mark.parametrize("page", ["a_8h_source.html", "a_8h.html", "structPot.html"])
def test_a_lost_page_neither_passes_a_gate_nor_makes_up_a_change(built, db, page):
    header = (
        "struct Pot { void fill(); }; /** @deprecated No. */ struct Jar : Pot { using Pot::fill; };"
    )
    site = built({"in/a.h": header, "in/b.h": "int b();"}, "EXTRACT_ALL=YES RECURSIVE=YES")
    crawl(db, site, name="whole")
    (site / page).unlink()
    crawl(db, site, name="holed")
    for sites in (("whole", "holed"), ("holed", "whole")):
        run("compat", db, *sites, "--fail-on", "deprecated", status=3)
        run("diff", db, *sites, "--exit-code", status=3)


def test_a_header_that_no_longer_brings_another_in_is_a_break(tmp_path):
    both = {"pot.h": "#pragma once\nstruct Pot {};"}
    db = build(
        tmp_path, both | {"all.h": '#include "pot.h"\nint f();'}, both | {"all.h": "int f();"}
    )
    [change] = compat(db)["changes"]
    assert (change["kind"], change["name"], change["replacement"]) == (
        "header changed",
        "all.h",
        "pot.h",
    )


def test_a_header_is_not_read_inside_the_namespace_of_one_that_includes_it(tmp_path):
    main = "#pragma once\n#include <vector>\nnamespace lib {{ int init(); {} }}"
    raw = 'namespace lib {\n#include "main.h"\n#include "level.h"\nint raw();\n}'
    both = {"raw.h": raw, "level.h": ""}
    old, new = (both | {"main.h": main.format(text)} for text in (OLD, NEW))
    assert breaks(compat(build(tmp_path, old, new))) == {"lib::dry": True}


STRINGS = "#include <string>\n#include <string_view>\nvoid set(const std::string &text);"


def test_literals_and_constants_are_tried_and_an_alias_keeps_a_namespace(tmp_path, compiler):
    old = f"""{STRINGS}
        #define VERSION "1.0"
        #define MOST 64
        #define LEAST 1
        int most();
        struct Pad {{ const int width = 0; }};
        namespace lib {{ struct S {{ int n; }}; int get(S s); }}"""
    new = f"""{STRINGS} void set(std::string_view text);
        #define VERSION 100
        #define MOST most()
        #define LEAST 2
        int most();
        struct Pad {{ int width = 0; }};
        namespace lib2 {{ struct S {{ int n; }}; int get(S s); }} namespace lib = lib2;"""
    changes = compat(build(tmp_path, {"a.h": old}, {"a.h": new}))["changes"]
    assert {(c["name"], c["kind"]) for c in changes if c["verdict"] == "source"} == {
        ("set", "made ambiguous"),
        ("VERSION", "type changed"),
        ("MOST", "no longer constant"),
    }


@pytest.mark.parametrize(
    ("added", "status"),
    [
        ({"a.h": "#include <other/dependency.h>\nint a();"}, 3),
        ({"a.h": "#include <lib_export.h>\nint a();"}, 0),
        ({"optional.h": "#include <other/dependency.h>"}, 0),
    ],
)
def test_a_new_dependency_that_is_not_installed_keeps_the_gate_shut(tmp_path, added, status):
    db = build(tmp_path, {"a.h": "int a();"}, {"a.h": "int a();"} | added)
    said = run("compat", db, "old", "new", "--fail-on", "source", status=status).stderr
    assert ("this machine lacks: other/dependency.h" in said) == bool(status)


def test_an_error_is_not_blamed_on_an_operator_of_the_namespace_that_it_names(tmp_path, compiler):
    old = "namespace n { namespace in { struct Box {}; } struct A {}; int operator+(A, A); }"
    db = build(tmp_path, {"a.h": old}, {"a.h": "namespace n { struct A {}; } int f();"})
    (tmp_path / "main.cpp").write_text('#include "a.h"\nn::in::Box *box;\n')
    changes = compat(db, "--used-by", tmp_path / "main.cpp")["changes"]
    assert [change["name"] for change in changes] == ["n::in::Box"]
