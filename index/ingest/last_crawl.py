"""Reads what a new crawl needs to know of the one before it."""

from pathlib import Path
from typing import NamedTuple

from ..domain.facts import Kind
from ..domain.model import ArtifactRow, SiteRow
from ..domain.names import stem_of
from ..store.database import has_sites, reading
from ..store.read import StoredSite
from ..store.receipts import kept_receipt
from ..store.sites import all_sites


class LastCrawl(NamedTuple):
    about: SiteRow | None
    receipt: bytes | None
    indexes: set[str]  # the index pages that were read


NO_CRAWL = LastCrawl(None, None, set())


def last_crawls(database: Path) -> dict[str, LastCrawl]:
    if not has_sites(database):
        return {}
    with reading(database) as db:
        return {
            site.name: LastCrawl(site.about, kept_receipt(db, site.id), _indexes(site))
            for site in all_sites(db)
        }


def _indexes(site: StoredSite) -> set[str]:
    return {stem_of(row.path) for row in site.where(ArtifactRow, kind=Kind.INDEX.value).values()}
