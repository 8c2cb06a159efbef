"""Sources and options that once gave wrong rows."""

import re

import pytest

from tests.support import CPP, column, crawl, edit, rows, run

UNNAMED = ["unnamed-1.9.7-absolute", "unnamed-1.13.2-defaults", "unnamed-1.18.0-no-values"]


def status(db, fact):
    return rows(db, "select status, reason from completeness where fact = ?", fact)[0]


@pytest.mark.parametrize("name", UNNAMED)
def test_enumerators_are_found_in_the_row_or_in_the_block(crawled, name):
    sql = "select qualified_name, f.name from members m left join files f on f.id = file_id"
    assert sorted(rows(crawled(name), f"{sql} where kind = 'enumvalue'")) == [
        ("Lamp::Dark", "odd.h"),
        ("Lamp::Lit", "odd.h"),
        ("wire::kFast", "net.h"),
        ("wire::kSlow", "net.h"),
    ]
    assert column(crawled(name), "select message from problems") == []


@pytest.mark.parametrize("name", UNNAMED)
def test_a_grouped_field_of_an_anonymous_union_is_one_row(crawled, name):
    sql = "select name, qualified_name from members where name like '%whole' or name like '%part'"
    assert sorted(rows(crawled(name), sql)) == [("part", "cell::part"), ("whole", "cell::whole")]


@pytest.mark.parametrize("name", UNNAMED)
def test_a_field_of_an_unnamed_struct_is_no_global(crawled, name):
    sql = "select name, type, is_static from members where class_id is null and kind = 'variable'"
    found = {name: rest for name, *rest in rows(crawled(name), sql)}
    assert found.keys() == {"single", "both"}
    assert found["single"] in (["struct { ... }", None], ["struct", 1])


@pytest.mark.parametrize("name", UNNAMED)
def test_an_address_has_no_decoys(crawled, name):
    brief = column(crawled(name), "select brief from classes where name = 'Lamp'")
    assert brief == ["A lamp, from lamps@example.org by post."]


def test_a_file_named_by_its_absolute_path_joins_its_directory(crawled):
    sql = (
        "select replace(path, name, ''), directory_id from files where name in ('peer.c', 'net.h')"
    )
    [one, other] = rows(crawled(UNNAMED[0]), sql)
    assert one == other and one[1]


@pytest.mark.parametrize("name", ["twins-1.13.2-no-file-pages", "twins-1.18.0-all"])
def test_one_signature_in_two_groups_is_two_functions(crawled, name):
    sql = """select g.name, m.page, m.brief from group_items
        join groups g on g.id = group_id join members m on m.id = member_id order by 1"""
    assert rows(crawled(name), sql) == [
        ("Fast", "group__fast", "The fast way."),
        ("Plain", "group__plain", "The plain way."),
    ]


def test_generics_keep_their_parameters_where_nothing_else_tells_them_apart(crawled):
    db = crawled("generics-1.18.0-svg")
    assert sorted(rows(db, "select class, base, doubtful from class_bases")) == [
        ("Yard.Crate< T >", "Yard.Crate", 0),
        ("Yard.Crate< T, U >", "Yard.Crate< T >", 0),
        ("Yard.Tally", "Yard.Crate< T, U >", 0),
    ]
    assert "Yard.Pallet" in column(db, "select name from classes")


@pytest.mark.parametrize("name", ["objc-1.9.1-defaults", "objc-1.18.0-all"])
def test_objective_c_methods(crawled, name):
    sql = "select name, kind, type, is_static from member_list where owner = 'Kettle' order by 1"
    assert rows(crawled(name), sql) == [
        ("descale", "function", "void", 0),
        ("heatTo:keepWarm:", "function", "void", 0),
        ("kettleWithVolume:", "function", "instancetype", 1),
        ("label", "property", "NSString *", 0),
        ("level", "variable", "int", 0),
        ("pour", "function", "void", 0),
    ]
    assert status(crawled(name), "members")[0] == "complete"


def test_vhdl_members_are_not_guessed_and_are_said_to_be_missing(crawled):
    db = crawled("vhdl-1.13.2-defaults")
    assert rows(db, "select * from members") == []
    assert status(db, "members")[0] == "partial"
    assert re.match(r"8 of the 8 that pages list .* such as classgate", status(db, "members")[1])


def test_an_old_fortran_module_is_no_class(copy_of, db):
    tree = copy_of("fortran-1.9.1-dot")
    edit(tree / "structgrid_1_1cell.html", "cell Type Reference", "cell Module Reference")
    assert column(crawl(db, tree), "select kind from classes where name = 'grid::cell'") == [
        "module"
    ]


def test_a_table_with_no_heading_is_read(copy_of, db):
    tree = copy_of(CPP)
    page = tree / "socket_8cpp.html"
    page.write_text(re.sub(r'<tr class="heading">.*?</tr>', "", page.read_text(), flags=re.S))
    page = tree / "main_8cpp.html"
    page.write_text(re.sub(r'<tr class="heading">.*?</tr>', "", page.read_text(), flags=re.S))
    assert "main" in column(crawl(db, tree), "select name from members")


def test_without_include_lists_the_listings_are_read(crawled):
    sql = "select included, from_listing from file_includes where file = 'src/net/wire/frame.h'"
    assert ("src/core/box.h", 1) in rows(crawled("cpp-1.9.7-no-include-lists"), sql)


def test_a_relative_spelling_outranks_doxygens_link(copy_of, db):
    tree = copy_of(CPP)
    edit(
        tree / "impl_8h.html", 'href="core_2util_8h_source.html"', 'href="net_2util_8h_source.html"'
    )
    sql = "select included, inferred from file_includes where spelling = '../util.h'"
    assert rows(crawl(db, tree), sql) == [("src/core/util.h", 1)]
    said = "select 1 from problems where message like '%../util.h%net/util.h%'"
    assert column(db, said)


def test_java_imports_are_partial_where_doxygen_lists_only_the_first(copy_of, crawled, db):
    tree = copy_of("java-1.18.0-svg")
    for page in tree.glob("*.html"):
        page.write_text(page.read_text().replace("1.18.0", "1.12.0"))
    assert status(crawled("java-1.18.0-svg"), "includes")[0] == "complete"
    assert "only the first import" in status(crawl(db, tree), "includes")[1]


def test_calls_are_never_called_complete(site, db):
    assert re.search(
        r"calls may be incomplete: .*too many nodes", run("crawl", db, site(CPP), "--calls").stdout
    )
    run("crawl", db, site(CPP), "--no-calls")
    assert "--calls" in run("query", db, "completeness").stdout


@pytest.mark.parametrize("flags", [[], ["--calls"]])
def test_bitmap_call_graphs_do_not_advise_a_flag(copy_of, db, flags):
    tree = copy_of("c-1.13.2-svg")
    for page in tree.glob("*.html"):
        page.write_text(
            re.sub(
                r'<iframe scrolling[^>]* src="(\w+)\.svg".*?</iframe>',
                r'<img src="\1.png"/>',
                page.read_text(),
            )
        )
    run("crawl", db, tree, *flags)
    said = run("query", db, "completeness").stdout
    assert "call graphs are bitmaps" in said and "--calls" not in said
