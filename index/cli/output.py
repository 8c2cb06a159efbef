"""Everything that a command prints goes through here."""

import os
import sys
from typing import TYPE_CHECKING

import click

from doxygen_to_sqlite.text.terminal import safe, without_ci_commands

if TYPE_CHECKING:
    from doxygen_to_sqlite.store.read import StoredSite

INCOMPLETE = 3  # the exit status


def echo(text: str) -> None:
    click.echo(without_ci_commands(text))


def highlighted(text: str) -> str:
    """In colour on a terminal, and elsewhere between marks that no C++ has."""
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return click.style(text, bold=True, fg="yellow") if has_colour else f"«{text}»"


def note(message: str) -> None:
    """One line on stderr, so that the data on stdout stays clean."""
    click.echo(without_ci_commands(safe(message)), err=True)


def warn(message: str) -> None:
    note(f"Warning: {message}")


def exit_with_verdict(has_failed: bool, *sites: "StoredSite") -> None:
    """A command that judges a site does not pass if it could not see all of the site."""
    incomplete = [site.name for site in sites if not site.about.complete]
    for name in incomplete:
        warn(f"the crawl of {name} is incomplete, so this may be wrong; crawl it again")
    if has_failed or incomplete:
        raise click.exceptions.Exit(1 if has_failed else INCOMPLETE)
