"""Takes the lines of a library's own headers out of what `c++ -E -dD` prints."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .directives import Macro, read_macro

_MARKER = re.compile(r'# (\d+) "(.*)"((?: \d)*)')
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_NOISE = re.compile(
    rf"{_STRING}|\[\[(?:{_STRING}|[^\]]|\](?!\]))*+\]\]|\b(?:__extension__|__restrict(?:__)?)\b"
    r"|\b(?P<call>__attribute__|__declspec|alignas|_Alignas|__asm__|__asm)\s*\("
)
_BRACKET = re.compile(rf"{_STRING}|[()]")


@dataclass
class Passage:
    """Holds what one include of the translation unit brought in."""

    lines: list[str] = field(default_factory=list)
    origins: list[tuple[str, int]] = field(default_factory=list)  # each line's header and number


class CompilerOutput:
    def __init__(self, output: str, header_at: Callable[[str], str | None]) -> None:
        self.passages = [Passage()]
        self.headers: set[str] = set()
        self.macros: dict[str, tuple[str, Macro]] = {}  # those left defined, with their headers
        self.macro_names: set[str] = set()  # and those that were undefined again
        header, number, depth = None, 0, 0
        for line in output.split("\n"):
            number += 1
            if line[:1] != "#":
                if header and line.strip():
                    self.passages[-1].lines.append(line)
                    self.passages[-1].origins.append((header, number))
            elif marker := _MARKER.fullmatch(line):
                header, number = header_at(marker[2]), int(marker[1]) - 1
                depth += marker[3].startswith(" 1") - marker[3].startswith(" 2")
                if header:
                    self.headers.add(header)
                    self.passages += [Passage()] if depth == 1 and marker[3][:2] == " 1" else []
            elif line.startswith("#undef "):
                self.macros.pop(line.split()[1], None)
            elif header and line.startswith("#define ") and (macro := read_macro(number, line[8:])):
                self.macros[macro.name] = header, macro
                self.macro_names.add(macro.name)


def without_attributes(code: str) -> tuple[str, dict[int, str]]:
    """Blanks attributes out. Also returns the place and the message of each that deprecates."""
    parts, done, deprecations = [], 0, {}
    for match in _NOISE.finditer(code):
        if match[0][0] == '"' or match.start() < done:
            continue
        end, depth = match.end(), 1
        for bracket in _BRACKET.finditer(code, end) if match["call"] else ():
            depth += (bracket[0] == "(") - (bracket[0] == ")")
            if not depth:
                end = bracket.end()
                break
        attribute = code[match.start() : end]
        if re.search(r"\b_*deprecated_*\b", re.sub(_STRING, "", attribute)):
            deprecations[match.start()] = " ".join(s[1:-1] for s in re.findall(_STRING, attribute))
        parts += [code[done : match.start()], re.sub(".", " ", attribute)]
        done = end
    return "".join([*parts, code[done:]]), deprecations
