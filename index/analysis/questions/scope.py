"""Decides what a directory stands for in a question: its own files, or its whole subtree."""

from typing import NamedTuple

from ...domain.directories import OWN, SUBTREE
from ...domain.errors import WrongUsage

CUTS = "Cuts are for cycles of directories, and not of files."
GRAPHED = ("cycles", "cuts", "coupling", "dependencies")


class DirectoryScope(NamedTuple):
    scope: str
    note: str | None = None
    is_computed: bool = False  # the stored metrics do not hold it

    @staticmethod
    def of(question: str, scope: str | None, depth: int | None) -> "DirectoryScope":
        """Checks --scope and --depth against a question, and fills in their defaults."""
        if scope not in (None, OWN, SUBTREE) or (depth is not None and depth < 1):
            raise WrongUsage(f"give a scope of {OWN} or {SUBTREE}, and a depth of 1 or more")
        if question not in GRAPHED and (depth or (scope and question != "why")):
            raise WrongUsage(f"--depth goes with {', '.join(GRAPHED)}; --scope, also with why")
        if question not in (*GRAPHED, "why"):
            return DirectoryScope(OWN)
        scope = scope or (SUBTREE if question == "why" else OWN)
        words = "its own files" if scope == OWN else "its whole subtree"
        if scope == SUBTREE and question != "why":
            words += ", set against its siblings"
        if depth:
            words += f", rolled up to depth {depth}"
        is_computed = question in GRAPHED and bool(depth or scope == SUBTREE or question == "cuts")
        note = f"A directory is {words} (--scope {scope})."
        return DirectoryScope(scope, f"{CUTS} {note}" if question == "cuts" else note, is_computed)
