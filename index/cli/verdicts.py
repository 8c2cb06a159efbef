"""Defines the commands that judge a library."""

from pathlib import Path

import click

from ..domain.errors import Error
from ..domain.verdicts import Verdict
from . import completion, options
from .output import echo, exit_with_verdict, gate, highlighted


@click.command()
@options.database
@click.argument("old", shell_complete=completion.sites)
@click.argument("new", shell_complete=completion.sites)
@click.option(
    "--format", "format_", type=click.Choice(["text", "markdown", "json", "github"]), default="text"
)
@options.fail_on
@click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Leave out these paths or names. Repeatable."
)
@options.used_by
@click.option("--all", "lists_all", is_flag=True, help="Also list the changes that still compile.")
def compat(
    db: Path,
    old: str,
    new: str,
    format_: str,
    fail_on: str | None,
    exclude: tuple[str, ...],
    used_by: tuple[Path, ...],
    lists_all: bool,
) -> None:
    """Say what an upgrade from the site OLD to the site NEW breaks."""
    from ..analysis.unseen import incomplete_crawls
    from ..analysis.upgrade import compat, is_as_bad_as
    from ..store.database import reading
    from ..store.sites import choose_two_sites
    from ..text.upgrade import render_comparison, verdicts_to_list

    with gate(fail_on is not None), reading(db) as database:
        before, after = choose_two_sites(database, old, new)
        comparison = compat(before, after, exclude, used_by)
    verdicts = tuple(Verdict) if lists_all else verdicts_to_list(fail_on)
    text = render_comparison(comparison, format_, verdicts, highlighted)
    (click.echo if format_ == "github" else echo)(text)  # that one is meant to hold commands
    unseen = comparison.unseen if fail_on else incomplete_crawls(before, after)
    exit_with_verdict(fail_on is not None and is_as_bad_as(comparison, fail_on), unseen)


@click.command()
@options.database
@click.argument("rules", type=options.path, shell_complete=completion.files)
@options.site
@click.option("--baseline", type=options.path, metavar="FILE", help="Accept the violations in it.")
@click.option(
    "--write-baseline", type=options.path, metavar="FILE", help="Accept today's, and write them."
)
@click.option("--format", "format_", type=click.Choice(["text", "json", "github"]), default="text")
def check(
    db: Path,
    rules: Path,
    site: str | None,
    baseline: Path | None,
    write_baseline: Path | None,
    format_: str,
) -> None:
    """Check a site's includes against the RULES in a TOML file."""
    from ..analysis.architecture import outcome
    from ..analysis.architecture.repository import repository_paths
    from ..analysis.architecture.rules import read_rules
    from ..analysis.architecture.violations import Checker
    from ..store.database import reading
    from ..store.sites import choose_site

    with gate(), reading(db) as database:
        chosen, wanted = choose_site(database, site), read_rules(rules)
        checker = Checker(chosen)
        violations = checker.check(wanted)
        paths = [file.label for file in chosen.files.values() if file.origin != "external"]
        if write_baseline:
            if not chosen.about.complete:
                raise Error(f"the crawl of {chosen.name} is incomplete, so no baseline was written")
            outcome.write_baseline(write_baseline, violations)
        accepted = outcome.read_baseline(file) if (file := write_baseline or baseline) else set()
    result = outcome.Outcome(violations, accepted, checker.notes, checker.unseen)
    if format_ == "github":  # the one output that is meant to hold commands
        click.echo(result.annotations(repository_paths(paths)))
    else:
        echo(result.json() if format_ == "json" else result.text())
    exit_with_verdict(bool(result.new), checker.unseen)


@click.command()
@options.database
@click.argument("name", required=False)
@click.option(
    "--project",
    metavar="NAME",
    shell_complete=completion.sites,
    help="A project or one of its sites, if DB has several.",
)
@options.document_format
def history(db: Path, name: str | None, project: str | None, format_: str) -> None:
    """Say when NAME was added, changed, deprecated and removed, or list the releases."""
    from ..analysis.history import history
    from ..store.database import reading
    from ..text.history import render_history

    with reading(db) as database:
        echo(render_history(history(database, name, project), format_))


COMMANDS = [compat, history, check]
