import click

from index.text.terminal import safe


def warn(message: str) -> None:
    click.echo(f"Warning: {safe(message)}", err=True)
