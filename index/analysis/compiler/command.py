"""Finds the compiler, runs it within limits, and reads its messages. It knows GCC and Clang."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from .flags import flags_in_environment

MEMORY_MB, OUTPUT_MB = 3000, 300
# `preexec_fn` is unsafe among threads, so a small program sets the limits and becomes the compiler.
_LIMITED = f"""import contextlib, os, resource as r, sys
for kind, mb in ((r.RLIMIT_AS, {MEMORY_MB}), (r.RLIMIT_FSIZE, {OUTPUT_MB}), (r.RLIMIT_CORE, 0)):
    with contextlib.suppress(ValueError, OSError):
        r.setrlimit(kind, (mb << 20, mb << 20))
os.execvp(sys.argv[1], sys.argv[1:])"""
_MESSAGE = re.compile(r"(.+?):(\d+):(?:\d+:)? (?:(?:fatal )?(error|warning|note): |  )(.*)")
_INCLUDED_FROM = re.compile(r"(?:In file included| +) from (.+?):(\d+)(?::\d+)?[,:]")
_LEADS_TO_ERROR = re.compile(r"(?:requested|required) here|^in (?:expansion|instantiation) of")
_OPENED = re.compile(r"^(\.+) (.+)", re.M)
_EXHAUSTED = re.compile(
    r"out of memory|memory exhausted|signal terminated|PLEASE submit|bug report"
)
_GCC = (
    "-ftrack-macro-expansion=0 -fno-diagnostics-show-caret -fmax-errors=0 "
    "--param=cxx-max-namespaces-for-diagnostic-help=1"  # its search for "did you mean" is slow
)
_CLANG = "-fno-caret-diagnostics -ferror-limit=0 -fno-crash-diagnostics -fno-spell-checking"

Place = tuple[str, int]  # a file and a line


class Diagnostic(NamedTuple):
    """Holds one error or warning of the compiler."""

    is_error: bool
    message: str
    places: list[Place]  # its own, and then the instantiations and includes that led there


class Compilation(NamedTuple):
    """Holds what one run of the compiler gave."""

    output: str
    diagnostics: list[Diagnostic]
    opened: list[tuple[int, str]]  # each included file, with its depth. `#line` cannot hide one
    has_hit_limit: bool

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.is_error]


@dataclass(frozen=True)
class Compiler:
    """Holds a compiler that was found to work, with the user's flags."""

    command: tuple[str, ...]
    language: str  # as `-x` takes it
    name: str  # with its version
    flags: tuple[str, ...]  # the user's
    folders: tuple[str, ...]  # where it looks for headers, with those flags

    def run(self, arguments: Sequence[str], folder: Path, seconds: float) -> Compilation:
        """Runs it in `folder`, with no shell. The arguments must have -E, -M or -fsyntax-only."""
        quiet = (_CLANG if "clang" in self.name else _GCC).split()
        command = [*self.command, "-x", self.language, *arguments, *quiet, "-H"]
        status, output, errors = _run([*command, "-fdiagnostics-color=never"], folder, seconds)
        diagnostics = list(_diagnostics(errors))
        is_explained = any(diagnostic.is_error for diagnostic in diagnostics)
        has_hit_limit = status < 0 or bool(
            status and (not is_explained or _EXHAUSTED.search(errors))
        )
        opened = [(len(dots), path) for dots, path in _OPENED.findall(errors)]
        return Compilation(output, diagnostics, opened, has_hit_limit)


def find_compiler(language: str = "c++") -> Compiler | None:
    """Finds `$CXX` or else `c++`; for C, `$CC` or else `cc`. Returns None if that does not work."""
    variable, usual = ("CXX", "c++") if language == "c++" else ("CC", "cc")
    command = tuple(shlex.split(os.environ.get(variable) or usual))
    flags = tuple(flags_in_environment(language))
    return (
        _examine(command, language, flags, os.environ.get("PATH")) if os.name == "posix" else None
    )


@cache
def _examine(
    command: tuple[str, ...], language: str, flags: tuple[str, ...], _path: str | None
) -> Compiler | None:
    """Asks a compiler for its version and its include folders. `_path` only keys the cache."""
    arguments = [*command, "-x", language, *flags, "-E", "-v", os.devnull, "-o", os.devnull]
    status, _, text = _run(arguments, Path.cwd(), 30)
    if status or not (version := re.search(r"\b(gcc|clang) version (\S+)", text)):
        return None
    searched = text.partition("search starts here:")[2].partition("End of search list")[0]
    folders = (os.path.realpath(folder) for folder in re.findall(r"^ (\S.*)", searched, re.M))
    return Compiler(command, language, f"{version[1]} {version[2]}", flags, tuple(folders))


def _run(command: list[str], folder: Path, seconds: float) -> tuple[int, str, str]:
    """Runs a command within the limits, and returns its status, its output and its errors."""
    with TemporaryFile() as output, TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _LIMITED, *command],
            cwd=folder,
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,  # so that its own children can be ended with it
        )
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        status = process.wait()
        output.seek(0)
        errors.seek(0)
        text, messages = (file.read().decode(errors="replace") for file in (output, errors))
        return status, text, messages


def _diagnostics(text: str) -> Iterator[Diagnostic]:
    """Reads the messages. GCC says what led to an error before it, and Clang in notes after it."""
    before: list[Place] = []
    includers: list[Place] = []
    last, notes_at = None, 1
    for line in text.split("\n"):
        if included := _INCLUDED_FROM.fullmatch(line):
            includers.append((included[1], int(included[2])))
        elif message := _MESSAGE.fullmatch(line):
            place = message[1], int(message[2])
            if not message[3]:
                before.append(place)
            elif message[3] != "note":
                last = Diagnostic(message[3] == "error", message[4], [place, *before, *includers])
                before, includers, notes_at = [], [], 1 + len(before)
                yield last
            else:
                if last and _LEADS_TO_ERROR.search(message[4]):
                    last.places.insert(notes_at, place)
                    notes_at += 1
                includers = []
