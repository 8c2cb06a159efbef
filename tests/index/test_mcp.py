"""The MCP server, as a subprocess that the package's own client drives."""

import asyncio
import shutil

import pytest
from mcp import Client, StdioServerParameters

from doxygen_to_sqlite.mcp.paging import PAGE
from tests.support import API, COMMAND, crawl

COUNTING = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"


@pytest.fixture
def session(crawled, db):
    shutil.copy(crawled(API), db)

    def session(*calls):
        async def talk():
            program = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", str(db)])
            async with Client(program) as client:
                tools = {tool.name for tool in (await client.list_tools()).tools}
                assert tools >= {"sites", "search", "show", "ask", "sql"}
                schema = await client.read_resource("doxygen://schema")
                assert "CREATE TABLE members" in schema.contents[0].text
                results = [await client.call_tool(*call) for call in calls]
            return ["!" * result.is_error + result.content[0].text for result in results]

        return asyncio.run(talk())

    return session


def test_each_tool_answers(session):
    sites, search, show, ask, unknown, sql, wrong = session(
        ("sites", {}),
        ("search", {"text": "ink spot"}),
        ("show", {"name": "Sheet"}),
        ("ask", {"question": "descendants", "arguments": ["Medium"]}),
        ("ask", {"question": "includes", "arguments": ["<map>"]}),
        ("sql", {"query": "select name from classes_fts('Grid') where :site_id = 1"}),
        ("show", {"name": "dab"}),
    )
    assert sites.startswith(API) and "calls: not published" in sites
    assert "paint::Medium::dab" in search and "Inherited from paint::Medium" in show
    assert "paint::Sheet\t1" in ask and unknown.startswith("Unknown.\nNote: map has no page")
    assert sql == "name\npaint::Grid" and wrong.startswith("!") and "ambiguous" in wrong


@pytest.mark.slow
def test_several_sites_need_a_choice(session, site, db):
    crawl(db, site("python-1.9.7-defaults"), name="shop")
    vague, chosen = session(
        ("ask", {"question": "hierarchies"}), ("show", {"name": "Item", "site": " "})
    )
    crawl(db, site("python-1.9.7-defaults"), name="again")
    same, history, sql = session(
        ("compat", {"old": "shop", "new": "again"}),
        ("history", {"name": "Item"}),
        ("sql", {"query": "select :site"}),
    )
    assert "give `site`" in sql
    assert "present" in history and "changed" not in history
    assert same.startswith("No change was found") and "rules for Python" in same
    assert "choose one with `site`" in vague and "def total(self" in chosen


@pytest.mark.slow
def test_an_odd_argument_is_named_and_a_large_class_starts_with_an_outline(session, built, db):
    methods = "".join(
        f"/** {'Long. ' * 3}{'word ' * 30} */ void m{n}(int {'a' * 90});\n" for n in range(90)
    )
    crawl(db, built({"big.h": f"/** Big. */ struct Big {{ {methods} }};"}), name="big")
    empty, nul, big, rolled = session(
        ("show", {"name": ""}),
        ("ask", {"question": "where", "arguments": ["a\0b"]}),
        ("show", {"name": "Big"}),
        ("ask", {"question": "coupling", "site": API, "scope": "subtree", "depth": 1}),
    )
    assert "`name` must not be empty" in empty and "`arguments` holds the character U+0000" in nul
    assert big.startswith("Outline") and " m89" in big and "page=2" in big
    assert "rolled up to depth 1" in rolled


@pytest.mark.slow
def test_a_long_answer_comes_in_pages(session):
    first, second = session(*(("sql", {"query": COUNTING.format("i"), "page": n}) for n in (1, 2)))
    assert len(first) < PAGE + 99 and first.endswith("page=2 for more.]")
    assert int(second.split()[1]) == int(first.splitlines()[-2]) + 1


@pytest.mark.slow
def test_sql_only_reads_and_only_for_a_while(session, db, tmp_path):
    before = db.read_bytes()
    refused = session(
        *(
            ("sql", {"query": query})
            for query in (
                "delete from members",
                "pragma query_only = off",
                "commit",
                "create temp table t (a)",
                f"attach '{tmp_path}/other.db' as other",
                f"vacuum into '{tmp_path}/other.db'",
                "select 1; delete from members",
                "select zeroblob(900000000) || 'a'",
                "select " + ", ".join(f"hex(zeroblob(4900000 + {n}))" for n in range(100)),
                "select instr(hex(zeroblob(2000000)), hex(zeroblob(1000000)) || '1')",
            )
        )
    )
    assert all(text.startswith("!") and "the query failed" in text for text in refused), refused
    assert "more than 3 seconds" in refused[-1] and "more than 200 MB" in refused[-2]
    assert db.read_bytes() == before and list(tmp_path.glob("other*")) == []
