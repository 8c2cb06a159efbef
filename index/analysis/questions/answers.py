"""Runs a question: settles what its arguments mean, and says what the site does not show."""

import difflib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from doxygen_to_sqlite.analysis.architecture.directories import OWN, Directories
from doxygen_to_sqlite.analysis.caveats import caveats
from doxygen_to_sqlite.analysis.model import Directory, Entity, Site, lookup
from doxygen_to_sqlite.analysis.questions.catalog import Question, all_questions
from doxygen_to_sqlite.analysis.questions.scope import DirectoryScope
from doxygen_to_sqlite.domain.coverage import Fact, Status
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.globs import clean_glob, matcher
from doxygen_to_sqlite.domain.names import tidy
from doxygen_to_sqlite.store.read import StoredSite

_LOOKUPS = {
    "file": (lookup.find_one, lookup.FILE),
    "class": (lookup.find_one, lookup.CLASS),
    "source": (lookup.find_one, lookup.PLACE),
    "target": (lookup.find_one, lookup.PLACE),
    "method": (lookup.find, lookup.METHOD),
    "name": (lookup.find_all, lookup.DECLARATION),
}
_LOOKING_OUTWARD = ("includes", "why", "ancestors", "uses")


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    unpublished: list[str]  # what the question needs and the site lacks, in sentences
    partial: list[str]
    scope_note: str | None = None  # what a directory stands for in it
    query: tuple[str, dict[str, str]] | None = None  # the SQL behind the rows, and its values
    choice_notes: tuple[str, ...] = ()  # on the site that was chosen for the user

    @property
    def notes(self) -> list[str]:
        scope = filter(None, [self.scope_note])
        return [*self.choice_notes, *self.unpublished, *self.partial, *scope]

    def records(self) -> list[dict[str, Any]]:
        rows = msgspec.to_builtins(self.rows) if "uses" in self.columns else self.rows
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    @property
    def when_empty(self) -> str:
        return "Unknown." if self.unpublished else "None found." if self.partial else "None."

    def for_people(self) -> tuple[list[str], list[list[Any]]]:
        """The columns and the rows, with each text on one line."""
        texts = [name in ("deprecated", "signature") for name in self.columns]
        return self.columns, [
            [tidy(v) if is_text and v else v for is_text, v in zip(texts, row, strict=True)]
            for row in self.rows
        ]


def question_named(name: str) -> Question:
    wanted = name.strip().lower().replace("_", "-")
    if wanted not in all_questions():
        near = difflib.get_close_matches(wanted, all_questions(), 1)
        hint = f"did you mean {near[0]}?" if near else "`query DB` lists them"
        raise Error(f"there is no question '{name}'; {hint}")
    return all_questions()[wanted]


def ask_about_uses(site: StoredSite, name: str, paths: Sequence[Path]) -> Answer:
    """Only the deprecated things that the source files at `paths` use, each with its `uses`."""
    from doxygen_to_sqlite.analysis.uses.deprecated import COLUMNS, used_deprecations

    if (question := question_named(name)).name != "deprecated":
        raise Error("--used-by goes with the question `deprecated`, and with `compat`")
    rows = used_deprecations(site, paths)
    unpublished, partial = caveats(site, question.needs)
    return Answer(COLUMNS, rows, [] if rows else unpublished, partial)


def ask(
    site: Site,
    name: str,
    arguments: Sequence[str | Entity] = (),
    exclude: Sequence[str] = (),
    scope: str | None = None,
    depth: int | None = None,
) -> Answer:
    question = question_named(name)
    if len(arguments) != len(question.arguments):
        raise Error(f"write it as: {question.usage}")
    meaning = DirectoryScope.of(question.name, scope, depth)
    answer = Answer([], [], *caveats(site.stored, question.needs), meaning.note)
    values = {"site": site.name, "exclude": exclusions(exclude)}
    asked: list[tuple[str, Entity]] = []
    for parameter, given in zip(question.arguments, arguments, strict=True):
        if isinstance(given, Entity):
            asked.append((parameter, given))
        elif parameter in _LOOKUPS:
            find, wanted = _LOOKUPS[parameter]
            entities, notes = find(site, given, wanted)
            asked += ((parameter, entity) for entity in entities)
            answer.partial.extend(notes)
        else:
            values[parameter] = given.strip()
    if asked:
        values["asked"] = json.dumps([(role, e.table, e.id, e.name) for role, e in asked])
    if question.template:
        answer = _run(site, question.sql_by_id(meaning.scope == OWN), values, answer)
        _add_notes(site, question, [entity for _, entity in asked], answer)
    if question.name == "why" and not any(isinstance(e, Directory) for _, e in asked):
        return answer._replace(scope_note=None)
    if not meaning.is_computed:
        return answer
    directories = Directories(site.stored, meaning.scope, depth)
    columns, rows = getattr(directories, question.name)(matcher(exclude))
    of_files = [row for row in answer.rows if question.name == "cycles" and row[0] == "file"]
    rows = [] if answer.unpublished else of_files + rows
    return answer._replace(columns=columns, rows=rows, query=None)


def _run(site: Site, sql: str, values: dict[str, str], answer: Answer) -> Answer:
    cursor = site.stored.db.execute(sql, values)
    columns, rows = [column[0] for column in cursor.description], cursor.fetchall()
    if columns[0] == "asked":  # it tells several matches apart, and here there is one
        columns, rows = columns[1:], [row[1:] for row in rows]
    if columns[-1] == "other_site" and not any(row[-1] for row in rows):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    return answer._replace(columns=columns, rows=rows, query=(sql, values))


def _add_notes(site: Site, question: Question, asked: list[Entity], answer: Answer) -> None:
    if question.name == "where" and any(row["file"] is None for row in answer.records()):
        answer.partial.append("Where no file is given, the site names several, or none.")
    if question.name == "search":
        is_unread = site.stored.coverage_of(Fact.DESCRIPTIONS).status == Status.UNKNOWN
        answer.partial.extend(caveats(site.stored, [Fact.DESCRIPTIONS])[0] if is_unread else [])
    if question.name in _LOOKING_OUTWARD and not answer.rows:
        subject = asked[0]  # without a page, what it includes or derives from is unknown
        if subject.origin in ("external", "undocumented"):
            answer.unpublished.append(f"{subject.name} has no page on this site.")


def exclusions(globs: Sequence[str]) -> str:
    return json.dumps(list(map(clean_glob, globs))) if globs else ""
