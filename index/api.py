"""The Python API. Every other module is private, and may change in any release."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from crawler.settings import Settings
from index import user_agent
from index.domain.errors import Error
from index.ingest import pipeline

__all__ = ["Error", "crawl", "load"]

_Path = str | os.PathLike[str]


def crawl(
    database: _Path,
    site: _Path,
    *,
    name: str | None = None,
    calls: bool = False,
    force: bool = False,
) -> str:
    """Does what the `crawl` command does, silently. Returns the site's name."""
    settings = Settings(user_agent=user_agent(), warn=warnings.warn)
    return pipeline.crawl(
        Path(database),
        os.fspath(site),
        settings,
        lambda *_: None,
        name=name,
        calls=calls,
        force=force,
    )


def load(database: _Path, files: Iterable[_Path], *, name: str = "loose") -> str:
    """Does what the `load` command does, silently. Returns the site's name."""
    return pipeline.load(Path(database), map(Path, files), Settings(), name)
