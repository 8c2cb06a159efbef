"""Parses C++ with tree-sitter, which carries on past what it cannot parse."""

from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser


@cache
def _language() -> Language:
    return Language(tree_sitter_cpp.language())


def parse(code: bytes) -> Node:
    """Parses with a new parser, as one costs little and threads cannot share it."""
    return Parser(_language()).parse(code).root_node
