"""Runs a question: settles what its arguments mean, and says what the site does not show."""

import difflib
import heapq
import json
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from index.analysis.architecture.directories import OWN, Directories
from index.analysis.caveats import caveats
from index.analysis.questions.catalog import Question, all_questions, expand, questions
from index.analysis.questions.readings import Reading
from index.domain.coverage import Fact, Status
from index.domain.errors import Error
from index.domain.globs import clean_glob, matcher
from index.domain.names import last_part, split_arguments, split_scope, tidy
from index.store.read import StoredSite

_MOST_CANDIDATES = 12
_FILES = "select coalesce(path, name) from files where site_id = :id"
_CLASSES = "select name from classes where site_id = :id"
_METHODS = "select qualified_name from members where site_id = :id and class_id is not null"
_PLACES = f"{_FILES} union select coalesce(path, name) from directories where site_id = :id"


class Lookup(NamedTuple):
    noun: str
    part: str  # the shared SQL that matches a typed name
    every_name: str


_LOOKUPS = {
    "file": Lookup("file", "asked_file", _FILES),
    "class": Lookup("class", "asked_class", _CLASSES),
    "method": Lookup("method", "asked_method", _METHODS),
    "source": Lookup("file or directory", "asked_places", _PLACES),
    "target": Lookup("file or directory", "asked_places", _PLACES),
}
_LOOKING_OUTWARD = ("includes", "why", "ancestors", "uses")
_DECLARED = f"{_CLASSES} union select name from members where site_id = :id"


class Match(NamedTuple):
    id: int
    text: str  # what to pass to a question, to mean only this
    name: str


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    unpublished: list[str]  # what the question needs and the site lacks, in sentences
    partial: list[str]
    reading: str | None = None  # what a directory stands for in it

    @property
    def notes(self) -> list[str]:
        return [*self.unpublished, *self.partial, *filter(None, [self.reading])]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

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


def ask(
    site: StoredSite,
    name: str,
    arguments: Sequence[str] = (),
    exclude: Sequence[str] = (),
    scope: str | None = None,
    depth: int | None = None,
) -> Answer:
    question = question_named(name)
    if len(arguments) != len(question.arguments):
        raise Error(f"write it as: {question.usage}")
    reading = Reading.of(question.name, scope, depth)
    if question.name == "why" and reading.scope == OWN:
        question = questions("own-files")["why"]
    answer = Answer([], [], *caveats(site, question.needs), reading.said)
    if question.sql:
        answer = _run(site, question, arguments, exclude, answer)
    if question.name == "why" and not _names_a_directory(site, arguments):
        return answer._replace(reading=None)
    if not reading.is_computed:
        return answer
    directories = Directories(site, reading.scope, depth)
    columns, rows = getattr(directories, question.name)(matcher(exclude))
    of_files = [row for row in answer.rows if question.name == "cycles" and row[0] == "file"]
    return answer._replace(columns=columns, rows=[] if answer.unpublished else of_files + rows)


def _names_a_directory(site: StoredSite, places: Sequence[str]) -> bool:
    return any(find_one(site, "source", place).name.endswith("/") for place in places)


def _run(
    site: StoredSite,
    question: Question,
    arguments: Sequence[str],
    exclude: Sequence[str],
    answer: Answer,
) -> Answer:
    """Adds the rows to an answer that has only its caveats."""
    values = {"site": site.name, "exclude": exclusions(exclude)}
    for parameter, typed in zip(question.arguments, arguments, strict=True):
        values[parameter] = typed.strip()
        if parameter in _LOOKUPS:
            values[parameter] = meant = find_one(site, parameter, typed).text
            if meant != typed.strip():
                answer.partial.append(f"This site shows no {typed}, so this is for {meant}.")
    cursor = site.db.execute(question.sql, values)
    columns = [column[0] for column in cursor.description]
    rows = cursor.fetchall()
    if question.name == "where":
        rows = rows or _declarations_of_template(site, question, values)
        if any(row[columns.index("file")] is None for row in rows):
            answer.partial.append("Where no file is given, the site names several, or none.")
    elif question.name == "search" and site.coverage_of(Fact.DESCRIPTIONS).status == Status.UNKNOWN:
        answer.partial.extend(caveats(site, [Fact.DESCRIPTIONS])[0])
    if columns[0] == "asked":  # it tells several matches apart, and here there is one
        columns, rows = columns[1:], [row[1:] for row in rows]
    if columns[-1] == "other_site" and not any(row[-1] for row in rows):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    if not rows:
        answer.unpublished.extend(_unseen_subject(site, question, values))
    return answer._replace(columns=columns, rows=rows)


