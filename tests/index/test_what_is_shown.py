"""Facts that the XML does not settle: what each kind of site shows, and what it does not."""

import pytest

from tests.support import CPP, column, crawl, rows

GRAPHED = [CPP, "cpp-1.9.1-dot-uml", "cpp-1.9.7-german-subdirs", "cpp-1.18.0-both-uml"]
DEFAULTS = "cpp-1.18.0-defaults"
NO_FILE_PAGES = "cpp-1.9.1-no-file-pages"


def test_the_site_row(crawled):
    sql = "select project, version, doxygen_version, url, complete from sites"
    assert rows(crawled(CPP), sql) == [("cpp", "1.0", "1.13.2", None, 1)]
    # Its custom header has no generator tag, and mentions another version in prose.
    assert rows(crawled(NO_FILE_PAGES), sql) == [("cpp", None, "1.9.1", None, 1)]


@pytest.mark.parametrize("name", GRAPHED)
def test_has_a_links_name_their_members(crawled, name):
    held = dict(
        rows(crawled(name), "select member, uses from class_uses where class = 'geo::Holder'")
    )
    assert held == {
        "one": "geo::Diamond",
        "two": "geo::Diamond",
        "box": "geo::Box< int, 4 >",
        "shared": "geo::Number",
        "slot": "geo::Holder::Slot",
        "a_member_whose_name_is_long_enough_to_be_wrapped_in_an_edge_label": "geo::Options",
        **{f"m{n:02}": "geo::Mixin" for n in range(1, 11)},
    }
    sql = "select truncated from artifacts where lower(path) like '%holder__coll__graph%'"
    assert column(crawled(name), sql) == [1]


@pytest.mark.parametrize("name", [*GRAPHED, DEFAULTS])
def test_instances_point_at_their_template(crawled, name):
    sql = "select c.name, t.name from classes c join classes t on t.id = c.template_id"
    instances = dict(rows(crawled(name), sql))
    assert instances["geo::Box< int, 4 >"] == "geo::Box" and "geo::Box< T, N >" not in instances
    sql = "select base, base_as_written from class_bases where class = ?"
    assert rows(crawled(name), sql, "geo::IntBox") == [("geo::Box", "geo::Box< int, 4 >")]
    assert rows(crawled(name), sql, "geo::Aliased") == [("geo::Mixin", "geo::Mixin")]


@pytest.mark.parametrize("name", [*GRAPHED, "cpp-1.9.7-bitmaps-short-xhtml"])
def test_published_counts_overlap_and_computed_ones_do_not(crawled, name):
    sql = "select count from {} where source = 'src/net' and target = 'src/core'"
    assert column(crawled(name), sql.format("published_directory_counts")) == [5]
    assert column(crawled(name), sql.format("directory_dependencies")) == [2]


def test_what_is_not_shown_is_null(crawled, copy_of, db):
    sql = "select protection, is_virtual from class_bases where class = ?"
    tree = copy_of(DEFAULTS)
    for listing in tree.glob("*_source.html"):
        listing.unlink()
    assert rows(crawl(db, tree), sql, "geo::Right") == [(None, None)]
    assert rows(crawled(DEFAULTS), sql, "geo::Right") == [("protected", 1)]
    for name in (CPP, "cpp-1.9.7-german-subdirs"):  # from the "Inherited by" line
        assert rows(crawled(name), sql, "geo::many::Leaf07") == [("protected", 0)]


def test_a_base_copied_to_a_specialisation_is_marked(crawled):
    sql = "select class, base from class_bases where doubtful"
    assert rows(crawled(CPP), sql) == [
        ("geo::Box< bool, 1 >", "geo::Mixin"),
        ("geo::Layer< geo::Box< T, 1 > >", "geo::Canvas"),
    ]
    assert rows(crawled("cpp-1.9.1-dot-uml"), sql) == []


def test_listings_give_includes_and_are_marked(crawled):
    sql = (
        "select included, inferred, from_listing from file_includes where file = ? and spelling = ?"
    )
    db = crawled(NO_FILE_PAGES)
    assert rows(db, sql, "src/core/base.h", "net/socket.h") == []  # inside #if 0
    assert rows(db, sql, "src/core/detail/impl.h", "../util.h") == [("src/core/util.h", 1, 1)]
    assert rows(db, sql, "src/net/socket.h", "sys/socket.h") == [("sys/socket.h", 0, 1)]
    assert rows(crawled(CPP), sql, "src/core/base.h", "net/socket.h") == []  # inside #if 0


def test_a_java_import_finds_its_file(crawled):
    assert rows(
        crawled("java-1.18.0-svg"), "select included, inferred from file_includes order by 1"
    ) == [
        ("java.util.List", 0),
        ("src/org/zoo/care/Fed.java", 1),
    ]


@pytest.mark.parametrize("name", [CPP, DEFAULTS, NO_FILE_PAGES])
def test_a_member_has_one_owner(crawled, name):
    sql = "select owner, protection, is_static, virtualness from member_list where name = ?"
    assert rows(crawled(name), sql, "count") == [("geo::Base", "public", 1, None)]
    assert rows(crawled(name), sql, "items") == [("geo::Box", "public", 0, None)]
    assert rows(crawled(name), sql, "before") == [("geo::Canvas", "protected", 0, "virtual")]
    assert rows(crawled(name), sql, "shared_function") == [("geo", None, 0, None)]


