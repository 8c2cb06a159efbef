"""Rewrites the pages that come from the code: `make docs`. A test fails if they are out of date."""

import re
from pathlib import Path

import click

from doxygen_to_sqlite.analysis.questions.catalog import questions
from doxygen_to_sqlite.cli import main
from doxygen_to_sqlite.domain.verdicts import Rule
from tests.edits import EDITS

HERE = Path(__file__).parent
MARK = "<!-- The rest is written by `make docs`. -->\n"


def command_help():
    blocks = []
    for name, command in main.commands.items():
        context = click.Context(
            command,
            info_name=f"doxygen-to-sqlite {name}",
            terminal_width=96,
            **main.context_settings,
        )
        blocks.append(f"### {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(blocks)


def cookbook():
    return "\n".join(
        f"## {question.usage}\n\n```sql\n{question.sql};\n```\n"
        for question in questions().values()
    )


def rules():
    def code(text):
        text = re.sub(r"^\} | namespace e\d{3} \{$", "", text)  # a way out of the edit's namespace
        return "<br>".join(f"`{re.sub(r'e[0-9]{3}_', '', line)}`" for line in text.splitlines())

    lines = ["| Rule | Verdict | Why | Old | New |", "| --- | --- | --- | --- | --- |"]
    for rule in Rule:
        if edit := next((edit for edit in EDITS if edit.kind == rule.kind), None):
            sides = (code(edit.text(marks)) for marks in ("-=", "+="))
            lines.append(f"| {' | '.join([rule.kind, rule.verdict, rule.why, *sides])} |")
    return "\n".join(lines) + "\n"


def generated():
    pages = {"commands.md": command_help(), "cookbook.md": cookbook(), "upgrades.md": rules()}
    for name, text in pages.items():
        head = (HERE / name).read_text("utf-8").partition(MARK)[0]
        yield HERE / name, f"{head}{MARK}\n{text}"


if __name__ == "__main__":
    for page, text in generated():
        page.write_text(text, "utf-8")
