"""Offers `crawl` and `load`, the functions that fill a database."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from doxygen_to_sqlite.crawler.settings import Settings, header_from

from .. import user_agent
from ..domain.errors import Error

AnyPath = str | os.PathLike[str]


def crawl(
    database: AnyPath,
    site: AnyPath,
    *,
    name: str | None = None,
    calls: bool | None = None,
    force: bool = False,
    base_url: str | None = None,
    concurrency: int | None = None,
    delay: float | None = None,
    headers: Mapping[str, str] | None = None,
    ignore_robots: bool | None = None,
    offline: bool = False,
    lean: bool | None = None,
    structure_only: bool | None = None,
    max_document_mb: int | None = None,
    max_documents: int | None = None,
    timeout: float | None = None,
) -> str:
    """Does what the `crawl` command does, silently. Returns the site's name.

    An option that is None stays as it was for the site's last crawl. `base_url=""` turns it off.
    """
    from ..ingest import pipeline
    from ..ingest.options import Options

    given = {
        "calls": calls,
        "lean": lean,
        "structure_only": structure_only,
        "base_url": base_url,
        "ignore_robots": ignore_robots,
        "concurrency": concurrency,
        "delay": delay,
        "max_document_mb": max_document_mb,
        "max_documents": max_documents,
        "timeout": timeout,
    }
    try:
        options = msgspec.convert(given, Options, strict=False)
    except msgspec.ValidationError as error:
        raise Error(f"an option is not valid: {error}") from None
    sent = [header_from(f"{key}: {value}") for key, value in (headers or {}).items()]
    if not all(sent):
        raise Error("a header is not valid; write its name and value in ASCII, on one line")
    settings = Settings(
        user_agent=user_agent(),
        warn=warnings.warn,
        headers=tuple(filter(None, sent)),
        offline=offline,
    )
    path, where = Path(database).expanduser(), os.fspath(site)
    return pipeline.crawl(path, where, options, settings, lambda *_: None, name=name, force=force)


def load(
    database: AnyPath,
    files: Iterable[AnyPath],
    *,
    name: str = "loose",
    max_document_mb: int = Settings.max_document_mb,
) -> str:
    """Does what the `load` command does, silently. Returns the site's name."""
    from ..ingest import loose

    paths = [files] if isinstance(files, str | os.PathLike) else files
    settings = Settings(max_document_mb=max_document_mb)
    expanded = (Path(path).expanduser() for path in paths)
    return loose.load(Path(database).expanduser(), expanded, settings, name)
