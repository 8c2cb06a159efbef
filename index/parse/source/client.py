"""Reads as much of a user's file as tells what its names may mean.

It goes by words, not by a syntax tree: the file's macros are unknown, and a tree with errors in it
would lose uses.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from doxygen_to_sqlite.domain.source_code import without_comments, without_literals, words_in

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]', re.M)
_ARGUMENTS = r"<(?:[^<>;{}]|<(?:[^<>;{}]|<[^<>;{}]*>)*>)*>"
_QUALIFIED = rf"(?:\w+\s*(?:{_ARGUMENTS})?\s*::\s*)*\w+(?:\s*{_ARGUMENTS})?"
_VARIABLE = re.compile(
    rf"(?<![\w:])(?!(?:return|else|new|delete|case|throw|const|static|struct|class|union|enum)\b)"
    rf"({_QUALIFIED})"
    r"(?:\s+const\b)?(\s*[*&][*&\s]*(?:const\s+)?|\s+)([^\W\d]\w*)\s*(?=[;=,)({\[]|:[^:])"
)
_NEXT_VARIABLE = re.compile(
    r"(?:[^;,(){}]|\([^;()]*\)|\{[^;{}]*\})*,\s*[*&]*\s*([^\W\d]\w*)\s*(?=[;=,({\[])"
)
_AUTO = re.compile(r"\bauto\b(?:\s+const\b)?[\s&*]*(\w+)\s*([=:({])([^;{]{0,400})([;{])")
_CLASS = re.compile(r"\b(?:class|struct)\s+(?:\w+\s+)??(\w+)\s*(?:final\s*)?(:[^;{}]*)?\{")
_ALIAS = re.compile(r"\b(?:using|namespace)\s+(\w+)\s*=([^;]*);|\btypedef\b([^;{}]*?)(\w+)\s*;")
_OPENED = re.compile(r"\bnamespace\s+([\w:]+)\s*[;{]|\busing\s+[\w:]+::(\w+)\s*;")
_BEFORE = re.compile(r"(?:(\w+)\s*(?:<[^;{}]*>)?)?\s*(::)\s*$|(\w*)\s*(\.|->)\s*(?:template\s+)?$")
_BRACKET = re.compile(r"[(){}\[\],;]|\w<(?=[^;()]*>)")
_LONGEST_CALL = 20_000  # characters


class IncludeDirective(NamedTuple):
    line: int
    spelling: str
    is_quoted: bool


class Variable(NamedTuple):
    name: str
    type: list[str]  # its words
    is_object: bool  # not a pointer or a reference
    place: int  # of its type


class UserClass(NamedTuple):
    name: str
    bases: list[str]  # their words
    start: int
    end: int


class Before(NamedTuple):
    sign: str  # `::`, `.`, or nothing
    word: str  # before the sign. Empty after a call or an index, and for the global namespace


class ClientFile:
    def __init__(self, text: str) -> None:
        code = without_comments(text)
        self._breaks = [found.start() for found in re.finditer("\n", code)]
        self.includes = [
            IncludeDirective(
                self.line_at(found.start(2)), found[2].replace("\\", "/"), found[1] == '"'
            )
            for found in _INCLUDE.finditer(code)
        ]
        self.code = without_literals(_INCLUDE.sub("", code), '""')
        self._breaks = [found.start() for found in re.finditer("\n", self.code)]
        self.places: dict[str, list[int]] = defaultdict(list)  # of each word
        for found in re.finditer(r"\w+", self.code):
            self.places[found[0]].append(found.start())
        self.places = dict(self.places)

    def line_at(self, place: int) -> int:
        return bisect_right(self._breaks, place - 1) + 1

    def line_round(self, place: int) -> str:
        number = self.line_at(place) - 1
        start = self._breaks[number - 1] + 1 if number else 0
        return self.code[start : self._breaks[number] if number < len(self._breaks) else None]

    def text_before(self, place: int, length: int = 120) -> str:
        return self.code[max(place - length, 0) : place]

    def before(self, place: int) -> Before:
        text = self.text_before(place).rstrip()
        found = _BEFORE.search(text[-60:]) if text.endswith(("::", ".", "->", "template")) else None
        if not found:
            return Before("", "")
        return Before("::", found[1] or "") if found[2] else Before(".", found[3])

    def after(self, place: int) -> str:
        return self.code[place : place + 200].lstrip()

    def arguments_at(self, place: int) -> list[str] | None:
        """Of the call or the list whose bracket is there. None if they cannot be counted."""
        found, start, depth = [], place + 1, 0
        for mark in _BRACKET.finditer(self.code, place, place + _LONGEST_CALL):
            if len(mark[0]) > 1 and depth == 1:
                return None  # a comma may be one of a template's
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if not depth or (depth == 1 and mark[0] == ","):
                found.append(self.code[start : mark.start()].strip())
                start = mark.end()
            if not depth:
                return None if found[-1].endswith("...") else list(filter(None, found))
        return None

    @cached_property
    def _blocks(self) -> tuple[list[int], list[int]]:
        """The place of each brace, and the end of the block that the code after it is in."""
        places = [found.start() for found in re.finditer("[{}]", self.code)]
        ends, waiting = [0] * len(places), [len(self.code)]
        for number in reversed(range(len(places))):
            ends[number] = waiting[-1]
            if self.code[places[number]] == "}":
                waiting.append(places[number])
            elif waiting[1:]:
                waiting.pop()
        return places, ends

    def end_of_block(self, place: int) -> int:
        places, ends = self._blocks
        number = bisect_right(places, place) - 1
        return ends[number] if number >= 0 else len(self.code)

    @cached_property
    def variables(self) -> dict[str, list[Variable]]:
        """By name, in the file's order. Parameters, fields and functions are among them."""
        found = defaultdict(list)
        for match in _VARIABLE.finditer(self.code):
            words = re.findall(r"\w+", match[1])
            variable = Variable(match[3], words, not match[2].strip(), match.start())
            found[variable.name].append(variable)
            end = match.end()
            while more := _NEXT_VARIABLE.match(self.code, end, end + 300):
                found[more[1]].append(variable._replace(name=more[1]))
                end = more.end()
        return found

    @cached_property
    def auto_variables(self) -> list[tuple[str, int, int, set[str], bool]]:
        """Each one's name, its extent, the words that it starts from, and if it is a loop's."""
        found = []
        for match in _AUTO.finditer(self.code):
            is_loop, end = match[2] == ":", self.end_of_block(match.start())
            if is_loop and match[4] == "{":
                end = self.end_of_block(match.end() - 1)
            end = match.end() if is_loop and match[4] == ";" else end
            found.append((match[1], match.start(), end, words_in(match[3]), is_loop))
        return found

    @cached_property
    def classes(self) -> list[UserClass]:
        return [
            UserClass(
                found[1],
                re.findall(r"\w+", found[2] or ""),
                found.start(),
                self.end_of_block(found.end() - 1),
            )
            for found in _CLASS.finditer(self.code)
        ]

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """Of types and of namespaces, each with the words that it stands for."""
        pairs = ((m[1] or m[4], m[2] or m[3] or "") for m in _ALIAS.finditer(self.code))
        return {name: re.findall(r"\w+", meant) for name, meant in pairs}

    @cached_property
    def opened(self) -> set[str]:
        """The namespaces that it is in or is using, and the names that `using` brings in."""
        found = (match[1] or match[2] for match in _OPENED.finditer(self.code))
        return {word for name in found for word in name.split("::")}
