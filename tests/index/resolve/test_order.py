import asyncio
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doxygen_to_sqlite.crawler.sources.folder import FolderSource
from tests.support import CPP, crawl, facts


@pytest.mark.slow
@pytest.mark.parametrize("name", [CPP, "cpp-1.9.1-no-file-pages"])
@settings(max_examples=4)
@given(seed=st.integers())
def test_any_arrival_order_gives_the_same_rows(site, crawled, tmp_path_factory, name, seed):
    expected, dice, fetch = facts(crawled(name)), random.Random(seed), FolderSource.fetch

    async def dawdle(self, request):
        for _ in range(dice.randrange(30)):
            await asyncio.sleep(0)
        return await fetch(self, request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FolderSource, "fetch", dawdle)
        db = crawl(tmp_path_factory.mktemp("order") / "x.db", site(name), calls=True)
    assert facts(db) == expected
