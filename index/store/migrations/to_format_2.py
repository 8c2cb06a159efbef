"""From format 1 to 2: the documentation, whole declarations and relations between members.

It only adds, so no row of ours or of a user's is touched. Definitions come from schema.sql.
"""

import re
import sqlite3
from collections.abc import Iterator

from index.domain.errors import Error
from index.store.schema import blank_database, schema_sql, statements

COLUMNS = {
    "sites": "location",
    "files": "description external_url",
    "inheritance": "position",
    "namespaces": "description deprecated",
    "groups": "description deprecated",
    "classes": """description deprecated template_parameters specifiers signature line include
        module_id original_id external_url""",
    "members": """description returns deprecated value template_parameters requires specifiers
        signature line definition_file_id position enum_id module_id original_id""",
}
TABLES = """guides concepts modules parameters member_files overrides member_references type_uses
    _subjects _sections _links _headings _receipts _bridges _format _subjects_fts""".split()
_VIEWS = ("declarations", "sections", "links", "cross_site_links", "headings")
_FACTS = (
    "descriptions",
    "undocumented members",
    *("deprecations", "parameters", "values", "specifiers", "lines", "order"),
    *("overrides", "references", "type uses", "guides", "concepts", "modules"),
)
_SUBJECT = re.compile(r"^(?:CREATE (?:VIRTUAL )?\w+|INSERT INTO) (\w+)(?: ON (\w+)\((\w+))?", re.M)


def migrate(db: sqlite3.Connection) -> None:
    for statement in _renames(db):
        # Only a reader's copy in memory has no file. There, what is in the way can be moved aside.
        if db.execute("select file from pragma_database_list").fetchall()[0][0]:
            raise Error(
                "this release needs a name that you have used in the database, so nothing was "
                f"changed; rename yours, for example with: {statement}"
            )
        db.execute(statement)
    for table, names in COLUMNS.items():
        for name in names.split():
            db.execute(f"ALTER TABLE {table} ADD COLUMN {_definition(table, name)}")
    for statement in filter(_is_new, statements(schema_sql())):
        db.execute(statement)
    db.executemany(
        """insert into coverage (site_id, fact, status, reason, key)
        select id, ?1, 'unknown', 'an earlier release read this site; crawl again', ?1
        from sites""",
        [(fact,) for fact in _FACTS],
    )


def _definition(table: str, column: str) -> str:
    [(type_, target)] = blank_database().execute(
        """select type, (select "table" from pragma_foreign_key_list(?1) where "from" = ?2)
        from pragma_table_info(?1) where name = ?2""",
        [table, column],
    )
    return f"{column} {type_}" + (f" REFERENCES {target}(id)" if target else "")


def _is_new(statement: str) -> bool:
    found = _SUBJECT.search(statement)
    name, table, column = found.groups() if found else ("", "", "")
    return (table or name) in (*TABLES, *_VIEWS) or column in COLUMNS.get(table, "").split()


def _renames(db: sqlite3.Connection) -> Iterator[str]:
    """A statement for each thing of a user's that has a name which format 2 takes."""
    new = {
        found[1] for s in statements(schema_sql()) if _is_new(s) and (found := _SUBJECT.search(s))
    }
    for kind, name in db.execute("select type, lower(name) from sqlite_master").fetchall():
        if name in new and kind == "table":
            yield f"alter table {name} rename to my_{name}"
        elif name in new and kind != "trigger":
            yield f"drop {kind} {name} /* once you have made it again under another name */"
    for table, names in COLUMNS.items():
        columns = db.execute("select lower(name) from pragma_table_info(?)", [table]).fetchall()
        for (name,) in columns:
            if name in names.split():
                yield f"alter table {table} rename column {name} to my_{name}"
