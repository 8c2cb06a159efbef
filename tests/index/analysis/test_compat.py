import itertools
import json
import re
import shutil
import subprocess

import pytest

from doxygen_to_sqlite.analysis.compare.compat import checking
from doxygen_to_sqlite.domain.verdicts import Rule, Verdict
from tests.edits import EDITS
from tests.support import API, CPP, crawl, refusal, run

DOXYFILE = """EXTRACT_ALL=YES\nEXTRACT_PRIVATE=YES\nHAVE_DOT=NO\nGENERATE_LATEX=NO\nQUIET=YES
WARNINGS=NO\nSEARCHENGINE=NO"""
needs_doxygen = pytest.mark.skipif(not shutil.which("doxygen"), reason="no doxygen on PATH")


def build(folder, old, new, options=""):
    """Has Doxygen document two sets of files, and crawls both."""
    for name, files in (("old", old), ("new", new)):
        (folder / name).mkdir()
        for file, text in files.items():
            (folder / name / file).write_text(text + "\n")
        doxyfile = f"{DOXYFILE}\n{options}"
        subprocess.run(["doxygen", "-"], input=doxyfile, text=True, cwd=folder / name, check=True)
        crawl(
            folder / "both.db", folder / name / "html", name=name, base_url=f"https://x.org/{name}"
        )
    return folder / "both.db"


def compat(db, *flags, sites=("old", "new")):
    return json.loads(run("compat", db, *sites, "--format", "json", *flags).stdout)


def judged(db):
    return {(c["name"], c["verdict"], c["kind"], c["replacement"]) for c in compat(db)["changes"]}


def by_the_compiler(edit, folder):
    client = f'#include "{edit.id}.h"\nusing namespace {edit.id};\n{edit.text(">")}'
    old, new = (
        subprocess.run(
            ["g++", "-std=c++17", "-O1", "-S", "-o-", "-xc++", "-", f"-I{folder / side}"],
            input=client,
            capture_output=True,
            text=True,
        )
        for side in ("old", "new")
    )
    assert old.returncode == 0, old.stderr
    if new.returncode:
        return "source"
    if len({re.sub(r"\.L[A-Z]*\d+", "", done.stdout) for done in (old, new)}) == 2:
        return "binary"
    return "deprecated" if "deprecated" in new.stderr else "compatible"


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """Gives a database for each way of publishing the edits, and what g++ makes of each edit."""
    sides = [
        {f"{e.id}.h": f"{e.text('^')}\nnamespace {e.id} {{\n{e.text(marks)}\n}}" for e in EDITS}
        for marks in ("-=", "+=")
    ]
    listings = build(tmp_path_factory.mktemp("listings"), *sides, "EXTRACT_PRIVATE=NO")
    pages = build(tmp_path_factory.mktemp("pages"), *sides, "VERBATIM_HEADERS=NO")
    return listings, pages, {edit.id: by_the_compiler(edit, pages.parent) for edit in EDITS}


def misjudged(changes, verdicts):
    for edit in EDITS:
        ours = [change for change in changes if edit.id in change["name"]]
        worst = min(
            (Verdict(c["verdict"]) for c in ours), key=lambda v: v.rank, default="compatible"
        )
        ours = [change for change in ours if change["verdict"] == worst]
        kinds = {change["kind"] for change in ours}
        is_named = edit.kind in kinds or (edit.kind == "nothing" and kinds <= {"added"})
        if not is_named or worst != verdicts[edit.id]:
            is_doubt = worst == "source" and all(change["uncertain"] for change in ours)
            yield edit.title, edit.kind, worst, kinds, is_doubt


@pytest.mark.slow
@needs_doxygen
def test_each_edit_gets_its_rule_and_the_compilers_verdict(edited, compiler):
    result = compat(edited[0])
    assert result["compiler"].startswith(compiler)
    assert list(misjudged(result["changes"], edited[2])) == []
    assert all(change["checked"] for change in result["changes"] if change["verdict"] == "source")


@pytest.mark.slow
@needs_doxygen
def test_by_the_pages_alone_an_edit_gets_its_verdict_or_is_marked_uncertain(edited):
    result = compat(edited[1])
    wrong = [
        found
        for found in misjudged(result["changes"], edited[2])
        if "only a listing" not in found[0]
    ]
    assert [found for found in wrong if not found[-1]] == [] and len(wrong) < 15
    assert result["compiler"] is None and not any(c["checked"] for c in result["changes"])


def test_every_rule_has_an_edit_but_those_tested_below():
    others = {"header removed", "header changed", "parameter renamed", "compiler error"}
    assert {rule.kind for rule in Rule} - others == {edit.kind for edit in EDITS} - {"nothing"}


