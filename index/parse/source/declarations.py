"""Finds what each statement declares, with tree-sitter's grammar of C++."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import tree_sitter_cpp
from msgspec.structs import replace
from tree_sitter import Language, Node, Parser

from ...domain.declaration import Declaration, Parameter
from ...domain.facts import ParsedMember
from ...domain.names import squeeze, tidy
from ...domain.signatures.parameters import parameter_from
from ...domain.signatures.splitting import split_declared, split_template
from ...domain.signatures.tokens import tokenize_file
from ..html.declarations import SummarySection, declare
from .directives import BRANCH, Macro, preprocess
from .statements import MACRO_NAME, Statement, statements_of

_GRAMMAR = Language(tree_sitter_cpp.language())
_MOST_MACROS = 5  # in one statement, as every choice among them is tried
_NAMES = ("identifier", "type_identifier", "primitive_type", "operator_name")
_DECLARES_NOTHING = re.compile(
    r"(?:static_assert|_Static_assert|using\s+namespace|namespace|extern\s+template)\b"
    r"|(?:module|import)\s+[\w.:]+;|template\s+\w|using\s+[\w:\s]+;"
)
_POINTER_TO_FUNCTION = re.compile(r"[\w:]+[\s*]*\(\s*\*")
_NEEDS_ITS_BRACKETS = re.compile(r"decltype|sizeof|alignas|noexcept|requires|(?:__)?typeof_*")
_ARGUMENT = re.compile(r"""[\d"'&(-]|(?:true|false|nullptr|NULL)\b""")
_KEYWORD = re.compile(
    "typedef|extern|static|inline|const(expr|init|eval)?|volatile|thread_local|(un)?signed|long"
    "|short|struct|class|union|enum|typename|using|template|void|char|int|float|double|bool|auto"
)
_MIXED_MACRO = re.compile(r"[A-Za-z]+[A-Z]{3}_[A-Z_]+$")  # such as `PyAPI_FUNC`
_ATTRIBUTE = re.compile("DEPREC|ATTR|ALIGN|PACK|UNUSED|AVAIL")
_ENUMERATOR = re.compile(r"(\w+)(\s+[A-Z_]+\s*(\(.*\))?|\s*\[\[.*\]\])?", re.S)
_STORED = ("typedef", "extern", "static", "const")
_CLASSES = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")

Span = tuple[int, int]


class Header(NamedTuple):
    members: tuple[ParsedMember, ...]  # each with its qualified name and its line
    unsure: int  # statements that were left out


class _Unsure(Exception):
    pass


def read_header(text: str) -> Header:
    code, macros, unsure = preprocess(text)
    members = list(map(member_for_macro, macros))
    for statement in statements_of(code):
        declared = declared_by(statement) if statement.is_certain else None
        members += (
            member for member in declared or () if "= delete" not in member.declaration.marks
        )
        unsure += declared is None
    return Header(tuple(members), unsure)


def member_for_macro(macro: Macro) -> ParsedMember:
    names = [name for name, _ in split_declared((macro.parameters or "(")[1:])]
    declaration = Declaration(
        kind="define",
        args=macro.parameters and tidy(macro.parameters),
        value=macro.body or None,
        specifiers="",
        parameters=tuple(Parameter(name=name) for name in names),
    )
    return ParsedMember("", macro.name, "", declaration, line=macro.line)


def declared_by(statement: Statement) -> list[ParsedMember] | None:
    """Returns the members that a statement declares, or None if we are unsure.

    Macros are not expanded, so it blanks out as few of them as will let the statement parse.
    """
    is_only_a_class = statement.inside is not None and statement.text.endswith("{};")
    if is_only_a_class or _DECLARES_NOTHING.match(statement.text):
        return []
    if _POINTER_TO_FUNCTION.match(statement.text):  # the grammar takes it for a call
        members = declared_by(statement._replace(text=f"static {statement.text}"))
        return members and [
            replace(member, declaration=replace(member.declaration, is_static=False))
            for member in members
        ]
    lists, macros = _spans_to_blank(statement.text)
    for size in range(len(macros) + 1 if len(macros) <= _MOST_MACROS else 1):
        readings = []
        for chosen in combinations(macros, size):
            code = bytearray(statement.text.encode("ascii", "replace").replace(b"#", b" "))
            for start, end in (*lists, *chosen):
                code[start:end] = b" " * (end - start)
            try:
                readings.append(list(_Reading(statement).read(_parse(bytes(code)))))
            except _Unsure:
                continue
        if readings:
            # In `RESULT count UNUSED`, the name is the word that is not written as a macro.
            likely = [r for r in readings if not any(map(_is_named_as_macro, r))] or readings
            names = {tuple(member.name for member in reading) for reading in likely}
            if len(names) > 1 and statement.text.startswith("typedef"):
                return _named_by_last_word(likely, statement.text)
            return likely[0] if len(names) == 1 else None
    return None


def _parse(code: bytes) -> Node:
    """Parses with a new parser, as one costs little and threads cannot share it."""
    return Parser(_GRAMMAR).parse(code).root_node


