"""Describes our tables and questions to Datasette, for the plugin and for the export alike."""

import re
import sqlite3
from html import escape
from typing import Any

from ..domain.coverage import Fact, Status
from ..store.schema import blank_database, descriptions
from .questions.catalog import Question, questions

# The views for the five kinds of structure, which a database's page starts with.
_STRUCTURE = {
    "Files": ["file_list"],
    "Classes": ["class_list", "member_list"],
    "Inheritance": ["class_bases", "class_ancestors"],
    "Includes": ["file_includes", "transitive_includes"],
    "Directory counts": ["directory_dependencies", "published_directory_counts"],
}
_LABELS = {
    **dict.fromkeys("sites files namespaces classes groups concepts modules".split(), "name"),
    **dict.fromkeys(("artifacts", "directories", "problems"), "path"),
    "members": "qualified_name",
    "cycles": "loop",
    "guides": "title",
}
_FACETS = {
    **dict.fromkeys(("artifacts", "problems", "guides"), ("kind",)),
    "files": ("origin",),
    "classes": ("origin", "kind"),
}
_COVERED_BY = {
    Fact.FILES: "file_list",
    Fact.CLASSES: "class_list",
    Fact.MEMBERS: "member_list declarations member_files headings",
    Fact.GROUPS: "group_items group_contents",
    Fact.INHERITANCE: "class_bases class_ancestors",
    Fact.COLLABORATIONS: "class_uses",
    Fact.CALLS: "function_calls",
    Fact.DIRECTORY_COUNTS: "published_directory_counts",
    Fact.DESCRIPTIONS: "sections links",
    Fact.INCLUDES: """file_includes transitive_includes directory_dependencies directory_includes
        file_metrics directory_metrics cycles cycle_members""",
}
# The fact whose completeness says how much of a table or a view is there.
_FACT_OF = {fact.table: fact for fact in reversed(Fact)} | {
    name: fact for fact, names in _COVERED_BY.items() for name in names.split()
}
_STATUS_WORDS = {
    Status.PARTIAL: "shows {} only in part",
    Status.NOT_PUBLISHED: "does not publish {}",
    Status.UNKNOWN: "has not been read for {}",
}


def table_settings() -> dict[str, dict[str, Any]]:
    """Returns the descriptions, labels and facets of public tables, and hides all others."""
    tables: dict[str, dict[str, Any]] = {}
    sql = "select name, type from sqlite_master where type in ('table', 'view')"
    for name, kind in blank_database().execute(sql).fetchall():
        if not (described := descriptions().get(name)):
            # Datasette lists a hidden view all the same. SQL can still read one that is refused.
            tables[name] = {"hidden": True} if kind == "table" else {"hidden": True, "allow": False}
            continue
        columns = {column: text.replace("`", "") for column, text in described.columns.items()}
        tables[name] = {"description": described.text.replace("`", ""), "columns": columns}
        tables[name] |= {"label_column": _LABELS[name]} if name in _LABELS else {}
        tables[name] |= {"facets": list(_FACETS[name])} if name in _FACETS else {}
    return tables


def introduction(address: str) -> str:
    """Writes the HTML that opens a database's page. `address` is that page's."""

    def entries(names: list[str]) -> str:
        return "".join(
            f'<dd><a href="{escape(address)}/{name}">{name}</a>: '
            f"{_html(descriptions()[name].text)}</dd>"
            for name in names
        )

    leading = [name for names in _STRUCTURE.values() for name in names] + ["completeness"]
    others = {
        title: sorted(
            n for n, d in descriptions().items() if d.is_view == is_view and n not in leading
        )
        for title, is_view in (("What the other views hold", True), ("What the tables hold", False))
    }
    kinds = _STRUCTURE | {"What is missing": ["completeness"]}
    return (
        "<dl>"
        + "".join(f"<dt><h3>{kind}</h3></dt>{entries(names)}" for kind, names in kinds.items())
        + "</dl><p>Every view has the rows of all sites. For the newest release of each project, "
        "add <code>where site in newest_sites</code>.</p>"
        + "".join(
            f"<details><summary>{title}</summary><dl>{entries(names)}</dl></details>"
            for title, names in others.items()
        )
    )


def _html(text: str) -> str:
    return re.sub(r"`([^`]*)`", r"<code>\1</code>", escape(text))


def gaps_in_table(db: sqlite3.Connection, table: str) -> list[str]:
    """Says of each site that does not show all of a table's rows why that is so."""
    return gaps(db, _FACT_OF[table]) if table in _FACT_OF else []


def gaps(db: sqlite3.Connection, fact: Fact) -> list[str]:
    """Says of each site that does not show all of a fact why that is so."""
    sql = "select site, status, reason from completeness where fact = ? and status != 'complete'"
    return [
        f"The site {site} {_STATUS_WORDS[status].format(fact)}: {reason}."
        for site, status, reason in db.execute(sql, [fact.value])
    ]


def query_name(question: Question) -> str:
    """Returns a question's name with a prefix, since a table of that name would hide the query."""
    return f"ask-{question.name}"


def canned_queries() -> dict[str, dict[str, Any]]:
    """Returns each question as a canned query, in the form of Datasette's metadata."""
    return {
        query_name(question): {
            "sql": question.sql,
            "title": f"{question.name}: {question.summary}",
            "description": "Give the site's whole name, or leave it blank for the newest release."
            + " Of any other name, the end will do. One that matches nothing gives no rows."
            * bool(question.arguments),
            "params": list(question.parameters),
            "hide_sql": True,
        }
        for question in questions().values()
    }
