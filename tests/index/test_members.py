"""Members whose rows are easy to misread."""

import pytest

from doxygen_to_sqlite.parse.html.declarations import SECTIONS, declare
from tests.support import column, crawl, drop_lines, rows

MIXED = "mixed-1.18.0-inline-groups"


def test_a_class_shown_inside_its_group_has_its_members(crawled):
    sql = "select name, kind, protection, is_static, virtualness from member_list where owner = ?"
    assert rows(crawled(MIXED), sql, "Socket") == [
        ("grip", "function", "public", 0, "pure virtual"),
        ("width", "variable", "public", 0, None),
    ]
    names = column(crawled(MIXED), "select name from member_list where owner = 'Screw'")
    assert sorted(names) == ["Hand", "Left", "grip", "make", "operator==", "turns"]
    assert ("Screw", "Socket") in rows(crawled(MIXED), "select class, base from class_bases")


def test_each_language_on_a_site_keeps_its_separator(crawled):
    sql = "select qualified_name from members where name in ('what', 'darken') order by 1"
    assert column(crawled(MIXED), sql) == ["Lamp::what", "light.room.Room.darken"]


@pytest.mark.parametrize(
    ("shown", "args"),
    [
        (" [Colour::Count] = {}", "[Colour::Count]"),
        (" [N >=4 ? 1 :2][3]", "[N >=4 ? 1 :2][3]"),
        (" [settings_count]", "[settings_count]"),
        (" [A::n])(int a=0) = nullptr", "[A::n])(int a=0)"),
        (": 1", None),
        (" = f(a[1])", None),
        (" {1, 2}", None),
    ],
)
def test_a_variable_keeps_its_bounds_and_loses_its_value(shown, args):
    assert declare(SECTIONS["pub-attribs"], "int", shown, (), False).args == args


def test_a_long_alias_has_its_type(crawled):
    assert column(crawled(MIXED), "select type from members where name = 'UsualLamp'") == [
        "Lamp<4>"
    ]


def test_a_final_method_is_virtual(crawled):
    sql = "select virtualness from members where name = 'what'"
    assert column(crawled(MIXED), sql) == ["virtual"]


@pytest.mark.parametrize("name", ["java-1.18.0-svg", "csharp-1.13.2-svg"])
def test_an_interfaces_method_is_never_called_non_virtual(crawled, name):
    found = column(
        crawled(name),
        """select virtualness from members m join classes c on c.id = class_id
        where c.kind = 'interface' and m.kind = 'function'""",
    )
    assert found and "non-virtual" not in found


def test_an_annotation_is_whole_even_if_its_file_is_unknown(copy_of, db):
    tree = copy_of(MIXED)
    drop_lines(tree / "classlight_1_1room_1_1Room.html", "room.py")
    sql = "select type, args, file from member_list where name = 'lamps'"
    assert rows(crawl(db, tree), sql) == [("int | None", None, None)]
