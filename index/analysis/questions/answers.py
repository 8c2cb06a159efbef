"""Runs a question: settles what its arguments mean, and says what the site does not show."""

import difflib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from ...domain.coverage import Fact
from ...domain.directories import OWN, TOP, DirectoryGraph, above_depth, top_files
from ...domain.errors import UnknownName, WrongUsage
from ...domain.globs import clean_glob, matcher
from ...domain.signatures.splitting import split_scope
from ...domain.source_code import SourceFile
from ...store.read import StoredSite
from ...text.terminal import count
from ..architecture.directories import DirectoryTables
from ..caveats import caveats
from ..model import Directory, Entity, File, Member, Site, lookup
from .answer import Answer
from .catalog import Question, all_questions
from .scope import DirectoryScope
from .search import search_answer

_LOOKUPS = {
    "file": (lookup.find_one, lookup.FILE),
    "class": (lookup.find_one, lookup.CLASS),
    "type": (lookup.find, lookup.TYPE),  # in C, a struct and its typedef share a name
    "source": (lookup.find, lookup.PLACE),  # several directories can have one path
    "target": (lookup.find, lookup.PLACE),
    "method": (lookup.find, lookup.METHOD),
    "name": (lookup.find_all, lookup.DECLARATION),
}
_TYPE_NAME = re.compile(r"(?:(?:struct|union|enum) +)?(?:\w+::)*(\w+)[ *&]*")
_TAGS = ("struct", "union")
_LOOKING_OUTWARD = ("includes", "why", "ancestors", "uses")


def question_named(name: str) -> Question:
    wanted = name.strip().lower().replace("_", "-")
    if wanted not in all_questions():
        similar = difflib.get_close_matches(wanted, all_questions(), 1)
        hint = f"did you mean {similar[0]}?" if similar else "`query DB` lists them"
        raise WrongUsage(f"there is no question '{name}'; {hint}")
    return all_questions()[wanted]


def ask_about_uses(site: StoredSite, name: str, paths: Sequence[Path]) -> Answer:
    """Lists the deprecated things that the source files at `paths` use, each with its `uses`."""
    from ..uses.deprecated import COLUMNS, used_deprecations

    if (question := question_named(name)).name != "deprecated":
        raise WrongUsage("--used-by goes with the question `deprecated`, and with `compat`")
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
    """Answers a question about a site. Each argument is a typed name, or an entity."""
    question = question_named(name)
    if len(arguments) != len(question.arguments):
        raise WrongUsage(f"write it as: {question.usage}")
    meaning = DirectoryScope.of(question.name, scope, depth)
    if question.name == "search":
        return search_answer([site], str(arguments[0]))
    if question.name == "usages" and (by_word := _usages_by_word(site, question, arguments[0])):
        return by_word
    answer = Answer([], [], *caveats(site.stored, question.needs), meaning.note)
    values = {"site": site.name, "exclude": exclusions(exclude)}
    asked: list[tuple[str, Entity]] = []
    at_top: list[tuple[str, str, int, str]] = []
    for parameter, given in zip(question.arguments, arguments, strict=True):
        if isinstance(given, Entity):
            asked.append((parameter, given))
        elif question.name == "why" and given.strip() in (TOP, "./") and top_files(site.stored):
            at_top.append((parameter, "directories", 0, TOP))
        elif parameter in _LOOKUPS:
            find, wanted = _LOOKUPS["type" if question.name == "usages" else parameter]
            entities, notes = find(site, given, wanted)
            asked += ((parameter, entity) for entity in entities)
            answer.partial.extend(notes)
        else:
            values[parameter] = given.strip()
    rows = [*at_top, *((role, e.table, e.id, e.name) for role, e in asked)]
    if question.name == "usages":
        rows += [(role, t.table, t.id, e.name) for role, e in asked for t in _other_names(e)]
    if rows:
        values["asked"] = json.dumps(rows)
    if question.template:
        answer = _run(site, question.sql_by_id(meaning.scope == OWN), values, answer)
        _add_notes(site, question, [entity for _, entity in asked], answer)
    if question.name == "usages" and not (answer.rows or answer.unpublished or site.stored.is_c):
        answer.partial.append("Private members may use it, as most sites do not show them.")
    if question.name == "why" and not any(isinstance(e, Directory) for _, e in asked):
        return answer._replace(scope_note=None)
    if not meaning.is_computed:
        return answer
    graph = DirectoryGraph(site.stored, above_depth(site.stored, depth), meaning.scope)
    tables = DirectoryTables(site.stored, graph, matcher(exclude))
    columns, computed = {
        "cycles": tables.cycles,
        "cuts": tables.cuts,
        "coupling": tables.coupling,
        "dependencies": tables.dependencies,
    }[question.name]()
    of_files = [row for row in answer.rows if question.name == "cycles" and row[0] == "file"]
    return answer._replace(
        columns=columns, rows=[] if answer.unpublished else of_files + computed, query=None
    )


