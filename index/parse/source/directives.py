"""Takes the preprocessor's lines out of a header, and reads its macros. It expands nothing."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ...domain.source_code import without_comments, without_literals, without_raw_strings

BRANCH = "#"  # stands in the code where another branch of an `#if` starts

_DIRECTIVE = re.compile(r"\n[^\S\n]*+#[^\S\n]*+(\w*)((?:.*\\[ \t]*\n)*+.*)")
_CONTINUATION = re.compile(r"\s*\\[ \t]*\n\s*")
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
    first, *rest = _DIRECTIVE.split("\n" + without_raw_strings(without_comments(text)))
    parts, macros, open_ifs = [first], list[Macro](), list[_Conditional]()
    line, depth, unsure, has_content = first.count("\n"), _depth(first), 0, bool(first.strip())
    is_skipped = False
    for keyword, written, code in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        argument = _CONTINUATION.sub(" ", written) if "\n" in written else written
        argument, mark = argument.strip(), ""
        if keyword in ("if", "ifdef", "ifndef"):
            is_negated = keyword == "ifndef" or argument[:1] == "!"
            tested = _GUARD.fullmatch(argument) if is_negated and not open_ifs else None
            guard = tested[1] if tested else None
            open_ifs.append(
                _Conditional(is_skipped, argument == "0", argument == "1", depth, guard)
            )
        elif keyword.startswith("el") and open_ifs:
            branch = open_ifs[-1]
            if depth != branch.depth and not branch.skips_the_rest:  # each opens the same brace
                branch.skips_the_rest, unsure = True, unsure + 1
            elif not (is_skipped or branch.skips_the_rest):
                mark = BRANCH
            branch.is_skipped = branch.skips_the_rest or argument == "0"
        elif keyword == "endif" and open_ifs:
            open_ifs.pop()
        elif keyword == "define" and not is_skipped and (macro := read_macro(line + 1, argument)):
            if not (len(open_ifs) == 1 and _is_guard(macro, open_ifs[0].guard, has_content)):
                macros.append(macro)
            has_content = True
        is_skipped = bool(open_ifs) and (open_ifs[-1].is_skipped or open_ifs[-1].is_in_skipped)
        code = "\n" * code.count("\n") if is_skipped else code
        parts.append("\n" + mark + "\n" * written.count("\n") + code)
        line, depth = line + parts[-1].count("\n"), depth + _depth(code)
        has_content = has_content or bool(code.strip())
    return Preprocessed("".join(parts)[1:].replace("\\\n", "\n"), macros, unsure)


def _depth(code: str) -> int:
    """Counts the braces that some code leaves open."""
    bare = without_literals(code) if '"' in code or "'" in code else code
    return bare.count("{") - bare.count("}")


def _is_guard(macro: Macro, tested: str | None, follows_content: bool) -> bool:
    is_named_so = macro.body in ("", "1") and bool(_LIKE_A_GUARD.fullmatch(macro.name))
    is_like = is_named_so or not (macro.body or follows_content)
    return is_like and macro.name == tested and not macro.parameters
