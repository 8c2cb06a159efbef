"""A crawl and a load from end to end: fetch and parse, resolve, store."""

import asyncio
from collections.abc import Iterable
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from doxygen_to_sqlite.crawler.cache import Cache
from doxygen_to_sqlite.crawler.documents import Tree
from doxygen_to_sqlite.crawler.errors import CrawlError
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.crawler.site import open_site
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.facts import Kind
from doxygen_to_sqlite.domain.model import ArtifactRow, Model, SiteRow
from doxygen_to_sqlite.domain.names import stem_of
from doxygen_to_sqlite.ingest.carry_over import carry_over, delisted_pages
from doxygen_to_sqlite.ingest.collect import Progress, collect
from doxygen_to_sqlite.ingest.loose import check_spoils_nothing, corpus_of, read_files
from doxygen_to_sqlite.ingest.options import Options, address_to_store
from doxygen_to_sqlite.ingest.receipt import is_unchanged, receipt_for, settings_fingerprint
from doxygen_to_sqlite.ingest.replacing import (
    check_is_no_worse,
    check_is_same_project,
    check_source,
)
from doxygen_to_sqlite.ingest.workers import Workers
from doxygen_to_sqlite.resolve import resolve
from doxygen_to_sqlite.store.checksums import is_as_written
from doxygen_to_sqlite.store.database import (
    changing,
    check_can_fill,
    compact,
    has_sites,
    reading,
    writing,
)
from doxygen_to_sqlite.store.loose import keep_files, kept_files
from doxygen_to_sqlite.store.read import StoredSite
from doxygen_to_sqlite.store.receipts import confirm_site, keep_receipt, kept_receipt, other_roots
from doxygen_to_sqlite.store.sites import (
    all_sites,
    check_name,
    forget_site,
    site_named,
    site_with_whole_name,
)
from doxygen_to_sqlite.store.write import write_site


def crawl(
    database: Path,
    site: str,
    given: Options,
    settings: Settings,
    progress: Progress,
    *,
    name: str | None = None,
    force: bool = False,
) -> str:
    """Returns the site's name."""
    name = None if name is None else check_name(name)
    check_can_fill(database)
    stored = _stored_sites(database)

    async def run(workers: Workers) -> str:
        address, cache = address_to_store(site), Path(f"{database}.cache")
        # Without --name, the site's name is known only once it is found, which needs its options.
        same = (
            known for known, (about, *_) in stored.items() if about and about.address == address
        )
        options = given.merged_with(stored.get(name or next(same, ""), _NEW).about, address)
        async with AsyncExitStack() as stack:
            tree = await stack.enter_async_context(
                open_site(site, cache, options.applied_to(settings))
            )
            own_name = name or tree.name
            old = stored.get(own_name, _NEW)
            if (meant := given.merged_with(old.about, address)) != options:
                await stack.aclose()
                opened = open_site(site, cache, meant.applied_to(settings))
                tree = await stack.enter_async_context(opened)
            job = _Job(database, own_name, address, meant, meant.applied_to(settings), force)
            await job.run(tree, old, progress, workers)
            return own_name

    try:
        with closing(Workers()) as workers:
            if not _is_in_event_loop():
                return asyncio.run(run(workers))
            from anyio.from_thread import start_blocking_portal

            with start_blocking_portal() as portal:
                return portal.call(run, workers)
    except CrawlError as error:
        raise Error(str(error)) from None


def _is_in_event_loop() -> bool:
    """As in Jupyter. The crawl then needs a thread of its own."""
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False


def _check_is_not_empty(model: Model, tree: Tree) -> None:
    has_guides = len(model.guides) > 1 and not model.problems
    if not (model.classes or model.files or model.namespaces or model.groups or has_guides):
        first = next(iter(model.problems.values()), None)
        cause = f"{first.path}: {first.message}" if first else "its indexes are empty"
        raise Error(f"found no class, file or namespace in {tree.url or tree.name} ({cause})")


class _Stored(NamedTuple):
    about: SiteRow | None
    receipt: bytes | None
    indexes: set[str]  # the index pages that were read


_NEW = _Stored(None, None, set())


def _stored_sites(database: Path) -> dict[str, _Stored]:
    if not has_sites(database):
        return {}
    with reading(database) as db:
        return {
            site.name: _Stored(site.about, kept_receipt(db, site.id), _indexes(site))
            for site in all_sites(db)
        }


def _indexes(site: StoredSite) -> set[str]:
    return {stem_of(row.path) for row in site.where(ArtifactRow, kind=Kind.INDEX.value).values()}


class _Job(NamedTuple):
    """The crawl of a site that has been found."""

    database: Path
    name: str
    address: str
    options: Options
    settings: Settings
    force: bool

    async def run(self, tree: Tree, last: _Stored, progress: Progress, workers: Workers) -> None:
        settings, calls = self.settings, bool(self.options.calls)
        fingerprint = settings_fingerprint(tree, settings, calls)
        if (
            not (self.force or settings.offline)
            and await is_unchanged(tree, settings, last.receipt, fingerprint, progress)
            and self._confirm()
        ):
            return
        corpus = await collect(
            tree, settings, calls, progress, workers, set() if self.force else last.indexes
        )
        workers.close()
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
            await asyncio.sleep(0)
            return other_roots(db, self.name)


def forget(database: Path, name: str) -> str:
    """Removes every trace of a site from the database and its cache. Returns its name."""
    with changing(database) as db:
        site = site_with_whole_name(db, name)
        roots = other_roots(db, site.name)
        forget_site(site)
    with closing(Cache(Path(f"{database}.cache"))) as cache:
        cache.keep_only(roots, None if site.about.location else site.about.url)
    compact(database)
    return site.name


def load(database: Path, files: Iterable[Path], settings: Settings, name: str = "loose") -> str:
    """Returns the site's name."""
    name = check_name(name)
    check_can_fill(database)
    given = read_files(files, settings)
    with writing(database) as db:
        check_source(site_named(db, name), "load")
        kept = kept_files(db, name)
        check_spoils_nothing(kept, given, settings)
        model = resolve(corpus_of(kept | given, settings))
        keep_files(db, write_site(db, name, "load", model), given)
    return name