@needs_doxygen
def test_successors_headers_and_the_command(tmp_path):
    old = {
        "a.h": """int MakeEx(int size, char *name); int Make(int size); int moved(); int kept();
            /** @deprecated Use dry_all() instead. */ int dry(); struct Pot { int a, b; };
            namespace n { int wipe(int sheet); }""",
        "gone.h": "int lost(float a);",
    }
    new = {
        "a.h": """int Make(int size, char *name); /** @deprecated Call fresh(). */ int kept();
            int fresh(); int dry_all(char); struct Jar { int a, b; };
            namespace m { int wipe(int sheet); }""",
        "b.h": "int moved();",
    }
    db = build(tmp_path, old, new)
    assert judged(db) >= {
        ("MakeEx", "source", "removed", "Make"),
        ("dry", "source", "removed", "dry_all"),
        ("Pot", "source", "removed", "Jar"),
        ("n::wipe", "source", "removed", "m::wipe"),
        ("lost", "source", "removed", None),
        ("gone.h", "source", "header removed", None),
        ("moved", "source", "header changed", "b.h"),
        ("kept", "deprecated", "deprecated", "fresh"),
    }
    text = run("compat", db, "old", "new", "--fail-on", "binary", status=1).stdout
    assert text.index("MAY STOP COMPILING") < text.index("DEPRECATED") < text.index("COMPATIBLE")
    assert "https://x.org/old/a_8h.html#" in text and "https://x.org/new/a_8h.html#" in text
    assert "- use `Make`" in run("compat", db, "old", "new", "--format", "markdown").stdout
    run("compat", db, "old", "new", "--fail-on", "deprecated", "--exclude", "*.h")
    assert "n::wipe" not in str(compat(db, "--exclude", "n::*"))


@needs_doxygen
def test_a_replacement_is_one_that_exists(tmp_path):
    old = """typedef unsigned char Uint8; /** @deprecated Use wipe() instead. */ int dry();
        struct Font { Font(); bool loadFromFile(const char *name); int tint(); };
        struct Pen { Pen(); };"""
    new = "struct Font { Font(); bool openFromFile(long id); }; struct Pen { Pen(); int tint(); };"
    found = judged(build(tmp_path, {"a.h": old}, {"a.h": new}))
    assert {name: advice for name, verdict, _, advice in found if verdict == "source"} == {
        "Uint8": "std::uint8_t",
        "dry": None,
        "Font::loadFromFile": "Font::openFromFile",
        "Font::tint": None,
    }


@pytest.mark.slow
@needs_doxygen
def test_the_text_is_grouped_and_folded_with_the_most_used_first(tmp_path):
    both = {"all.h": '#include "a.h"\n#include "b.h"'}
    old = {
        "a.h": "int aside(); int moved(); int wider(int a);",
        "b.h": "/** @code zap(1); @endcode */ int zap(int sheet, char *name);",
        "gone.h": "\n".join(f"#define CODE_{number} {number}" for number in range(30)),
    }
    new = {"a.h": "int wider(long a);", "b.h": "int moved(); int zap(int *sheet, char *name);"}
    db = build(tmp_path, both | old, both | new)
    text = run("compat", db, "old", "new").stdout
    assert text.index("Changes: 34 source") < text.index("zap:") < text.index("aside:")
    assert text.index("aside:") < text.index("which all.h includes")
    assert "int zap(int «*»sheet, char *name)" in text and text.count("CODE_") == 5
    assert "wider" not in text and "wider" in run("compat", db, "old", "new", "--all").stdout
    assert "**`*`**" in run("compat", db, "old", "new", "--format", "markdown").stdout
    assert "class" not in " ".join(compat(db)["notes"])


@needs_doxygen
def test_python_has_names_and_no_binary(tmp_path):
    old = "def a(x): pass\ndef b(x, y=1): pass\ndef c(x): pass\ndef d(x): pass\ndef _e(): pass"
    new = "def a(z): pass\ndef b(x, y=2): pass\ndef c(x, y=1): pass\ndef d(x, y): pass"
    db = build(tmp_path, {"m.py": old}, {"m.py": new})
    assert {found[:3] for found in judged(db)} == {
        ("m.a", "source", "parameter renamed"),
        ("m.b", "compatible", "relaxed"),
        ("m.c", "compatible", "relaxed"),
        ("m.d", "source", "parameters changed"),
    }
    assert "rules for Python" in compat(db)["notes"][0]


