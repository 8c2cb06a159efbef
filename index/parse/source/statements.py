"""Cuts a header's code into statements.

Each is then parsed alone, so a macro that spoils one cannot shift the others into another scope.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ...domain.signatures.tokens import tokenize_file
from .directives import BRANCH

MACRO_NAME = re.compile(r"_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*")

_BRACKETING = re.compile(r"(?:^|_)(?:BEGIN|END|START|STOP|OPEN|CLOSE|PUSH|POP)(?:_|$)")
_SCOPING = re.compile(r"NAMESPACE|(?:^|_)NS(?:_|$)")
_NAMESPACE = re.compile(
    r"(?:inline )?namespace((?: (?:inline )?\w+(?: ::)?)*?)(?: [A-Z_]+(?: \()?| \[)*"
)
_TYPE_KEYWORDS = frozenset(("class", "struct", "union", "enum"))
_ACCESS = {"public": "public", "protected": "protected", "private": "private"}
_ACCESS |= dict.fromkeys(("signals", "Q_SIGNALS"), "public")
_OPENING_WORDS = ("class", "namespace", "template", "using", *_ACCESS)
_AFTER_PARAMETERS = ("const", "noexcept", "override", "&", "&&")
_BRACE = re.compile(r"""[{}]|"(?:[^"\\\n]|\\.)*"|'(?<!\w')(?:[^'\\]|\\.){1,4}'""")
_HAS_A_BODY_THAT_IS_READ = re.compile(r'\bnamespace\b|\bextern\s*"C[+]*"\s*$|=\s*(?:\[|$)')
_ANONYMOUS = "(anonymous)"
_DEEPEST = 64  # namespaces and classes


class Context(NamedTuple):
    scope: str = ""
    visible_scope: str = ""  # without inline namespaces
    has_c_linkage: bool = False
    depth: int = 0


class Statement(NamedTuple):
    line: int
    text: str  # it ends in `;`, and the body of a function or a class is left out
    context: Context = Context()
    is_certain: bool = True  # in its extent and its scope
    access: str | None = None  # by the last label above it
    has_body: bool = False
    inside: tuple["Statement", ...] | None = None  # of a class
    start: int = 0  # its place in the code
    span: tuple[int, int] = (0, 0)  # from the statement before it to the end of its head


def statements_of(code: str, with_classes: bool = False) -> Iterator[Statement]:
    """Yields the statements in namespaces. `with_classes` gives each class its own, too."""
    splitter = _Splitter(code if with_classes else _without_bodies(code), with_classes)
    return splitter.within(0, len(splitter.texts), Context())


def _without_bodies(code: str) -> str:
    """Empties the bodies of functions and classes, which hold most of a header's tokens."""
    parts, done, depth, start = [], 0, 0, 0
    for brace in _BRACE.finditer(code):
        if brace[0] == "{" and not depth:
            head = max(code.rfind(";", start, brace.start()), start)
            depth = int(not _HAS_A_BODY_THAT_IS_READ.search(code, head, brace.start()))
            start = brace.end()
        elif depth:
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth and ";" in (body := code[start : brace.start()]):  # an enum's has none
                parts += [code[done:start], "\n" * body.count("\n")]
                done = start = brace.start()
    return "".join([*parts, code[done:]])