def _declarations_of_template(
    site: StoredSite, question: Question, values: dict[str, str]
) -> list[Any]:
    template = {"name": split_arguments(values["name"])[0]}
    if rows := site.db.execute(question.sql, values | template).fetchall():
        return rows
    raise Error(unknown_name(site, "class or member", _DECLARED, values["name"]))


def _unseen_subject(site: StoredSite, question: Question, values: dict[str, str]) -> list[str]:
    """Says so if the subject has no page, without which its outward edges are unknown."""
    if question.name not in _LOOKING_OUTWARD:
        return []
    parameter = question.arguments[0]
    table = "classes" if parameter == "class" else "files"
    row_id, _, name = find_one(site, parameter, values[parameter])
    sql = f"select 1 from {table} where id = ? and origin in ('external', 'undocumented')"
    is_unseen = not name.endswith("/") and site.db.execute(sql, [row_id]).fetchone()
    return [f"{name} has no page on this site."] if is_unseen else []


def exclusions(globs: Sequence[str]) -> str:
    return json.dumps(list(map(clean_glob, globs))) if globs else ""


def find_one(site: StoredSite, parameter: str, typed: str) -> Match:
    """The one thing that was meant."""
    lookup, text = _LOOKUPS[parameter], typed.strip()
    select = "SELECT DISTINCT id, name, refid FROM asked ORDER BY name"
    sql = expand(f"WITH RECURSIVE $site, ${lookup.part} {select}")

    def matches(name: str) -> list[tuple[int, str, str]]:
        values = dict.fromkeys(_LOOKUPS, name) | {"site": site.name}
        return site.db.execute(sql, values).fetchall()

    found = matches(text)
    if not found and parameter == "class" and (found := matches(split_arguments(text)[0])):
        text = split_arguments(text)[0]
    if not found:
        raise Error(unknown_name(site, lookup.noun, lookup.every_name, text))
    if len(found) > 1:
        names = [name for _, name, _ in found]
        shown = [
            name if names.count(name) == 1 else refid for _, name, refid in found[:_MOST_CANDIDATES]
        ]
        more = f", and {len(found) - len(shown)} more" if len(found) > len(shown) else ""
        raise Error(f"'{text}' is ambiguous; give one of: {', '.join(map(str, shown))}{more}")
    return Match(id=found[0][0], text=text, name=found[0][1])


def unknown_name(site: StoredSite, noun: str, every_name: str, text: str) -> str:
    def short(name: str) -> str:
        return (last_part(name) if "file" in noun else split_scope(name)[1]).lower()

    def likeness(name: str) -> float:
        return difflib.SequenceMatcher(None, text.lower(), name.lower()).ratio()

    by_short: dict[str, list[str]] = {}
    for (name,) in site.db.execute(every_name, {"id": site.id}):
        by_short.setdefault(short(name), []).append(name)
    wanted = short(text.replace("\\", "/").rstrip("/"))
    near = difflib.get_close_matches(wanted, by_short, 4, 0.7)
    near += sorted((name for name in by_short if wanted and wanted in name), key=len)[:3]
    hint = "try `search`" if by_short else "the site publishes none"
    if near:
        best = (heapq.nlargest(2, by_short[name], likeness) for name in dict.fromkeys(near))
        hint = f"did you mean {', '.join(chain.from_iterable(best))}?"
    return f"this site shows no {noun} named '{text}'; {hint}"
