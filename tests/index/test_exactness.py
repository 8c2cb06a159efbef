"""The database against Doxygen's XML for the same source."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests import answer_key
from tests.support import CPP, SITES, assert_whole, column, rows

SHOWN_IN_PART = ("base protection", "virtual bases")
# Without a files index, no page links to a directory that holds no documented file.
UNREACHABLE_DIRECTORIES = ("cpp-1.9.1-no-file-pages", "python-1.9.7-defaults")


# Their XML is at odds with their source, so test_awkward_members.py gives the right values.
UNKEYED = ("unnamed", "vhdl", "objc", "generics", "twins", "cpp-1.9.7-no-include-lists")


@pytest.mark.sampled(CPP, "-defaults", "api-")
@pytest.mark.parametrize("name", [name for name in SITES if not name.startswith(UNKEYED)])
def test_the_database_agrees_with_the_xml(site, crawled, name):
    truth, members = answer_key.from_xml(site(name).parent)
    with closing(sqlite3.connect(crawled(name))) as db:
        found = answer_key.from_database(db)
        assert answer_key.member_faults(db, members) == []
    for kind, facts in found.items():
        if kind in SHOWN_IN_PART or (
            kind in ("contents", "paths") and name in UNREACHABLE_DIRECTORIES
        ):
            assert facts <= truth[kind], kind
        else:
            assert facts == truth[kind], kind
    if column(crawled(name), "select 1 from artifacts where kind = 'hierarchy graph'"):
        assert found["base protection"] == truth["base protection"]
    assert members and set(column(crawled(name), "select kind from problems")) <= {"doubtful"}
    assert_whole(crawled(name))


@pytest.mark.parametrize(
    "damage",
    [
        *(
            f"update members set {name} = null"
            for name in ("type", "args", "brief", "protection", "virtualness")
        ),
        "delete from members where kind = 'enumvalue'",
    ],
)
def test_the_answer_key_misses_nothing_that_is_left_out(site, crawled, db, damage):
    rows(shutil.copy(crawled(CPP), db), damage)
    with closing(sqlite3.connect(db)) as damaged:
        assert answer_key.member_faults(damaged, answer_key.from_xml(site(CPP).parent)[1])
