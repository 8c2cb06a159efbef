"""Works out the condition of an `#if`."""

import operator
import re
from collections.abc import Callable

from tree_sitter import Node

from doxygen_to_sqlite.domain.values import value_of
from doxygen_to_sqlite.parse.source.grammar import parse
from doxygen_to_sqlite.parse.source.macros import Macros, TooLarge

_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_LONGEST = 4000  # characters
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
    "<<": lambda a, b: a << min(abs(b), 64),
    ">>": lambda a, b: a >> abs(b),
    "/": lambda a, b: b and a // b,
    "%": lambda a, b: b and a % b,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}


def holds(condition: str, macros: Macros) -> bool:
    """As for a compiler, a name that is no macro is 0. So is a call of one, which it refuses."""

    def tested(text: str) -> str:
        return _DEFINED.sub(lambda found: "1" if macros.get(found[1] or found[2]) else "0", text)

    try:
        macros.allow_for(condition)
        code = tested(macros.expand(tested(condition), macros.time))
        # The grammar could take names for types or templates.
        code = re.sub(r"\b(?!true\b)[^\W\d]\w*(?:\s*\([^()]*\))?", "0", code)
        root = parse(f"({code});".encode()) if len(code) < _LONGEST else None
        return bool(root and not root.has_error and _value(root))
    except (TooLarge, KeyError, RecursionError):
        return False


def _value(node: Node) -> int:
    operands = [_value(child) for child in node.named_children]
    sign = node.child_by_field_name("operator")
    if node.type == "binary_expression" and sign:
        return _BINARY[sign.type](*operands)
    if node.type == "unary_expression" and sign:
        return _UNARY[sign.type](*operands)
    if node.type == "conditional_expression":
        return operands[1] if operands[0] else operands[-1]
    if operands:
        return operands[-1]
    value = value_of((node.text or b"").decode(), lambda _: None)
    return value if isinstance(value, int) else 0
