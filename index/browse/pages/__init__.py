"""One module for each page. A builder reads the database and returns what its template shows."""

from dataclasses import dataclass, field
from typing import Any

from index.browse.figures import Figure
from index.browse.view import Cell, Listing


@dataclass
class Page:
    title: str
    kind: str = ""
    brief: str | None = None
    original: str | None = None  # the Doxygen page
    row: str | None = None  # `table/id`, for Datasette's page of it
    trail: list[Cell] = field(default_factory=list)
    facts: dict[str, Cell] = field(default_factory=dict)
    figures: list[Figure] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    template: str = "page.html"
    extra: dict[str, Any] = field(default_factory=dict)
