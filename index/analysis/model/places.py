"""Finds the line of a stored header that really holds a class or a member.

Doxygen can give the line of an `.inl` file with the name of the header that includes it, and an
INPUT_FILTER can shift every line. So no line is believed until its code has the thing's name.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...domain.model import SourceLineRow, SourceRow
from ...domain.names import squeeze
from ...domain.signatures.splitting import bare_name
from ...domain.source_code import SourceFile, code_lines, first_line, last_line, words_in
from .classes import Class
from .containers import File
from .entity import Entity
from .members import Member

_MACRO_CALL = re.compile(r"\s*\w+\s*\(([^()]*)")
_SHORTEST_PART = 3  # of a name that a macro puts together, as `vtkSetMacro(Size, int)` does


class SourcePlace(NamedTuple):
    file: File
    line: int


def definition_of(entity: Entity) -> SourcePlace | None:
    """Returns where the site says that a thing is defined, unless that file's text refutes it."""
    if not (entity.line and (file := entity.defined_in)):
        return None
    is_refuted = file.source is not None and not _holds(file.source, entity.line, entity)
    return None if is_refuted else SourcePlace(file, entity.line)


def declaration_of(entity: Entity) -> SourcePlace | None:
    """Returns a place in a stored header that holds the thing."""
    for file, line in _claims(entity):
        if file.source is not None and _holds(file.source, line, entity):
            return SourcePlace(file, line)
    for file in (file for file in entity.files if file.source is not None):
        if line_number := _search(file.source or "", entity):
            return SourcePlace(file, line_number)
    return None


def _claims(entity: Entity) -> Iterator[SourcePlace]:
    stored = entity.site.stored
    column = {"classes": "class_id", "members": "member_id"}.get(entity.table)
    for row in stored.where(SourceLineRow[int], **{column: entity.id}).values() if column else ():
        source = stored.where(SourceRow[int], id=row.source_id)[row.source_id]
        yield SourcePlace(entity.site.files[source.file_id], row.line)
    if entity.line and entity.defined_in:
        yield SourcePlace(entity.defined_in, entity.line)


def _word_for(entity: Entity) -> str:
    name = entity.short_name if isinstance(entity, Member) else bare_name(entity.name)
    return "".join(re.findall(r"\w+", name)[:1])


def _head(text: str, line: int) -> str:
    """Returns the statement that a line is part of, up to its first `{` or `;`."""
    lines, first = code_lines(text), first_line(text, line)
    after = re.match(r"[^{;]*[{;]?", " ".join(lines[line - 1 : line + 30]))
    return " ".join([*lines[first - 1 : line - 1], after[0] if after else ""])


def _holds(text: str, line: int, entity: Entity) -> bool:
    lines, word = code_lines(text), _word_for(entity)
    if line > len(lines) or not lines[line - 1].strip():
        return False
    if isinstance(entity, Class):  # the name of a C struct can follow its body
        head = _head(text, line)
        code = head if word in words_in(head) else lines[last_line(text, line) - 1]
        return head.endswith("{") and (word in words_in(code) or "[" in entity.name)
    code = lines[line - 1]
    if word == "operator" and isinstance(entity, Member):
        return f"{squeeze(entity.short_name)}(" in squeeze(f"{code}{_head(text, line)}")
    if not word or word in words_in(code):
        return True
    if entity.kind not in ("enumvalue", "define") and code.lstrip()[:1] not in "#}":
        end = lines[last_line(text, line) - 1] if entity.kind in ("typedef", "enum") else ""
        if word in words_in(f"{_head(text, line)} {end}"):
            return True
    call = _MACRO_CALL.match(code)
    return bool(call and any(len(w) >= _SHORTEST_PART and w in word for w in words_in(call[1])))


def _search(text: str, entity: Entity) -> int | None:
    """Finds the one line that can be a thing's declaration."""
    lines, word = code_lines(text), _word_for(entity)
    if isinstance(entity, Class):
        heads = [h for h in SourceFile(text).class_heads() if word in h.words]
        return heads[0].lines[0] if len(heads) == 1 else None
    if not (word and isinstance(entity, Member)):
        return None
    first, last = 1, len(lines)
    if entity.in_class and entity.class_:
        if not (holder := declaration_of(entity.class_)) or holder.file != entity.file:
            return None
        first, last = holder.line, last_line(text, holder.line)
    numbers = [n for n in range(first, last + 1) if word in words_in(lines[n - 1])]
    if entity.category == "function":
        wanted = squeeze(entity.short_name + (entity.declared.args or "")).rpartition(")")[0] + ")"
        numbers = [n for n in numbers if wanted in squeeze(_head(text, n))]
        if numbers[1:]:  # they may differ in `const` alone
            is_const = "const" in entity.parsed.key.qualifiers
            numbers = [
                n for n in numbers if (f"{wanted}const" in squeeze(_head(text, n))) == is_const
            ]
    else:  # a parameter can have its name
        numbers = [n for n in numbers if "(" not in lines[n - 1].partition(word)[0]] or numbers
    return numbers[0] if len(numbers) == 1 else None
