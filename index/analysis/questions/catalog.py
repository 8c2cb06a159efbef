"""Lists the questions, and puts their SQL together for `query`, Datasette and the cookbook."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from index.domain.coverage import Fact

_FOLDER = Path(__file__).parent / "sql"
_NAMES = (
    *("includes", "included-by", "why", "cycles", "heavy-headers", "external-headers"),
    *("coupling", "dependencies", "ancestors", "descendants", "hierarchies", "uses", "used-by"),
    *("extension-points", "where", "search"),
)
_SINCE_FORMAT_2 = ("deprecated", "undocumented", "overrides", "implementations", "usages")
_ARGUMENTS = ("file", "class", "source", "target", "name", "method", "text")


@dataclass(frozen=True)
class Question:
    name: str
    summary: str
    needs: tuple[Fact, ...]
    sql: str

    @property
    def parameters(self) -> tuple[str, ...]:
        used = set(re.findall(r"(?<!:):(\w+)", self.sql or ":site :exclude"))
        return tuple(name for name in (*_ARGUMENTS, "site", "exclude") if name in used)

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(name for name in self.parameters if name in _ARGUMENTS)

    @property
    def usage(self) -> str:
        return " ".join([self.name, *map(str.upper, self.arguments)])


@cache
def parts(folder: str = "parts") -> dict[str, str]:
    """Common table expressions that several questions share, written as `$name` in them."""
    return {file.stem: file.read_text("utf-8").strip() for file in _FOLDER.glob(f"{folder}/*.sql")}


def expand(sql: str, variant: str = "parts") -> str:
    return Template(sql).substitute(parts(), **parts(variant))


@cache
def questions(variant: str = "parts") -> dict[str, Question]:
    """A variant is a folder whose parts replace the usual ones.

    `format-1` is for Datasette, which runs questions on an old file as it is.
    """
    found = {}
    for name in _NAMES + (() if variant == "format-1" else _SINCE_FORMAT_2):
        sql = expand((_FOLDER / f"{name}.sql").read_text("utf-8").strip(), variant)
        [needs] = re.findall(r"^-- Needs: (.*)", sql, re.M)
        found[name] = Question(
            name, sql.splitlines()[0].removeprefix("-- "), tuple(map(Fact, needs.split(", "))), sql
        )
    return found


def all_questions() -> dict[str, Question]:
    """With the one that SQL cannot answer."""
    summary = "For each cycle of directories, the fewest includes whose removal breaks it."
    return questions() | {"cuts": Question("cuts", summary, (Fact.INCLUDES,), sql="")}
