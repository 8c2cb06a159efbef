"""The commands that read a database."""

import click

COMMANDS: list[click.Command] = []
