"""Has a released commit write the database that later releases must open.

Run `make old-databases ARGS=2` once, when format 2 is released.

The archive holds `old.db` and its cache. Its site `paint` was crawled over loopback, and `loose`
was loaded. A user has then added things of their own.
"""

import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from tests.host import Host

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
RELEASES = {1: "e291ff5", 2: "a6dcad5", 3: "1708ca9"}
SITE = "api-1.13.2-all"
USERS_OWN = """
create table notes (
    id integer primary key,
    member_id integer references members(id) on delete cascade,
    class_id integer references classes(id) on delete cascade,
    note text
);
insert into notes (member_id, class_id, note)
select id, class_id, 'on ' || name from members where class_id is not null order by id;
create view noted as select qualified_name, note from notes join members m on m.id = member_id;
create index my_members_by_kind on members(kind);
create table removals (name text);
create trigger log_removal after delete on members
begin insert into removals values (old.qualified_name); end;
alter table classes add column reviewer text default 'nobody';
update classes set reviewer = 'me' where name = 'paint::Sheet';
"""


def install(commit, work):
    subprocess.run([sys.executable, "-m", "venv", work / "env"], check=True)
    source = f"git+{ROOT.resolve().as_uri()}@{commit}"
    pinned = ["--constraint", ROOT / "constraints.txt"]
    subprocess.run([work / "env/bin/pip", "install", "--quiet", *pinned, source], check=True)
    return work / "env/bin/doxygen-to-sqlite"


def generate(number, work):
    program, db = install(RELEASES[number], work), work / "old.db"
    with tarfile.open(ROOT / f"tests/sites/{SITE}.tar.xz") as archive:
        archive.extractall(work, filter="data")
    host = Host(work / "html")
    subprocess.run([program, "crawl", db, host.tree, "--name", "paint"], check=True)
    host.stop()
    subprocess.run([program, "load", db, work / "html/classpaint_1_1Medium.html"], check=True)
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(USERS_OWN)
    with tarfile.open(HERE / f"format-{number}.tar.xz", "w:xz") as archive:
        for file in (db, work / "old.db.cache"):
            archive.add(file, file.name)


if __name__ == "__main__":
    for number in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as work:
            generate(number, Path(work))
