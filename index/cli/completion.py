"""Says what the shell offers at a Tab. It must be quick, and must never fail."""

import shlex
from pathlib import Path

import click
from click.shell_completion import CompletionItem


def files(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(typed, type="file")]


def questions(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
    from ..analysis.questions.catalog import all_questions

    candidates = (known for known in all_questions().values() if known.name.startswith(typed))
    return [CompletionItem(question.name, help=question.summary) for question in candidates]


def sites(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from ..domain.errors import Error
    from ..store.database import reading
    from ..store.sites import all_sites

    # While an option lacks its value, click leaves the arguments unparsed.
    given = ctx.params.get("db") or next(iter(ctx.args), "")
    try:
        with reading(Path(given).expanduser()) as db:
            names = [site.name for site in all_sites(db)]
    except (Error, OSError, RuntimeError):
        return []
    # bash inserts a completion as it is, so a name that it would interpret is not offered.
    return [name for name in names if name.startswith(typed) and shlex.quote(name) == name]
