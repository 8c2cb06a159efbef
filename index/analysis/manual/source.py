"""The lines of a header that declare an entity."""

from ...domain.model import SourceLineRow, SourceRow
from ...domain.source_code import first_line, last_line
from ..model import Class, Entity, File, Member


def source_of(entity: Entity) -> str | None:
    """Each line after its number. None if no stored header shows where it is."""
    text, first = (entity.source, 1) if isinstance(entity, File) else _place(entity)
    if text is None:
        return None
    lines = text.removesuffix("\n").split("\n")
    last = len(lines) if isinstance(entity, File) else first
    if not (isinstance(entity, File) or entity.kind == "enumvalue"):
        first, last = first_line(text, first), last_line(text, first)
    numbered = enumerate(lines[first - 1 : last], first)
    return (
        "\n".join(f"{number:>{len(str(last))}}  {line}" for number, line in numbered if line)
        or None
    )


def _place(entity: Entity) -> tuple[str | None, int]:
    stored = entity.site.stored
    if isinstance(entity, Class | Member):
        column = "class_id" if isinstance(entity, Class) else "member_id"
        for row in stored.where(SourceLineRow[int], **{column: entity.id}).values():
            return stored.where(SourceRow[int], id=row.source_id)[row.source_id].text, row.line
    file = entity.defined_in
    return (file.source, entity.line) if file and entity.line else (None, 0)
