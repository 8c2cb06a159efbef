"""Documentation, whole declarations and relations, against the source and Doxygen's XML."""

import sqlite3
from contextlib import closing

import pytest

from tests import api_key
from tests.support import API, CPP, SITES, column, rows

EVERYTHING = [API, "api-1.9.1-dynamic", "api-1.9.7-german-apart"]
DEFAULTS = "api-1.18.0-defaults"
SIGNATURES = """explicit Sheet(int width, int height=1)
Sheet(const Sheet &) = delete
virtual bool dab(const Spot &at, Mix mix=Mix::Cover, int *old=nullptr) = 0
constexpr int area() const
static constexpr int side = 4096
mutable long revision = 0
unsigned wet : 1
char tag[8]
friend class Medium
Add = 1 << 1
#define POT_MAX (1u << 10)
typedef void(*pot_spill_fn)(void *drop)
using Visitor = std::function<void(Spot, int)>"""


def squeezed(texts):
    return {"".join(text.split()) for text in texts}


@pytest.mark.parametrize("name", [*EVERYTHING, DEFAULTS])
def test_the_detail_agrees_with_the_xml(site, crawled, name):
    truth = api_key.from_xml(site(name).parent / "xml")
    with closing(sqlite3.connect(crawled(name))) as db:
        found = api_key.from_database(db)
    for kind, facts in found.items():
        assert facts - truth[kind] == set(), kind
        if name != DEFAULTS:
            assert facts and truth[kind] - facts == set(), kind


@pytest.mark.parametrize("name", [*EVERYTHING, DEFAULTS])
def test_declarations_read_as_in_the_source(crawled, name):
    found = squeezed(column(crawled(name), "select signature from declarations"))
    assert squeezed(SIGNATURES.splitlines()) - found == set()
    [grid] = column(crawled(name), "select signature from classes where name = 'paint::Grid'")
    assert squeezed([grid]) == squeezed(["template <typename T, int N = 8> class Grid"])


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("java-1.18.0-svg", "private List< String > friends(int most)"),
        ("csharp-1.13.2-svg", "public Size Capacity { get; set; }"),
        ("csharp-1.13.2-svg", "protected abstract void Add(T item)"),
        ("python-1.9.7-defaults", "def total(self, count = 1)"),
        ("python-1.9.7-defaults", "TAX: float = 0.2"),
        ("fortran-1.9.1-dot", "integer, parameter :: side = 8"),
    ],
)
def test_declarations_in_other_languages(crawled, name, signature):
    assert signature in column(crawled(name), "select signature from members")


def test_a_description_keeps_its_form(crawled):
    [text] = column(crawled(API), "select description from classes where name = 'paint::Medium'")
    for part in (
        "It has a *fixed* size, is **never** empty",
        "```\npaint::Sheet sheet(4);\nif (a < b && c)\n    sheet.wipe();\n```",
        "- It never shrinks.\n- It never throws.",
        "| Depth | Bytes |\n| --- | --- |\n| low | one |",
        r"\<b>this\</b>, a_b_c and 2 \* 3 \* 4",
    ):
        assert part in text
    [spot] = column(crawled(API), "select description from classes where name = 'paint::Spot'")
    assert r"$`\sqrt{x^2+y^2}`$" in spot and "```math\nl = |x| + |y|\n```" in spot


@pytest.mark.parametrize("name", EVERYTHING)
def test_doxygens_own_sentences_are_no_part_of_a_description(crawled, name):
    sql = "select description from members where qualified_name = 'paint::Sheet::wipe'"
    assert column(crawled(name), sql) == ["Removes all ink.\n\nThe size stays."]


@pytest.mark.parametrize("name", [*EVERYTHING, DEFAULTS])
def test_sections_and_links_can_be_asked_for(crawled, name):
    sql = "select section, item, description from sections where name = 'paint::Sheet::Sheet'"
    assert set(rows(crawled(name), sql)) >= {
        ("exception", "std::bad_alloc", "If it does not fit in memory."),
        ("since", None, "2.0"),
    }
    sql = "select target from links where name = 'paint::Medium::scrub'"
    assert column(crawled(name), sql) == ["paint::Medium::wipe"]


def test_a_bare_mark_of_deprecation_on_a_page_of_its_own(crawled):
    sql = "select deprecated from members where name = 'pot_add'"
    assert column(crawled("api-1.9.7-german-apart"), sql) == [""]


@pytest.mark.parametrize("name", [*EVERYTHING, DEFAULTS])
def test_guides_nest(crawled, name):
    sql = "select g.title, g.kind, p.title from guides g left join guides p on p.id = g.parent_id"
    assert set(rows(crawled(name), sql)) >= {
        ("Paint", "main page", None),
        ("In a hurry", "page", "Getting started"),
        ("Release notes", "page", None),
        ("stripes.cpp", "example", None),
    }


@pytest.mark.parametrize("name", [API, DEFAULTS])
def test_enumerators_are_in_order_documented_or_not(crawled, name):
    sql = """select v.name from members v join members e on e.id = v.enum_id
        where e.name = 'Mix' order by v.position"""
    assert column(crawled(name), sql) == ["Cover", "Add", "Plus", "Multiply"]


def test_the_sorts_of_thing_that_have_kinds_and_tables_of_their_own(crawled):
    db = crawled(API)
    sql = "select qualified_name, kind from members where kind in ('friend', 'related', 'using')"
    assert set(rows(db, sql)) >= {
        ("paint::Spot::operator<", "friend"),
        ("paint::Spot::distance", "related"),
        ("paint::Sheet::tilt", "using"),
    }
    assert column(db, "select name from concepts") == ["paint::Wipeable"]
    sql = "select m.name from classes c join modules m on m.id = module_id where c.name = 'Roller'"
    assert column(db, sql) == ["brushes"]
    sql = """select f.name from member_files join files f on f.id = member_files.file_id
        join members m on m.id = member_id where qualified_name = 'paint::dry' order by 1"""
    assert column(db, sql) == ["oven.h", "sheet.h"]


def test_an_override_is_no_using_declaration_where_scopes_are_hidden(crawled):
    sql = "select kind from members where qualified_name = 'geo::Diamond::area'"
    assert column(crawled("cpp-1.13.2-hidden-scopes"), sql) == ["function"]


def test_what_is_not_shown_is_null_and_has_a_reason(crawled):
    db = crawled(DEFAULTS)
    assert column(db, "select count(line) from members") == [0]
    sql = "select fact from completeness where status = 'not published'"
    assert {"lines", "references"} <= set(column(db, sql))
    assert rows(crawled("python-1.9.7-defaults"), "select * from file_metrics") == []


@pytest.mark.sampled(API)
@pytest.mark.parametrize("name", SITES)
def test_every_member_has_a_signature(crawled, name):
    assert rows(crawled(name), "select name from members where ifnull(signature, '') = ''") == []


@pytest.mark.parametrize("name", ["cpp-1.9.1-dot-uml", CPP, "cpp-1.18.0-both-uml"])
def test_an_authors_headings(crawled, name):
    found = rows(crawled(name), "select title, name from headings")
    assert ("Hooks", "geo::Canvas::before") in found
    assert {title for title, _ in found} == {"Hooks", "Mixed protection", "Author's own group"}
