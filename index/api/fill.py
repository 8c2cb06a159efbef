"""The functions that fill a database."""

import math
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from crawler.settings import Settings, header_from
from index import user_agent
from index.domain.errors import Error

AnyPath = str | os.PathLike[str]


def crawl(
    database: AnyPath,
    site: AnyPath,
    *,
    name: str | None = None,
    calls: bool = False,
    force: bool = False,
    base_url: str | None = None,
    concurrency: int = Settings.concurrency,
    delay: float = Settings.delay,
    headers: Mapping[str, str] | None = None,
    ignore_robots: bool = False,
    offline: bool = False,
    lean: bool = False,
    max_document_mb: int = Settings.max_document_mb,
    max_documents: int = Settings.max_documents,
    timeout: float = Settings.timeout,
) -> str:
    """Does what the `crawl` command does, silently. Returns the site's name."""
    from index.ingest import pipeline

    limits = (max_document_mb, max_documents, timeout)
    if not (
        1 <= concurrency <= 64 and 0 <= delay < math.inf and all(0 < n < math.inf for n in limits)
    ):
        raise Error("concurrency is from 1 to 64, delay is 0 or more, and each limit is above 0")
    sent = [header_from(f"{key}: {value}") for key, value in (headers or {}).items()]
    if not all(sent):
        raise Error("a header's name and value must be in ASCII, on one line")
    settings = Settings(
        user_agent=user_agent(),
        warn=warnings.warn,
        base_url=base_url,
        concurrency=concurrency,
        delay=delay,
        headers=tuple(filter(None, sent)),
        ignore_robots=ignore_robots,
        offline=offline,
        lean=lean,
        max_document_mb=max_document_mb,
        max_documents=max_documents,
        timeout=timeout,
    )
    path, where = Path(database).expanduser(), os.fspath(site)
    return pipeline.crawl(
        path, where, settings, lambda *_: None, name=name, calls=calls, force=force
    )


def load(
    database: AnyPath,
    files: Iterable[AnyPath],
    *,
    name: str = "loose",
    max_document_mb: int = Settings.max_document_mb,
) -> str:
    """Does what the `load` command does, silently. Returns the site's name."""
    from index.ingest import pipeline

    paths = [files] if isinstance(files, str | os.PathLike) else files
    settings = Settings(max_document_mb=max_document_mb)
    return pipeline.load(Path(database).expanduser(), map(Path, paths), settings, name)