@needs_doxygen
def test_java_has_no_layout(tmp_path):
    old = "public class A { public int x; public static void f(int n) {} public void g() {} }"
    new = "public class A { private int y; public int x; public static void f(long n) {} }"
    assert {found[:3] for found in judged(build(tmp_path, {"A.java": old}, {"A.java": new}))} == {
        ("A.f", "binary", "signature changed"),
        ("A.g", "source", "removed"),
    }


@needs_doxygen
def test_what_the_pages_cannot_tell_gets_the_worse_verdict(tmp_path):
    db = build(tmp_path, {"a.h": "int f(other::A a);"}, {"a.h": "int f(other::B a);"})
    [change] = compat(db)["changes"]
    assert (change["verdict"], change["uncertain"]) == ("source", True)


@pytest.fixture(params=["", "VERBATIM_HEADERS=NO"], ids=["listings", "pages"])
def upgrade(request, built, db):
    """Gives the changes between two texts of a header, with a compiler's help and without."""

    def changes(old, new):
        for name, text in (("old", old), ("new", new)):
            site = built({"a.h": f"{text}\n"}, f"EXTRACT_ALL=YES {request.param}", name)
            crawl(db, site, name=name)
        return compat(db)["changes"]

    return changes


def summed_up(changes):
    return [(change["name"], change["verdict"], change["kind"]) for change in changes]


BOX = "template <class T> struct Box { typedef T value_type; T get(); };\n"
SMALL_CONCEPT = "int f();\ntemplate <class T> concept Small = sizeof(T) < 4;\n"
WIDE_CONCEPT = "template <class T> concept Wide = sizeof(T) > 8;\n"


def test_the_primary_template_serves_for_a_lost_specialisation(upgrade):
    changes = upgrade(BOX + "template <> struct Box<int> { int get(); };", BOX)
    assert summed_up(changes) == [("Box< int >", "binary", "calls redirected")]
    assert changes[0]["new"] == "template <class T> struct Box"


def test_it_does_not_serve_for_one_that_had_more_members(upgrade):
    changes = upgrade(BOX + "template <> struct Box<int> { int get(); int sum(); };", BOX)
    # The pages blame the class. A compiler finds that its name still works, and blames `sum`.
    broken = [(name, kind) for name, verdict, kind in summed_up(changes) if verdict == "source"]
    assert broken in ([("Box< int >", "removed")], [("Box<int>::sum", "removed")])


def test_a_changed_concept_may_break_source(upgrade):
    changes = upgrade(
        SMALL_CONCEPT + WIDE_CONCEPT,
        SMALL_CONCEPT.replace("4", "2") + WIDE_CONCEPT.replace(" > 8", ">8"),
    )
    assert summed_up(changes) == [("Small", "source", "template changed")]
    assert changes[0]["uncertain"]


def test_a_removed_concept_breaks_source(upgrade):
    assert summed_up(upgrade(SMALL_CONCEPT + WIDE_CONCEPT, SMALL_CONCEPT)) == [
        ("Wide", "source", "removed")
    ]


def test_the_loss_of_the_last_concept_does_not_pass(upgrade, db):
    upgrade(SMALL_CONCEPT, "int f();")
    assert "Small" in run("compat", db, "old", "new", "--fail-on", "source", status=3).stderr


def test_a_parameter_means_what_an_instances_typedef_does(upgrade):
    both = BOX + "typedef Box<int> Ints;\n"
    old = "void same(int a); void aliased(int a); void other(int a);"
    new = """void same(Box<int>::value_type a); void aliased(Ints::value_type a);
        void other(Box<char *>::value_type a);"""
    changes = upgrade(both + old, both + new)
    assert summed_up(changes) == [("other", "source", "parameters changed")]


@needs_doxygen
def test_diff_takes_a_new_default_argument_for_a_change(tmp_path):
    old, new = "int f(int a); int f(char *a);", "int f(int a = 1); int f(char *a = 0);"
    db = build(
        tmp_path, {"a.h": f"{old} enum E {{ k = 11 }};"}, {"a.h": f"{new} enum E {{ k = 8 }};"}
    )
    found = json.loads(run("diff", db, "old", "new", "--format", "json").stdout)["members"]
    assert [(row["change"], row["name"]) for row in found] == [("changed", n) for n in "ffk"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        [API, "api-1.9.1-dynamic", "api-1.9.7-german-apart", "api-1.18.0-defaults"],
        [CPP, "cpp-1.9.1-dot-uml", "cpp-1.9.7-german-subdirs", "cpp-1.18.0-defaults"],
    ],
)
def test_one_source_built_in_other_ways_has_no_break(site, db, names):
    for name in names:
        crawl(db, site(name), name=name)
    results = [compat(db, sites=pair) for pair in itertools.permutations(names, 2)]
    breaks = [
        (result["old"], result["new"], change["kind"], change["name"])
        for result in results
        for change in result["changes"]
        if change["verdict"] in ("source", "binary")
    ]
    assert breaks == [] and any(result["cannot_tell"] for result in results)


