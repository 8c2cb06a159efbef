"""Expands macros, as they were defined at some point of a translation unit."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

DEPRECATION = re.compile("\x01([^\x02]*)\x02")  # what an attribute leaves, round its message

_DEFINITION = re.compile(r"([^\W\d]\w*)(\([^()]*\))?(.*)", re.S)
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_LITERAL = rf"{_STRING}|'(?:[^'\\\n]|\\.){{1,4}}'|\x01[^\x02]*\x02"
_WORD = re.compile(rf"{_LITERAL}|\w+")
_PUNCTUATION = re.compile(rf"{_LITERAL}|[(),]")
_OPERAND = re.compile(rf"{_LITERAL}|(##\s*|#\s*)?(\w+)(?=(\s*##)?)")
_CALL = re.compile(r"\s*\(")
_ATTRIBUTES = {"__attribute__", "__declspec", "alignas", "_Alignas", "_Pragma", "__asm__"}
_DEEPEST = 60
_MOST_GROWTH, _MOST_CHARACTERS = 200, 2_000_000  # times a header's length, and beside that


class Macro(NamedTuple):
    line: int
    name: str
    parameters: str | None
    body: str


class TooLarge(Exception):
    """Each macro can double the text of the next."""


def read_macro(line: int, definition: str) -> Macro | None:
    """From what follows `#define`."""
    found = _DEFINITION.match(definition)
    return Macro(line, found[1], found[2], found[3].strip()) if found else None


def without_attribute(attribute: str) -> str:
    """Only that something is deprecated matters to its users."""
    message = " ".join(text[1:-1] for text in re.findall(_STRING, attribute))
    is_marked = re.search(r"\b_*deprecated_*\b", re.sub(_STRING, "", attribute))
    return f"\x01{message}\x02" if is_marked else " "


class Macros:
    """Keeps every definition with its time, so that a header can be expanded long after."""

    def __init__(self) -> None:
        self.time = 0
        self._times: dict[str, list[int]] = defaultdict(list)
        self._history: dict[str, list[Macro | None]] = defaultdict(list)
        self._allowance = 0

    def set(self, name: str, macro: Macro | None) -> None:
        self.time += 1
        self._times[name].append(self.time)
        self._history[name].append(macro)

    def get(self, name: str, time: int | None = None) -> Macro | None:
        if name not in self._times:
            return None
        place = bisect_right(self._times[name], self.time if time is None else time)
        return self._history[name][place - 1] if place else None

    def __contains__(self, name: str) -> bool:
        """Whether it is a macro at any time."""
        return name in self._times

    def definitions(self) -> dict[str, list[tuple[str | None, str]]]:
        return {
            name: [(macro.parameters, macro.body) for macro in history if macro]
            for name, history in self._history.items()
        }

    def allow_for(self, text: str) -> None:
        self._allowance = _MOST_GROWTH * len(text) + _MOST_CHARACTERS

    def expand(self, text: str, time: int, opened: tuple[str, ...] = ()) -> str:
        """Every line stays at its number. `opened` are the macros that are being expanded."""
        self._allowance -= len(text) + 20
        if self._allowance < 0 or len(opened) > _DEEPEST:
            raise TooLarge
        parts, done = [], 0
        for word in _WORD.finditer(text):
            name = word[0]
            if (name in self._times or name in _ATTRIBUTES) and word.start() >= done:
                body, end = self._replacement(name, text, word.end(), time, opened)
                lines = "\n" * text.count("\n", word.start(), end)
                parts += [text[done : word.start()], body.replace("\n", " "), lines]
                done = end
        return "".join([*parts, text[done:]])

    def _replacement(
        self, name: str, text: str, end: int, time: int, opened: tuple[str, ...]
    ) -> tuple[str, int]:
        """What a name stands for, and where its arguments end."""
        macro = self.get(name, time)
        if name in opened or not (macro or name in _ATTRIBUTES):
            return name, end
        if macro and macro.parameters is None:
            body = macro.body
        elif not (call := _arguments(text, end)):
            return name, end
        elif macro and name not in _ATTRIBUTES:
            body, end = self._substituted(macro, call[0], time, opened), call[1]
        else:
            return without_attribute(self.expand(",".join(call[0]), time, (*opened, ""))), call[1]
        body = self.expand(body, time, (*opened, name))
        # It can end in the name of another macro, whose arguments follow the call.
        last = re.search(r"\b\w+$", body[-200:]) if _CALL.match(text, end) else None
        if last and last[0] != name:
            rest, end = self._replacement(last[0], text, end, time, (*opened, name))
            body = body.removesuffix(last[0]) + rest
        return body, end

    def _substituted(
        self, macro: Macro, arguments: list[str], time: int, opened: tuple[str, ...]
    ) -> str:
        names = [name.strip() for name in (macro.parameters or "")[1:-1].split(",")]
        given = dict.fromkeys(names, "") | dict(zip(names, arguments, strict=False))
        if names[-1].endswith("..."):
            rest = ", ".join(arguments[len(names) - 1 :])
            given[names[-1].removesuffix("...").strip() or "__VA_ARGS__"] = rest

        def operand(found: re.Match[str]) -> str:
            sign, name = (found[1] or "").strip(), found[2]
            if name not in given:
                return found[0]
            if sign == "#":
                return '"{}"'.format(given[name].replace("\\", "\\\\").replace('"', '\\"'))
            is_pasted = sign or found[3]
            return sign + (
                given[name] if is_pasted else self.expand(given[name], time, (*opened, ""))
            )

        return "".join(_pasted(_OPERAND.sub(operand, macro.body)))


def _pasted(body: str) -> Iterator[str]:
    first, *others = body.split("##")
    yield first.rstrip() if others else first
    yield from (part.strip() for part in others)


def _arguments(text: str, start: int) -> tuple[list[str], int] | None:
    """Of a call at `start`, and its end. The preprocessor pairs only round brackets."""
    if not (call := _CALL.match(text, start)):
        return None
    arguments, begin, depth = [], call.end(), 1
    for mark in _PUNCTUATION.finditer(text, begin):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not depth or (depth == 1 and mark[0] == ","):
            arguments.append(text[begin : mark.start()].strip())
            begin = mark.end()
        if not depth:
            return arguments, begin
    raise TooLarge  # or each later call would be searched to the end too
