"""The order of a set never decides a result. It changes with PYTHONHASHSEED."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT, SITES

DIGESTS = """
import hashlib, sqlite3, sys
from pathlib import Path
from doxygen_to_sqlite.store.tables import TABLES
from tests.support import crawl, run

def show(*parts):
    print(parts[0], hashlib.sha256(repr(parts).encode()).hexdigest())

work, *folders = map(Path, sys.argv[1:])
for number, folder in enumerate(folders):
    db = work / f"{folder.parent.name.split('-')[0]}.db"
    crawl(db, folder, name=f"s{number}", calls=True)
    for format_ in ("xml", "markdown", "tagfile", "dot"):
        out = work / f"{number}.{format_}"
        run("export", db, "--site", f"s{number}", "--format", format_, "-o", out)
        files = sorted(file for file in (out, *out.rglob("*")) if file.is_file())
        show(f"{folder.parent.name} {format_}", [file.read_bytes() for file in files])
    if len(sqlite3.connect(db).execute("select * from sites").fetchall()) > 1:
        for command in ("diff", "compat"):
            text = run(command, db, f"s{number - 1}", f"s{number}").stdout
            show(f"{folder.parent.name} {command}", text)
for db in sorted(work.glob("*.db")):
    for table in TABLES:
        rows = sqlite3.connect(db).execute(f"select * from {table.name}").fetchall()
        show(f"{db.name} {table.name}", rows)
"""


@pytest.mark.slow
def test_every_fixture_gives_the_same_rows_and_exports_under_two_seeds(site, tmp_path_factory):
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", DIGESTS, tmp_path_factory.mktemp("seed"), *map(site, SITES)],
            env=os.environ | {"PYTHONHASHSEED": seed},
            stdout=subprocess.PIPE,
            text=True,
            cwd=ROOT,
        )
        for seed in os.environ.get("HASH_SEEDS", "1 5").split()
    ]
    first, *others = (process.communicate()[0].splitlines() for process in processes)
    assert not any(process.returncode for process in processes) and len(first) > 4 * len(SITES)
    assert all(other == first for other in others)
