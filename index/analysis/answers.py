"""Runs a question: settles what its arguments mean, and says what the site does not show."""

import difflib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlite_utils import Database

from index.analysis.questions import Question, expand, questions
from index.errors import Error
from index.names import last_part, split_arguments, split_scope
from index.store.sites import Site

_MOST_CANDIDATES = 12
_FILES = "select coalesce(path, name) from files where site_id = :id"
_CLASSES = "select name from classes where site_id = :id"
_PLACES = f"{_FILES} union select coalesce(path, name) from directories where site_id = :id"


class Lookup(NamedTuple):
    noun: str
    part: str  # the shared SQL that matches a typed name
    every_name: str


_LOOKUPS = {
    "file": Lookup("file", "asked_file", _FILES),
    "class": Lookup("class", "asked_class", _CLASSES),
    "source": Lookup("file or directory", "asked_places", _PLACES),
    "target": Lookup("file or directory", "asked_places", _PLACES),
}
_DECLARED = f"{_CLASSES} union select name from members where site_id = :id"


class Answer(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    unpublished: list[str]  # what the question needs and the site lacks, in sentences
    partial: list[str]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def question_named(name: str) -> Question:
    wanted = name.strip().lower().replace("_", "-")
    if wanted not in questions():
        near = difflib.get_close_matches(wanted, questions(), 1)
        hint = f"did you mean {near[0]}?" if near else "`query DB` lists them"
        raise Error(f"there is no question '{name}'; {hint}")
    return questions()[wanted]


def ask(
    db: Database, site: Site, name: str, arguments: Sequence[str] = (), exclude: Sequence[str] = ()
) -> Answer:
    question = question_named(name)
    values = {"site": site["name"], "exclude": exclusions(exclude)}
    for parameter, typed in zip(question.arguments, arguments, strict=True):
        values[parameter] = typed.strip()
        if parameter == "name" and not typed.endswith("operator()"):
            values[parameter] = typed.strip().removesuffix("()")
        if parameter in _LOOKUPS:
            values[parameter] = find_one(db, site, parameter, typed)[1]
    cursor = db.execute(question.sql, values)
    columns = [column[0] for column in cursor.description]
    skipped = int(columns[0] == "asked")  # it tells several matches apart, and here there is one
    rows = [row[skipped:] for row in cursor]
    if question.name == "where" and not rows:
        raise Error(_unknown(db, site, "class or member", _DECLARED, values["name"]))
    unpublished, partial = caveats(db, site, question.needs)
    if question.name == "includes" and not rows:
        file = db.table("files").get(find_one(db, site, "file", values["file"])[0])
        unpublished += [f"{file['name']} has no page on this site."] * (file["origin"] != "site")
    if "collaborations" in question.needs and not unpublished:
        partial.append("Doxygen draws no link for a member in a container, such as std::vector<T>.")
    return Answer(columns[skipped:], rows, unpublished, partial)


def exclusions(globs: Sequence[str]) -> str:
    """A plain name leaves out a directory's contents too."""
    cleaned = [glob.strip().replace("\\", "/").removeprefix("./").rstrip("/") for glob in globs]
    patterns = [pattern for glob in cleaned if glob for pattern in (glob, f"{glob}/*")]
    return json.dumps(patterns) if patterns else ""


def caveats(db: Database, site: Site, needs: Sequence[str]) -> tuple[list[str], list[str]]:
    rows = db.execute("select fact, status, reason from coverage where site_id = ?", [site["id"]])
    needed = [row for row in rows if row[0] in needs]
    return (
        [f"This site does not publish {f}: {why}." for f, s, why in needed if s == "not published"],
        [f"This site shows {f} only in part: {why}." for f, s, why in needed if s == "partial"],
    )


def find_one(db: Database, site: Site, parameter: str, typed: str) -> tuple[int, str]:
    """The id of the one thing that was meant, and a name that means only it."""
    lookup, text = _LOOKUPS[parameter], typed.strip()
    if parameter == "class":
        text = text.removeprefix("::")
    else:
        text = text.replace("\\", "/").removeprefix("./")
    sql = expand(
        f"WITH $site, ${lookup.part} SELECT DISTINCT id, name, refid FROM asked ORDER BY name"
    )

    def matches(name: str) -> list[tuple[int, str, str]]:
        values = dict.fromkeys(_LOOKUPS, name) | {"site": site["name"]}
        return db.execute(sql, values).fetchall()

    found = matches(text)
    if not found and text.endswith(">"):  # a template with arguments, or an include in brackets
        plain = split_arguments(text)[0] if parameter == "class" else text.strip("<>")
        if found := matches(plain):
            text = plain
    if not found:
        raise Error(_unknown(db, site, lookup.noun, lookup.every_name, text))
    if len(found) > 1:
        names = [name for _, name, _ in found]
        shown = [
            name if names.count(name) == 1 else refid for _, name, refid in found[:_MOST_CANDIDATES]
        ]
        more = f", and {len(found) - len(shown)} more" if len(found) > len(shown) else ""
        raise Error(f"'{text}' is ambiguous; give one of: {', '.join(map(str, shown))}{more}")
    return found[0][0], text


def _unknown(db: Database, site: Site, noun: str, every_name: str, text: str) -> str:
    def short(name: str) -> str:
        return (last_part(name) if "file" in noun else split_scope(name)[1]).lower()

    by_short: dict[str, str] = {}
    for (name,) in db.execute(every_name, {"id": site["id"]}):
        by_short.setdefault(short(name), name)
    wanted = short(text.rstrip("/"))
    near = difflib.get_close_matches(wanted, by_short, 4, 0.7)
    near += sorted((name for name in by_short if wanted and wanted in name), key=len)[:3]
    hint = "try `search`" if by_short else "the site publishes none"
    if near:
        hint = f"did you mean {', '.join(by_short[name] for name in dict.fromkeys(near))}?"
    return f"this site shows no {noun} named '{text}'; {hint}"
