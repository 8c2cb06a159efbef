"""Crawls a site that has been found: fetches and parses it, resolves it, and stores it."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from doxygen_to_sqlite.crawler.documents import Tree
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.crawler.walk import Progress

from ..domain.errors import Error
from ..domain.registry import Model
from ..resolve import resolve
from ..store.checksums import is_as_written
from ..store.database import reading, writing
from ..store.read import StoredSite
from ..store.receipts import cache_roots, confirm_site, keep_receipt
from ..store.sites import site_named
from ..store.write import write_site
from .carry_over import carry_over, delisted_pages
from .collect import collect
from .last_crawl import LastCrawl
from .options import Options
from .receipt import is_unchanged, receipt_for, settings_fingerprint
from .replacing import check_is_no_worse, check_is_same_project, check_keeps_members, check_source
from .workers import Workers

# It is shown the stored site and the new one before the commit, which it can stop by raising.
Review = Callable[[StoredSite, StoredSite], None]


class Job(NamedTuple):
    database: Path
    name: str
    address: str
    options: Options
    settings: Settings
    force: bool
    review: Review | None

    async def run(self, tree: Tree, last: LastCrawl, progress: Progress) -> None:
        settings = self.settings
        calls = bool(self.options.calls) and not settings.structure_only
        if settings.structure_only and last.about and not self.force:
            with reading(self.database) as db:
                check_keeps_members(site_named(db, self.name))
        fingerprint = settings_fingerprint(tree, settings, calls)
        if (
            not (self.force or settings.offline)
            and await is_unchanged(tree, settings, last.receipt, fingerprint, progress)
            and self._confirm()
        ):
            return
        had_indexes = set() if self.force else last.indexes
        with closing(Workers()) as workers:
            corpus = await collect(tree, settings, calls, progress, workers, had_indexes)
        receipt, model = receipt_for(corpus, fingerprint), resolve(corpus)
        delisted = delisted_pages(corpus)
        del corpus  # frees its memory for the write
        model.site = replace(
            model.site, location=tree.location, address=self.address, options=self.options.as_json()
        )
        _check_is_not_empty(model, tree)
        roots = await self._save(model, receipt, delisted)
        # After a crawl with gaps, the next may still need what this one did not ask for.
        if receipt and model.site.complete and not settings.offline:
            tree.prune(roots)

    def _confirm(self) -> bool:
        """Notes that the stored rows still hold. False if somebody has edited them."""
        with writing(self.database) as db:
            old = site_named(db, self.name)
            if not old or not is_as_written(db, old.id):
                return False
            confirm_site(db, self.name, self.address, self.options.as_json())
            return True

    async def _save(self, model: Model, receipt: bytes | None, delisted: set[str]) -> list[str]:
        """Writes the site, and returns the other sites' addresses.

        Each pause lets a Ctrl-C that came meanwhile stop the commit.
        """
        await asyncio.sleep(0)
        with writing(self.database) as db:
            old = site_named(db, self.name)
            check_source(old, "crawl")
            if old and not self.force:
                check_is_same_project(old, model)
                check_is_no_worse(old, model, self.settings.offline)
                carry_over(old, model, delisted)
            site_id = write_site(db, self.name, "crawl", model)
            keep_receipt(db, site_id, receipt if model.site.complete else None)
            if self.review and old:
                with reading(self.database) as committed:
                    self.review(StoredSite(committed, old.id), StoredSite(db, site_id))
            await asyncio.sleep(0)
            return [root for name, root in cache_roots(db).items() if name != self.name]


def _check_is_not_empty(model: Model, tree: Tree) -> None:
    has_guides = len(model.guides) > 1 and not model.problems
    if not (model.classes or model.files or model.namespaces or model.groups or has_guides):
        first = next(iter(model.problems.values()), None)
        cause = f"{first.path}: {first.message}" if first else "its indexes are empty"
        raise Error(f"found no class, file or namespace in {tree.url or tree.name} ({cause})")