def _named_by_last_word(readings: list[list[ParsedMember]], text: str) -> list[ParsedMember] | None:
    """Picks the reading of `typedef BYTE POINTER BYTE_PTR;`, where any word may be a macro."""
    last = text.rstrip("; \n").split()[-1]
    matching = (r for r in readings if [member.name.rpartition("::")[2] for member in r] == [last])
    return None if _ATTRIBUTE.search(last) else next(matching, None)


def _is_named_as_macro(member: ParsedMember) -> bool:
    name = member.name.rpartition("::")[2]
    return name.isupper() or name.startswith("__")


def _spans_to_blank(text: str) -> tuple[list[Span], list[Span]]:
    """Returns the spans of parameter lists, bodies and values, and those that may be macros."""
    tokens = tokenize_file(text)
    texts, starts, closers = tokens
    lists, macros = [], []
    for number, token in tokens.outermost():
        if token == "=":
            if "using" not in texts[:number]:  # a value is only text to us
                lists += _value_span(text, starts[number])
            break
        if token == ":" and "{" not in texts and "enum" not in texts:  # a bit-field's width
            lists.append((starts[number], starts[closers.get(number + 1, number + 1) + 1]))
        closer = closers.get(number)
        if closer and token == "{":
            lists.append((starts[number] + 1, starts[closer]))
        elif closer and token == "(" and number and texts[closer + 1] in ("(", "["):
            if closer == number + 2 and not MACRO_NAME.fullmatch(texts[number - 1]):
                # `(name)(int)` keeps a macro of that name from being expanded.
                lists += [(starts[n], starts[n] + 1) for n in (number, closer)]
            elif texts[closer + 1] == "(":  # a pointer to a function, with its calling convention
                inner = range(number + 1, closer - 1)
                macros += [
                    (starts[n], starts[n + 1]) for n in inner if MACRO_NAME.fullmatch(texts[n])
                ]
        elif closer and token == "(" and not _NEEDS_ITS_BRACKETS.fullmatch(texts[number - 1]):
            lists.append((starts[number] + 1, starts[closer]))
        is_call = texts[number + 1 : number + 2] == ["("] and _MIXED_MACRO.match(token)
        is_macro = is_call or MACRO_NAME.fullmatch(token)
        if is_macro or _starts_with_macro(texts[number : number + 3]):
            end = closers.get(number + 1) if texts[number + 1] == "(" else None
            if end and texts[number + 2] not in ("*", "&"):
                macros.append((starts[number + 1], starts[end] + 1))  # it may stand for a type
                macros.append((starts[number], starts[end] + 1))
            else:
                macros.append((starts[number], starts[number] + len(token)))
    return lists, macros


def _starts_with_macro(words: list[str]) -> bool:
    """Tells whether the first word must be a macro, as in `exported int count`."""
    is_row = len(words) == 3 and all(word.isidentifier() or word == "*" for word in words)
    return is_row and "*" not in words[:2] and not _KEYWORD.fullmatch(words[0])


def _value_span(text: str, equals: int) -> list[Span]:
    """Returns the span of an initialiser, unless more declarators follow, as in `int a = 1, b`."""
    return [] if split_declared(text[equals + 1 :])[1:] else [(equals, len(text) - 1)]


