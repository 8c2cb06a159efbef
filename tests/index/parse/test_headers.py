"""What we read in the code of a header."""

import pytest

from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.source_code import SourceFile, last_line
from doxygen_to_sqlite.parse.source.declarations import read_header
from doxygen_to_sqlite.text.declarations import write_member


def declared(text):
    return [
        write_member(member.name, member.declaration, Language.CPP, in_class=False)
        for member in read_header(text).members
    ]


@pytest.mark.parametrize(
    "code",
    [
        "int fire(struct Pot *pot, int degrees)",
        "API(const char *) name(void)",
        "API int CALL count(IN int first, ...) NOTHROW",
        "RESULT total UNUSED",
        "extern exported int level",
        "extern void (*on_done)(int)",
        "typedef void (CALL *Done)(int code)",
        "typedef unsigned int uint32_t",
        "static const int limits[2] = {1, 2}",
        "template <class T> T larger(T a, T b = T())",
        "bool operator<(const A &a, const A &b)",
        "Color &operator*=(Color &a, int b)",
        "LibAPI_FUNC(void *) grow(void *p)",
        "typedef __signed__ int small",
        "typedef BYTE POINTER BYTE_PTR",
        "using Size = std::vector<int>::size_type",
    ],
)
def test_a_declaration_is_kept_as_it_was_written(code):
    assert declared(f"{code};") == [code]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("int a = 1, *b, c[2];", ["int a = 1", "int *b", "int c[2]"]),
        ("inline int one() { return 1; } int two();", ["inline int one()", "int two()"]),
        ("typedef void* Handle;", ["typedef void *Handle"]),
        ("API int (top) (State *s);", ["API int top(State *s)"]),
        ('extern "C" { BEGIN_DECLS\nvoid f();\nEND_DECLS\n}', ["void f()"]),
        ("namespace a::b { inline namespace v1 { int n; } }", ["int a::b::v1::n"]),
        (
            "typedef struct tag { int n; } Name, *Ptr;",
            ["typedef struct tag Name", "typedef struct tag *Ptr"],
        ),
        ("typedef enum { A, B } Mode;", ["enum Mode"]),
        ("enum class API Mode : char { A };", ["enum class Mode : char"]),
        ("#define SUM(a, b) \\\n  a + b // why\n", ["#define SUM(a, b) a + b"]),
        ("#ifndef A_H\n#define A_H\n#define ON\n#endif", ["#define ON"]),
        ("#ifndef LIMIT\n#define LIMIT 1\n#endif", ["#define LIMIT 1"]),
        ("#define F \\\n /* a \\\n b */ \\\n int n;\n", ["#define F int n;"]),
        ("/* art \\\n */ int n;", ["int n"]),
        ("#if 0\nint dead;\n#else\nint live;\n#endif", ["int live"]),
        ("#ifdef X\nlong n;\n#else\nint n;\n#endif", ["long n", "int n"]),
        ('/* int no; */ const char *s = "/* {"; int yes;', ['const char *s = "/* {"', "int yes"]),
    ],
)
def test_each_declaration_is_found_once(code, expected):
    assert declared(code) == expected and read_header(code).unsure == 0


@pytest.mark.parametrize(
    "code",
    [
        "class API Pot { int drops; void fire(); };",
        "class API Pot;",
        "struct Pot : Base<int> {};",
        "inline void Pot::fire() {}",
        "namespace { int hidden; }",
        "using std::size_t; using namespace std;",
        'static_assert(true, "");',
        "template class Box<int>;",
    ],
)
def test_what_declares_no_free_member_gives_no_row(code):
    assert read_header(code) == ((), 0)


@pytest.mark.parametrize(
    "code",
    [
        "DECLARE(thing);",
        "int old_style OF((int a));",
        "int PREFIXED(name)(int a);",
        "static Pot pot(1, 2);",
        "enum Mode { ALL_MODES(AS_ENUM) };",
        "LIB_BEGIN_NAMESPACE\nint inside();\nLIB_END_NAMESPACE\n",
        "#ifdef X\nlong\n#else\nint\n#endif\nsplit();",
        "namespace open { int n;",
    ],
)
def test_what_we_are_unsure_of_is_left_out_and_counted(code):
    assert read_header(code) == ((), 1)


def test_lines_and_enumerators():
    [enum] = read_header("\n/* one\ntwo */\nenum Mode {\n  A = 1 << 2,\n  B\n};").members
    values = [(value.name, value.declaration.value, value.line) for value in enum.enumerators]
    assert (enum.line, values) == (4, [("A", "1 << 2", 5), ("B", None, 6)])


@pytest.mark.parametrize(
    ("head", "bases"),
    [
        (
            "class API T : A, public virtual n::B<int, 2> {",
            [("A", "private", False), ("n::B<int, 2>", "public", True)],
        ),
        (
            "template <class U = int>\nstruct T final\n: /* public */ virtual protected A {",
            [("A", "protected", True)],
        ),
        ("struct T : ::A {", [("::A", "public", False)]),
        ("class T : ACCESS A {", None),
        ("class T : BASES(A) {", None),
        ("class T\n#ifdef X\n: A\n#endif\n{", None),
        ("class T\n#ifndef PARSED_BY_DOXYGEN\n: A\n#endif\n{", [("A", "private", False)]),
        ("template <class... A> struct T : A... {", [("A", "public", False)]),
        ("enum class E : int {}; struct S *f() { } class T {", []),
    ],
)
def test_the_bases_in_a_head(head, bases):
    assert [found.bases for found in SourceFile(head).class_heads()] == [bases]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("int f(int a,\n int b);\nint g();", 2),
        ('class A {\n void f() { "}"; }\n};\nint n;', 3),
        ("#define A \\\n 1\nint n;", 2),
    ],
)
def test_where_a_declaration_ends(text, last):
    assert last_line(text, 1) == last
