"""Reads a little of C and C++ source: includes, a class's bases, and where a declaration ends."""

import re
from typing import NamedTuple

from doxygen_to_sqlite.domain.names import tidy
from doxygen_to_sqlite.domain.signatures.splitting import bare_name, split_declared, split_template
from doxygen_to_sqlite.domain.signatures.tokens import tokenize, tokenize_file

_LITERAL = re.compile(
    r'''R"(?P<end>\w{0,16})\(.*?(?:\)(?P=end)"|\Z)|"(?:[^"\\\n]|\\.)*"'''
    r"""|'(?<![0-9a-fA-F]')(?:[^'\\\n]|\\.){1,4}'""",
    re.S,
)
_COMMENT = re.compile(rf"(//[^\n]*|/\*.*?(?:\*/|\Z))|{_LITERAL.pattern}", re.S)
_BASE = re.compile(r"((?:(?:public|protected|private|virtual)\b\s*)*)(.+)", re.S)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]', re.M)
DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:.*\\\n)*.*)", re.M)
_LONGEST_HEAD = 100  # lines


class BaseSpecifier(NamedTuple):
    written: str
    protection: str
    is_virtual: bool

    @property
    def name(self) -> str:
        """With no scope and no template arguments."""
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


def without_comments(text: str) -> str:
    """Every line stays at its number."""
    return _COMMENT.sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    """A macro goes on through a comment whose lines end in backslashes."""
    return " " + "".join(re.findall(r"\\?\n", found[1])) if found[1] else found[0]


def without_literals(code: str, stand_in: str = " ") -> str:
    return _LITERAL.sub(lambda found: stand_in + "\n" * found[0].count("\n"), code)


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
    found = read_class_head(head + "{};")
    return found.bases or None if found and bare_name(found.name) == name else None


def read_class_head(text: str) -> ClassHead | None:
    """From a statement such as `class API Jar final : public Pot {};`."""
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
    marks, name = found[1].split(), " ".join(found[2].split())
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
