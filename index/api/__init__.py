"""What the package offers to Python programs."""

from ..domain.errors import Error
from .fill import crawl, load
from .read import Database, Records, Site, UnknownWarning, open

__all__ = ["Database", "Error", "Records", "Site", "UnknownWarning", "crawl", "load", "open"]
