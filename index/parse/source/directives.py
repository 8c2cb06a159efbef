"""Takes the preprocessor's lines out of a header, and reads its macros. It expands nothing."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ...domain.source_code import without_comments, without_literals, without_raw_strings

BRANCH = "#"  # stands in the code where another branch of an `#if` starts

_DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(.*)", re.S)
_GUARD = re.compile(r"(?:! ?defined ?\(? ?)?(\w+) ?\)?")
_LIKE_A_GUARD = re.compile(r".*(?:_H|_H[HP]P?|_HXX|INCLUDED\w*|GUARD)_*", re.I)


class Macro(NamedTuple):
    line: int
    name: str
    parameters: str | None
    body: str


def read_macro(line: int, definition: str) -> Macro | None:
    """Reads what follows `#define`."""
    found = re.match(r"([^\W\d]\w*)(\([^()]*\))?(.*)", definition, re.S)
    return Macro(line, found[1], found[2], found[3].strip()) if found else None


class Preprocessed(NamedTuple):
    code: str  # with every line in its place
    macros: list[Macro]
    unsure: int  # branches that were left out


@dataclass
class _Conditional:
    is_in_skipped: bool  # a branch around it
    is_skipped: bool  # the branch that is being read
    skips_the_rest: bool
    depth: int  # of braces, at its start
    guard: str | None = None


def preprocess(text: str) -> Preprocessed:
    """Keeps every branch that could be active, since we do not know which is."""
    lines = without_raw_strings(without_comments(text)).split("\n")
    macros: list[Macro] = []
    opened: list[_Conditional] = []
    depth = unsure = 0
    has_content = False
    for number, line in enumerate(lines):
        is_skipped = bool(opened) and (opened[-1].is_skipped or opened[-1].is_in_skipped)
        if not line.lstrip().startswith("#"):
            lines[number] = line = "" if is_skipped else line.removesuffix("\\")
            bare = without_literals(line)
            depth += bare.count("{") - bare.count("}")
            has_content |= bool(line.strip())
            continue
        word, rest = _take_directive(lines, number)
        if word in ("if", "ifdef", "ifndef"):
            tested = _GUARD.fullmatch(rest) if word == "ifndef" or rest[:1] == "!" else None
            guard = tested[1] if tested and not opened else None
            opened.append(_Conditional(is_skipped, rest == "0", rest == "1", depth, guard))
        elif word.startswith("el") and opened:
            branch = opened[-1]
            if depth != branch.depth and not branch.skips_the_rest:  # each opens the same brace
                branch.skips_the_rest, unsure = True, unsure + 1
            elif not (is_skipped or branch.skips_the_rest):
                lines[number] = BRANCH
            branch.is_skipped = branch.skips_the_rest or rest == "0"
        elif word == "endif" and opened:
            opened.pop()
        elif word == "define" and not is_skipped and (macro := read_macro(number + 1, rest)):
            name, body = macro.name, macro.body
            is_guard = len(opened) == 1 and opened[0].guard == name and not macro.parameters
            if not is_guard or not (
                (body == "" and not has_content)
                or (body in ("", "1") and _LIKE_A_GUARD.fullmatch(name))
            ):
                macros.append(macro)
            has_content = True
    return Preprocessed("\n".join(lines), macros, unsure)


def _take_directive(lines: list[str], first: int) -> tuple[str, str]:
    """Its word and the rest. Its lines are left blank."""
    parts = []
    for number in range(first, len(lines)):
        line, lines[number] = lines[number].rstrip(), ""
        parts.append(line.removesuffix("\\").strip())
        if not line.endswith("\\"):
            break
    found = _DIRECTIVE.match(" ".join(parts))
    return (found[1], found[2].strip()) if found else ("", "")
