"""Tells which parts of a C or C++ file a compiler reads, as far as the file alone shows."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import IntEnum

_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(if|el|endif)(\w*)((?:.*\\\n)*.*)", re.M)
_TEST = re.compile(r"(!?) ?(?:defined ?\(? ?)?(\w+) ?\)?")
_FOR_DOXYGEN = re.compile(r"(?!.*(?:NOT?|NON|WITHOUT)_?(?:IN_|FOR_)?DOXYGEN).*DOXYGEN.*", re.I)
_DEFINE = re.compile(r"#[ \t]*define[ \t]+(\w+)")
_CODE = re.compile(r"^[ \t]*[^#\s]", re.M)


class Compiled(IntEnum):
    """Says whether a compiler reads some lines."""

    ALWAYS = 0
    MAYBE = 1
    NEVER = 2


@dataclass
class _Conditional:
    outside: Compiled
    earlier: Compiled = Compiled.NEVER  # whether one of its branches so far is taken


class Conditions:
    """Follows the `#if`s of a file, whose comments must be gone.

    It settles the include guard, `#if 0`, `#if 1`, and a macro that only Doxygen defines.
    """

    def __init__(self, code: str) -> None:
        self._code = code
        self._starts, self._states = [0], [Compiled.ALWAYS]
        opened: list[_Conditional] = []
        for directive in _CONDITIONAL.finditer(code):
            if directive[1] == "if":
                opened.append(_Conditional(self._states[-1]))
            if not opened:
                continue
            if directive[1] == "endif":
                state = opened.pop().outside
            else:
                own, block = self._test(directive), opened[-1]
                state = max(block.outside, own, Compiled(Compiled.NEVER - block.earlier))
                block.earlier = min(block.earlier, own)
            self._starts.append(directive.end())
            self._states.append(state)

    def at(self, offset: int) -> Compiled:
        return self._states[bisect_right(self._starts, offset) - 1]

    def spans(self, start: int, end: int) -> set[Compiled]:
        """Returns the states after each conditional directive between two offsets."""
        return set(
            self._states[bisect_right(self._starts, start) : bisect_right(self._starts, end)]
        )

    def without_dead_branches(self) -> str:
        """Returns the code with spaces in place of what is never compiled."""
        ends = [*self._starts[1:], len(self._code)]
        parts = (self._code[start:end] for start, end in zip(self._starts, ends, strict=True))
        return "".join(
            re.sub(r".", " ", part) if state == Compiled.NEVER else part
            for part, state in zip(parts, self._states, strict=True)
        )

    def _test(self, directive: re.Match[str]) -> Compiled:
        if directive[1] + directive[2] == "else":
            return Compiled.ALWAYS
        if not (test := _TEST.fullmatch(" ".join(directive[3].split()))):
            return Compiled.MAYBE
        macro, is_negated = test[2], bool(test[1]) or directive[2].endswith("ndef")
        if macro in ("0", "1"):
            return Compiled.ALWAYS if (macro == "1") != is_negated else Compiled.NEVER
        if is_negated and self._is_guard(macro, directive.start()):
            return Compiled.ALWAYS
        if _FOR_DOXYGEN.fullmatch(macro):
            return Compiled.ALWAYS if is_negated else Compiled.NEVER
        return Compiled.MAYBE

    def _is_guard(self, name: str, start: int) -> bool:
        return (
            len(self._starts) == 1
            and not _CODE.search(self._code, 0, start)
            and name in defined_macros(self._code)
        )


def defined_macros(code: str) -> list[str]:
    """Lists the names of the macros that some code defines, in any branch."""
    return _DEFINE.findall(code)
