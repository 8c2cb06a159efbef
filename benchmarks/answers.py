"""Times every question and every page on a database, against Datasette's one-second limit."""

import subprocess
import time
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from benchmarks.measure import PROGRAM, medians
from doxygen_to_sqlite.analysis.model import Site
from doxygen_to_sqlite.analysis.questions.answers import ask
from doxygen_to_sqlite.analysis.questions.catalog import all_questions
from doxygen_to_sqlite.store.database import reading
from doxygen_to_sqlite.store.sites import choose_site
from tests.support import rows

# The costliest arguments: the most included file, the one that pulls in most, the widest class.
_FILE = """select f.id, path from file_metrics join files f on f.id = file_id
    where path != '' order by {} desc"""
_CLASS = """select c.id, c.refid from classes c join inheritance on base_id = c.id
    where origin = 'site' group by c.id order by count(*) desc"""
_LARGEST = {
    "class": "select class_id from members where class_id group by 1 order by count(*)",
    "member": "select overridden_id from overrides group by 1 order by count(*)",
    "namespace": "select namespace_id from members where namespace_id group by 1 order by count(*)",
    "guide": "select id from guides order by length(description)",
}
_DIRECTORIES = "select source_id, target_id from directory_includes order by count desc"


def _timed(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def slowest_question(db, runs):
    (_, bottom), (_, top) = (
        rows(db, _FILE.format(size))[0] for size in ("pulled_in_by", "pulls_in")
    )
    values = {"class": rows(db, _CLASS)[0][1], "source": top, "target": bottom, "text": "e"}
    values["name"] = rows(db, "select name from members group by name order by count(*) desc")[0][0]
    virtual = "select qualified_name from overrides join members m on m.id = overridden_id"
    values["method"] = next(iter(rows(db, f"{virtual} group by 1 order by count(*) desc")), [""])[0]
    times = {}
    with reading(Path(db)) as database:
        site = choose_site(database, None)
        for name, question in all_questions().items():
            values["file"] = top if name == "includes" else bottom
            arguments = [values[argument] for argument in question.arguments]
            if not all(arguments):
                continue
            job = partial(ask, Site(site), name, arguments)
            [times[name]] = medians(runs, partial(_timed, job))
    return max(times.items(), key=lambda item: item[1])


def slowest_page(db):
    """Each is asked for once, so no layout comes from memory."""
    files = [rows(db, _FILE.format(size))[0][0] for size in ("pulled_in_by", "pulls_in")]
    source, target = rows(db, _DIRECTORIES)[0]
    pages = [
        "site/1",
        "matrix/1",
        "search/1?q=e",
        "search/1?q=the",
        f"class/{rows(db, _CLASS)[0][0]}",
        *(
            f"{kind}/{row_id}"
            for kind, sql in _LARGEST.items()
            for (row_id,) in rows(db, f"{sql} desc limit 1")
        ),
    ]
    pages += [f"file/{file}?depth={depth}" for file in files for depth in (2, 9)]
    pages += [f"directory/{target}", f"includes/{source}?target={target}"]
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen(
        [PROGRAM, "serve", db, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            root = server.stdout.readline().split()[1]
            fetch(f"{root}/static/browse.css").read()  # waits for the server to start
            times = {
                page: _timed(lambda page=page: fetch(f"{root}/{Path(db).stem}/{page}").read())
                for page in pages
            }
        finally:
            server.kill()
    page, seconds = max(times.items(), key=lambda item: item[1])
    return page.partition("/")[0], seconds
