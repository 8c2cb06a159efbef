"""Loads a published Doxygen site into SQLite, and answers questions about it.

The names in `__all__` are the Python API. Every module is private, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"
__all__ = ["Database", "Error", "Records", "Site", "UnknownWarning", "crawl", "load", "open"]

if TYPE_CHECKING:
    from .api import Database, Error, Records, Site, UnknownWarning, crawl, load, open
else:

    def __getattr__(name):
        """Imports the API on first use, so that a command does not pay for it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.api"), name)

    def __dir__():
        return [*__all__, "__version__"]


def user_agent() -> str:
    return f"doxygen-to-sqlite/{__version__} (a crawler that indexes Doxygen sites for one user)"
