import re
import shutil
import subprocess

import pytest

from doxygen_to_sqlite.parse.source.interface import Interface
from doxygen_to_sqlite.parse.source.macros import TooLarge
from doxygen_to_sqlite.parse.source.preprocessor import Unit

CONFIG = """#ifndef CONFIG_H
#define CONFIG_H
#define VERSION (2 * 100 + 1)
#define JOIN(a, b) a ## b
#define NAME(a) JOIN(lib_, a)
#define TEXT(a) #a
#define CALL(f, ...) f(__VA_ARGS__)
#define ALIAS NAME
#define SELF SELF + 1
#endif
"""
HEADER = """#include "config.h"
#if VERSION > 200 && !defined(MISSING) ? UNKNOWN == 0 : 0
int NAME(one)(const char *name = TEXT(a "b"));
#  ifdef _WIN32
int windows();
#  elif __cplusplus >= 201103L
int CALL(modern, int a,
         long b);
#  else
int ancient();
#  endif
#else
int never();
#endif
int ALIAS(two) = SELF;
#undef VERSION
#define VERSION 3
int last = VERSION, NAME = 1;
"""


@pytest.mark.skipif(not shutil.which("g++"), reason="no g++ on PATH")
def test_it_gives_what_the_compilers_preprocessor_does(tmp_path):
    (tmp_path / "config.h").write_text(CONFIG)
    command = ["g++", "-std=c++17", "-E", "-P", "-xc++", f"-I{tmp_path}", "-"]
    theirs = subprocess.run(command, input=HEADER, capture_output=True, text=True, check=True)
    ours = Unit({"config.h": CONFIG, "lib.h": HEADER}).expand("lib.h")
    assert re.findall(r"\w+|\S", ours.code) == re.findall(r"\w+|\S", theirs.stdout)
    lines = {member.name: member.line for member in Interface(ours).members}
    assert (lines["modern"], lines["last"]) == (7, 18) and "ancient" in ours.skipped


def test_an_include_guard_is_no_macro_of_the_api():
    guarded = "#ifndef A_H_ODD\n#define A_H_ODD\n#ifndef FULL\n#define FULL\n#endif\n#endif\n"
    unit = Unit({"a.h": guarded, "b.h": "#ifndef API\n#define API\n#endif\nint f();"})
    assert [[m.name for m in unit.expand(path).macros] for path in unit.code] == [["FULL"], ["API"]]


def test_macros_that_double_one_another_are_refused():
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(50))
    with pytest.raises(TooLarge):
        Unit({"a.h": doubling + "M50"}).expand("a.h")


def test_a_class_is_read_with_what_pages_hide():
    code = """namespace n { inline namespace v1 { class API Pot final : Base<int, 2> {
        Pot(int a) : a{a}, b(1) {} int a : 3, b; void (*done)(int);
    public: explicit operator bool() const; virtual ~Pot() = 0; using Base::fill;
        union { int whole; struct { char low; } parts; };
        friend bool operator==(Pot, Pot) { return true; } }; } }"""
    [pot] = Interface(Unit({"a.h": code}).expand("a.h")).classes
    assert (pot.name, pot.head.is_final) == ("n::Pot", True)
    assert pot.head.bases == [("Base<int, 2>", "private", False)] and not pot.unread
    assert [(member.name, member.declaration.protection) for member in pot.members] == [
        *((name, "private") for name in ("Pot", "a", "b", "done")),
        *((name, "public") for name in "operator bool,~Pot,fill,whole,parts.low,parts".split(",")),
        ("operator==", None),
    ]
