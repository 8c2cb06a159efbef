import pytest

from benchmarks import growth
from benchmarks.generate import generate
from tests.support import column, crawl


def test_a_generated_site_gives_the_rows_that_the_benchmark_expects(tmp_path, db):
    expected = generate(tmp_path / "site", 30)
    crawl(db, tmp_path / "site")
    assert {name: column(db, f"select count(*) from {name}")[0] for name in expected} == expected


@pytest.mark.slow
@pytest.mark.parametrize("case", [title for title in growth.CASES if "SQL" not in title])
def test_each_costly_input_is_answered(db, case):
    """The job asserts its result. Only the benchmark times it, but it once never ended."""
    size, make = growth.CASES[case]
    assert make(db, 2 * size)() is None
