"""Reads the user's flags, from the usual variables and from `compile_commands.json`."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from ...domain.errors import WrongUsage

_WITH_PATH = ("-I", "-isystem", "-iquote", "-idirafter", "-include")
_HARMLESS = re.compile(r"-(?:I|isystem|iquote|idirafter|include|D|U|std=)[^-]")


class _Entry(msgspec.Struct):
    """Holds one entry of `compile_commands.json`."""

    directory: str
    file: str
    command: str = ""
    arguments: list[str] = []


def flags_in_environment(language: str) -> list[str]:
    names = "CPPFLAGS", "CXXFLAGS" if language == "c++" else "CFLAGS"
    try:
        words = [word for name in names for word in shlex.split(os.environ.get(name, ""))]
    except ValueError as error:
        message = f"{' or '.join(names)} cannot be split into flags: {error}; check its quotes"
        raise WrongUsage(message) from None
    return list(_with_absolute_paths(words, Path.cwd()))


def flags_by_file(paths: Sequence[Path]) -> dict[Path, list[str]]:
    """Reads the nearest compilation database of each path. None of its commands is ever run."""
    flags: dict[Path, list[str]] = {}
    for database in dict.fromkeys(filter(None, map(_database_near, paths))):
        try:
            for entry in msgspec.json.decode(database.read_text("utf-8-sig"), type=list[_Entry]):
                folder = database.parent / entry.directory
                words = _with_absolute_paths(entry.arguments or shlex.split(entry.command), folder)
                kept = filter(_HARMLESS.match, words)
                flags.setdefault((folder / entry.file).resolve(), list(kept))
        except ValueError as error:
            message = f"{database} is not a compilation database: {error}; generate it again"
            raise WrongUsage(message) from None
    return flags


def _database_near(path: Path) -> Path | None:
    folders = (path.absolute(), *path.absolute().parents, Path.cwd())
    files = (
        folder / below / "compile_commands.json" for folder in folders for below in ("", "build")
    )
    return next(filter(os.path.isfile, files), None)


def _with_absolute_paths(words: Sequence[str], folder: Path) -> Iterator[str]:
    """Joins each flag to its value, and makes a path hold in the folder where the compiler runs."""
    remaining = iter(words)
    for word in remaining:
        word += next(remaining, "") if word in (*_WITH_PATH, "-D", "-U") else ""
        flag = next((flag for flag in _WITH_PATH if word.startswith(flag)), None)
        path = folder / word.removeprefix(flag) if flag else None
        yield f"{flag}{path}" if path and (flag != "-include" or path.exists()) else word