def test_a_site_of_format_1_is_compared_as_far_as_it_goes(old_db, site):
    crawl(old_db, site(API), name="new")
    result = compat(old_db, sites=("paint", "new"))
    assert [c for c in result["changes"] if c["verdict"] in ("source", "binary")] == []
    assert "crawl again" in " ".join(result["notes"])
    run("load", old_db, site(CPP) / "box_8h__incl.dot", "--name", "graph")
    assert "no members of graph are known" in refusal("compat", old_db, "paint", "graph")


def test_diff_and_compat_give_a_changed_overload_the_same_successor(tmp_path):
    old = "void put(int row, int column, char *text); void put(double *weights, bool clear);"
    new = "void put(double *weights, bool clear, int n); void put(int row, int column, int *text);"
    db = build(tmp_path, {"a.h": old}, {"a.h": new})
    rows = json.loads(run("diff", db, "old", "new", "--format", "json").stdout)["members"]
    in_diff = {tuple(row["detail"].replace(" ", "").split("->")) for row in rows}
    in_compat = {(c["old"], c["new"]) for c in compat(db)["changes"]}
    assert in_diff == {tuple(side.replace(" ", "") for side in pair) for pair in in_compat}
    assert [row["change"] for row in rows] == ["changed", "changed"]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("void f(const Jar &);", "void f(const Pot &);", "binary"),
        ("void f(Jar *);", "void f(const Pot *);", "binary"),
        ("void f(const Jar &);", "void f(Pot &);", "source"),
        ("void f(Pot &);", "void f(Jar &);", "source"),
        ("void f(Urn &);", "void f(Pot &);", "source"),
        (
            "struct A : NonCopyable { int n; };",
            "struct A { A() = default; A(const A &) = delete; int n; };",
            "compatible",
        ),
        (
            "namespace n { template <class T, when<T> = 0> void f(T); }",
            "namespace n { template <class T, n::when<T> = 0> void f(T); }",
            None,
        ),
    ],
)
def test_without_listings_only_a_safe_change_passes(tmp_path, old, new, verdict):
    shared = """struct Pot { int n; }; struct Jar : Pot {}; class Urn : private Pot {};
        struct NonCopyable {}; namespace n { template <class T> using when = int; }"""
    options = "VERBATIM_HEADERS=NO\nHAVE_DOT=YES\nDOT_IMAGE_FORMAT=svg\nCOLLABORATION_GRAPH=NO"
    db = build(tmp_path, {"a.h": shared + old}, {"a.h": shared + new}, options)
    assert next((change["verdict"] for change in compat(db)["changes"]), None) == verdict


def test_a_call_that_is_now_deleted_is_shown_with_the_deleted_overload(tmp_path, compiler):
    old = "struct Ink {}; struct Pen { void fill(const Ink &ink); };"
    new = old.replace("ink); ", "ink); void fill(const Ink &&ink) = delete; ")
    change = compat(build(tmp_path, {"a.h": old}, {"a.h": new}))["changes"][0]
    assert (change["verdict"], change["kind"]) == ("source", "deleted")
    assert change["new"] == "void fill(const Ink &&ink) = delete"


def test_no_compiler_is_credited_if_no_header_differs(tmp_path, compiler):
    notes = compat(build(tmp_path, {"a.h": "int f();"}, {"a.h": "int f();"}))["notes"]
    assert notes[0] == "The two sites list the same headers, so there was nothing to compile."


@needs_doxygen
@pytest.mark.skipif(not shutil.which("c++"), reason="no compiler on PATH")
def test_probes_are_tried_in_one_order_on_every_run(tmp_path, monkeypatch):
    old = "".join(f"namespace {letter} {{ int f(); }}\n" for letter in "hgfedcba")
    db = build(tmp_path, {"a.h": old}, {"a.h": old + "int added();\n"})
    names, try_probes = [], checking.try_probes

    def recorded(probes, *trees):
        names.extend(probe.name for probe in probes)
        return try_probes(probes, *trees)

    monkeypatch.setattr(checking, "try_probes", recorded)
    compat(db)
    assert list(dict.fromkeys(names)) == [f"{letter}::f" for letter in "abcdefgh"]
