"""One module for each page. A builder reads the database and returns what its template shows."""

from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from doxygen_to_sqlite.browse.documentation import PageSection
from doxygen_to_sqlite.browse.figures import Figure
from doxygen_to_sqlite.browse.view import Cell, ResultTable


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
    download: tuple[str, str | bytes] | None = (
        None  # a file's name and content, to send instead of a page
    )
    template: str = "page.html"
    extra: dict[str, Any] = field(default_factory=dict)
