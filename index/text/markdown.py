"""Writes CommonMark."""

import re

from index.text.terminal import safe

_SYNTAX = re.compile(r"[\\`*\[\]|~$#!]|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)")


def escape(value: object) -> str:
    """One value as plain text, fit for a table's cell. Unknown shows as `-`."""
    text = "-" if value is None else safe(value)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _SYNTAX.sub(r"\\\g<0>", text)
