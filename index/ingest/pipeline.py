"""Finds a site and starts its crawl. It imports little, so that the first request leaves early."""

import asyncio
from contextlib import AsyncExitStack, closing
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from doxygen_to_sqlite.crawler.address import address_to_store
from doxygen_to_sqlite.crawler.cache import Cache
from doxygen_to_sqlite.crawler.errors import BadAddress, CrawlError
from doxygen_to_sqlite.crawler.settings import Settings
from doxygen_to_sqlite.crawler.site import open_site
from doxygen_to_sqlite.crawler.walk import Progress

from ..domain.errors import Error, WrongUsage
from ..store.database import changing, check_can_fill, compact
from ..store.receipts import cache_roots
from ..store.sites import check_name, forget_site, site_with_whole_name
from .last_crawl import NO_CRAWL, last_crawls
from .options import Options

if TYPE_CHECKING:
    from .job import Review


def crawl(
    database: Path,
    site: str,
    given: Options,
    settings: Settings,
    progress: Progress,
    *,
    name: str | None = None,
    force: bool = False,
    review: "Review | None" = None,
) -> str:
    """Crawls a site into the database, and returns its name."""
    name = None if name is None else check_name(name)
    check_can_fill(database)
    stored = last_crawls(database)

    async def run() -> str:
        address, cache = address_to_store(site), Path(f"{database}.cache")
        # Without --name, the site's name is known only once it is found, which needs its options.
        same = (
            known for known, (about, *_) in stored.items() if about and about.address == address
        )
        options = given.merged_with(stored.get(name or next(same, ""), NO_CRAWL).about, address)
        # It starts at the first wait for the host.
        importing = asyncio.create_task(asyncio.to_thread(_import_the_rest))
        async with AsyncExitStack() as stack:
            tree = await stack.enter_async_context(
                open_site(site, cache, options.applied_to(settings))
            )
            own_name = name or tree.name
            old = stored.get(own_name, NO_CRAWL)
            if (meant := given.merged_with(old.about, address)) != options:
                await stack.aclose()
                opened = open_site(site, cache, meant.applied_to(settings))
                tree = await stack.enter_async_context(opened)
            await importing
            from .job import Job

            if tree.is_on_web and "?" in site:  # only the page that led to the tree took the query
                address = tree.url or address
            job = Job(database, own_name, address, meant, meant.applied_to(settings), force, review)
            await job.run(tree, old, progress)
            return own_name

    try:
        if not _is_in_event_loop():
            return asyncio.run(run())
        from anyio.from_thread import start_blocking_portal

        with start_blocking_portal() as portal:
            return portal.call(run)
    except CrawlError as error:
        raise (WrongUsage if isinstance(error, BadAddress) else Error)(str(error)) from None


def _import_the_rest() -> None:
    import_module(".job", __package__)


def _is_in_event_loop() -> bool:
    """Tells whether a loop is running, as in Jupyter. The crawl then needs a thread of its own."""
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False


def forget(database: Path, name: str) -> tuple[str, bool]:
    """Removes a site from the database and its cache.

    Returns its name, and whether the file could then be compacted.
    """
    with changing(database) as db:
        db.execute("pragma secure_delete = on")
        site = site_with_whole_name(db, name)
        roots = cache_roots(db)
        forget_site(site)
    forgotten = roots.pop(site.name, None)
    with closing(Cache(Path(f"{database}.cache"))) as cache:
        cache.keep_only(list(roots.values()), forgotten)
    return site.name, compact(database)
