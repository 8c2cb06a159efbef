"""Reads all that preprocessed headers declare, down to the private members of classes."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ...domain.declaration import Declaration, specifiers_from, virtualness_from
from ...domain.facts import ParsedMember
from ...domain.names import tidy
from ...domain.signatures.splitting import bare_name, split_scope, split_template
from ...domain.signatures.tokens import tokenize
from ...domain.source_code import ClassHead, read_class_head, without_comments, words_in
from ..html.declarations import SummarySection, declare
from .compiler_output import CompilerOutput, Passage, without_attributes
from .declarations import declared_by, member_for_macro
from .statements import MACRO_NAME, Statement, statements_of

C_LINKAGE = 'extern "C"'  # among a function's specifiers

_SPECIFIERS = ("explicit", "virtual", "inline", "constexpr", "consteval", "(")
_USING = re.compile(r"using\s+(?!namespace\b)(?:typename\s+)?([^=]*::[^=]*|.*operator.*);", re.S)
_DEFINED_OUTSIDE = re.compile(r"\b(\w+)\s*(?:<[^()]*>)?::(?:~|\1\s*\(|operator\b)")
_ENUMERATOR = re.compile(r"[{,]\s*(\w+)\s*")
_GUARDED = re.compile(
    r"\s*(?:#\s*pragma once\s*)?#\s*(?:ifndef|if\s*!\s*defined)[\s(]*(\w+)[\s)]*"
    r"#\s*define\s+\1(?:[ \t]+1)?[ \t]*\n(?!\s*#\s*endif)"
)
_NOT_A_TYPE = ("new", "delete", "co_await")


class HeaderMember(NamedTuple):
    scope: str  # as users write it, with no inline namespace
    name: str
    declaration: Declaration
    line: int
    deprecation: str | None = None
    enumerators: tuple["HeaderMember", ...] = ()
    symbol_scope: str = ""  # with its inline namespaces


@dataclass
class HeaderClass:
    name: str
    head: ClassHead
    statement: Statement
    line: int
    deprecation: str | None
    members: list[HeaderMember] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)  # the words of what we are unsure of


@dataclass
class Interface:
    """Holds what one header declares."""

    members: list[HeaderMember] = field(default_factory=list)
    classes: list[HeaderClass] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)  # the words of what we are unsure of
    skipped: set[str] = field(default_factory=set)  # the words that only untaken branches have


def read_interfaces(output: CompilerOutput, texts: Mapping[str, str]) -> dict[str, Interface]:
    """Reads each header that the compiler entered. `texts` are those that it was given."""
    interfaces = {path: Interface() for path in sorted(output.headers)}
    compiled: dict[str, set[str]] = {path: set() for path in interfaces}
    guards = {path: _GUARDED.match(without_comments(texts[path])) for path in interfaces}
    for path, macro in output.macros.values():
        compiled[path].add(macro.name)
        if not ((guard := guards[path]) and guard[1] == macro.name):
            member = HeaderMember("", macro.name, member_for_macro(macro).declaration, macro.line)
            interfaces[path].members.append(member)
    for passage in output.passages:
        _PassageReader(passage, interfaces)
        for line, (path, _) in zip(passage.lines, passage.origins, strict=True):
            compiled[path] |= words_in(line)
    for path, interface in interfaces.items():
        interface.skipped = words_in(without_comments(texts[path])) - compiled[path]
    return interfaces


class _PassageReader:
    def __init__(self, passage: Passage, interfaces: dict[str, Interface]) -> None:
        code, self._deprecations = without_attributes("\n".join(passage.lines))
        self._deprecated_offsets, self._origins = sorted(self._deprecations), passage.origins
        for statement in statements_of(code, with_classes=True):
            self._header = interfaces[self._origins[statement.line - 1][0]]
            self._read([statement], None, None)

    def _line(self, statement: Statement, offset: int | None) -> int:
        return self._origins[min(statement.line + (offset or 0), len(self._origins)) - 1][1]

    def _read(
        self,
        statements: Iterable[Statement],
        owner: HeaderClass | None,
        access: str | None,
        prefix: str = "",
    ) -> None:
        members, unread = (owner or self._header).members, (owner or self._header).unread
        for statement in statements:
            statement = statement._replace(access=statement.access or access)
            scope = owner.name if owner else statement.context.visible_scope
            head = read_class_head(statement.text) if statement.inside is not None else None
            if head and head.name:
                self._read_class(head, statement, scope)
            elif head and (owner or not head.has_declarators):
                # An anonymous union's fields are its owner's. In `union {…} u`, they are `u.field`.
                field = re.findall(r"\w+", statement.text.rpartition("}")[2])[:1]
                inner = prefix + "".join(f"{name}." for name in field)
                self._read(statement.inside or (), owner, statement.access, inner)
            elif statement.inside is not None:
                self._header.unread.update(*(words_in(inner.text) for inner in statement.inside))
            if head and not head.has_declarators:
                continue
            declared = statement.is_certain and _declared(
                statement.text, owner and bare_name(scope)
            )
            if declared is None or declared is False:
                unread |= words_in(statement.text)
            for member in declared or ():
                is_field = member.declaration.kind == "variable"
                name = prefix + member.name if is_field else member.name
                members.append(self._placed(member, statement, scope)._replace(name=name))

    def _read_class(self, head: ClassHead, statement: Statement, scope: str) -> None:
        name = f"{scope}::{head.name}".removeprefix("::")
        deprecation = self._deprecation(*statement.span)
        class_ = HeaderClass(name, head, statement, self._line(statement, 0), deprecation)
        self._header.classes.append(class_)
        self._read(statement.inside or (), class_, "private" if head.kind == "class" else "public")

    def _deprecation(self, start: int, end: int) -> str | None:
        first = bisect_left(self._deprecated_offsets, start)
        places = [place for place in self._deprecated_offsets[first : first + 1] if place <= end]
        return self._deprecations[places[0]] if places else None

    def _placed(self, member: ParsedMember, statement: Statement, scope: str) -> HeaderMember:
        declared, specifiers = member.declaration, []
        is_function = declared.is_callable or declared.kind == "friend"
        if is_function and statement.has_body:
            specifiers.append("inline")
        if is_function and (statement.context.has_c_linkage or C_LINKAGE in statement.text):
            specifiers.append(C_LINKAGE)
        declared = replace(
            declared,
            protection=None if declared.kind == "friend" else statement.access,
            specifiers=specifiers_from((), [*declared.marks, *specifiers]),
        )
        has_deprecation = self._deprecation(statement.start, statement.start + len(statement.text))
        entries = _ENUMERATOR.finditer(statement.text) if has_deprecation is not None else ()
        deprecations = {
            entry[1]: self._deprecation(*(statement.start + end for end in entry.span()))
            for entry in (entries if member.enumerators else ())
        }
        enumerators = tuple(
            HeaderMember(
                scope,
                value.name,
                replace(value.declaration, protection=statement.access),
                self._line(statement, value.line),
                deprecations.get(value.name),
            )
            for value in member.enumerators
        )
        return HeaderMember(
            scope,
            member.name,
            declared,
            self._line(statement, member.line),
            self._deprecation(*statement.span),
            enumerators,
            statement.context.scope,
        )


@lru_cache(maxsize=1 << 16)  # two releases share most statements
def _declared(text: str, class_name: str | None) -> list[ParsedMember] | None:
    """Returns a statement's members, with lines that count from 0, or None if we are unsure."""
    if using := _USING.fullmatch(text):
        scope, name = split_scope(tidy(using[1]))
        return [ParsedMember("", name.strip(), "", Declaration(kind="using", type=scope))]
    if not class_name:
        return [] if _DEFINED_OUTSIDE.search(text) else declared_by(Statement(0, text))
    tokens = tokenize(text)
    outermost = dict(tokens.outermost())
    if "friend" in outermost.values():
        members = declared_by(Statement(0, text.replace("friend", "      ", 1)))
        return [
            replace(member, declaration=replace(member.declaration, kind="friend"))
            for member in members or ()
            if member.declaration.is_callable
        ]
    special = _special_member(text, class_name)
    members = [special] if special else declared_by(Statement(0, text))
    return members and [_with_virtualness(member, outermost.values()) for member in members]


