"""Prints for every command, and decides the exit status of a gate."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from ..domain.errors import Error, WrongUsage
from ..text.terminal import safe, without_ci_commands

FAILED, WRONG_USAGE, INCOMPLETE = 1, 2, 3  # exit statuses


class CouldNotLook(Error):
    """Says that a gate was stopped before it had a verdict."""


def echo(text: str) -> None:
    click.echo(without_ci_commands(text))


def highlighted(text: str) -> str:
    """Marks text with colour on a terminal, and elsewhere with marks that no C++ has."""
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return click.style(text, bold=True, fg="yellow") if has_colour else f"«{text}»"


def note(message: str) -> None:
    """Prints one line on stderr, so that the data on stdout stays clean."""
    click.echo(without_ci_commands(safe(message)), err=True)


def warn(message: str) -> None:
    note(f"Warning: {message}")


@contextmanager
def gate(is_on: bool = True) -> Iterator[None]:
    """Keeps an error in the block from looking like the verdict that the library is at fault."""
    try:
        yield
    except (Error, OSError) as error:
        if not is_on or isinstance(error, WrongUsage):
            raise
        raise CouldNotLook(error) from None


def exit_with_verdict(has_failed: bool, unseen: Sequence[str]) -> None:
    """Ends a gate, which passes only if it saw everything that it was asked about."""
    for message in unseen:
        warn(message)
    if has_failed or unseen:
        raise click.exceptions.Exit(FAILED if has_failed else INCOMPLETE)
