"""Checks a crawl against a real host: `make check-site SITE=URL`.

It crawls twice, expects the second crawl to download nothing, and fetches every `url` stored.
"""

import asyncio
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from doxygen_to_sqlite import user_agent
from doxygen_to_sqlite.crawler.address import parse_address
from doxygen_to_sqlite.crawler.client import Client
from doxygen_to_sqlite.crawler.errors import FetchError
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.crawler.transport import Transport
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.ingest import pipeline
from doxygen_to_sqlite.ingest.options import Options
from tests.support import TABLES, column, facts

SETTINGS = Settings(user_agent=user_agent(), warn=print)


def crawl(db, site):
    """Returns the addresses whose bodies were sent, robots.txt and landing pages apart."""
    sent, exchange = [], Transport.exchange

    async def watched(self, url, *rest):
        answer = await exchange(self, url, *rest)
        sent.extend([url] if answer.status == 200 else [])
        return answer

    with patch.object(Transport, "exchange", watched):
        pipeline.crawl(db, site, Options(), SETTINGS, lambda *_: None)
    return set(sent) & set(column(db, "select url from artifacts"))


async def dead_urls(db, site):
    anchors = defaultdict(set)
    for table in ("sites", *TABLES):
        if "url" in column(db, "select name from pragma_table_info(?)", table) and table[0] != "_":
            for url in column(db, f"select url from {table} where url is not null"):
                address, _, anchor = url.partition("#")
                anchors[address].add(anchor)
    client = Client(parse_address(site), SETTINGS)

    async def check(address):
        try:
            _, answer = await client.get(address, {}, "http")
        except FetchError as error:
            return [f"{address}: {error}"]
        missing = (anchor for anchor in anchors[address] if anchor.encode() not in answer.body)
        return [f"{address}#{anchor}: no such anchor" for anchor in missing]

    try:
        return [fault for faults in await asyncio.gather(*map(check, anchors)) for fault in faults]
    finally:
        await client.close()


def faults(site, db):
    crawl(db, site)
    first = facts(db)
    found = [f"{url}: downloaded again" for url in sorted(crawl(db, site))]
    found += ["the second crawl gave other rows"] * (facts(db) != first)
    found += column(db, "select path || ': ' || message from problems where kind = 'unavailable'")
    return found + asyncio.run(dead_urls(db, site))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        try:
            found = faults(sys.argv[1], Path(work, "site.db"))
        except Error as error:
            sys.exit(f"Error: {error}")
    print(*map(ascii, found[:50]), f"{len(found):,} faults", sep="\n")
    sys.exit(bool(found))
