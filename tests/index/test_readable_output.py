"""What people read: the words for C, the caveats, the widths, and what the shell completes."""

import json
import os
import subprocess

import pytest

from doxygen_to_sqlite.text.terminal import table
from tests.support import API, COMMAND, CPP, crawl, refusal, run

C_LIBRARY = {
    "include/git.h": '/** @file */\n#include "git/tree.h"\n',
    "include/git/tree.h": """/** @file */
/** A handle. */ typedef struct tree tree;
/** Kinds. */ typedef enum { BLOB, LINK = 4 } kind;
/** An entry. */ struct entry { int size; /**< Bytes. */ };
/** Frees. */ void a_free(tree *t);
/** Finds. */ int lookup(tree **out, kind k);
/** Makes. */ tree *make(void);
/** @deprecated Use make(), or *not*. */ int old(void);
struct bare; /** Gives one. And more. */ int open_bare(struct bare **out);
""",
    "include/git/sys/odb.h": "/** @file */\n/** Opens. */ int odb_open(void);\n",
}


@pytest.fixture
def c_library(built, db):
    return crawl(db, built(C_LIBRARY))


def test_the_functions_that_give_a_handle_come_first(c_library):
    def usages(name):
        rows = json.loads(run("query", c_library, "usages", name, "--json").stdout)
        return [(row["member"], row["gives"]) for row in rows]

    assert usages("tree") == [
        ("lookup", "through out"),
        ("make", "as its result"),
        ("a_free", None),
    ]
    assert usages("kind") == [("lookup", None)]
    assert usages("struct bare *") == [("open_bare", "through out")]


def test_c_has_structs_and_fields(c_library):
    assert "\nFields\n" in run("show", c_library, "entry").stdout
    assert "entry::size (field)" in run("show", c_library, "entry::size").stdout
    header = run("show", c_library, "tree.h").stdout
    assert "Gives one.\n" in header and "\nStructs\n" in header and "{ BLOB, LINK = 4 }" in header
    assert "class" not in refusal("show", c_library, "nothing_like_it")


@pytest.mark.parametrize(("name", "line"), [("entry", "git/tree.h"), ("odb_open", "git/sys/odb.h")])
def test_the_include_line_compiles(c_library, tmp_path, name, line):
    [entry] = json.loads(run("show", c_library, name, "--format", "json").stdout)["entries"]
    assert entry["include"] == f"<{line}>" and (tmp_path / "built/include" / line).exists()


def test_advice_is_rendered(c_library):
    assert "Use make(), or not." in run("query", c_library, "deprecated").stdout


def test_a_header_with_no_page_casts_no_doubt_on_a_class(built, db):
    files = {
        "a.h": "/** A pot. */ class Pot { public: /** Fills. */ void fill(); };\n#define FULL 1\n"
    }
    summary = run("crawl", db, built(files)).stdout
    rows = json.loads(run("query", db, "completeness", "--json").stdout)
    partial = {row["fact"] for row in rows if row["status"] == "partial"}
    assert "members" in partial and partial.isdisjoint(("descriptions", "parameters", "order"))
    assert (
        "only in part"
        not in run("show", db, "Pot").output + run("query", db, "where", "Pot").output
    )
    assert len(summary.splitlines()) <= 20 and "not published" not in summary


def test_a_page_that_was_not_read_has_its_caveat(copy_of, db):
    tree = copy_of(API)
    (tree / "classpaint_1_1Medium.html").unlink()
    crawl(db, tree)
    for name, is_affected in (("Medium", True), ("Sheet", True), ("Grid", False)):
        assert ("members only in part" in run("show", db, name).stdout) == is_affected, name


def test_a_name_that_a_macro_declares_leads_to_its_line(built, db):
    header = "/** A. */ class Base { public:\n  mySetPathMacro(FileName);\n};\n"
    header += "/** B. */ class Reader : public Base {};"
    crawl(db, built({"a.h": header}))
    assert "Base at a.h:2: mySetPathMacro(FileName)" in refusal("show", db, "Reader::SetFileName")
    assert "macro" not in refusal("show", db, "Reader::DropFileName").rpartition(";")[2]


def test_a_piped_table_fits_and_loses_nothing():
    rows = [["a", "word " * 80, "x" * 300, 12]]
    text = table(["kind", "brief", "name", "n"], rows)
    assert max(map(len, text.splitlines())) <= 160
    assert "x" * 120 in table(["brief", "name"], [["word " * 80, "x" * 120]])
    assert text.count("word") == 80 and text.count("x") == 300


def test_cuts_say_their_total_and_the_report_does_not_deny_a_dear_cycle(built, db):
    files = {
        f"{own}/{own}{n}.h": f'/** @file */\n#include "../{other}/{other}{n}.h"\n'
        for own, other in ("ab", "ba")
        for n in range(11)
    }
    crawl(db, built(files))
    assert run("query", db, "cuts").stdout.splitlines()[2].split()[-2:] == ["yes", "11"]
    section = run("report", db).stdout.partition("CHEAPEST CUTS")[2].partition("\n\n")[0]
    assert "11 includes" in section and "None" not in section


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("hist", "history"),
        ("query DB anc", "ancestors"),
        ("show DB x --site c", CPP),
        ("compat DB c", CPP),
    ],
)
def test_the_shell_completes(crawled, words, offered):
    typed = f"doxygen-to-sqlite {words}".replace("DB", str(crawled(CPP)))
    asked = {
        "_DOXYGEN_TO_SQLITE_COMPLETE": "bash_complete",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(len(words.split())),
    }
    done = subprocess.run(COMMAND, env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout == f"plain,{offered}\n"
