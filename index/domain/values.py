"""Works out constant expressions, so that `1 << 4` and `0x10` are one value."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from .names import squeeze

Value = int | float | str  # its text, where it cannot be worked out

_LITERAL = re.compile(
    r"\b(0[xX][\da-fA-F']+|0[bB][01']+|\d[\d']*(?![.\deE']))[uUlLzZ]*\b|(?<=[\d.])[fF]\b"
)
_LARGEST = 1 << 1024  # beyond any type of C; values that square one another would grow without end
_CHARACTER = re.compile(r"(?<!\w)'([^'\\])'")
_WORDS = {"true": 1, "false": 0, "NULL": 0, "__null": 0, "nullptr": 0}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.RShift: operator.rshift,
    ast.LShift: lambda number, by: number << min(by, 128),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}


def value_of(text: str, lookup: Callable[[str], Value | None]) -> Value:
    """Evaluates a C expression, or else returns its text. `lookup` gives each name's value."""
    code = _CHARACTER.sub(lambda character: str(ord(character[1])), text.strip())
    code = _LITERAL.sub(_in_decimal, code.removeprefix("{").removesuffix("}")).replace("::", ".")
    try:
        return _evaluate(ast.parse(code.strip()[:999], mode="eval").body, lookup)
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError, OverflowError):
        return (
            text.strip() if '"' in text and "\n" not in text else squeeze(text.replace("\\\n", ""))
        )


def _in_decimal(literal: re.Match[str]) -> str:
    digits = (literal[1] or "").replace("'", "")
    is_octal = re.fullmatch("0[0-7]+", digits)
    return str(int(digits, 8)) if is_octal else digits


def _evaluate(node: ast.expr, lookup: Callable[[str], Value | None]) -> int | float:
    number: object = None
    match node:
        case ast.Constant(value):
            number = value
        case ast.Name() | ast.Attribute():
            name = ast.unparse(node)
            number = _WORDS[name] if name in _WORDS else lookup(name)
        case ast.BinOp(left, op, right):
            number = _OPERATORS[type(op)](_evaluate(left, lookup), _evaluate(right, lookup))
        case ast.UnaryOp(op, operand):
            number = _OPERATORS[type(op)](_evaluate(operand, lookup))
    if not isinstance(number, int | float) or abs(number) > _LARGEST:
        raise ValueError
    return number
