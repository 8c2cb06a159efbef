"""tree-sitter's grammar of C++, which carries on past what it cannot parse."""

from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser


@cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


def parse(code: bytes) -> Node:
    """A parser costs little, and threads cannot share one."""
    return Parser(_language()).parse(code).root_node
