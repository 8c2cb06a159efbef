"""Settles what a typed name means."""

import re

from index.analysis.manual.inherited import inherited_by
from index.analysis.manual.things import Thing, in_source_order, things
from index.analysis.questions.answers import unknown_name
from index.domain.errors import Error
from index.domain.names import split_arguments, split_scope, squeeze
from index.store.read import StoredSite

_MOST_CANDIDATES = 12
_NAMED = {
    "classes": "select id, name, iif(anchor is null, refid, null) from classes"
    " where site_id = :id and origin = 'site'",
    "concepts": "select id, name, refid from concepts where site_id = :id",
    "namespaces": "select id, name, refid from namespaces where site_id = :id",
    "files": "select id, coalesce(path, name), refid from files"
    " where site_id = :id and origin != 'external'",
    "modules": "select id, name, refid from modules where site_id = :id",
    "groups": "select id, name, refid from groups where site_id = :id",
    "guides": "select id, title, refid from guides where site_id = :id",
    "directories": "select id, coalesce(path, name), refid from directories where site_id = :id",
}
_EVERY_NAME = " union ".join(
    f"select name from {table} where site_id = :id"
    for table in ("classes", "members", "files", "namespaces", "groups", "concepts")
)
_CALL = re.compile(r"(?<!operator)\([^()]*\)?( ?const)?$")


def find(site: StoredSite, typed: str) -> tuple[list[Thing], list[str]]:
    """The things that share the name that was meant, and remarks on the choice."""
    text = typed.strip().replace("\\", "/").removeprefix("./").rstrip("/") or typed.strip()
    wordings = dict.fromkeys([text, _CALL.sub("", text), split_arguments(text)[0]])
    for fold_case in (False, True):
        for wording in filter(None, wordings):
            if found := _named(site, wording, fold_case):
                return _one_name(found, text), []
            if found := _inherited(site, wording):
                return found, [f"{split_scope(wording)[0]} inherits this."]
    raise Error(unknown_name(site, "class, member or page", _EVERY_NAME, text))


def _path(name: str, table: str, fold_case: bool) -> str:
    text = squeeze(name.lower() if fold_case else name)
    if table not in ("files", "directories"):
        text = text.replace("::", "/").replace(".", "/").replace("#", "/")
    return "/" + text.lstrip("/")


def _named(site: StoredSite, text: str, fold_case: bool) -> list[Thing]:
    """The best matches: a whole name before its end, and a member after anything else."""
    ranked: list[tuple[int, str, int]] = []
    for table, sql in {**_NAMED, "members": _members_sql(text, fold_case)}.items():
        wanted = _path(text, table, fold_case)
        values = {"id": site.id, "short": re.split(r"#", split_scope(text)[1])[-1]}
        for row_id, name, refid in site.db.execute(sql, values):
            path = _path(name, table, fold_case)
            if path == wanted or refid == text:
                ranked.append((int(table in ("groups", "guides", "directories")), table, row_id))
            elif path.endswith(wanted):
                ranked.append(({"members": 3, "directories": 4}.get(table, 2), table, row_id))
    best = min(ranked, default=(0,))[0]
    return [t for rank, table, id_ in ranked if rank == best for t in things(site, table, id=id_)]


def _members_sql(text: str, fold_case: bool) -> str:
    test = "name = :short"
    if fold_case or "operator" in text:
        test = "replace(name, ' ', '') = replace(:short, ' ', '') collate nocase"
    return f"select id, qualified_name, null from members where +site_id = :id and {test}"


def _inherited(site: StoredSite, text: str) -> list[Thing]:
    scope, name = split_scope(text)
    owners = [t for t in _named(site, scope, False) if t.table == "classes"] if scope else []
    if not owners:
        return []
    families = inherited_by(_one_name(owners, scope)[0])
    return [m for _, members in families for m in members if squeeze(m.row.name) == squeeze(name)]


def _one_name(found: list[Thing], text: str) -> list[Thing]:
    found = [thing for thing in found if not _is_copy(thing, found)]
    names = list(dict.fromkeys(thing.name for thing in found))
    if len(names) > 1:
        shown = sorted(names, key=lambda name: (len(name), name))[:_MOST_CANDIDATES]
        more = f", and {len(names) - len(shown)} more" if len(names) > len(shown) else ""
        raise Error(f"'{text}' is ambiguous; give one of: {', '.join(shown)}{more}")
    members = [thing for thing in found if thing.table == "members"]
    return [thing for thing in found if thing.table != "members"] + in_source_order(members)


def _is_copy(thing: Thing, found: list[Thing]) -> bool:
    """Whether `using` made it of another of the matches."""
    original = (thing.table, getattr(thing.row, "original_id", None))
    return any((other.table, other.id) == original for other in found)
