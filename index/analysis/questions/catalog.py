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
_ARGUMENTS = ("file", "class", "source", "target", "name", "text")


@dataclass(frozen=True)
class Question:
    name: str
    summary: str
    needs: tuple[Fact, ...]
    sql: str

    @property
    def parameters(self) -> tuple[str, ...]:
        used = set(re.findall(r"(?<!:):(\w+)", self.sql))
        return tuple(name for name in (*_ARGUMENTS, "site", "exclude") if name in used)

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(name for name in self.parameters if name in _ARGUMENTS)

    @property
    def usage(self) -> str:
        return " ".join([self.name, *map(str.upper, self.arguments)])


@cache
def parts() -> dict[str, str]:
    """Common table expressions that several questions share, written as `$name` in them."""
    return {file.stem: file.read_text("utf-8").strip() for file in _FOLDER.glob("parts/*.sql")}


def expand(sql: str) -> str:
    return Template(sql).substitute(parts())


@cache
def questions() -> dict[str, Question]:
    found = {}
    for name in _NAMES:
        sql = expand((_FOLDER / f"{name}.sql").read_text("utf-8").strip())
        [needs] = re.findall(r"^-- Needs: (.*)", sql, re.M)
        found[name] = Question(
            name, sql.splitlines()[0].removeprefix("-- "), tuple(map(Fact, needs.split(", "))), sql
        )
    return found
