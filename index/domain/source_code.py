"""Reads a little of C and C++ source: includes, a class's bases, and where a declaration ends."""

import re
from typing import NamedTuple

from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_declared
from doxygen_to_sqlite.domain.signatures.tokens import tokenize, tokenize_file

_LITERAL = re.compile(r""""(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.){1,4}'""", re.S)
_COMMENT = re.compile(rf"(//[^\n]*|/\*.*?(?:\*/|\Z))|{_LITERAL.pattern}", re.S)
_BASE = re.compile(r"((?:(?:public|protected|private|virtual)\b\s*)*)(.+)", re.S)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]', re.M)
_LONGEST_HEAD = 100  # lines


class BaseSpecifier(NamedTuple):
    name: str  # with no scope and no template arguments
    protection: str
    is_virtual: bool


def without_comments(text: str) -> str:
    """Every line stays at its number."""
    return _COMMENT.sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    """A macro goes on through a comment whose lines end in backslashes."""
    return " " + "".join(re.findall(r"\\?\n", found[1])) if found[1] else found[0]


def without_literals(code: str) -> str:
    return _LITERAL.sub(lambda found: " " + "\n" * found[0].count("\n"), code)


def code_lines(text: str) -> list[str]:
    return without_literals(without_comments(text)).split("\n")


def read_includes(text: str) -> list[tuple[str, str]]:
    """Each include's spelling, and its opening `<` or `"`."""
    return [(spelling, style) for style, spelling in _INCLUDE.findall(without_comments(text))]


def read_bases(lines: list[str], number: int, name: str) -> list[BaseSpecifier] | None:
    """The bases of the class `name`, whose head starts at that line. None if we are unsure."""
    head, brace, _ = "\n".join(lines[number - 1 : number + _LONGEST_HEAD]).partition("{")
    if not brace or "#" in head or ";" in head:  # `#if` may choose between bases
        return None
    tokens = tokenize(head)
    outermost = list(tokens.outermost())
    words = [word for _, word in outermost]
    keywords = [word for word in words if word in ("class", "struct")]
    if len(keywords) != 1 or words.count(":") != 1:
        return None
    colon = words.index(":")
    if name not in words[words.index(keywords[0]) : colon]:
        return None
    default = "private" if keywords == ["class"] else "public"
    specifiers = split_declared(head[tokens.starts[outermost[colon][0]] + 1 :])
    bases = [_base(specifier, default) for specifier, _ in specifiers]
    return None if None in bases else list(filter(None, bases))


def _base(specifier: str, default: str) -> BaseSpecifier | None:
    if not (found := _BASE.fullmatch(specifier)):
        return None
    marks, name = found[1].split(), " ".join(found[2].split())
    shape = " ".join(word for _, word in tokenize(name).outermost())
    if not re.fullmatch(r"(:: )?\w+( <)?( :: (template )?\w+( <)?)*", shape):
        return None  # a macro, which can stand for an access or for several bases
    protection = next((mark for mark in marks if mark != "virtual"), default)
    return BaseSpecifier(bare_name(name).strip(), protection, "virtual" in marks)


def first_line(text: str, number: int) -> int:
    """Goes up from the line of a name to its result or its `template<…>`, if those stand above."""
    lines = code_lines(text)
    while 1 < number <= len(lines) and not lines[number - 1].lstrip().startswith("#"):
        above = lines[number - 2].strip()
        if not above or above[0] == "#" or above[-1] in ";{}:,\\" or lines[number - 3][-1:] == "\\":
            break
        number -= 1
    return number


def last_line(text: str, first: int) -> int:
    """The number of the line on which the declaration that starts at line `first` ends."""
    lines = code_lines(text)[first - 1 :]
    if lines and lines[0].lstrip().startswith("#"):
        return first + next((n for n, line in enumerate(lines) if not line.endswith("\\")), 0)
    code = "\n".join(lines)
    tokens = tokenize_file(code)
    for number, token in tokens.outermost():
        if token == "}":  # of the scope around it: the declaration was a macro's call
            break
        if token in (";", "{"):
            return first + code.count("\n", 0, tokens.starts[tokens.closers.get(number, number)])
    return first
