"""What a new crawl needs to know of the one before it."""

from pathlib import Path
from typing import NamedTuple

from doxygen_to_sqlite.domain.facts import Kind
from doxygen_to_sqlite.domain.model import ArtifactRow, SiteRow
from doxygen_to_sqlite.domain.names import stem_of
from doxygen_to_sqlite.store.database import has_sites, reading
from doxygen_to_sqlite.store.read import StoredSite
from doxygen_to_sqlite.store.receipts import kept_receipt
from doxygen_to_sqlite.store.sites import all_sites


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
