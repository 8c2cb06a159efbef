"""What is stored once, or not at all, must still read back whole."""

import shutil
from pathlib import Path

import pytest

from doxygen_to_sqlite.analysis.model import Site
from doxygen_to_sqlite.domain.target import Target
from doxygen_to_sqlite.store.checksums import is_as_written
from doxygen_to_sqlite.store.database import reading
from doxygen_to_sqlite.store.keys import member_at
from doxygen_to_sqlite.store.sites import choose_site
from doxygen_to_sqlite.store.tables import TABLES
from tests.support import API, CPP, SMALL, assert_whole, column, crawl, rows

LONG = " ".join(f"word{number}" for number in range(400))
HEADER = f"""/** @file */
/** A pen. */ struct Pen {{ /** Says it. */ void a(); /** Says it. */ void b(); }};
/** Ink. */ namespace ink {{ /** Says it. */ void c(); }}
/** {LONG} */ void d();
"""


def is_untouched(db):
    with reading(Path(db)) as connection:
        return is_as_written(connection, choose_site(connection, None).id)


def test_a_repeated_description_is_stored_once_and_a_long_one_is_compressed(built, db):
    crawl(db, built({"pen.h": HEADER}))
    assert column(db, "select count(*) from _texts where words = 'Says it.'") == [1]
    found = column(db, "select name from _subjects_fts('says') order by 1")
    assert found == ["Pen::a", "Pen::b", "ink::c"]
    [size] = column(db, "select length(tree) from _texts where words = ?", LONG)
    assert size < len(LONG) / 2
    with reading(db) as connection:
        [member] = Site(choose_site(connection, None)).members.where(name="d")
        assert [block.text for block in member.blocks] == [LONG]


def test_a_member_is_found_by_its_place_although_its_key_is_not_stored(built, db):
    crawl(db, built({"pen.h": HEADER}))
    members = rows(db, "select id, page, anchor from members where key = cast(id as text)")
    assert {page for _, page, _ in members} == {"structPen", "namespaceink", "pen_8h"}
    with reading(db) as connection:
        for row_id, page, anchor in members:
            assert member_at(connection, 1, Target(page, anchor)) == row_id
            assert member_at(connection, 1, Target("other", anchor)) is None
            assert member_at(connection, 2, Target(page, anchor)) is None


def test_the_checksum_of_what_was_written_is_that_of_what_is_read(site, db):
    for name in (SMALL, API, CPP, API):  # so that old and new rows are mixed
        assert is_untouched(crawl(db, site(name), name="one", force=True, calls=True))
        assert_whole(db)
    unused = "select id from _texts except select text_id from _subject_rows"
    assert rows(db, unused) == []


@pytest.mark.sampled
@pytest.mark.parametrize("edit", ["'edited'", "cast(x'ff' as text)"])
def test_an_edit_of_any_table_is_noticed(crawled, db, edit):
    filled = [t for t in TABLES if rows(crawled(API), f"select 1 from {t.name} limit 1")]
    assert len(filled) > 20
    for table in filled:
        last = f"id = (select max(id) from {table.name})"
        shutil.copy(crawled(API), db)
        rows(db, f'update {table.name} set "{list(table.getters)[-1]}" = {edit} where {last}')
        assert not is_untouched(db), table.name
