import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from docs.generate import generated
from doxygen_to_sqlite.analysis.questions.catalog import questions
from tests.support import API, CPP, ROOT, rows, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXT = "\n".join(page.read_text() for page in PAGES)
VALUES = {"site": "", "exclude": "", "file": "base.h", "name": "Box"}
VALUES |= {"source": "app", "target": "nodoc.h", "text": "tensor", "method": "Base::area"}


@pytest.fixture
def example(crawled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(crawled(CPP), tmp_path / "example.db")


def test_generated_pages_are_up_to_date():
    for page, text in generated():
        assert page.read_text() == text, "run `make docs`"


def test_every_query_in_the_docs_runs_and_finds_something(example, crawled):
    queries = re.findall(r"```sql\n(.*?)```", TEXT, re.S)
    assert len(queries) > len(questions())
    richer = shutil.copy(crawled(API), "api.db")
    with closing(sqlite3.connect(example)) as first, closing(sqlite3.connect(richer)) as second:
        for sql in queries:
            tries = (VALUES | {"class": name} for name in ("geo::Diamond", "geo::Holder", "Sheet"))
            found = (
                db.execute(sql, values).fetchall() for values in tries for db in (first, second)
            )
            assert any(found) if sql[:6] != "create" else first.execute(sql), sql


def test_every_query_in_the_docs_is_right_with_two_releases(example, site):
    queries = [sql for sql in re.findall(r"```sql\n(.*?)```", TEXT, re.S) if sql[:6] != "create"]
    queries += re.findall(r'sqlite3 \w+\.db "(.*)"', TEXT)

    def answers():
        with closing(sqlite3.connect(example)) as db:
            values = VALUES | {"class": "geo::Diamond"}
            return [db.execute(sql, values).fetchall() for sql in queries]

    alone = answers()
    run("crawl", example, site(CPP), "--name", "older")
    rows(example, "update sites set version = '0.9' where name = 'older'")
    rows(example, "delete from includes where site_id = 2 and id % 2")
    run("rename", example, "older", "0.9")
    assert answers() == alone and len(queries) > 35


@pytest.mark.sampled
@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/schema.md"])
def test_each_command_prints_what_is_shown_below_it(example, serve, site, page):
    host = serve(site(CPP))
    summary = run("crawl", "geo.db", host.tree).stdout
    text = (ROOT / page).read_text().replace("http://localhost:8000/", host.tree)
    assert all(
        line in summary
        for block in re.findall(r"```text\n(.*?)```", text, re.S)
        for line in block.splitlines()
    )
    sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.S))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
    assert len(steps) >= 3
    for command, shown in steps:
        program, *arguments = shlex.split(command)
        if program == "sqlite3":
            printed = ["|".join(map(str, row)) for row in rows(*arguments)]
        else:
            printed = run(*arguments).stdout.splitlines()
        assert printed == shown.splitlines(), command


@pytest.mark.parametrize(
    "command", re.findall(r"^doxygen-to-sqlite (\w+ example.db.*)", TEXT, re.M)
)
def test_every_example_command_works(example, command):
    arguments = shlex.split(command)
    output = run(*arguments).stdout
    written = example.parent / arguments[-1]
    assert output if "-o" not in arguments else any(written.glob("*")) or written.read_bytes()


def test_every_question_is_described():
    described = (ROOT / "docs/questions.md").read_text()
    assert [
        name for name, question in questions().items() if f"`{question.usage}`" not in described
    ] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([\w./]+)[#)]", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_python_examples_run(example, site):
    shutil.copytree(site(CPP), "build/example")
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))
    exec(code, names := {})
    assert len(names["heavy"]) > 1 and names["structs"] and names["members"]


def test_the_example_rules_can_be_checked(example):
    (example.parent / "rules.toml").write_text(re.search(r"```toml\n(.*?)```", TEXT, re.S)[1])
    run("check", example, "rules.toml", "--write-baseline", "accepted.txt")
    assert (
        "No violation" in run("check", example, "rules.toml", "--baseline", "accepted.txt").stdout
    )


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflows_are_valid():
    workflows = re.findall(r"```yaml\n(.*?)```", TEXT, re.S)
    assert len(workflows) == 2
    for workflow in workflows:
        assert "apt-get update" in workflow
        subprocess.run(["actionlint", "-"], input=workflow, text=True, check=True)