def _other_names(type_: Entity) -> list[Entity]:
    """Finds the struct that a typedef names, or a struct's typedefs. They share their users."""
    site = type_.site
    if isinstance(type_, Member) and type_.kind == "typedef" and not type_.declared.args:
        keyword, _, name = (type_.declared.type or "").partition(" ")
        whole = f"{split_scope(type_.name)[0]}::{name}".removeprefix("::")
        return [*site.classes.where(name=whole, origin="site")] if keyword in _TAGS else []
    sql = """select id from members where +site_id = ? and kind = 'typedef' and type in (?, ?)"""
    spellings = (f"{keyword} {split_scope(type_.name)[1]}" for keyword in _TAGS)
    ids = site.stored.db.execute(sql, [site.id, *spellings]) if site.stored.is_c else ()
    return [m for m in site.members.among(id_ for (id_,) in ids) if type_ in _other_names(m)]


def _usages_by_word(site: Site, question: Question, given: str | Entity) -> Answer | None:
    """Answers `usages` by matching a word, for a type with no page, to which nothing links."""
    if isinstance(given, Entity) or not (typed := _TYPE_NAME.fullmatch(given.strip())):
        return None
    word, is_known = typed[1], False
    with suppress(UnknownName):
        types = lookup.find(site, given, lookup.TYPE).entities
        if not all(isinstance(entity, Member) and entity.row.from_listing for entity in types):
            return None
        word, is_known = split_scope(types[0].name)[1], True
    unpublished, partial = caveats(site.stored, [Fact.PARAMETERS])
    partial.append(
        f"{word} has no page, so these are the signatures that have that word in a type."
    )
    values = {"site": site.name, "asked": json.dumps([("class", "words", 0, word)])}
    answer = _run(site, question.sql_by_id(), values, Answer([], [], unpublished, partial))
    return answer if answer.rows or is_known else None


def _run(site: Site, sql: str, values: dict[str, str], answer: Answer) -> Answer:
    """Fills an answer with a query's rows, less the columns that would say nothing."""
    cursor = site.stored.db.execute(sql, values)
    columns, rows = [column[0] for column in cursor.description], cursor.fetchall()
    if columns[-1] == "_member":
        answer = answer._replace(members=[row[-1] for row in rows])
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    if columns[0] == "asked":  # it tells several matches apart, and here there is one
        columns, rows = columns[1:], [row[1:] for row in rows]
    if columns[-1] == "other_site" and not any(row[-1] for row in rows):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    return answer._replace(columns=columns, rows=rows, query=(sql, values))


def _add_notes(site: Site, question: Question, asked: list[Entity], answer: Answer) -> None:
    """Adds to an answer the caveats that only some questions have."""
    if question.name == "deprecated" and site.stored.coverage_of(Fact.SOURCES).is_shown:
        sql = "select 1 from sources where site_id = ? and text like '%deprecated%' limit 1"
        if site.stored.db.execute(sql, [site.id]).fetchall():
            answer.partial.append(
                "Its headers may mark more by an attribute; --used-by sees those."
            )
    has_members = not site.stored.coverage_of(Fact.MEMBERS).is_unknown
    if question.name == "where" and answer.rows and has_members:  # found, whatever else it lacks
        for note in chain(*caveats(site.stored, question.needs)):
            (answer.partial if note in answer.partial else answer.unpublished).remove(note)
    if question.name == "where" and any(row["file"] is None for row in answer.records()):
        answer.partial.append("Where no file is given, the site names several, or none.")
    if question.name == "usages" and all(isinstance(entity, Member) for entity in asked):
        answer.unpublished[:], answer.partial[:] = caveats(site.stored, [Fact.TYPEDEF_USES])
    if question.name == "includes" and isinstance(asked[0], File):
        answer.partial.extend(_untaken_includes(site.stored, asked[0]))
    if question.name in _LOOKING_OUTWARD and asked and not answer.rows:
        subject = asked[0]  # without a page, what it includes or derives from is unknown
        if subject.origin in ("external", "undocumented"):
            answer.unpublished.append(f"{subject.name} has no page on this site.")


def _untaken_includes(site: StoredSite, file: File) -> list[str]:
    """Names the includes that a header has only in branches which Doxygen did not take."""
    sql = "select text from sources where file_id = ?"
    texts = (text for (text,) in site.db.execute(sql, [file.id]))
    stored = {row.spelling for row in file.includes}
    names = sorted({i.spelling for text in texts for i in SourceFile(text).includes()} - stored)
    note = f"Its listing has {count(len(names), 'more include')}, under an #if: {', '.join(names)}."
    return [note] if names else []


def exclusions(globs: Sequence[str]) -> str:
    """Writes globs as the value of the SQL parameter `:exclude`."""
    return json.dumps(list(map(clean_glob, globs))) if globs else ""
