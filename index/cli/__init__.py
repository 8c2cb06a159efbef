"""Defines the command line, which may import every other layer.

Commands import what they need when they run, so that --help is quick.
"""

import io
import sys
from typing import Any

import click

from doxygen_to_sqlite.crawler.errors import without_secrets

from .. import __version__
from ..domain.errors import Error, WrongUsage
from ..text.terminal import safe, without_ci_commands
from . import ask, export, fill, manage, verdicts
from .output import INCOMPLETE, WRONG_USAGE, CouldNotLook

INTERRUPTED = 130


def _printable(message: object) -> str:
    return without_ci_commands(safe(without_secrets(str(message))))


class _WrongUsage(click.ClickException):
    exit_code = WRONG_USAGE


class _CouldNotLook(click.ClickException):
    exit_code = INCOMPLETE


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would write a file or a pipe in a code page.
                encoding = stream.encoding if stream.isatty() else "utf-8"
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error
            raise click.ClickException(_printable(cause)) from None
        except WrongUsage as error:
            raise _WrongUsage(_printable(error)) from None
        except CouldNotLook as error:
            raise _CouldNotLook(_printable(error)) from None
        except (Error, UnicodeError) as error:
            raise click.ClickException(_printable(error)) from None
        except click.UsageError as error:
            raise click.UsageError(_printable(error.format_message()), error.ctx) from None
        except KeyboardInterrupt:
            click.echo("Interrupted. The same command carries on from here.", err=True)
            ctx.exit(INTERRUPTED)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=Commands,
    commands=[
        *fill.COMMANDS,
        *ask.COMMANDS,
        *verdicts.COMMANDS,
        *export.COMMANDS,
        *manage.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="doxygen-to-sqlite")
def main() -> None:
    """Load a published Doxygen site into SQLite, and ask it questions."""
