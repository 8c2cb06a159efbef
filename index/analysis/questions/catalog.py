"""Lists the questions, and puts their SQL together.

A question's file starts with a summary and the facts that it needs. In its SQL, `$name` stands for
a file in `parts`. We look a typed name up ourselves, and give the SQL what we found as `:asked`.
The SQL that we publish must run without us, so there the `asked_…` parts match the name.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from ...domain.coverage import Fact

_FOLDER = Path(__file__).parent / "sql"
_NAMES = """includes included-by why cycles heavy-headers external-headers coupling dependencies
    ancestors descendants hierarchies uses used-by extension-points where search deprecated
    undocumented overrides implementations usages completeness""".split()
_ARGUMENTS = ("file", "class", "source", "target", "name", "method", "text")

_GIVEN = """AS MATERIALIZED (
    SELECT json_extract(value, '$[0]') AS role, json_extract(value, '$[1]') AS kind,
        json_extract(value, '$[2]') AS id, json_extract(value, '$[3]') AS name
    FROM json_each(:asked)
)"""
_BY_ID = {
    **{
        f"asked_{what}": f"asked {_GIVEN}"
        for what in ("file", "class", "type", "places", "declarations")
    },
    "asked_method": f"methods {_GIVEN}",
}
_MEMBER_ID = re.compile(r" /\* member: (\S+) \*/")  # a last column that only we are given
_OWN_FILES = {"below": "below AS (SELECT role, id FROM asked WHERE kind = 'directories')"}


@dataclass(frozen=True)
class Question:
    """Holds one question, with its SQL as a template."""

    name: str
    summary: str
    needs: tuple[Fact, ...]
    template: str

    @property
    def sql(self) -> str:
        """Returns the SQL as the cookbook and Datasette have it, which matches names itself."""
        return expand(_MEMBER_ID.sub("", self.template))

    def sql_by_id(self, own_files: bool = False) -> str:
        """Returns the SQL that is given ids.

        With `own_files`, a directory excludes those below it.
        """
        template = _MEMBER_ID.sub(r", \1 AS _member", self.template)
        return expand(template, **_BY_ID, **(_OWN_FILES if own_files else {}))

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
def _parts() -> dict[str, str]:
    return {file.stem: file.read_text("utf-8").strip() for file in _FOLDER.glob("parts/*.sql")}


def expand(sql: str, **replaced_parts: str) -> str:
    """Replaces each `$name` in SQL by the file of that name in `parts`."""
    return Template(sql).substitute(_parts(), **replaced_parts)


@cache
def questions() -> dict[str, Question]:
    """Reads the questions that SQL answers, by name."""
    by_name = {}
    for name in _NAMES:
        sql = (_FOLDER / f"{name}.sql").read_text("utf-8").strip()
        [needs] = re.findall(r"^-- Needs: ?(.*)", sql, re.M)
        summary = sql.splitlines()[0].removeprefix("-- ")
        by_name[name] = Question(
            name, summary, tuple(map(Fact, filter(None, needs.split(", ")))), sql
        )
    return by_name


def all_questions() -> dict[str, Question]:
    """Returns the questions, with `cuts`, which SQL cannot answer."""
    summary = "For each cycle of directories, the fewest includes whose removal breaks it."
    return questions() | {"cuts": Question("cuts", summary, (Fact.INCLUDES,), template="")}
