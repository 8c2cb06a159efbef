"""Offers the Python API. It may import any layer except `cli`, `mcp`, `parse` and `resolve`."""

from ..domain.errors import Error
from .fill import crawl, load
from .read import Database, Records, Site, UnknownWarning, open

__all__ = ["Database", "Error", "Records", "Site", "UnknownWarning", "crawl", "load", "open"]
