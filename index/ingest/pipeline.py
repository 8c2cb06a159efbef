"""A crawl and a load from end to end: fetch and parse, resolve, store."""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from crawler.cache import Cache
from crawler.documents import Tree
from crawler.errors import CrawlError
from crawler.settings import Settings
from crawler.site import open_site
from index.domain.errors import Error
from index.domain.model import Model
from index.ingest.collect import Progress, collect
from index.ingest.loose import check_spoils_nothing, corpus_of, read_files
from index.ingest.receipt import is_unchanged, manner_of, receipt_for
from index.ingest.replacing import check_is_no_worse, check_source, other_project
from index.ingest.workers import Workers
from index.resolve import resolve
from index.store.database import changing, check_can_fill, is_current, is_older, reading, writing
from index.store.loose import keep_files, kept_files
from index.store.read import StoredSite
from index.store.receipts import confirm_site, keep_receipt, kept_receipt, other_roots
from index.store.sites import check_name, choose_site, forget_site, site_named
from index.store.write import write_site


def crawl(
    database: Path,
    site: str,
    settings: Settings,
    progress: Progress,
    *,
    name: str | None = None,
    calls: bool = False,
    force: bool = False,
) -> str:
    """Returns the site's name."""
    name = None if name is None else check_name(name)
    check_can_fill(database)

    async def run(workers: Workers) -> str:
        progress(0, 0)
        async with open_site(site, Path(f"{database}.cache"), settings) as tree:
            own_name, manner = name or tree.name, manner_of(tree, settings, calls)
            kept = None if force or settings.offline else _receipt(database, own_name)
            if await is_unchanged(tree, settings, kept, manner, progress):
                with writing(database) as db:
                    confirm_site(db, own_name)
                return own_name
            corpus = await collect(tree, settings, calls, progress, workers)
            workers.close()
            receipt, model = receipt_for(corpus, manner), resolve(corpus)
            del corpus  # frees its memory for the write
            model.site = replace(model.site, location=tree.location)
            _check_is_not_empty(model, tree)
            roots = await _save(database, own_name, model, receipt, force, settings)
            if receipt and not settings.offline:  # else an old copy may still be needed
                tree.prune(roots)
            return own_name

    try:
        # Before any thread, socket or file that a fork would copy.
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
    if not (model.classes or model.files or model.namespaces or model.groups):
        first = next(iter(model.problems.values()), None)
        cause = f"{first.path}: {first.message}" if first else "its indexes are empty"
        raise Error(f"found no class, file or namespace in {tree.url or tree.name} ({cause})")


def _receipt(database: Path, name: str) -> bytes | None:
    if not is_current(database):
        return None
    with reading(database) as db:
        return kept_receipt(db, name)


async def _save(
    database: Path, name: str, model: Model, receipt: bytes | None, force: bool, settings: Settings
) -> list[str]:
    """Writes the site, and returns the other sites' addresses.

    Each pause lets a Ctrl-C that came meanwhile stop the commit.
    """
    await asyncio.sleep(0)
    if is_older(database):
        with reading(database) as db:
            _check_may_replace(site_named(db, name), model, force)
    with writing(database) as db:
        old = site_named(db, name)
        _check_may_replace(old, model, force)
        warning = old and other_project(old, model)
        keep_receipt(db, write_site(db, name, "crawl", model), receipt)
        roots = other_roots(db, name)
        await asyncio.sleep(0)
    if warning:
        settings.warn(warning)
    return roots


def forget(database: Path, part: str) -> str:
    """Removes a site, and what only it used of the cache. Returns its name."""
    with changing(database) as db:
        site = choose_site(db, check_name(part))
        roots = other_roots(db, site.name)
        forget_site(site)
    if site.about.url and not site.about.location:
        with closing(Cache(Path(f"{database}.cache"), site.about.url)) as cache:
            cache.prune(site.about.url, roots, keep_used=False)
    return site.name


def _check_may_replace(old: StoredSite | None, model: Model, force: bool) -> None:
    check_source(old, "crawl")
    if old and not force:
        check_is_no_worse(old, model)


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
