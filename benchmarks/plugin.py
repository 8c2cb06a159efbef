"""Times Datasette's own pages with our plugin and without it."""

import sys
import time
from urllib.parse import urlencode

import httpx

from benchmarks.measure import medians
from tests.browser import running

ALONE = "from datasette.plugins import pm; pm.unregister(name='doxygen'); "
DATASETTE = "from datasette.cli import cli; cli()"
PAGES = {
    "the database's page": "",
    "a view's page": "/member_list",
    "1,000 members by SQL": "?" + urlencode({"sql": "select * from member_list limit 1000"}),
}


def plugin_costs(db, runs):
    """Yields each page's name, its seconds with the plugin, and its seconds without."""
    with (
        running(sys.executable, "-c", DATASETTE, db, "-p", 0) as ours,
        running(sys.executable, "-c", ALONE + DATASETTE, db, "-p", 0) as alone,
        httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as client,
    ):

        def seconds(origin, path):
            start = time.perf_counter()
            client.get(f"{origin}/{db.stem}{path}").raise_for_status()
            return time.perf_counter() - start

        for name, path in PAGES.items():
            jobs = [lambda at=origin, path=path: seconds(at, path) for origin in (ours, alone)]
            yield name, *medians(3 * runs, *jobs)
