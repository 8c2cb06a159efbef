"""Holds one module for each page.

A builder reads the database, and returns what its template shows.

It may import the rest of `browse`, and what that may.
"""

from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from ..documentation import PageSection
from ..figures import Figure
from ..view import Cell, ResultTable


@dataclass
class WebPage:
    title: str
    kind: str = ""
    brief: str | None = None
    original: str | None = None  # the Doxygen page
    row: str | None = None  # `table/id`, for Datasette's page of it
    trail: list[Cell] = field(default_factory=list)
    facts: dict[str, Cell] = field(default_factory=dict)
    figures: list[Figure] = field(default_factory=list)
    listings: list[ResultTable] = field(default_factory=list)
    signature: Markup | None = None
    text: Markup | str | None = None
    source: str | None = None  # its lines in a header
    badges: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    parts: list[PageSection] = field(default_factory=list)
    history: list[tuple[str, Cell]] = field(default_factory=list)  # by release
    download: tuple[str, str | bytes] | None = None  # a file to send instead: its name and content
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)  # of the download
    template: str = "page.html"
    extra: dict[str, Any] = field(default_factory=dict)