def test_names_types_and_arguments(crawled):
    sql = "select qualified_name, kind, type, args from members where name = ?"
    assert rows(crawled(CPP), sql, "Pixel") == [("geo::Canvas::Pixel", "typedef", "unsigned", None)]
    assert rows(crawled(CPP), sql, "Fill") == [("geo::Canvas::Mode::Fill", "enumvalue", None, None)]
    assert rows(crawled(CPP), sql, "Top") == [("geo::Top", "enumvalue", None, None)]
    assert rows(crawled(CPP), sql, "sizes") == [("Variant::sizes", "variable", "int", "[3]")]
    assert rows(crawled(CPP), sql, "GEO_CLAMP") == [("GEO_CLAMP", "define", None, "(x)")]
    assert rows(crawled("csharp-1.13.2-svg"), sql, "Capacity") == [
        ("Depot.Storage.Bin.Capacity", "property", "Size", None)
    ]


@pytest.mark.parametrize("name", [CPP, DEFAULTS])
def test_an_undocumented_enum_keeps_its_scope(crawled, name):
    sql = "select qualified_name from members where name in ('Loudness', 'Phase') order by 1"
    assert column(crawled(name), sql) == ["Loudness", "geo::detail::Phase"]


@pytest.mark.parametrize("name", [CPP, DEFAULTS, NO_FILE_PAGES])
def test_a_group_with_no_heading_does_not_take_on_the_section_before_it(crawled, name):
    sql = """select kind, protection, is_static from members
        where name in ('lap', 'pace') order by name"""
    assert rows(crawled(name), sql) == [("function", "public", 1), ("variable", "protected", 0)]


@pytest.mark.parametrize("name", [CPP, "cpp-1.13.2-hidden-scopes"])
def test_grouped_and_inline_namespace_members_are_one_row(crawled, name):
    sql = "select qualified_name from members where name in ('encode', 'revision') order by 1"
    assert column(crawled(name), sql) == ["geo::net::encode", "geo::v2::revision"]


def test_abstract_and_override_in_csharp(crawled):
    sql = "select owner, virtualness from member_list where name = 'Add' order by 1"
    assert rows(crawled("csharp-1.13.2-svg"), sql) == [
        ("Depot.Storage.Bin", "pure virtual"),
        ("Depot.Storage.Drawer", "virtual"),
    ]


def test_a_declaration_and_its_definition_are_one_member(crawled):
    sql = "select name, file from member_list where kind = 'function' order by 1"
    assert rows(crawled("c-1.13.2-svg"), sql) == [
        ("ring_put", "src/ring/ring.h"),
        ("ring_size", "src/ring/ring.h"),
        ("wrap", "src/ring/ring.c"),
    ]


def test_a_struct_inside_another_page(crawled):
    db = crawled("c-1.18.0-inline-structs")
    sql = "select refid, anchor, kind from classes where name = 'word'"
    assert rows(db, sql) == [("port_8h", "unionword", "union")]
    assert column(db, "select name from member_list where owner = 'port' order by 1") == [
        "in",
        "ready",
    ]


def test_groups_and_what_is_in_them(crawled):
    assert rows(
        crawled("c-1.13.2-svg"), "select group_name, kind, name from group_contents order by 1, 2"
    ) == [
        ("Buffers", "group", "Rings"),
        ("Rings", "class", "ring"),
        ("Rings", "function", "ring_put"),
    ]


def test_calls_and_the_false_loops_of_new_versions(crawled):
    sql = "select callee from function_calls where caller = ? order by 1"
    called = ["geo::net::Socket::flush", "geo::net::encode", "geo::shared_function"]
    for name in (CPP, "cpp-1.18.0-both-uml"):
        assert column(crawled(name), sql, "geo::net::Socket::send") == called
    assert column(crawled(CPP), sql, "geo::Left::area") == []  # declared on one line with draw
    assert column(crawled(CPP), sql, "geo::net::Socket::flush") == ["geo::net::Socket::flush"]
    assert (
        rows(crawled("cpp-1.18.0-both-uml"), "select * from calls where caller_id = callee_id")
        == []
    )


def test_another_projects_pages_are_external(crawled):
    db = crawled("plugin-1.13.2-tagfile")
    assert column(db, "select name from classes where origin = 'site' order by 1") == [
        "Loaded",
        "Plugin",
    ]
    assert rows(db, "select included, origin from file_includes") == [("core/base.h", "external")]


@pytest.mark.parametrize(
    ("name", "fact", "status"),
    [
        (CPP, "includes", "complete"),
        (CPP, "base protection", "complete"),
        (CPP, "collaborations", "partial"),
        (DEFAULTS, "classes", "complete"),
        (DEFAULTS, "includes", "complete"),
        ("python-1.9.7-defaults", "type uses", "not published"),
        (DEFAULTS, "collaborations", "not published"),
        (DEFAULTS, "directory counts", "not published"),
        (NO_FILE_PAGES, "files", "partial"),
        ("cpp-1.9.7-bitmaps-short-xhtml", "collaborations", "not published"),
        ("cpp-1.9.7-bitmaps-short-xhtml", "directory counts", "complete"),
        ("python-1.9.7-defaults", "includes", "not published"),
    ],
)
def test_completeness(crawled, name, fact, status):
    assert column(crawled(name), "select status from completeness where fact = ?", fact) == [status]
