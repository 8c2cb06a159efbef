"""Cuts a header's code into the statements at namespace scope.

Each is then parsed alone, so a macro that spoils one cannot shift the others into another scope.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from doxygen_to_sqlite.domain.signatures.tokens import tokenize_file
from doxygen_to_sqlite.parse.source.directives import BRANCH

MACRO_NAME = re.compile(r"_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*")

_BRACKETING = re.compile(r"(?:^|_)(?:BEGIN|END|START|STOP|OPEN|CLOSE|PUSH|POP)(?:_|$)")
_SCOPING = re.compile(r"NAMESPACE|(?:^|_)NS(?:_|$)")
_NAMESPACE = re.compile(
    r"(?:inline )?namespace((?: (?:inline )?\w+(?: ::)?)*?)(?: [A-Z_]+(?: \()?| \[)*"
)
_TYPE_KEYWORDS = frozenset(("class", "struct", "union", "enum"))
_OPENING_WORDS = ("class", "namespace", "template", "using")
_ANONYMOUS = "(anonymous)"
_DEEPEST = 64  # namespaces


class Statement(NamedTuple):
    line: int
    scope: str
    text: str  # it ends in `;`, and the body of a function or a class is left out


def statements_of(code: str) -> Iterator[Statement | None]:
    """None stands for a statement whose extent or scope is not certain."""
    splitter = _Splitter(code)
    return splitter.within(0, len(splitter.texts), "", 0)


class _Splitter:
    def __init__(self, code: str) -> None:
        self._code = code
        self.texts, self._starts, self._closers = tokenize_file(code)
        self._breaks = [found.start() for found in re.finditer("\n", code)]
        self._hidden_scopes = 0  # namespaces that a macro has opened

    def within(self, at: int, end: int, scope: str, depth: int) -> Iterator[Statement | None]:
        while at < end:
            if self.texts[at] in (";", BRANCH):
                at += 1
            elif (after := self._after_lone_macro(at, end)) > at:
                at = after
            else:
                head = self._head(at, end)
                last, words = head[-1], [self.texts[number] for number in head]
                inner = _inner_scope(words[:-1], scope) if words[-1] == "{" else None
                if words[-1] == "{" and last not in self._closers:
                    yield None
                    return
                if inner is None:
                    at, statement = self._statement(head, end, scope)
                    yield None if self._hidden_scopes else statement
                    continue
                if inner != _ANONYMOUS:
                    inside = self.within(last + 1, self._closers[last], inner, depth + 1)
                    yield from inside if depth < _DEEPEST else [None]
                at = self._closers[last] + 1

    def _line(self, number: int) -> int:
        return bisect_left(self._breaks, self._starts[number]) + 1

    def _next(self, number: int) -> int:
        return self._closers.get(number, number) + 1

    def _after_lone_macro(self, at: int, end: int) -> int:
        """Passes over one such as `BEGIN_DECLS`, which has no `;` and is part of no declaration."""
        name = self.texts[at]
        if not MACRO_NAME.fullmatch(name) or name.startswith(("__attr", "__decl", "__ext")):
            return at
        after = self._next(at + 1) if self.texts[at + 1 : at + 2] == ["("] else at + 1
        following = self.texts[after] if after < end else ";"
        gap = self._line(after) - self._line(after - 1) if after < end else 2
        is_bracket = _BRACKETING.search(name) and (gap or following == ";")
        if _SCOPING.search(name) and (gap or following == ";") and "US" not in name:
            closes = re.search("END|CLOSE|STOP|EXIT|LEAVE", name)
            self._hidden_scopes = max(self._hidden_scopes + (-1 if closes else 1), 0)
            return after
        is_apart = gap > 1 or (gap and following in (name, "typedef"))
        return after if is_bracket or is_apart or following in _OPENING_WORDS else at

    def _head(self, at: int, end: int) -> list[int]:
        """The outermost tokens, up to and with the first `;` or `{`."""
        head = [at]
        while self.texts[head[-1]] not in (";", "{") and self._next(head[-1]) < end:
            head.append(self._next(head[-1]))
        return head

    def _statement(self, head: list[int], end: int, scope: str) -> tuple[int, Statement | None]:
        """Also returns where the next one starts."""
        words, first, last = [self.texts[number] for number in head], head[0], head[-1]
        text = self._code[self._starts[first] : self._starts[last]]
        is_type = not _TYPE_KEYWORDS.isdisjoint(words) and words[-2:-1] != ["("]
        if words[-1] == "{" and ("=" in words or is_type or "(" not in words):
            closer = self._closers[last]
            keeps_body = "=" in words or "enum" in words or not is_type
            text += self._code[self._starts[last] : self._starts[closer]] if keeps_body else "{"
            rest = self._head(closer + 1, end) if closer + 1 < end else [closer]
            last, words = rest[-1], words + [self.texts[number] for number in rest]
            if self.texts[last] != ";":  # as after a macro with a body
                return closer + 1, None
            text += self._code[self._starts[closer] : self._starts[last]]
        if BRANCH in words or words[-1] not in (";", "{"):
            return self._next(last), None
        return self._next(last), Statement(self._line(first), scope, f"{text};")


def _inner_scope(words: list[str], scope: str) -> str | None:
    """The scope inside the brace that follows these words. None if it opens no namespace."""
    if len(words) == 2 and words[0] == "extern" and words[1].startswith('"'):
        return scope
    if "namespace" not in words or not (found := _NAMESPACE.fullmatch(" ".join(words))):
        return None
    name = "".join(word for word in found[1].split() if word != "inline")
    if not name and words[-1] != "namespace":  # its name is in capitals
        name = words[words.index("namespace") + 1]
    if not name.replace("::", "").isidentifier():
        return _ANONYMOUS
    return f"{scope}::{name}".removeprefix("::")
