"""Keeps what the last crawl knew of a document that the site still links to, but cannot give.

A page that is missing for a minute would otherwise take its members away, and users' notes too.
"""

from typing import Any

from msgspec.structs import replace

from ..domain.coverage import LOSSES, Problem, Status
from ..domain.errors import Error
from ..domain.facts import Kind
from ..domain.metrics import add_metrics, recount_published
from ..domain.model import ProblemRow
from ..domain.names import file_refid, stem_of
from ..domain.registry import Model
from ..resolve.corpus import Corpus
from ..store.identity import moved_pages
from ..store.read import StoredSite
from ..store.tables import COMPUTED, TABLES, Table

# Tables whose rows have a page, and the column that names it.
_PAGE_COLUMNS = {
    **dict.fromkeys("directories files namespaces classes groups guides".split(), "refid"),
    **dict.fromkeys(("concepts", "modules"), "refid"),
    "members": "page",
}
# For each table of edges, the column of the thing that an edge starts at.
_MENTIONED = {"_links": ("target_id",), "type_uses": ("class_id", "type_id")}
_EDGE_SOURCES = {
    "inheritance": "derived_id",
    "collaborations": "owner_id",
    "includes": "file_id",
    "directory_edges": "source_id",
    "calls": "caller_id",
    "sources": "file_id",
}
_INDEXES = {
    Kind.CLASS: ["annotated"],
    Kind.FILE: ["files"],
    Kind.LISTING: ["files"],
    Kind.NAMESPACE: ["namespaces"],
    Kind.GROUP: ["topics", "modules"],
}
_CARRIED = {table.name: table for table in TABLES if table.name not in COMPUTED}

Key = tuple[str, Any]  # a table's name, and a row's key


def lost_documents(old: StoredSite, model: Model) -> list[ProblemRow]:
    """Lists the problems with documents that the last crawl did read."""
    unread = {row.path for row in old.problems.values() if row.kind == Problem.UNREADABLE}
    had = {row.path for row in old.artifacts.values()} - unread
    return [row for row in model.problems.values() if row.kind in LOSSES and row.path in had]


def delisted_pages(corpus: Corpus) -> set[str]:
    """Finds the missing pages that their index no longer lists, so were taken away on purpose."""
    entries = (entry for index in corpus.indexes.values() for entry in index.entries)
    indexed = {file_refid(entry.link.page or "") for entry in entries}
    return {
        failure.path
        for failure in corpus.failures
        if failure.problem == Problem.DEAD_LINK
        and any(name in corpus.indexes for name in _INDEXES.get(failure.kind, ()))
        and file_refid(stem_of(failure.path)) not in indexed
    }


def carry_over(old: StoredSite, model: Model, delisted: set[str]) -> None:
    if not (lost := [row for row in lost_documents(old, model) if row.path not in delisted]):
        return
    if moved_pages(old, model):
        raise Error(
            f"{lost[0].path} cannot be read ({lost[0].message}) and other pages have new names, so "
            "the crawl in the database was kept; try again later, or replace it with --force"
        )
    _Carrier(old.as_model(), model).carry({problem.path for problem in lost})
    model.problems = {key: row for key, row in model.problems.items() if row not in lost}
    for problem in lost:
        message = f"{problem.message}; what the last crawl read in it was kept"
        model.report(problem.path, Problem.STALE_COPY, message)
    for row in old.coverage.values():
        if row.is_shown and row.fact in model.coverage and not model.coverage[row.fact].is_shown:
            reason = "only an earlier crawl showed any"
            model.coverage[row.fact] = replace(row, status=Status.PARTIAL.value, reason=reason)
    model.site = replace(model.site, complete=False)
    recount_published(model)
    add_metrics(model)


def _by_key(table: Table, model: Model) -> dict[Any, Any]:
    """Returns the model's own rows, or for details a copy that has their identities for keys."""
    rows = getattr(model, table.attribute)
    if isinstance(rows, dict):
        return rows
    return {tuple(getattr(row, name) for name in table.identity): row for row in rows}


