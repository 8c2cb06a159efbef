"""Helpers that many tests share."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from click.testing import CliRunner

from doxygen_to_sqlite.cli import main
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.ingest import pipeline
from doxygen_to_sqlite.ingest.options import Options
from doxygen_to_sqlite.store import tables

ROOT = Path(__file__).parent.parent
SITES = sorted(file.name.removesuffix(".tar.xz") for file in ROOT.glob("tests/sites/*.tar.xz"))
TABLES = [table.name for table in tables.TABLES]
API = "api-1.13.2-all"
CPP = "cpp-1.13.2-both-calls"
SMALL = "c-1.13.2-svg"
COMMAND = [sys.executable, "-m", "doxygen_to_sqlite"]


def crawl(db, site, *, name=None, force=False, **settings):
    """With short waits, so that retries take no time."""
    options = Options(**{key: settings.pop(key, None) for key in Options.__struct_fields__})
    settings = Settings(**{"backoff": 0.002, **settings})
    pipeline.crawl(db, str(site), options, settings, lambda *_: None, name=name, force=force)
    return db


def run(*args, status=0):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refusal(*args, status=1):
    """Returns the one line with which a command fails."""
    [line] = run(*args, status=status).stderr.splitlines()
    return line


def misuse(*args):
    """Returns the one line with which a command says that it was used wrongly."""
    return refusal(*args, status=2)


def start(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, args)], **pipes, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


def rows(db, sql, *parameters):
    with closing(sqlite3.connect(db)) as connection, connection:
        return connection.execute(sql, parameters).fetchall()


def column(db, sql, *parameters):
    return [row[0] for row in rows(db, sql, *parameters)]


_MEMBER_KEY = "iif(key = cast(id as text), page || '#' || anchor, key)"
_STANDS_FOR_ID = {
    "members": _MEMBER_KEY,
    "_texts": "quote(brief) || quote(words)",
    "_subject_rows": f"""ifnull((select {_MEMBER_KEY} from members where id = r.member_id),
        kind || name || ifnull((select key from classes where id = r.class_id), ''))""",
}


def facts(db, without=(), spaces=True):
    """Every row, with keys in place of ids and nothing that depends on where the site lay."""
    found = {}
    for table in (table for table in tables.TABLES if table.name not in without):
        skipped = [
            "url",
            *([] if spaces else ["tree"]),  # whose JSON spells white space out
            *(["artifact_id"] if "artifacts" in without else []),
        ]
        values = [
            f'(select {_STANDS_FOR_ID.get(target, "key")} from "{target}" r where id = t."{name}")'
            if (target := table.targets.get(name))
            else f't."{name}"'
            for name in table.getters
            if name not in skipped
        ]
        if not table.identity and "artifacts" not in without:
            values.append(_STANDS_FOR_ID.get(table.name, "key"))
        selected = rows(db, f'select {", ".join(values)} from "{table.name}" t')
        found[table.name] = sorted(
            selected if spaces else ("".join(" ".join(map(str, row)).split()) for row in selected),
            key=str,
        )
    return found


def assert_whole(db):
    assert rows(db, "pragma integrity_check") == [("ok",)]
    assert rows(db, "pragma foreign_key_check") == []


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def drop_lines(file, containing):
    lines = file.read_text().splitlines(keepends=True)
    assert any(containing in line for line in lines)
    file.write_text("".join(line for line in lines if containing not in line))
