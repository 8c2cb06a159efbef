"""Finds a host's login in .netrc.

The standard library refuses files that curl accepts, and gives the `default` entry to any host.
"""

import os
import re
from pathlib import Path

_WORD = re.compile(r'\bmacdef\b.*?(?:\n\s*\n|\Z)|"((?:[^"\\]|\\.)*)"|(\S+)', re.S)
_COMMENT = re.compile(r"^[ \t]*#.*", re.M)
_WITH_A_VALUE = ("machine", "login", "user", "password", "account")


def login_for(host: str) -> tuple[str, str] | None:
    file = Path(os.environ.get("NETRC") or "~/.netrc").expanduser()
    try:
        text = file.read_text("utf-8-sig", errors="replace")
    except OSError:
        return None
    words = (
        token[2] or re.sub(r"\\(.)", r"\1", token[1])
        for token in _WORD.finditer(_COMMENT.sub("", text))
        if token.lastindex
    )
    entries: list[dict[str, str]] = [{}]
    for word in words:
        if word in ("machine", "default"):
            entries.append({})
        if word in _WITH_A_VALUE:
            entries[-1].setdefault(word.replace("user", "login"), next(words, ""))
    own = (e for e in entries if e.get("machine", "").lower() == host and "login" in e)
    return next(((entry["login"], entry.get("password", "")) for entry in own), None)
