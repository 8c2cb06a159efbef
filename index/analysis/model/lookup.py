"""Finds the entities that a typed name means.

`Texture` also matches `sf::Texture`, and `util.h` also matches `net/util.h`. An exact match is
preferred, and then anything that is not a member. Letter case counts only if it tells two apart.
"""

import difflib
import heapq
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ...domain.coverage import Fact
from ...domain.errors import UnknownName, WrongUsage
from ...domain.names import last_part, plain, squeeze, tidy
from ...domain.signatures.splitting import split_scope, without_arguments
from ...domain.signatures.tokens import tokenize
from .classes import Class
from .entity import Entity
from .members import Member, in_source_order
from .site import Site

_MOST_CANDIDATES = 12
_LONGEST_NAME = 2000
_PATHS = ("files", "directories")
# For each table: its rows' name, and the id that Doxygen gave them.
_COLUMNS = {
    "classes": "name, iif(anchor is null, refid, null)",
    **dict.fromkeys(("concepts", "namespaces", "modules", "groups"), "name, refid"),
    "files": "coalesce(path, name), coalesce(refid, '<' || name || '>')",
    "guides": "title, refid",
    "directories": "coalesce(path, name), refid",
    "members": "qualified_name, null",
}


# Among matches of one sort, a table that is not here comes first.
_PREFERRED_IF_EXACT = {"groups": 1, "guides": 1, "directories": 1}
_PREFERRED_OTHERWISE = {"members": 1, "directories": 2}

Rank = tuple[int, ...]  # the least is the best
_BEST = (0, 0, 0, 0, 0)


class Wanted(NamedTuple):
    """Says which kinds of entity a name may mean."""

    noun: str
    tables: dict[str, str]  # each with a condition in SQL


_HAS_PAGE = {"classes": "origin = 'site'", "files": "origin != 'external'"}
ANYTHING = Wanted("class, member or page", dict.fromkeys(_COLUMNS, "1") | _HAS_PAGE)
DECLARATION = Wanted("class or member", {"classes": _HAS_PAGE["classes"], "members": "1"})
CLASS = Wanted("class", {"classes": "1"})
TYPE = Wanted("type", {"classes": "1", "members": "kind in ('typedef', 'enum')"})
FILE = Wanted("file", {"files": "1"})
DIRECTORY = Wanted("directory", {"directories": "1"})
PLACE = Wanted("file or directory", dict.fromkeys(_PATHS, "1"))
METHOD = Wanted(
    "method", {"members": "class_id and kind in ('function', 'slot', 'signal', 'property')"}
)


class Found(NamedTuple):
    """Holds the entities that a name means."""

    entities: list[Entity]
    notes: list[str]  # on a match that is not quite what was typed


def find(site: Site, typed: str, wanted: Wanted = ANYTHING) -> Found:
    """Finds the entities that share the one name that was meant, such as a function's overloads."""
    ranked, notes = _search(site, typed, wanted)
    best = min(rank for rank, _ in ranked)
    matches = [entity for rank, entity in ranked if rank == best]
    if wanted is METHOD:  # a bare name means the method that the others override
        members = {entity for entity in matches if isinstance(entity, Member)}
        roots = {member.name for member in members if members.isdisjoint(member.overrides)}
        matches = [entity for entity in matches if entity.name in roots] or matches
    return Found(_of_one_name(matches, typed), notes)


def find_one(site: Site, typed: str, wanted: Wanted) -> Found:
    """Finds exactly one entity, for a class or a file, of which two can have the same name."""
    match = find(site, typed, wanted)
    if len(match.entities) > 1:
        raise _ambiguous(typed, [entity.refid or entity.name for entity in match.entities])
    return match


def find_all(site: Site, typed: str, wanted: Wanted) -> Found:
    """Finds every match, however many names they have."""
    ranked, notes = _search(site, typed, wanted)
    return Found([entity for _, entity in ranked], notes)


def namesakes(site: Site, entity: Entity) -> list[Entity]:
    """Finds what a release has under the same whole name, whatever kind of thing that is there."""
    if entity.table == "files":
        path = f"/{entity.name}"
        files = site.files.where(name=last_part(entity.name), origin="site")
        return [f for f in files if path.endswith(f"/{f.name}") or f"/{f.name}".endswith(path)]
    last = entity.short_name if isinstance(entity, Member) else split_scope(entity.name)[1]
    members = in_source_order(site.members.where(name=last))
    candidates = [*site.classes.where(name=entity.name, origin="site"), *members]
    return [other for other in candidates if plain(other.name) == plain(entity.name)]


def _search(site: Site, typed: str, wanted: Wanted) -> tuple[list[tuple[Rank, Entity]], list[str]]:
    """Tries ever looser readings of a name, and returns the ranked matches of the first to fit."""
    text = tidy(typed).strip('"').replace("\\", "/").removeprefix("./")
    if not text or not text.isprintable() or len(text) > _LONGEST_NAME:
        raise WrongUsage(
            f"give the name of a {wanted.noun}, in at most {_LONGEST_NAME:,} printable characters"
        )
    if text.endswith("/") and "operator" not in text and "directories" in wanted.tables:
        wanted = DIRECTORY
    if wanted in (TYPE, CLASS):  # as C writes one
        text = re.sub(r"^(?:struct|union|enum) | ?[*&]+$", "", text) or text
    called = _without_call(text)
    template = without_arguments(called)
    wordings = dict.fromkeys(filter(None, [text, called, template]))
    for fold_case in (False, True):
        for wording in wordings:
            if ranked := list(_matches(site, wording, wanted, fold_case)):
                is_instance = wording == template and "<" in text and wanted in (CLASS, TYPE)
                note = f"This site shows no {text}, so this is for {template}."
                return ranked, [note] if is_instance else []
            if "members" in wanted.tables and (inherited := _inherited(site, wording, fold_case)):
                return [(_BEST, member) for member in inherited.entities], inherited.notes
    noun = wanted.noun.replace("class", "struct") if site.stored.is_c else wanted.noun
    members = site.stored.coverage_of(Fact.MEMBERS)
    if "members" in wanted.tables and members.is_unknown:
        raise UnknownName(f"nothing is known of '{text}': {members.reason}")
    raise UnknownName(f"{site.name} shows no {noun} named '{text}'; {_hint(site, text, wanted)}")


