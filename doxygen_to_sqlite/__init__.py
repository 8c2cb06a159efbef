"""Load a published Doxygen site into SQLite, and ask it questions. See docs/python.md."""

from index import __version__
from index.api import Database, Error, Records, Site, UnknownWarning, crawl, load, open

__all__ = [
    "Database",
    "Error",
    "Records",
    "Site",
    "UnknownWarning",
    "__version__",
    "crawl",
    "load",
    "open",
]
