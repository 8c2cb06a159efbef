"""The Python API. Every other module is private, and may change in any release."""

from index.api.fill import crawl, load
from index.api.read import Database, Records, Site, UnknownWarning, open
from index.domain.errors import Error

__all__ = ["Database", "Error", "Records", "Site", "UnknownWarning", "crawl", "load", "open"]
