"""Preprocesses a library's headers as one translation unit, with none of the system's headers.

pcpp does a like job, but it must expand the whole unit, and we need only the headers that changed.
"""

import posixpath
import re
from collections import defaultdict
from typing import NamedTuple

from ...domain.names import last_part
from ...domain.source_code import DIRECTIVE, SourceFile, without_comments, without_raw_strings
from .conditions import holds
from .macros import (
    DEPRECATION,
    Macro,
    Macros,
    read_macro,
    without_attribute,
)

# What `g++ -std=c++17` defines on 64-bit Linux, as far as headers ask. Then Qt's and GLib's marks.
_PREDEFINED = """__cplusplus 201703L|__GNUC__ 12|__GNUC_MINOR__ 2|__GNUG__ 12|__STDC__ 1|__linux__ 1
|__linux 1|__unix__ 1|__x86_64__ 1|__LP64__ 1|__EXCEPTIONS 1|__GXX_RTTI 1|__cpp_exceptions 199711L
|__cpp_rtti 199711L|__cpp_constexpr 201603L|__cpp_rvalue_references 200610L
|__GXX_EXPERIMENTAL_CXX0X__ 1|__has_include(x) 1|__has_attribute(x) 1|__has_cpp_attribute(x) 201603L
|CHAR_BIT 8|INT_MAX 0x7fffffff|UINT_MAX 0xffffffff|LONG_MAX 0x7fffffffffffffff
|ULONG_MAX 0xffffffffffffffff|SIZE_MAX 0xffffffffffffffff|__inline inline|__inline__ inline
|export|__extension__|__restrict|__restrict__|__cdecl|__stdcall|__fastcall|_Nonnull|_Nullable
|_Null_unspecified|__BEGIN_DECLS extern "C" {|__END_DECLS }|G_BEGIN_DECLS extern "C" {|G_END_DECLS }
|Q_OBJECT|Q_GADGET|Q_INVOKABLE|Q_PROPERTY(...)|Q_ENUM(...)|Q_DECL_OVERRIDE override
|Q_DISABLE_COPY(C) C(const C &) = delete; C &operator=(const C &) = delete;"""
_BRACKETED_ATTRIBUTE = re.compile(r"\[\[(?:(?!\[\[).)*?\]\]", re.S)
_GUARDED = re.compile(
    r"\s*(?:#\s*pragma once\s*)?#\s*(?:ifndef|if\s*!\s*defined)[\s(]*(\w+)[\s)]*"
    r"#\s*define\s+\1(?:[ \t]+1)?[ \t]*\n"
)
_DEEPEST = 200  # includes


class Expanded(NamedTuple):
    code: str  # with every line in its place
    deprecations: dict[int, str]  # the place of each such attribute, and its message
    macros: list[Macro]  # those that it leaves defined
    skipped: str  # the branches that are not taken


class _Stretch(NamedTuple):
    text: str
    time: int | None  # of the macros that it is expanded with. None for what is not compiled


