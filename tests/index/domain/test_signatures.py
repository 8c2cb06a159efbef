"""Tables of declarations. cxxheaderparser is the oracle for those that it can parse."""

import pytest
from cxxheaderparser.simple import parse_string

from doxygen_to_sqlite.domain.declaration import Declaration
from doxygen_to_sqlite.domain.languages import Language
from doxygen_to_sqlite.domain.signatures import splitting
from doxygen_to_sqlite.domain.signatures.signature import Signature
from doxygen_to_sqlite.domain.signatures.types import Type, read_type
from doxygen_to_sqlite.parse.html.declarations import SECTIONS, declare


def signature(args):
    return Signature(Declaration(kind="function", type="void", args=args))


@pytest.mark.parametrize(
    "args",
    [
        "()",
        "(void)",
        "(std::pair <int, int> p)",
        "(std::map< int, std::vector<std::pair<int, char>> > &all, int n=1<<3)",
        "(const char *text=\"a, b)\", char mark=',')",
        "(void(*done)(int, char), int values[4])",
        "(std::function< void(int a, int b)> call, bool on=(1 > 2)) const",
        "(Point at={1, 2}, unsigned long, struct ring *)",
        "(int out, char *in, Box &ref, Options params) const &",
        "(std::array< int, 4 >={}, int b=2) &&",
        "(int a) noexcept",
        "(int a) noexcept(false)",
        "(int a) const noexcept(sizeof(int) > 2) override",
        "(int a) volatile final",
        "(const Box &)=delete",
    ],
)
def test_a_signature_is_read_as_a_parser_of_cpp_reads_it(args):
    [truth] = (
        parse_string(f"struct S {{ void f{args.replace('>=', '> =')}; }};")
        .namespace.classes[0]
        .methods
    )
    ours = signature(args)
    assert [p.name for p in ours.parameters] == [p.name for p in truth.parameters]
    assert [bool(p.default_value) for p in ours.parameters] == [
        bool(p.default) for p in truth.parameters
    ]
    assert ours.key.types == tuple(
        read_type(p.type.format()).as_parameter for p in truth.parameters
    )
    qualifiers = {"const": truth.const, "volatile": truth.volatile, truth.ref_qualifier: True}
    assert ours.qualifiers == {word for word, is_so in qualifiers.items() if word and is_so}
    throws = truth.noexcept is None or truth.noexcept.format() == "false"
    marks = {
        "noexcept": not throws,
        "override": truth.override,
        "final": truth.final,
        "= delete": truth.deleted,
    }
    assert ours.marks == {mark for mark, is_so in marks.items() if is_so}


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("bool a=x< 3, int b=2", [("bool a", "x< 3"), ("int b", "2")]),
        ("bool a=x< 3, bool b=y > 2", [("bool a", "x< 3"), ("bool b", "y > 2")]),
        ("int a=f(x< y), Box< int > b", [("int a", "f(x< y)"), ("Box< int > b", None)]),
        ("If< N >=3, int > a, int b", [("If< N >=3, int > a", None), ("int b", None)]),
        (
            "template< class T=int, int N > class U, int M",
            [("template< class T=int, int N > class U", None), ("int M", None)],
        ),
        ("A=1'000, B=',', C } trailing, text", [("A", "1'000"), ("B", "','"), ("C", None)]),
    ],
)
def test_a_list_is_split_where_it_should_be(text, items):
    assert splitting.split_declared(text) == items


