"""Refuses an empty or odd argument by its name, before it can cause a puzzling error."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

_ODD = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_OPTIONAL = ("site", "project")  # an assistant often sends these blank


def checked(tool: Callable[..., str]) -> Callable[..., str]:
    @wraps(tool)
    def call(**arguments: Any) -> str:
        for name, given in arguments.items():
            for text in given if isinstance(given, list) else [given]:
                if isinstance(text, str) and (odd := _ODD.search(text)):
                    raise ToolError(
                        f"`{name}` holds the character U+{ord(odd[0]):04X}; leave it out"
                    )
                if isinstance(text, str) and not text.strip() and name not in _OPTIONAL:
                    raise ToolError(f"`{name}` must not be empty, or hold an empty text")
        blank = {name: None for name in _OPTIONAL if not str(arguments.get(name)).strip()}
        return tool(**arguments | blank)

    return call
