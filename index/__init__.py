"""Turns a Doxygen site's documents into a SQLite database. `index.api` is the public part."""

__version__ = "0.2.0"


def user_agent() -> str:
    return f"doxygen-to-sqlite/{__version__} (a crawler that indexes Doxygen sites for one user)"