@pytest.mark.parametrize(
    ("name", "scope", "last", "bare"),
    [
        ("a::b< c::d >", "a", "b< c::d >", "b"),
        ("Box< T >::Slot", "Box< T >", "Slot", "Slot"),
        ("a::Box::operator<", "a::Box", "operator<", "operator<"),
        ("Box::operator std::string", "Box", "operator std::string", "operator std::string"),
        ("org.zoo.Lion", "org.zoo", "Lion", "Lion"),
        ("a::If<(N > 1), b::c >", "a", "If<(N > 1), b::c >", "If"),
        ("a::Pack< T... >", "a", "Pack< T... >", "Pack"),
    ],
)
def test_a_name_is_split_where_it_should_be(name, scope, last, bare):
    assert (splitting.split_scope(name), splitting.bare_name(name)) == ((scope, last), bare)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("(unsigned a)", "(unsigned int b)", True),
        ("(long int const)", "(signed long)", True),
        ("(char const *)", "(const char *const text)", True),
        ("(int values[4])", "(int *)", True),
        ("(struct ring *r)", "(::ring *r)", True),
        ("(void(*f)(int a))", "(void (*)(const int))", True),
        ("(Box<unsigned,1> b)", "(Box< unsigned int, 1 >)", True),
        ("(MY_API Box b)", "(Box b={})", True),
        ("(volatile int *)", "(int volatile *)", True),
        ("(std::function<void(int code)>)", "(std::function< void(int status)>)", True),
        ("(DEPRECATED(x) Box<int(int)> a)", "(Box<int(int)>)", True),
        ("(MY_API HANDLE a)", "(HANDLE)", True),
        ("(HRESULT WINAPI a)", "(HANDLE WINAPI a)", False),
        ("(volatile DWORD *)", "(volatile BYTE *)", False),
        ("(Row<int, ROWS + 1>)", "(Row<int, COLS + 1>)", False),
        ("(decltype(a + b) x)", "(decltype(a + c) x)", False),
        ("(char)", "(signed char)", False),
        ("(char *)", "(const char *)", False),
        ("(int &)", "(int &&)", False),
        ("(long)", "(long long)", False),
        ("()", "() const", False),
    ],
)
def test_which_overloads_are_the_same(one, other, is_same):
    assert (signature(one).key == signature(other).key) == is_same


def test_a_template_nested_very_deep_is_still_compared():
    def nested(core):
        return read_type("Box< " * 1000 + core + " >" * 1000)

    assert nested("int") == nested("int") != nested("char")


def test_a_typedef_passes_its_const_to_the_pointer():
    lookup = {"Text": Type("char", suffix=("*",))}.get
    assert read_type("const Text &", lookup) == read_type("char *const &")


@pytest.mark.parametrize(
    ("left", "right", "labels", "expected"),
    [
        ("void", "() noexcept", ("noexcept",), {"specifiers": "noexcept"}),
        ("void", "() noexcept(false)", ("noexcept",), {"specifiers": ""}),
        ("void", "(void(*f)() noexcept)", None, {"specifiers": None}),
        ("virtual int", "() const =0", None, {"virtualness": "pure virtual", "type": "int"}),
        ("int", "(int a=0) override", None, {"virtualness": "virtual"}),
        ("", "(const Box &)=delete", None, {"specifiers": "= delete"}),
        (
            "static constexpr int",
            "[N==1 ? 2 :3] = {1}",
            None,
            {"args": "[N==1 ? 2 :3]", "value": "{1}", "is_static": True},
        ),
        ("unsigned", ": 3", None, {"specifiers": ": 3", "value": None, "kind": "variable"}),
        ("void(*", ")(int a) = nullptr", None, {"args": ")(int a)", "value": "nullptr"}),
        ("using", "= std::vector< int >", None, {"kind": "typedef", "type": "std::vector< int >"}),
        (
            "enum class",
            ": char { A }",
            None,
            {"kind": "enum", "type": "char", "specifiers": "scoped"},
        ),
    ],
)
def test_what_a_row_declares(left, right, labels, expected):
    declared = declare(SECTIONS["pub-types"], left, right, labels, None)
    assert {field: getattr(declared, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("args", "language", "required"),
    [
        ("(int a, int b=2)", Language.CPP, 1),
        ("(int a, Ts &&... rest)", Language.CPP, 1),
        ("(int a, std::tuple< Ts... > all)", Language.CPP, 2),
        ("(a, *args, key)", Language.PYTHON, 3),
    ],
)
def test_how_many_arguments_are_needed(args, language, required):
    assert Signature(Declaration(kind="function", args=args), language).required == required


def test_an_arrow_inside_noexcept_is_no_trailing_type():
    assert signature("() noexcept(noexcept(p->x))").result() == Type("void")
    assert signature("() const -> unsigned int override").result() == Type("unsigned")
