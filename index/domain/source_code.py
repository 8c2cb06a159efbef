"""Reads a little of C and C++ source: includes, class heads, and where a declaration ends."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .conditions import Compiled, Conditions
from .names import tidy
from .signatures.splitting import bare_name, split_declared, split_template
from .signatures.tokens import tokenize, tokenize_file

_LITERAL = re.compile(
    r'''R"(?P<end>\w{0,16})\(.*?(?:\)(?P=end)"|\Z)|"(?:[^"\\\n]|\\.)*"'''
    r"""|'(?<![0-9a-fA-F]')(?:[^'\\\n]|\\.){1,4}'""",
    re.S,
)
_COMMENT = re.compile(rf"(//[^\n]*|/\*.*?(?:\*/|\Z))|{_LITERAL.pattern}", re.S)
_BASE = re.compile(r"((?:(?:public|protected|private|virtual)\b\s*)*)(.+)", re.S)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include(?:_next)?|import)[ \t]*([<"])([^>"\n]+)[>"]', re.M)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:.*\\\n)*.*)", re.M)
_LONGEST_HEAD = 5000  # characters
# Not a template's parameter, which is followed by a comma, `>` or its default.
_CLASS_KEYWORD = re.compile(r"\b(enum\s+)?(?:class|struct)\b(?![\s.]*+\w*+\s*+[,>=])")
_HEAD_END = re.compile(r"[{;]")


class ListedInclude(NamedTuple):
    spelling: str
    style: str  # its opening `<` or `"`
    line: int
    is_conditional: bool


class ListedHead(NamedTuple):
    """Holds the head of a class definition, found without parsing the file around it."""

    words: list[str]  # between its keyword and its bases: its name, and any macros
    is_specialisation: bool
    lines: tuple[int, int]  # the first and the last, with its `template<…>`
    parameter_words: set[str]  # in its `template<…>`
    bases: "list[BaseSpecifier] | None"  # None if an #if or a macro decides them
    is_conditional: bool
    has_branches: bool  # so Doxygen may have read other bases than a compiler does


class BaseSpecifier(NamedTuple):
    written: str
    protection: str
    is_virtual: bool

    @property
    def name(self) -> str:
        """Returns the base's name with no scope and no template arguments."""
        return bare_name(self.written).strip()


class ClassHead(NamedTuple):
    kind: str
    name: str  # its typedef's, if it has no other. Empty for an anonymous one
    template_parameters: str | None
    is_final: bool
    bases: list[BaseSpecifier] | None  # None if we are unsure
    typedef: str | None  # the first name that it gives the class
    has_declarators: bool


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


@lru_cache(maxsize=1)  # a listing's includes and its declarations both need it
def without_comments(text: str) -> str:
    """Blanks out the comments, and keeps every line at its number."""
    return _COMMENT.sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    """Blanks a comment, but keeps the backslashes that carry a macro through it."""
    return " " + "".join(re.findall(r"\\?\n", found[1])) if found[1] else found[0]


def without_literals(code: str) -> str:
    return _LITERAL.sub(lambda found: " " + "\n" * found[0].count("\n"), code)


@lru_cache(maxsize=8)  # each member of a header asks for the same ones
def code_lines(text: str) -> list[str]:
    return without_literals(without_comments(text)).split("\n")


def without_raw_strings(code: str) -> str:
    """Empties each raw string of several lines, whose lines could pass for directives."""

    def emptied(literal: re.Match[str]) -> str:
        return '""' + "\n" * lines if (lines := literal[0].count("\n")) else literal[0]

    return _LITERAL.sub(emptied, code) if 'R"' in code else code


class SourceFile:
    """Finds the includes and the class heads in the text of a file."""

    def __init__(self, text: str) -> None:
        code = without_raw_strings(without_comments(text))
        self._conditions = Conditions(code)
        self._code = self._conditions.without_dead_branches()
        self._offset, self._line = 0, 1

    def _line_at(self, offset: int) -> int:
        """Returns an offset's line, counting from the last one asked for, which is usually near."""
        between = self._code.count("\n", *sorted((self._offset, offset)))
        self._line += between if offset > self._offset else -between
        self._offset = offset
        return self._line

    def _is_conditional(self, offset: int) -> bool:
        return self._conditions.at(offset) != Compiled.ALWAYS

    def includes(self) -> list[ListedInclude]:
        return [
            ListedInclude(
                found[2],
                found[1],
                self._line_at(found.start()),
                self._is_conditional(found.start()),
            )
            for found in _INCLUDE.finditer(self._code)
        ]

    def class_heads(self) -> Iterator[ListedHead]:
        if not _CLASS_KEYWORD.search(self._code):
            return
        code = DIRECTIVE.sub(_spaces, self._code)
        code = _LITERAL.sub(_spaces, code) if '"' in code or "'" in code else code
        done = 0
        for keyword in _CLASS_KEYWORD.finditer(code):
            start = keyword.start()
            end = _HEAD_END.search(code, start, start + _LONGEST_HEAD)
            if keyword[1] or not end or end[0] == ";" or start < done:
                continue
            floor = max(start - _LONGEST_HEAD, 0)
            above = code[
                max(floor, *(code.rfind(mark, floor, start) + 1 for mark in ";{}")) : start
            ]
            if head := self._head(above, code[start : end.start()], start):
                done = end.start()
                yield head

    def _head(self, above: str, text: str, start: int) -> ListedHead | None:
        outermost = [word for _, word in tokenize(text + "{};").outermost()][1:-2]
        named = outermost[: outermost.index(":")] if ":" in outermost else outermost
        if not named or {"=", "*", "&", ")", ">"}.intersection(named):
            return None  # a variable, a function or a parameter
        branches = self._conditions.spans(start, start + len(text))
        head = None if Compiled.MAYBE in branches else read_class_head(text + "{};")
        template = above[above.find("template") :] if "template" in above else ""
        return ListedHead(
            words=[word for word in named if word.isidentifier()],
            is_specialisation=named[-1] == "<" or named[-2:] == ["<", "final"],
            lines=(self._line_at(start - len(above.lstrip())), self._line_at(start + len(text))),
            parameter_words=words_in(template),
            bases=head.bases if head else None,
            is_conditional=self._is_conditional(start),
            has_branches=bool(branches),
        )


def _spaces(found: re.Match[str]) -> str:
    return re.sub(r".", " ", found[0]) if "\n" in found[0] else " " * len(found[0])


def read_class_head(text: str) -> ClassHead | None:
    """Reads the head of a statement such as `class API Jar final : public Pot {};`."""
    tokens = tokenize(text)
    outermost = list(tokens.outermost())
    words, starts = [word for _, word in outermost], [tokens.starts[n] for n, _ in outermost]
    keywords = [n for n, word in enumerate(words) if word in ("class", "struct", "union")]
    if len(keywords) != 1 or "{" not in words[keywords[0] :] or words.count(":") > 1:
        return None
    keyword, brace = keywords[0], words.index("{", keywords[0])
    colon = words.index(":", keyword) if ":" in words[keyword:brace] else brace
    is_final = words[colon - 1] == "final"
    end = first = colon - is_final
    while first - 1 > keyword and (first == end or {words[first], words[first - 1]} & {"::", "<"}):
        if words[first - 1] == "<" and first != end and words[first] != "::":
            break
        first -= 1
    default = "private" if words[keyword] == "class" else "public"
    specifiers = split_declared(text[starts[colon] + 1 : starts[brace]])
    bases = [_base(specifier, default) for specifier, _ in specifiers]
    after = words[brace + 1 :]
    is_typedef = "typedef" in words[:keyword] and after[0].isidentifier() and after[1] in ";,"
    return ClassHead(
        kind=words[keyword],
        name=tidy(text[starts[first] : starts[end]]) or (after[0] if is_typedef else ""),
        template_parameters=split_template(text[: starts[keyword]])[0],
        is_final=is_final,
        bases=None if None in bases else list(filter(None, bases)),
        typedef=after[0] if is_typedef else None,
        has_declarators=after != [";"],
    )


def _base(specifier: str, default: str) -> BaseSpecifier | None:
    if not (found := _BASE.fullmatch(specifier)):
        return None
    marks, name = found[1].split(), tidy(found[2].removesuffix("..."))
    shape = " ".join(word for _, word in tokenize(name).outermost())
    if not re.fullmatch(r"(:: )?\w+( <)?( :: (template )?\w+( <)?)*", shape):
        return None  # a macro, which can stand for an access or for several bases
    protection = next((mark for mark in marks if mark != "virtual"), default)
    return BaseSpecifier(name, protection, "virtual" in marks)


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
    """Returns the line on which the declaration that starts at line `first` ends."""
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