def _without_call(text: str) -> str:
    """Turns `f(int) const` and `f(` into `f`, but leaves `operator()`."""
    tokens = tokenize(text)
    calls = (
        n for n, token in tokens.outermost() if token == "(" and tokens.texts[n - 1] != "operator"
    )
    return text[: next((tokens.starts[number] for number in calls if number), None)].rstrip()


def _path(name: str, table: str, fold_case: bool) -> str:
    """Returns the name with a slash before each of its parts."""
    text = squeeze(name.lower() if fold_case else name)
    if table in _PATHS:
        return "/" + text.strip("<>").strip("/")
    return "/" + re.sub(r"::|[.#]", "/", text).lstrip("/")


def _matches(
    site: Site, text: str, wanted: Wanted, fold_case: bool
) -> Iterator[tuple[Rank, Entity]]:
    """Yields each entity whose name ends in the text, with its rank."""
    values = {"site": site.id, "short": split_scope(text)[1].rpartition("#")[2]}
    for table, condition in wanted.tables.items():
        if table == "members" and (fold_case or "operator" in text):
            condition += " and replace(name, ' ', '') = replace(:short, ' ', '') collate nocase"
        elif table == "members":
            condition += " and name = :short"
        sql = f"select id, {_COLUMNS[table]} from {table} where +site_id = :site and {condition}"
        typed = _path(text, table, fold_case)
        for row_id, name, refid in site.stored.db.execute(sql, values).fetchall():
            path = _path(name, table, fold_case)
            if refid == text or path.endswith(typed):
                entity = site.collection(table)[row_id]
                yield _BEST if refid == text else _rank(entity, path == typed), entity


def _rank(entity: Entity, is_exact: bool) -> Rank:
    is_outside = entity.table == "files" and entity.origin == "external"  # as <string.h> is
    preferred = _PREFERRED_IF_EXACT if is_exact else _PREFERRED_OTHERWISE
    is_listed = isinstance(entity, Member) and entity.row.from_listing
    return (
        is_outside,
        is_listed,
        not is_exact,
        preferred.get(entity.table, 0),
        entity.origin != "site",
    )


def _inherited(site: Site, text: str, fold_case: bool) -> Found | None:
    """Finds `Derived::method`, where only a base declares the method."""
    scope, name = split_scope(text)
    with_page = Wanted("", {"classes": _HAS_PAGE["classes"]})
    ranked = list(_matches(site, scope, with_page, fold_case)) if scope else []
    best = [entity for rank, entity in ranked if rank == min(rank for rank, _ in ranked)]
    owner = _of_one_name(best, scope)[0] if best else None
    if not isinstance(owner, Class):
        return None
    members = (member for _, members in owner.inherited.by_ancestor() for member in members)
    typed = _path(name, "members", fold_case)
    matches: list[Entity] = [
        m for m in members if _path(m.short_name, "members", fold_case) == typed
    ]
    return Found(matches, [f"{owner.name} inherits this."]) if matches else None


def _of_one_name(entities: list[Entity], typed: str) -> list[Entity]:
    """Drops the copies that `using` made, and raises if the rest have several names."""
    matches = set(entities)
    entities = [entity for entity in entities if entity.original not in matches]
    if len(names := {entity.name for entity in entities}) > 1:
        raise _ambiguous(typed, list(names))
    members = in_source_order(entity for entity in entities if isinstance(entity, Member))
    return [*(entity for entity in entities if not isinstance(entity, Member)), *members]


def _ambiguous(typed: str, names: list[str]) -> WrongUsage:
    examples = sorted(sorted(names, key=lambda name: (len(name), name))[:_MOST_CANDIDATES])
    more = f", and {len(names) - len(examples)} more" if len(names) > len(examples) else ""
    return WrongUsage(f"'{typed.strip()}' is ambiguous; give one of: {', '.join(examples)}{more}")


def _hint(site: Site, text: str, wanted: Wanted) -> str:
    """Suggests similar names, for the message that a name is unknown."""

    def likeness(name: str) -> float:
        return difflib.SequenceMatcher(None, text.lower(), name.lower()).ratio()

    by_last_part: dict[str, list[str]] = {}
    for table, condition in wanted.tables.items():
        columns = "name, null" if table == "members" else _COLUMNS[table]
        sql = f"select distinct {columns} from {table} where site_id = ? and {condition}"
        for name, _ in site.stored.db.execute(sql, [site.id]):
            last = last_part(name) if table in _PATHS else split_scope(name)[1]
            by_last_part.setdefault(last.lower(), []).append(name)
    is_path = "files" in wanted.tables and "::" not in text
    last = (last_part(text.rstrip("/")) if is_path else split_scope(text)[1]).lower()
    similar = difflib.get_close_matches(last, by_last_part, 4, 0.7)
    similar += sorted((name for name in by_last_part if last and last in name), key=len)[:3]
    if not similar:
        return "try the question `search`" if by_last_part else "the site publishes none"
    best = (heapq.nlargest(2, by_last_part[name], likeness) for name in dict.fromkeys(similar))
    return f"did you mean {', '.join(dict.fromkeys(chain.from_iterable(best)))}?"