def _with_virtualness(member: ParsedMember, words: Iterable[str]) -> ParsedMember:
    declared = member.declaration
    if not declared.is_callable:
        return member
    virtualness = virtualness_from((), "virtual" * ("virtual" in words), declared.args or "")
    return replace(member, declaration=replace(declared, virtualness=virtualness))


def _special_member(text: str, class_name: str) -> ParsedMember | None:
    """Reads a constructor, a destructor or a conversion, which have no type before their name."""
    tokens = tokenize(text)
    numbers = [number for number, _ in tokens.outermost()]
    body = numbers[2:] if tokens.texts[0] == "template" else numbers
    words = [tokens.texts[number] for number in body]
    at = next(
        n
        for n, word in enumerate(words)
        if word == class_name or not (word in _SPECIFIERS or MACRO_NAME.fullmatch(word))
    )
    if "(" not in words[at:]:
        return None
    bracket = words.index("(", at)
    name = [word for word in words[at:bracket] if word != "<"]
    is_conversion = name[0] == "operator" and name[1:] and name[1] not in _NOT_A_TYPE
    if is_conversion and (name[1].isidentifier() or name[1] == "::"):
        name = [tidy(text[tokens.starts[body[at]] : tokens.starts[body[bracket]]])]
    elif name not in ([class_name], ["~", class_name]) or tokens.texts[body[bracket] + 1] in "*&":
        return None
    end = words.index(":", bracket) if ":" in words[bracket:] else -1  # its initialisers
    prefix = " ".join(word for word in words[:at] if word in _SPECIFIERS[:-1])
    suffix = text[tokens.starts[body[bracket]] : tokens.starts[body[end]]]
    declared = declare(SummarySection("function"), prefix, suffix, (), True)
    template, requires = split_template(text[: tokens.starts[body[0]]])
    if not declared:
        return None
    declared = replace(declared, type=None, template_parameters=template, requires=requires)
    return ParsedMember("", "".join(name), "", declared)