class Unit:
    """Each header is read once, where it is first included. The umbrella headers come first."""

    def __init__(self, headers: dict[str, str]) -> None:
        self.macros = Macros()
        self.code = {
            path: without_raw_strings(without_comments(text)) for path, text in headers.items()
        }
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(headers, key=lambda path: (path.count("/"), path)):
            self._by_name[last_part(path)].append(path)
        self._stretches: dict[str, list[_Stretch]] = {}
        self._defined: dict[str, dict[str, Macro]] = defaultdict(dict)
        self._skipped: dict[str, list[str]] = defaultdict(list)
        self._defined_in: dict[str, str] = {}
        self._seen: set[str] = set()  # in an include, be it in a branch that is not taken
        for macro in (read_macro(0, text.strip()) for text in _PREDEFINED.split("|")):
            self.macros.set(macro.name if macro else "", macro)
        self.includes = {
            path: [
                found
                for name, *_ in SourceFile(code).includes()
                if (found := self._find(name, path))
            ]
            for path, code in self.code.items()
        }
        included = {path for paths in self.includes.values() for path in paths}
        for path in sorted(headers, key=lambda path: (path in included, path.count("/"), path)):
            if path not in self._seen:
                self._read(path, 0)

    def _find(self, spelling: str, includer: str) -> str | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), spelling))
        if beside in self.code and beside != includer:
            return beside
        namesakes = (p for p in self._by_name.get(last_part(spelling), ()) if p != includer)
        ends = (p for p in namesakes if f"/{p}".endswith(f"/{spelling}") or spelling.endswith(p))
        return next(ends, None)

    def _read(self, path: str, depth: int) -> None:
        if path in self._stretches or depth > _DEEPEST:
            return
        stretches = self._stretches[path] = []
        code, done, line = self.code[path], 0, 1
        branches: list[bool | None] = []  # taken; not yet; None once an earlier one was
        closed = 0  # how many of them are not taken
        guard = _GUARDED.match(code)
        for directive in DIRECTIVE.finditer(code):
            stretches.append(self._stretch(path, code[done : directive.start()], closed))
            stretches.append(_Stretch(directive[0], None))
            line += code.count("\n", done, directive.start())
            word, rest = directive[1], directive[2].replace("\\\n", " ").strip()
            if word.startswith("if"):
                branches.append(None if closed else self._holds(word, rest))
                closed += not branches[-1]
            elif word.startswith("el") and branches:
                closed -= not branches[-1]
                branches[-1] = self._holds(word[2:], rest) if branches[-1] is False else None
                closed += not branches[-1]
            elif word == "endif" and branches:
                closed -= not branches.pop()
                if guard and not branches:  # an include guard is no part of the API
                    is_last = not code[directive.end() :].strip()
                    self._defined[path].pop(guard[1] if is_last else "", None)
                    guard = None
            elif word == "include":
                self._include(path, rest, depth, is_taken=not closed)
            elif closed:
                self._skipped[path].append(rest)
            elif word in ("define", "undef") and (macro := read_macro(line, rest)):
                self._define(path, macro, is_undone=word == "undef")
            line, done = line + directive[0].count("\n"), directive.end()
        stretches.append(self._stretch(path, code[done:], closed))

    def _stretch(self, path: str, text: str, closed: int) -> _Stretch:
        if closed:
            self._skipped[path].append(text)
        return _Stretch(text, None if closed else self.macros.time)

    def _holds(self, word: str, condition: str) -> bool:
        if word in ("ifdef", "ifndef"):
            return bool(self.macros.get(condition)) == (word == "ifdef")
        return word != "if" or holds(condition, self.macros)

    def _include(self, includer: str, rest: str, depth: int, is_taken: bool) -> None:
        if path := self._find(rest[1:-1], includer):
            self._seen.add(path)
            if is_taken:
                self._read(path, depth + 1)

    def _define(self, path: str, macro: Macro, is_undone: bool) -> None:
        self.macros.set(macro.name, None if is_undone else macro)
        if is_undone:
            self._defined[self._defined_in.get(macro.name, "")].pop(macro.name, None)
        else:
            self._defined[path][macro.name], self._defined_in[macro.name] = macro, path

    def expand(self, path: str) -> Expanded | None:
        """None for a header that only another platform includes. It can raise `TooLarge`."""
        if path not in self._stretches:
            return None
        self.macros.allow_for(self.code[path])
        code = "".join(
            "\n" * text.count("\n") if time is None else self.macros.expand(text, time)
            for text, time in self._stretches[path]
        ).replace("\\\n", " \n")
        code = _BRACKETED_ATTRIBUTE.sub(
            lambda found: without_attribute(found[0]) + "\n" * found[0].count("\n"), code
        )
        return Expanded(
            DEPRECATION.sub(lambda found: " " * len(found[0]), code),
            {found.start(): found[1] for found in DEPRECATION.finditer(code)},
            list(self._defined[path].values()),
            " ".join(self._skipped[path]),
        )
