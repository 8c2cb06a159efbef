"""Gives every page builder one site of one database, with its addresses and its lists."""

import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from ..analysis.caveats import caveats
from ..analysis.model import Entity, Site
from ..analysis.questions.answer import Answer
from ..analysis.questions.answers import ask
from ..domain.coverage import Fact
from ..domain.versions import is_placeholder
from ..store.read import StoredSite
from ..store.sites import all_sites, choose_site, site_with_whole_name
from ..text.markdown import as_plain_text

Row = dict[str, Any]

_NAMES = {
    "class": "select name, id, origin = 'site' from classes",
    "file": "select coalesce(path, name), id, origin != 'external' from files",
    "directory": "select coalesce(path, name), id, 1 from directories",
}
# Which kind of page a column's values lead to.
_LINKED_COLUMNS = {
    **dict.fromkeys(("class", "base", "instance"), "class"),
    **dict.fromkeys(("file", "included", "includes", "header"), "file"),
    **dict.fromkeys(("directory", "source", "target"), "directory"),
}
# The page of each table's rows.
PAGES = {
    "classes": "class",
    "directories": "directory",
    **{f"{k}s": k for k in "site file member namespace group guide concept module".split()},
}
UNKNOWN_IF_NULL = """file protection directory fan_in fan_out layer includes_in_all
    included_by_in_all""".split()
_NAMING_A_MEMBER = ("member", "method", "name")
_ROWS_SHOWN = 50


class NotFound(Exception):
    pass


@dataclass(frozen=True)
class Addresses:
    root: str  # of the plugin
    pages: str  # of this database's pages
    tables: str  # Datasette's page for this database
    query: str  # where Datasette runs SQL
    json_shape: str = "objects"  # in which this Datasette gives rows, unless it is told another


@dataclass
class Cell:
    value: Any
    href: str | None = None
    parts: list["Cell"] = field(default_factory=list)  # of a value that is a list of names


@dataclass
class ResultTable:
    slug: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    total: int
    all_href: str
    sql_href: str | None = None
    notes: list[str] = field(default_factory=list)
    is_known: bool = True

    def mark_unknown_if_empty(self, why: str = "It has no page on this site.") -> None:
        if not self.rows:
            self.is_known, self.notes, self.sql_href = False, [why], None


def is_number(text: str) -> bool:
    """Tells whether the text is a number that fits SQLite's integers."""
    return text.isdecimal() and len(text) < 16


