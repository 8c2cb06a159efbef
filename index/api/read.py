"""Offers a database and its sites, which answer in plain records."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from ..analysis import model
from ..analysis.caveats import caveats
from ..analysis.history import history
from ..analysis.manual.pages import manual_of
from ..analysis.questions.answers import ask, ask_about_uses
from ..analysis.upgrade import compat
from ..domain.errors import Error
from ..export.graphs import to_networkx
from ..store.database import check_can_read, open_read_only, reading
from ..store.graphs import GRAPH_QUERIES, read_graph
from ..store.read import StoredSite
from ..store.releases import choose_newest
from ..store.schema import with_utils
from ..store.sites import all_sites, choose_two_sites
from ..text.manual import as_record
from .fill import AnyPath

if TYPE_CHECKING:
    import networkx
    import sqlite_utils


class UnknownWarning(UserWarning):
    """Warns that an answer is empty because the site does not show what it needs."""


class Records(list[dict[str, Any]]):
    """Holds rows, with what the command would say beside them."""

    def __init__(
        self, rows: Iterable[dict[str, Any]], notes: Sequence[str], is_known: bool
    ) -> None:
        super().__init__(rows)
        self.notes, self.is_known = list(notes), is_known


class Site:
    """Answers questions about a site. Each call reads the file afresh, so nothing needs closing."""

    def __init__(self, path: Path, stored: StoredSite) -> None:
        self._path, self._id = path, stored.id
        self.name: str = stored.name
        self.url: str | None = stored.about.url
        self.project: str | None = stored.about.project
        self.version: str | None = stored.about.version

    def __repr__(self) -> str:
        return f"<Site {self.name!r}>"

    @contextmanager
    def _stored(self) -> Iterator[StoredSite]:
        with reading(self._path) as db:
            sites = [site for site in all_sites(db) if site.id == self._id]
            if not sites:
                raise Error(f"the site '{self.name}' is no longer in {self._path}; crawl it again")
            yield sites[0]

    def show(self, name: str) -> dict[str, Any]:
        """Returns what `show --format json` gives."""
        with self._stored() as site:
            return as_record(manual_of(model.Site(site), name))

    def search(self, text: str) -> Records:
        return self.ask("search", text)

    def ask(
        self,
        question: str,
        *arguments: str,
        exclude: Iterable[str] = (),
        scope: Literal["own", "subtree"] | None = None,
        depth: int | None = None,
        used_by: Iterable[AnyPath] | AnyPath = (),
    ) -> Records:
        """Returns what `query --json` gives."""
        globs = [exclude] if isinstance(exclude, str) else list(exclude)
        with self._stored() as site:
            if paths := _paths(used_by):
                answer = ask_about_uses(site, question, paths)
            else:
                answer = ask(model.Site(site), question, arguments, globs, scope, depth)
        is_known = bool(answer.rows or not answer.unpublished)
        if not is_known:
            warnings.warn(" ".join(answer.unpublished), UnknownWarning, stacklevel=2)
        return Records(answer.records(), answer.notes, is_known)

    def completeness(self) -> list[dict[str, str]]:
        with self._stored() as site:
            rows = site.coverage.values()
        return [{"fact": r.fact, "status": r.status, "reason": r.reason} for r in rows]

    def graph(
        self, kind: Literal["includes", "inheritance", "has-a", "directories"] = "includes"
    ) -> "networkx.DiGraph[str]":
        """Returns a graph whose nodes are names. Its `graph["notes"]` says what is not shown."""
        if kind not in GRAPH_QUERIES:
            raise Error(f"there is no graph '{kind}'; there are: {', '.join(GRAPH_QUERIES)}")
        with self._stored() as site:
            graph = to_networkx(read_graph(site, kind))
            unpublished, partial = caveats(site, [GRAPH_QUERIES[kind].fact])
        if unpublished:
            warnings.warn(" ".join(unpublished), UnknownWarning, stacklevel=2)
        graph.graph["notes"] = unpublished + partial
        return graph


class Database:
    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path).expanduser().absolute()
        check_can_read(self.path)

    def __repr__(self) -> str:
        return f"<Database {str(self.path)!r}>"

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *_: object) -> None:
        """Does nothing, as nothing is open. Users expect `with open(…)` to work."""

    @property
    def sites(self) -> list[Site]:
        with reading(self.path) as db:
            return [Site(self.path, site) for site in all_sites(db)]

    def site(self, name: str | None = None) -> Site:
        """Finds a site by its name or a part of it, or else the only project's newest release."""
        with reading(self.path) as db:
            return Site(self.path, choose_newest(db, name).sites[0])

    def sqlite(self) -> "sqlite_utils.Database":
        """Returns a read-only connection, for your own SQL. Close it when you are done."""
        return with_utils(open_read_only(self.path))

    def compat(
        self,
        old: str,
        new: str,
        *,
        exclude: Iterable[str] = (),
        used_by: Iterable[AnyPath] | AnyPath = (),
        allow_incomplete: bool = False,
    ) -> dict[str, Any]:
        """Returns what `compat --format json` gives."""
        globs = [exclude] if isinstance(exclude, str) else list(exclude)
        with reading(self.path) as db:
            sites = choose_two_sites(db, old, new)
            for site in sites:
                if not (site.about.complete or allow_incomplete):
                    raise Error(
                        f"the crawl of {site.name} is incomplete; crawl it again, or pass "
                        "allow_incomplete=True"
                    )
            return _as_json(compat(*sites, globs, _paths(used_by)))

    def history(self, name: str | None = None, *, project: str | None = None) -> dict[str, Any]:
        """Returns what `history --format json` gives."""
        with reading(self.path) as db:
            return _as_json(history(db, name, project))


def _paths(given: Iterable[AnyPath] | AnyPath) -> list[Path]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(path).expanduser() for path in paths]


def _as_json(record: msgspec.Struct) -> dict[str, Any]:
    """Returns a record as JSON would give it, with lists in place of tuples."""
    return dict(msgspec.json.decode(msgspec.json.encode(record)))


def open(database: AnyPath) -> Database:
    return Database(database)
