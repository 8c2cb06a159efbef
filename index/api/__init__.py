"""What the package offers to Python programs."""

from doxygen_to_sqlite.api.fill import crawl, load
from doxygen_to_sqlite.api.read import Database, Records, Site, UnknownWarning, open
from doxygen_to_sqlite.domain.errors import Error

__all__ = ["Database", "Error", "Records", "Site", "UnknownWarning", "crawl", "load", "open"]
