"""How much a directory depends on others, and they on it, as far as that is known."""

from collections.abc import Sequence
from typing import NamedTuple

from doxygen_to_sqlite.domain.model import FileMetricsRow, Id

TOP = "."  # stands for the files that lie in no directory


class Coupling(NamedTuple):
    fan_in: int | None
    fan_out: int | None
    instability: float | None
    layer: int | None


def coupling_of(
    fan_in: int, fan_out: int, layer: int, files: Sequence[FileMetricsRow[Id] | None]
) -> Coupling:
    """A file has no metrics if its language has no includes that a site shows."""
    if files and not fan_out and all(row is None or row.includes is None for row in files):
        return Coupling(fan_in if any(files) else None, None, None, None)
    instability = round(fan_out / (fan_in + fan_out), 3) if fan_in + fan_out else None
    return Coupling(fan_in, fan_out, instability, layer)
