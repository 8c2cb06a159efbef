from benchmarks.generate import generate
from tests.support import column, crawl


def test_a_generated_site_gives_the_rows_that_the_benchmark_expects(tmp_path, db):
    expected = generate(tmp_path / "site", 30)
    crawl(db, tmp_path / "site")
    assert {name: column(db, f"select count(*) from {name}")[0] for name in expected} == expected
