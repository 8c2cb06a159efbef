"""Gives the lines of a header that declare an entity."""

from ...domain.source_code import first_line, last_line
from ..model import Entity, File
from ..model.places import SourcePlace, declaration_of


def source_of(entity: Entity) -> str | None:
    """Returns each line after its number, or None if no stored header shows where the thing is."""
    place = SourcePlace(entity, 1) if isinstance(entity, File) else declaration_of(entity)
    if not place or (text := place.file.source) is None:
        return None
    lines, first = text.removesuffix("\n").split("\n"), place.line
    last = len(lines) if isinstance(entity, File) else first
    if not (isinstance(entity, File) or entity.kind == "enumvalue"):
        first, last = first_line(text, first), last_line(text, first)
    numbered = enumerate(lines[first - 1 : last], first)
    return (
        "\n".join(f"{number:>{len(str(last))}}  {line}" for number, line in numbered if line)
        or None
    )