class _Splitter:
    def __init__(self, code: str, with_classes: bool) -> None:
        self._code, self._with_classes = code, with_classes
        self.texts, self._starts, self._closers = tokenize_file(code)
        self._breaks = [newline.start() for newline in re.finditer("\n", code)]
        self._hidden_scopes = 0  # namespaces that a macro has opened

    def within(self, at: int, end: int, context: Context) -> Iterator[Statement]:
        access = None
        if context.depth > _DEEPEST:
            yield self._uncertain(at - 1, end)
            return
        while at < end:
            if self.texts[at] in (";", BRANCH):
                at += 1
            elif self.texts[at] in _ACCESS and ":" in self.texts[at + 1 : at + 3]:
                access, at = _ACCESS[self.texts[at]], self.texts.index(":", at) + 1
            elif (after := self._after_lone_macro(at, end)) > at:
                at = after
            else:
                head = self._head(at, end)
                last, words = head[-1], [self.texts[number] for number in head]
                inner = _inner_context(words[:-1], context) if words[-1] == "{" else None
                if words[-1] == "{" and last not in self._closers:
                    yield self._uncertain(at, end)
                    return
                if inner is None:
                    at, statement = self._statement(head, end, context)
                    is_certain = statement.is_certain and not self._hidden_scopes
                    yield statement._replace(access=access, is_certain=is_certain)
                    continue
                if inner.scope != _ANONYMOUS:
                    yield from self.within(last + 1, self._closers[last], inner)
                at = self._closers[last] + 1

    def _uncertain(self, at: int, end: int) -> Statement:
        return Statement(self._line(at), " ".join(self.texts[at:end]), is_certain=False)

    def _line(self, number: int) -> int:
        return bisect_left(self._breaks, self._starts[number]) + 1

    def _next(self, number: int) -> int:
        return self._closers.get(number, number) + 1

    def _after_lone_macro(self, at: int, end: int) -> int:
        """Passes over a macro such as `BEGIN_DECLS`, which has no `;` and is in no declaration."""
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
        """Returns the outermost tokens, up to and with the first `;` or `{`."""
        head, in_initialisers = [at], False
        while self._next(head[-1]) < end:
            token, before = self.texts[head[-1]], self.texts[head[-1] - 1]
            in_initialisers |= token == ":" and before in (")", "noexcept")
            if token == ";" or (token == "{" and (not in_initialisers or before in (")", "}"))):
                break
            head.append(self._next(head[-1]))
        return head

    def _statement(self, head: list[int], end: int, context: Context) -> tuple[int, Statement]:
        """Returns where the next statement starts, and the one that has this head."""
        words, first, last = [self.texts[number] for number in head], head[0], head[-1]
        start, inside, has_body = self._starts[first], None, words[-1] == "{"
        text = self._code[start : self._starts[last]]
        span = self._starts[first - 1] + 1 if first else 0, self._starts[last]
        ending = [word for word in words[:-1] if word not in _AFTER_PARAMETERS]
        is_type = not _TYPE_KEYWORDS.isdisjoint(words) and ending[-1:] != ["("]
        if has_body and ("=" in words or is_type or "(" not in words):
            closer, has_body = self._closers[last], False
            keeps_body = "=" in words or "enum" in words or not is_type
            if self._with_classes and not keeps_body:
                deeper = context._replace(depth=context.depth + 1, has_c_linkage=False)
                inside = tuple(self.within(last + 1, closer, deeper))
            elif not keeps_body:
                inside = ()
            text += self._code[self._starts[last] : self._starts[closer]] if keeps_body else "{"
            rest = self._head(closer + 1, end) if closer + 1 < end else [closer]
            last, words = rest[-1], words + [self.texts[number] for number in rest]
            if self.texts[last] != ";":  # as after a macro with a body
                return closer + 1, self._uncertain(first, closer)
            text += self._code[self._starts[closer] : self._starts[last]]
        if BRANCH in words or words[-1] not in (";", "{"):
            return self._next(last), self._uncertain(first, self._next(last))
        return self._next(last), Statement(
            self._line(first), f"{text};", context, True, None, has_body, inside, start, span
        )


def _inner_context(words: list[str], outer: Context) -> Context | None:
    """Returns the context inside the brace after these words, or None if it is no namespace's."""
    inner = outer._replace(depth=outer.depth + 1)
    if len(words) == 2 and words[0] == "extern" and words[1].startswith('"'):
        return inner._replace(has_c_linkage=words[1] == '"C"')
    if "namespace" not in words or not (namespace := _NAMESPACE.fullmatch(" ".join(words))):
        return None
    name = "".join(word for word in namespace[1].split() if word != "inline")
    if not name and words[-1] != "namespace":  # its name is in capitals
        name = words[words.index("namespace") + 1]
    if not name.replace("::", "").isidentifier():
        return Context(_ANONYMOUS)
    inline = re.findall(r"\binline (?:namespace )?(\w+)", " ".join(words))
    visible = [outer.visible_scope, *(part for part in name.split("::") if part not in inline)]
    return inner._replace(
        scope=f"{outer.scope}::{name}".removeprefix("::"),
        visible_scope="::".join(filter(None, visible)),
    )
