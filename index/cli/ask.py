"""Defines the commands that read a database."""

import shutil
from pathlib import Path

import click

from ..text.terminal import table
from . import completion, options
from .output import echo, exit_with_verdict, gate, note

_SEARCH_ROWS = 20  # in a table


@click.command()
@options.database
@click.argument("question", required=False, shell_complete=completion.questions)
@click.argument("arguments", nargs=-1, metavar="[ARG]...")
@options.site
@options.exclude
@options.used_by
@click.option(
    "--scope",
    type=click.Choice(["own", "subtree"]),
    help="Whether a directory is its own files, or its whole subtree.",
)
@click.option(
    "--depth", type=click.IntRange(min=1), metavar="N", help="Roll deeper directories up to this."
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Show only the first rows (20 in a table of `search`).",
)
@click.option("--json", "as_json", is_flag=True, help="Write a list of objects.")
@click.option("--csv", "as_csv", is_flag=True, help="Write CSV that is safe in a spreadsheet.")
@click.option("--sql", "as_sql", is_flag=True, help="Print the question's SQL.")
def query(
    db: Path,
    question: str | None,
    arguments: tuple[str, ...],
    site: str | None,
    exclude: tuple[str, ...],
    used_by: tuple[Path, ...],
    scope: str | None,
    depth: int | None,
    limit: int | None,
    as_json: bool,
    as_csv: bool,
    as_sql: bool,
) -> None:
    """Answer a ready-made QUESTION, or list them."""
    from ..analysis.model import Site
    from ..analysis.questions.answers import ask, ask_about_uses, question_named
    from ..analysis.questions.catalog import all_questions
    from ..analysis.questions.search import search_answer
    from ..store.database import reading
    from ..store.releases import choose_newest
    from .answers import print_answer

    if as_json + as_csv + as_sql > 1:
        raise click.UsageError("give only one of --json, --csv and --sql")
    if str(db) in all_questions() and not db.exists():
        raise click.UsageError(f"DB comes first: query doxygen.db {db}")
    if question is None:
        echo(table((), [(known.usage, known.summary) for known in all_questions().values()]))
        return
    asked = question_named(question)
    if as_sql and (scope or depth or not asked.sql):
        raise click.UsageError("cuts, --scope and --depth are worked out without SQL")
    if as_sql:
        echo(asked.sql + ";")
        return
    if asked.name == "search" and arguments:
        arguments = (" ".join(arguments),)
    if len(arguments) != len(asked.arguments):
        raise click.UsageError(f"write it as: {asked.usage} (quote an argument that has spaces)")
    if exclude and "exclude" not in asked.parameters:
        note(f"Note: --exclude applies to rankings, so not to {asked.name}.")
    with reading(db) as database:
        chosen = choose_newest(database, site, of_each=asked.name == "search")
        if used_by:
            answer = ask_about_uses(chosen.sites[0], asked.name, used_by)
        elif asked.name == "search" and not (scope or depth):
            is_table = not (as_json or as_csv)
            limit = limit or (_SEARCH_ROWS if is_table else None)
            answer = search_answer(list(map(Site, chosen.sites)), arguments[0], limit, is_table)
        else:
            answer = ask(Site(chosen.sites[0]), asked.name, arguments, exclude, scope, depth)
    answer = answer._replace(choice_notes=tuple(chosen.notes))
    print_answer(answer, "json" if as_json else "csv" if as_csv else "table", limit)


@click.command()
@options.database
@click.argument("name")
@options.site
@options.document_format
@click.option("--source", is_flag=True, help="Also show its lines in the header.")
def show(db: Path, name: str, site: str | None, format_: str, source: bool) -> None:
    """Print the manual page of a class, function, file or anything else."""
    from ..analysis.manual.pages import manual_in
    from ..store.database import reading
    from ..store.releases import choose_newest
    from ..text.manual import render_manual

    with reading(db) as database:
        manual = manual_in(choose_newest(database, site, of_each=True), name, source)
    echo(render_manual(manual, format_, min(shutil.get_terminal_size().columns, 100)))


@click.command()
@options.database
@options.site
@options.exclude
@click.option(
    "--depth",
    type=click.IntRange(min=1),
    metavar="N",
    help="Count deeper directories as the one above them at this depth.",
)
@options.document_format
def report(
    db: Path, site: str | None, exclude: tuple[str, ...], depth: int | None, format_: str
) -> None:
    """Describe a code base in one page."""
    from ..analysis.report import report
    from ..store.database import reading
    from ..store.releases import choose_newest
    from ..text.document import render

    with reading(db) as database:
        [chosen], notes = choose_newest(database, site)
        sections = report(chosen, exclude, depth)
    for message in notes:
        note(message)
    about = chosen.about
    title = " ".join(filter(None, (about.project, about.version, f"({chosen.name})")))
    described = {
        "name": chosen.name,
        "url": about.url,
        "project": about.project,
        "version": about.version,
        "doxygen_version": about.doxygen_version,
    }
    echo(render(title, {"site": described}, sections, format_))


@click.command()
@options.database
@click.argument("old", shell_complete=completion.sites)
@click.argument("new", shell_complete=completion.sites)
@options.document_format
@click.option("--exit-code", is_flag=True, help="Exit with 1 if they differ, as git does.")
def diff(db: Path, old: str, new: str, format_: str, exit_code: bool) -> None:
    """Show what changed between two sites in DB."""
    from ..analysis.compare.diff import Diff
    from ..analysis.model import Site
    from ..analysis.unseen import incomplete_crawls
    from ..store.database import reading
    from ..store.sites import choose_two_sites
    from ..text.document import render

    with gate(exit_code), reading(db) as database:
        before, after = choose_two_sites(database, old, new)
        differences = Diff(Site(before), Site(after))
        sections, unseen = differences.sections, incomplete_crawls(before, after)
        unseen += differences.unseen() if exit_code else ()
    names = {"old": before.name, "new": after.name}
    echo(render(f"From {before.name} to {after.name}", names, sections, format_))
    exit_with_verdict(exit_code and any(section.rows for section in sections), unseen)


COMMANDS = [show, query, report, diff]
