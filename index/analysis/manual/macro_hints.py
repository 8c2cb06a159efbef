"""Points to the macro's call that declares a name which no page has."""

import re

from ...domain.errors import Error
from ...domain.names import split_words, tidy
from ...domain.signatures.splitting import split_scope
from ..model import Class, Site, lookup
from .source import source_of

_CALL = re.compile(r"(\w+)\s*\(\s*(\w+)[^;{}()]*\)")


def macro_hint(site: Site, typed: str) -> str | None:
    """Finds a macro that may declare the name, as `vtkSetMacro(Size, int)` does `SetSize`."""
    scope, name = split_scope(typed.strip().removesuffix("()"))
    try:
        class_ = lookup.find_one(site, scope, lookup.CLASS).entities[0]
    except Error:
        return None
    assert isinstance(class_, Class)
    for holder in (
        class_,
        *(ancestor.written.documented for ancestor in class_.inherited.ancestors),
    ):
        lines = (numbered.split(None, 1) for numbered in (source_of(holder) or "").splitlines())
        path = holder.file.name if holder.file else ""
        written = [(f" at {path}:{line[0]}", line[-1]) for line in lines]
        bare = (member for member in holder.members if not member.declared.type)
        for place, code in (*written, *(("", f"{m.short_name}{m.declared.args}") for m in bare)):
            if (call := _CALL.match(code)) and _declares(site, call[1], call[2], name):
                return f"a macro may declare it in {holder.name}{place}: {tidy(call[0])}"
    return None


def _declares(site: Site, macro: str, argument: str, name: str) -> bool:
    """Tells by a macro's name, or by what it pastes to an argument, whether it declares a name."""
    before, part, after = name.partition(argument)
    if not part:
        return False
    if set(split_words(f"{before} {after}")) <= set(split_words(macro)):
        return "macro" in macro.lower() or macro.isupper()
    pasted = re.compile(
        rf"\b{re.escape(before)}{'##' * bool(before)}\w+{'##' * bool(after)}{re.escape(after)}\b"
    )
    bodies = (member.value or "" for member in site.members.where(name=macro))
    return any(pasted.search(re.sub(r"\s*##\s*", "##", body)) for body in bodies)