def slug_of(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def web_link(url: str | None) -> str | None:
    return url if url and url.lower().startswith(("http://", "https://")) else None


class View:
    site: StoredSite  # these three are set on entering
    model: Site
    other_sites: list[StoredSite]

    def __init__(
        self,
        connection: sqlite3.Connection,
        addresses: Addresses,
        arguments: Mapping[str, list[str]],
    ) -> None:
        self.db = connection
        self.addresses = addresses
        self.arguments = arguments
        self.path = ""  # of the page, where that is not the one that the browser is on

    def rows(self, sql: str, **values: Any) -> list[Row]:
        cursor = self.db.execute(sql, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def enter_site(self, site_id: int) -> StoredSite:
        if not self.db.execute("select 1 from sites where id = ?", [site_id]).fetchall():
            raise NotFound
        self.site = StoredSite(self.db, site_id)
        self.model = Site(self.site)
        self.other_sites = [site for site in all_sites(self.db) if site.id != site_id]
        return self.site

    def enter(self, table: str, row_id: int) -> Site:
        """Settles on the site that the page's subject is in."""
        row = self.db.execute(f"select site_id from {table} where id = ?", [row_id]).fetchone()
        self.enter_site(row[0] if row else 0)
        return self.model

    def site_named(self, name: str) -> Site:
        return self.model.other(site_with_whole_name(self.db, name).id)

    def argument(self, name: str) -> str:
        return next(iter(self.arguments.get(name, ())), "")

    def number(self, name: str, default: int) -> int:
        text = self.argument(name)
        return int(text) if is_number(text) else default

    def href(self, kind: str, row_id: int, **arguments: Any) -> str:
        return f"{self.addresses.pages}/{kind}/{row_id}?{urlencode(arguments)}".removesuffix("?")

    def href_of(self, table: str, row_id: int) -> str:
        return self.href(PAGES[table], row_id)

    @property
    def site_label(self) -> str:
        """Returns the project and version, and the site's name too if there are other sites."""
        about = self.site.about
        version = None if is_placeholder(about.version or "") else about.version
        label = " ".join(filter(None, (about.project, version)))
        is_alone = label and not self.other_sites
        return label if is_alone else f"{label} ({self.site.name})" if label else self.site.name

    def here(self, **changes: Any) -> str:
        """Returns the address of this page, with some arguments changed."""
        return f"{self.path}?{urlencode({**self.arguments, **changes}, doseq=True)}"

    def sql_href(self, sql: str, **values: Any) -> str:
        return f"{self.addresses.query}?{urlencode({'sql': sql, **values})}"

    def ask(
        self, title: str, question: str, *asked: Entity, most: int = _ROWS_SHOWN
    ) -> ResultTable:
        return self.answer(title, ask(self.model, question, asked), most)

    def answer(self, title: str, answer: Answer, most: int) -> ResultTable:
        rows = answer.records()
        for row, member_id in zip(rows, answer.members, strict=False):
            row["_member"] = member_id
        listing = self.tabulate(title, rows, most)
        listing.notes = answer.unpublished + answer.partial
        listing.is_known = bool(answer.rows or not answer.unpublished)
        if answer.query and listing.is_known:  # an empty result would read as none
            listing.sql_href = self.sql_href(answer.query[0], **answer.query[1])
        if answer.columns[3:5] == ["loop", "members"] and listing.rows:
            self._link_cycles(listing)
        return listing

    def _link_cycles(self, listing: ResultTable) -> None:
        for row in listing.rows:
            cells = dict(zip(listing.columns, row, strict=True))
            for column, separator in (("loop", " -> "), ("members", ", ")):
                names = cells[column].value.split(separator)
                cells[column].parts = [Cell(n, self.link(cells["kind"].value, n)) for n in names]

    def listing(
        self,
        title: str,
        sql: str,
        needs: Sequence[Fact] = (),
        most: int = _ROWS_SHOWN,
        link: Callable[[Row], str | None] | None = None,
        linked: str = "name",
        **values: Any,
    ) -> ResultTable:
        """Runs a query for a table.

        Columns with `_` are hidden; `link` gives `linked` its address.
        """
        rows = self.rows(sql, **values)
        listing = self.tabulate(title, rows, most, link, linked)
        unpublished, partial = caveats(self.site, needs)
        listing.notes, listing.is_known = unpublished + partial, bool(rows) or not unpublished
        listing.sql_href = self.sql_href(sql, **values) if listing.is_known else None
        return listing

    def tabulate(
        self,
        title: str,
        rows: list[Row],
        most: int = _ROWS_SHOWN,
        link: Callable[[Row], str | None] | None = None,
        linked: str = "name",
    ) -> ResultTable:
        slug = slug_of(title)
        first_rows = rows if self.argument("all") == slug else rows[:most]
        columns = [
            name
            for name in (first_rows[0] if first_rows else ())
            if name[0] != "_"
            and (name in UNKNOWN_IF_NULL or any(r[name] is not None for r in first_rows))
        ]

        def cell(row: Row, column: str) -> Cell:
            value = row[column]
            href = link(row) if link and column == linked else self._link_in(row, column)
            return Cell(as_plain_text(value) if column == "deprecated" and value else value, href)

        cells = [[cell(row, column) for column in columns] for row in first_rows]
        return ResultTable(slug, title, columns, cells, len(rows), f"{self.here(all=slug)}#{slug}")

    def _link_in(self, row: Row, column: str) -> str | None:
        if column in _NAMING_A_MEMBER and row.get("_member"):
            return self.href("member", row["_member"])
        if not row.get("other_site"):
            return self.link(column, row[column])
        other = View(self.db, self.addresses, {})
        other.site = choose_site(self.db, row["other_site"])
        return other.link(column, row[column])

    def link(self, column: str, value: Any) -> str | None:
        """Finds the page of the only thing that has a name. A member goes by its id instead."""
        if column == "evidence":
            return web_link(value)
        if column == "name":  # of a row that is no member's
            return next(filter(None, (self.link(kind, value) for kind in _NAMES)), None)
        kind = _LINKED_COLUMNS.get(column)
        row_id = self._ids[kind].get(value) if kind else None
        return self.href(kind, row_id) if kind and row_id else None

    @cached_property
    def _ids(self) -> dict[str, dict[str, int]]:
        """Ids by name, as questions answer in names. One that two things share has none."""
        ids = {}
        for kind, sql in _NAMES.items():
            rows = self.db.execute(f"{sql} where site_id = ? order by 3", [self.site.id]).fetchall()
            own = Counter(name for name, _, is_own in rows if is_own)
            ids[kind] = {name: row_id for name, row_id, _ in rows if own[name] < 2}
        return ids