class _Reading:
    """Takes names and texts from the statement as it was written, at the places in the tree."""

    def __init__(self, statement: Statement) -> None:
        self._statement, self._text = statement, statement.text
        self._start = 0  # of what follows any `template<…>`

    def read(self, root: Node) -> Iterator[ParsedMember]:
        if root.has_error or root.named_child_count != 1:
            raise _Unsure
        node = root.named_children[0]
        while node.type in ("template_declaration", "linkage_specification"):
            before, node = node.named_children[-2:]
            self._start = before.end_byte
        type_ = node if node.type in _CLASSES else node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        if node.type == "alias_declaration" and (name := node.child_by_field_name("name")):
            yield self._member(name, "typedef", "using", self._text[name.end_byte : -1])
            return
        if node.type == "concept_definition" or any(map(_is_qualified, declarators)):
            return  # such as a method that is defined outside its class
        if not type_ or node.type not in ("declaration", "type_definition", *_CLASSES):
            raise _Unsure
        is_typedef = node.type == "type_definition"
        body, tag = map(type_.child_by_field_name, ("body", "name"))
        # As in Doxygen, `typedef enum {…} Name` is one thing, which has that name.
        is_named_by_typedef = is_typedef and body and not tag and declarators[0].type in _NAMES
        is_tag_like_macro = type_.type in _CLASSES and tag and self._text_of(tag).isupper()
        if tag and is_tag_like_macro and declarators and not body:
            is_bare = self._text[tag.end_byte :].split()[0][:1] not in "*&"
            if is_bare and not self._text[: type_.start_byte].strip().endswith(_STORED):
                raise _Unsure  # as in `class API Name;`, which declares no variable
        if type_.type == "enum_specifier" and body:
            yield self._enum(type_, body, declarators[0] if is_named_by_typedef else tag)
        for declarator in declarators[1:] if is_named_by_typedef else declarators:
            shared = self._text[self._start : declarators[0].start_byte]
            if body:
                inside = self._text[body.start_byte : body.end_byte]
                shared = shared.replace(inside, " " if tag else "{ ... }")
            is_last = declarator == declarators[-1]
            yield self._declarator(declarator, shared, is_typedef, is_last)

    def _text_of(self, node: Node) -> str:
        return self._text[node.start_byte : node.end_byte]

    def _declarator(
        self, whole: Node, shared: str, is_typedef: bool, is_last: bool
    ) -> ParsedMember:
        *around, name = _layers(whole)
        kinds = [node.type for node in around if node.type != "parenthesized_declarator"]
        is_keyword = _KEYWORD.fullmatch(self._text_of(name))
        if is_keyword or name.type not in _NAMES or kinds[-2:] == ["function_declarator"] * 2:
            raise _Unsure  # a specialisation, or a name that a macro makes
        prefix = shared + self._text[whole.start_byte : name.start_byte]
        suffix = self._text[name.end_byte : -1 if is_last else whole.end_byte].strip()
        if prefix.rstrip()[-1:] == "(" and suffix[:1] == ")":
            prefix, suffix = prefix.rstrip()[:-1], suffix[1:].lstrip()
        is_function = kinds[-1:] == ["function_declarator"]
        if is_function:
            arguments = [text for text, _ in split_declared(suffix[1:])]
            is_macro_call = self._text_of(name).isupper() and any(
                text.isidentifier() and text != "void" for text in arguments
            )
            if is_macro_call or suffix[:1] != "(" or any(map(_ARGUMENT.match, arguments)):
                raise _Unsure  # or it may be a variable, with its constructor's arguments
        elif re.match(r"(?!__attribute__)\w*\s*\(", suffix):
            raise _Unsure  # a macro may hold a list of parameters
        kind = "typedef" if is_typedef else "function" if is_function else "variable"
        return self._member(name, kind, prefix, suffix)

    def _member(self, name: Node, kind: str, prefix: str, suffix: str) -> ParsedMember:
        prefix = re.sub(r"(?<=[\w>])([*&]+)\s*$", r" \1", prefix)  # as Doxygen spaces it
        declaration = declare(SummarySection(kind), prefix, suffix, (), kind == "function")
        if not declaration or BRANCH in prefix or re.search(r"\n\s*#\s*\n", suffix):
            raise _Unsure
        parameters = split_declared((declaration.args or "(")[1:]) if kind == "function" else []
        template, requires = split_template(self._text[: self._start])
        declaration = replace(
            declaration,
            protection=None,
            virtualness=None,
            template_parameters=template,
            requires=requires,
            parameters=tuple(parameter_from(*item) for item in parameters if item[0] != "void"),
        )
        text = tidy(self._text_of(name))
        text = squeeze(text) if re.fullmatch(r"operator\W+", text) else text
        return self._placed(text, name.start_byte, declaration)

    def _placed(self, name: str, offset: int, declaration: Declaration) -> ParsedMember:
        name = f"{self._statement.context.scope}::{name}".removeprefix("::")
        return ParsedMember("", name, "", declaration, line=self._line_at(offset))

    def _line_at(self, offset: int) -> int:
        return self._statement.line + self._text.count("\n", 0, offset)

    def _enum(self, specifier: Node, body: Node, name: Node | None) -> ParsedMember:
        if name and name.type not in _NAMES:
            raise _Unsure
        is_scoped = any(child.type in ("class", "struct") for child in specifier.children)
        base = specifier.child_by_field_name("base")
        declaration = Declaration(
            kind="enum" if name else "anonymous enum",
            type=tidy(self._text_of(base)) if base else None,
            specifiers="scoped" if is_scoped else "",
        )
        enum = self._placed(self._text_of(name) if name else "", specifier.start_byte, declaration)
        return replace(enum, is_scoped=is_scoped, enumerators=tuple(self._enumerators(body)))

    def _enumerators(self, body: Node) -> Iterator[ParsedMember]:
        offset = body.start_byte + 1
        for declared, value in split_declared(self._text[offset : body.end_byte].replace("#", " ")):
            enumerator = _ENUMERATOR.fullmatch(declared)
            if not enumerator or "\n" in declared or "=" in re.sub("[=!<>]=|'='", "", value or ""):
                raise _Unsure  # a macro makes some of them
            offset = self._text.find(declared, offset)
            declaration = Declaration(kind="enumvalue", value=value and tidy(value))
            yield ParsedMember("", enumerator[1], "", declaration, line=self._line_at(offset))
            offset += len(declared)


def _layers(declarator: Node) -> list[Node]:
    """Returns the nested declarators, from the whole one in to its name."""
    layers = [declarator]
    while (node := layers[-1]).type.endswith("_declarator") and node.named_child_count:
        layers.append(node.child_by_field_name("declarator") or node.named_children[-1])
    return layers


def _is_qualified(declarator: Node) -> bool:
    return _layers(declarator)[-1].type == "qualified_identifier"
