"""Reads the TOML file of architecture rules that `check` takes."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from ...domain.errors import WrongUsage

Globs = str | Annotated[list[str], Meta(min_length=1)]
Parts = Annotated[list[Globs], Meta(min_length=2)]


class _Rule(
    Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag=str.lower
):
    name: Annotated[str, Meta(min_length=1)]


class Forbidden(_Rule, frozen=True, kw_only=True):
    """Forbids the files in `source` to include those in `to`."""

    source: Globs = field(name="from")
    to: Globs
    indirect: bool = False


class Layers(_Rule, frozen=True, kw_only=True):
    """Forbids a layer to include one that is listed before it."""

    layers: Parts
    indirect: bool = False


class Independent(_Rule, frozen=True, kw_only=True):
    """Forbids the parts to include one another."""

    parts: Parts
    indirect: bool = False


class Acyclic(_Rule, frozen=True, kw_only=True):
    """Forbids cycles of includes between files, or between directories."""

    level: Literal["file", "directory"] = "file"
    within: Globs = "*"
    depth: Annotated[int, Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        if self.depth and self.level != "directory":
            raise ValueError('`depth` goes with level = "directory"')


Rule = Forbidden | Layers | Independent | Acyclic


class _File(Struct, forbid_unknown_fields=True):
    rule: Annotated[list[Rule], Meta(min_length=1)]


def read_rules(path: Path) -> list[Rule]:
    try:
        rules = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _File).rule
    except OSError as error:
        raise WrongUsage(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise WrongUsage(f"{path} is not in UTF-8; save it in that encoding") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise WrongUsage(f"{path} is not a rules file: {error}") from None
    names = [rule.name for rule in rules]
    if twice := [name for name in names if names.count(name) > 1]:
        raise WrongUsage(f"{path} has two rules named '{twice[0]}'; give each a name of its own")
    return rules
