"""The command line. Commands import what they need when they run, so that --help is quick."""

import gc
import io
import sys
from typing import Any

import click

from doxygen_to_sqlite import __version__
from doxygen_to_sqlite.cli import ask, export, fill, manage, verdicts
from doxygen_to_sqlite.crawler.errors import without_secrets
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.text.terminal import safe, without_ci_commands

INTERRUPTED = 130


def _printable(message: object) -> str:
    return without_ci_commands(safe(without_secrets(str(message))))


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


def run() -> None:
    """The program, with the economies that only a whole process may make."""
    # Facts pile up and hold no cycles, so the collector's passes find nothing, slowly.
    gc.set_threshold(2_000_000)
    try:
        main(prog_name="doxygen-to-sqlite")
    finally:
        gc.freeze()  # spares a last pass over every object at exit
