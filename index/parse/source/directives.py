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
    match = re.match(r"([^\W\d]\w*)(\([^()]*\))?(.*)", definition, re.S)
    return Macro(line, match[1], match[2], match[3].strip()) if match else None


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
    open_ifs: list[_Conditional] = []
    depth = unsure = 0
    has_content = False
    for number, line in enumerate(lines):
        is_skipped = bool(open_ifs) and (open_ifs[-1].is_skipped or open_ifs[-1].is_in_skipped)
        if not line.lstrip().startswith("#"):
            lines[number] = line = "" if is_skipped else line.removesuffix("\\")
            bare = without_literals(line)
            depth += bare.count("{") - bare.count("}")
            has_content |= bool(line.strip())
            continue
        keyword, argument = _take_directive(lines, number)
        if keyword in ("if", "ifdef", "ifndef"):
            tested = (
                _GUARD.fullmatch(argument) if keyword == "ifndef" or argument[:1] == "!" else None
            )
            guard = tested[1] if tested and not open_ifs else None
            open_ifs.append(
                _Conditional(is_skipped, argument == "0", argument == "1", depth, guard)
            )
        elif keyword.startswith("el") and open_ifs:
            branch = open_ifs[-1]
            if depth != branch.depth and not branch.skips_the_rest:  # each opens the same brace
                branch.skips_the_rest, unsure = True, unsure + 1
            elif not (is_skipped or branch.skips_the_rest):
                lines[number] = BRANCH
            branch.is_skipped = branch.skips_the_rest or argument == "0"
        elif keyword == "endif" and open_ifs:
            open_ifs.pop()
        elif keyword == "define" and not is_skipped and (macro := read_macro(number + 1, argument)):
            name, body = macro.name, macro.body
            is_guard = len(open_ifs) == 1 and open_ifs[0].guard == name and not macro.parameters
            if not is_guard or not (
                (body == "" and not has_content)
                or (body in ("", "1") and _LIKE_A_GUARD.fullmatch(name))
            ):
                macros.append(macro)
            has_content = True
    return Preprocessed("\n".join(lines), macros, unsure)


def _take_directive(lines: list[str], first: int) -> tuple[str, str]:
    """Returns a directive's keyword and its argument, and blanks its lines."""
    parts = []
    for number in range(first, len(lines)):
        line, lines[number] = lines[number].rstrip(), ""
        parts.append(line.removesuffix("\\").strip())
        if not line.endswith("\\"):
            break
    match = _DIRECTIVE.match(" ".join(parts))
    return (match[1], match[2].strip()) if match else ("", "")
