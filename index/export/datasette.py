"""Writes the metadata that lets a Datasette without our plugin explain a database."""

import json
import re
import sqlite3
from html import escape
from urllib.parse import quote

from ..analysis import datasette_metadata as described
from ..analysis.questions.catalog import questions
from ..store.releases import default_site

_HIDE_KEYS = "<style>.col-key { display: none }</style>"


def to_datasette_metadata(db: sqlite3.Connection, name: str) -> bytes:
    """Returns the JSON for the database that Datasette calls `name`, the stem of its file."""
    tables, queries = described.table_settings(), described.canned_queries()
    for table, settings in tables.items():
        if "description" in settings:
            text = " ".join([settings["description"], *described.gaps_in_table(db, table)])
            settings |= {"description": text, "description_html": escape(text) + _HIDE_KEYS}
    newest = default_site(db).sites[0].name
    for question in questions().values():
        gaps = (gap for fact in question.needs for gap in described.gaps(db, fact))
        query = queries[described.query_name(question)]
        query["description"] = " ".join(
            [query["description"], f"The newest release is {newest}.", *gaps]
        )
    # Relative, so that it holds below any base_url, and in Datasette's own escapes.
    address = re.sub(r"[.~]", lambda sign: f"~{ord(sign[0]):X}", quote(name, safe=" "))
    address = address.replace("%", "~").replace(" ", "+")
    database = {"description_html": described.introduction(address), "tables": tables}
    metadata = {"databases": {name: database | {"queries": queries}}}
    return json.dumps(metadata, indent=2).encode() + b"\n"