class _Carrier:
    def __init__(self, old: Model, new: Model) -> None:
        self._model = new
        self._old = {name: _by_key(table, old) for name, table in _CARRIED.items()}
        self._new = {name: _by_key(table, new) for name, table in _CARRIED.items()}
        self._carried: set[Key] = set()

    def carry(self, paths: set[str]) -> None:
        self._carried = {("artifacts", path) for path in paths}
        pages = {stem_of(path) for path in paths}
        for name, column in _PAGE_COLUMNS.items():
            rows = self._old[name].items()
            self._carried |= {(name, key) for key, row in rows if getattr(row, column) in pages}
        files = self._old["files"].items()
        self._carried |= {
            ("files", k) for k, f in files if not f.has_page and f"{f.refid}_source" in pages
        }
        self._carry_members()
        # In the order of the tables, since a row's details come after it.
        for table in (table for table in _CARRIED.values() if table.name not in _PAGE_COLUMNS):
            for key, row in self._old[table.name].items():
                if not self._carried.isdisjoint(self._sources(table, key, row)):
                    self._carried.add((table.name, key))
        self._drop_stand_ins()
        self._keep_class_heads()
        for key, row in self._new["members"].items():  # only its listing may have placed it
            was = self._old["members"].get(key)
            if was and not row.file_id and f"{was.file_id}_source" in pages:
                self._new["members"][key] = replace(row, file_id=was.file_id)
        for key, row in self._new["includes"].items():
            if f"{row.file_id}_source" in pages and (was := self._old["includes"].get(key)):
                self._new["includes"][key] = replace(row, line=was.line)
        for name, old in self._old.items():
            self._new[name] |= {key: old[key] for key in old if (name, key) in self._carried}
        for table in _CARRIED.values():
            for key in list(self._new[table.name]):
                self._mend(table, key)
        for name, table in _CARRIED.items():
            if isinstance(details := getattr(self._model, table.attribute), list):
                details[:] = self._new[name].values()
        used = {subject.text_id for subject in self._model.subjects.values()}
        self._model.texts = {key: text for key, text in self._model.texts.items() if key in used}

    def _carry_members(self) -> None:
        """Carries the members that another page documents, but a lost one lists."""
        members = self._old["members"]
        files = {key for name, key in self._carried if name == "files"}
        keys = {row.member_id for row in self._old["member_files"].values() if row.file_id in files}
        keys |= {key for key, row in members.items() if row.owner in self._carried}
        self._carried |= {("members", key) for key in keys}
        copies = (k for k, row in members.items() if ("members", row.original_id) in self._carried)
        self._carried |= {("members", key) for key in copies}

    def _keep_class_heads(self) -> None:
        """Keeps what a lost listing said of base classes."""
        lines = (
            self._old["_source_lines"][k] for name, k in self._carried if name == "_source_lines"
        )
        classes = {row.class_id for row in lines} & self._new["classes"].keys()
        for key, edge in self._new["inheritance"].items():
            if edge.derived_id in classes and (was := self._old["inheritance"].get(key)):
                self._new["inheritance"][key] = replace(was, artifact_id=edge.artifact_id)
                class_, old = (side["classes"][edge.derived_id] for side in (self._new, self._old))
                self._new["classes"][edge.derived_id] = replace(class_, signature=old.signature)

    def _drop_stand_ins(self) -> None:
        """Drops the rows that other pages made for what a lost one showed better."""
        members = (self._old["members"][key] for name, key in self._carried if name == "members")
        names = {row.qualified_name for row in members}
        for name in ("members", *_EDGE_SOURCES):
            for key in self._new[name].keys() - self._old[name].keys():
                row = self._new[name][key]
                named = {
                    column: (table, id_) for column, table, id_ in _CARRIED[name].references(row)
                }
                if (
                    row.qualified_name in names
                    if name == "members"
                    else named[_EDGE_SOURCES[name]] in self._carried
                ):
                    del self._new[name][key]

    def _mend(self, table: Table, key: Any) -> None:
        """Restores the target of each dangling reference, or clears it, or drops the row."""
        rows = self._new[table.name]
        for column, name, target in table.references(rows[key]):
            if target in self._new[name]:
                continue
            was = self._old[name].get(target)
            if (
                name in ("artifacts", "namespaces", "_texts")
                or getattr(was, "origin", "site") != "site"
            ):
                self._new[name][target] = was
                self._mend(_CARRIED[name], target)
            elif table.name in _PAGE_COLUMNS or (table.name, column) == ("_links", "target_id"):
                rows[key] = replace(rows[key], **{column: None})
            else:
                del rows[key]
                return

    def _sources(self, table: Table, key: Any, row: Any) -> set[Key]:
        """Returns the rows that, if carried, bring this one with them."""
        named = {column: (name, target) for column, name, target in table.references(row)}
        if document := named.pop("artifact_id", None):
            # A lost page's graphs were not asked for, so their edges go with what they start at.
            is_unread = (
                table.name in _EDGE_SOURCES and row.artifact_id not in self._new["artifacts"]
            )
            return {document, named[_EDGE_SOURCES[table.name]]} if is_unread else {document}
        if key in self._new[table.name] and table.name not in ("_subject_rows", "_links"):
            return set()
        if key not in self._new[table.name]:  # what merely mentions a thing is not kept for it
            for column in _MENTIONED.get(table.name, ()):
                named.pop(column, None)
        return set(named.values())
