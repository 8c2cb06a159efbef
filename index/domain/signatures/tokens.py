"""Splits a declaration into tokens, and pairs its brackets. No other module counts brackets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count
from typing import NamedTuple

_TOKEN = r"""(?x) "(?:[^"\\]|\\.)*" | (?<!\w)'(?:[^'\\]|\\.){1,4}'
    | \boperator\s*(?:<=>|<<=?|>>=?|[-+*/%%^&|<>=!]=|->\*?|[<>=,]) | \w+
    | \.\.\. | -> | :: | << | <= | [=!]= | && | %s \S"""
_AS_COMPARISON, _AS_BRACKET = re.compile(_TOKEN % ">= |"), re.compile(_TOKEN % "")
_MARKS = frozenset("()[]{}<>=;")
_OPENERS = {")": "(", "]": "[", "}": "{"}


class Tokens(NamedTuple):
    texts: list[str]
    starts: list[int]  # each token's place in the text
    closers: dict[int, int]  # the number of each opening bracket, and of the one that closes it

    def outermost(self) -> Iterator[tuple[int, str]]:
        """Yields each token's number and text. A pair of brackets gives only its opening one."""
        number = 0
        while number < len(self.texts):
            yield number, self.texts[number]
            number = self.closers.get(number, number) + 1


def tokenize_file(text: str) -> Tokens:
    """Splits a text into tokens. A `<` that nothing closes is taken for a comparison."""
    tokens, unclosed = _paired(text, _AS_COMPARISON)
    if unclosed and ">=" in text:  # as in `List<int>= {}`
        other, fewer = _paired(text, _AS_BRACKET)
        return other if fewer < unclosed else tokens
    return tokens


tokenize = lru_cache(maxsize=2048)(tokenize_file)  # for short texts, which a site repeats


def _paired(text: str, pattern: re.Pattern[str]) -> tuple[Tokens, int]:
    """Returns the tokens, and how many `<` were left open."""
    matches = list(pattern.finditer(text))
    texts = [token[0] for token in matches]
    closers: dict[int, int] = {}
    opened: list[int] = []
    unclosed = 0
    for number in compress(count(), map(_MARKS.__contains__, texts)):
        token = texts[number]
        if token in "([{" or (token == "<" and (not number or _is_name(texts[number - 1]))):
            opened.append(number)
        elif token == ">" and opened and texts[opened[-1]] == "<":
            closers[opened.pop()] = number
        elif token in _OPENERS or token in ("=", ";"):
            # Template arguments hold no `;` or `=`, but the parameters after `template` can.
            while opened and texts[opened[-1]] == "<":
                if token == "=" and texts[max(opened[-1] - 1, 0)] in ("template", "<"):
                    break
                opened.pop()
                unclosed += 1
            if opened and texts[opened[-1]] == _OPENERS.get(token):
                closers[opened.pop()] = number
    unclosed += sum(texts[number] == "<" for number in opened)
    return Tokens(texts, [token.start() for token in matches], closers), unclosed


def _is_name(token: str) -> bool:
    return token[0].isalpha() or token[0] == "_"
