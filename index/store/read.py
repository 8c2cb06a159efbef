"""Reads a stored site back, as the same records that it was written from."""

import json
import sqlite3
from collections.abc import Container, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from ..domain.coverage import Fact, Status
from ..domain.languages import Language, language_of, usual_language
from ..domain.model import CoverageRow, SiteRow, subject_key
from ..domain.names import stem_of
from ..domain.registry import Model, Tables
from ..domain.signatures.splitting import split_scope
from .keys import stored_keys
from .tables import TABLES, table_of

Record = TypeVar("Record")

_NOT_LOOKED_FOR = "an earlier release read this site; crawl again"
_IN_C = {"classes": "structs", "Classes": "Structs"}
_BY_ATTRIBUTE = {table.attribute: table for table in TABLES}


class StoredSite(Tables[int]):
    """Reads each table of a site whole, on first use. `where` reads only some rows."""

    def __init__(self, db: sqlite3.Connection, site_id: int) -> None:
        fields = SiteRow.__struct_fields__
        sql = f"select name, source, crawled_at, {', '.join(fields)} from sites where id = ?"
        name, source, crawled_at, *about = db.execute(sql, [site_id]).fetchall()[0]
        self.db, self.id = db, site_id
        self._ahead: dict[tuple[str, str], dict[int, dict[int, Any]]] = {}
        self.name: str = name
        self.source: str = source
        self.crawled_at: str = crawled_at
        self.about = SiteRow(**dict(zip(fields, about, strict=True)))

    if not TYPE_CHECKING:  # so that mypy still knows a misspelt table

        def __getattr__(self, name):
            if name not in _BY_ATTRIBUTE:
                raise AttributeError(name)
            setattr(self, name, self.where(_BY_ATTRIBUTE[name].record))
            return getattr(self, name)

    def where(
        self, record: type[Record], **wanted: str | int | Iterable[int | None] | None
    ) -> dict[int, Record]:
        """Returns the rows whose columns have these values, or one of several ids."""
        table = table_of(record)
        if len(wanted) == 1:
            [(column, value)] = wanted.items()
            ahead = self._ahead.get((table.name, column), {})
            if isinstance(value, int) and value in ahead:
                return ahead[value]
        # A plus keeps SQLite from preferring an index that most rows match.
        conditions, values = ["+site_id = ?" if wanted else "site_id = ?"], list[Any]([self.id])
        for column, value in wanted.items():
            if value is None:
                conditions.append(f"{'+' if len(wanted) > 1 else ''}{column} is null")
            elif isinstance(value, str | int):
                conditions.append(f"{column} = ?")
                values.append(value)
            else:
                conditions.append(f"{column} in (select value from json_each(?))")
                values.append(json.dumps(list(value)))
        names = ", ".join(f'"{name}"' for name in (*table.getters, "id"))
        sql = f"select {names} from {table.name} where {' and '.join(conditions)} order by id"
        build = table.build
        return {row[-1]: build(row) for row in self.db.execute(sql, values)}

    def as_model(self, only: Container[str] | None = None) -> Model:
        """Returns the site, or some of its tables, with keys in place of ids."""
        tables = [table for table in TABLES if only is None or table.name in only]
        keys = {t.name: stored_keys(self.db, t, self.id) for t in tables if not t.identity}
        if only is None:
            keys["_texts"] = {row_id: text.key for row_id, text in self.texts.items()}
            subjects = {row_id: row.described for row_id, row in self.subjects.items()}
            keys["_subject_rows"] = {
                row_id: subject_key(name, keys[name][id_])
                for row_id, (name, id_) in subjects.items()
            }
        model = Model(self.about)
        for table in tables:
            rows = {
                row_id: replace(row, **{c: keys[t][id_] for c, t, id_ in table.references(row)})
                for row_id, row in self.where(table.record).items()
            }
            if own := keys.get(table.name):
                getattr(model, table.attribute).update((own[id_], row) for id_, row in rows.items())
            elif rows:
                getattr(model, table.attribute).extend(rows.values())
        return model

    def read_ahead(self, record: type, column: str, ids: Iterable[int]) -> None:
        """Makes `where` free for each of these ids, until the next call for that column."""
        groups: dict[int, dict[int, Any]] = {row_id: {} for row_id in ids}
        rows: dict[int, Any] = self.where(record, **{column: list(groups)})
        for row_id, row in rows.items():
            groups[row_id if column == "id" else getattr(row, column)][row_id] = row
        self._ahead[table_of(record).name, column] = groups

    def nested_classes(self, name: str) -> list[int]:
        sql = """select id, name from classes where +site_id = ?1 and origin = 'site'
            and (name between ?2 || '::' and ?2 || ':;' or name between ?2 || '.' and ?2 || '/')"""
        rows = self.db.execute(sql, [self.id, name])
        return [row_id for row_id, nested in rows if split_scope(nested)[0] == name]

    @cached_property
    def file_labels(self) -> dict[int, str]:
        sql = "select id, coalesce(path, name) from files where site_id = ?"
        return dict(self.db.execute(sql, [self.id]))

    def language_in(self, file_id: int | None) -> Language:
        return language_of(self.file_labels.get(file_id or 0)) or self.language

    @cached_property
    def language(self) -> Language:
        """Returns the language of most of its files."""
        names = self.db.execute("select name from files where site_id = ?", [self.id])
        return usual_language(name for (name,) in names)

    @cached_property
    def is_c(self) -> bool:
        """Tells whether it shows nothing that only C++ has. Doxygen does not tell C apart."""
        sql = """select exists (select 1 from namespaces where site_id = ?1)
            or exists (select 1 from classes where site_id = ?1 and kind not in ('struct', 'union'))
            or exists (select 1 from inheritance where site_id = ?1)
            or exists (select 1 from members where site_id = ?1 and (template_parameters not null
                or class_id and kind = 'function' and (type is null or args like '%) const')))"""
        return self.language == Language.CPP and not self.db.execute(sql, [self.id]).fetchone()[0]

    @cached_property
    def top_names(self) -> set[str]:
        """Returns the names of its classes and its files."""
        sql = """select name from classes where site_id = ?1 and origin = 'site'
            union select name from files where site_id = ?1 and origin = 'site'"""
        return {name for (name,) in self.db.execute(sql, [self.id])}

    @cached_property
    def free_members_by_anchor(self) -> dict[str, int]:
        """Maps the anchor of each member outside classes to its id, if no other shares it."""
        sql = """select ltrim(anchor, 'g'), id from members where +site_id = ? and class_id is null
            group by 1 having count(*) = 1"""
        return dict(self.db.execute(sql, [self.id]))

    @property
    def checksum(self) -> str | None:
        """Gives the digest of its rows as they were written, which any new crawl of it changes."""
        sql = "select (select checksum from _checksums where site_id = ?)"
        checksum: str | None = self.db.execute(sql, [self.id]).fetchone()[0]
        return checksum

    @property
    def why_no_members(self) -> str:
        return f"no members of {self.name} are known ({self.coverage_of(Fact.MEMBERS).reason})"

    def pages_with(self, problems: Container[str]) -> set[str]:
        """Returns the stem of each document that has a problem of one of these kinds."""
        return {stem_of(row.path) for row in self.problems.values() if row.kind in problems}

    def has_read(self, page: str | None) -> bool:
        """Tells whether that page was read, and all of it understood."""
        path = f"{page}{self.about.page_extension or ''}"
        sql = """select exists (select 1 from artifacts where site_id = ?1 and key = ?2)
            and not exists (select 1 from problems where site_id = ?1 and path = ?2
                and kind not in ('doubtful', 'disagreement'))"""
        return bool(self.db.execute(sql, [self.id, path]).fetchone()[0])

    def word_for(self, word: str) -> str:
        """Returns a word as the site's language has it: in C, classes are structs."""
        return _IN_C[word] if word in _IN_C and self.is_c else word

    def count(self, fact: Fact) -> int | None:
        """Counts the rows of a fact, or returns None if the site does not show it."""
        sql = f"select count(*) from {fact.table} where site_id = ? and {fact.condition}"
        is_shown = self.coverage_of(fact).is_shown
        return int(self.db.execute(sql, [self.id]).fetchall()[0][0]) if is_shown else None

    def coverage_of(self, fact: Fact) -> CoverageRow:
        unknown = CoverageRow(fact=fact.value, status=Status.UNKNOWN.value, reason=_NOT_LOOKED_FOR)
        return self._coverage.get(fact, unknown)

    @cached_property
    def _coverage(self) -> dict[str, CoverageRow]:
        return {row.fact: row for row in self.coverage.values()}
