"""Opens SITE: a folder or an archive as it is, a URL with its client and its cache."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from .address import Address, address_to_store, parse_address, parse_base_url
from .cache import Cache
from .documents import Tree
from .errors import CrawlError, IsArchive
from .settings import Settings
from .sources.archive import is_in_archive, open_archive
from .sources.folder import locate_folder

_ARCHIVE_NAME = re.compile(r"\.(?:zip|tar|tgz|tar\.\w+)$", re.I)


@asynccontextmanager
async def open_site(site: str, cache_path: Path, settings: Settings) -> AsyncIterator[Tree]:
    """Finds the tree. What is downloaded stays in the cache, however the block ends."""
    address = parse_address(site)
    url = None if settings.base_url is None else parse_base_url(settings.base_url)
    if isinstance(address, Path):
        with (
            open_archive(address, settings)
            if is_in_archive(address)
            else nullcontext(locate_folder(address, settings)) as tree
        ):
            yield replace(tree, url=url)
        return
    plain_url = address.url.partition("?")[0]
    if settings.base_url is not None and not _ARCHIVE_NAME.search(plain_url):
        raise CrawlError("--base-url is for a folder or an archive; a crawled site has its own")
    async with AsyncExitStack() as stack:
        cache = Cache(cache_path)
        stack.callback(cache.close)
        try:
            tree = await _locate(address, cache, settings, stack)
        except IsArchive as archive:
            name = Path(plain_url.rpartition("/")[2] or "archive")
            tree = stack.enter_context(open_archive(name, settings, archive.body))
            tree = replace(tree, name=address.public_url, url=url)
            if not settings.offline:
                cache.begin(address_to_store(site))
        else:
            if not settings.offline:
                cache.begin(tree.url or "")
                tree = replace(tree, prune=partial(cache.prune, tree.url or ""))
        yield tree


async def _locate(
    address: Address, cache: Cache, settings: Settings, stack: AsyncExitStack
) -> Tree:
    # Imported here: a crawl of a folder should not wait for the HTTP libraries.
    from .client import Client
    from .locate import Locator
    from .sources.web import Web

    client = None if settings.offline else Client(address, settings)
    if client:
        stack.push_async_callback(client.close)
    try:
        tree = await Locator(Web(client, cache)).locate(address.url)
        return replace(tree, is_on_web=True, delay=client.delay if client else 0)
    except CrawlError as error:
        # A server on this machine rarely speaks TLS, and plain HTTP to it exposes nothing.
        if (
            address.scheme_assumed
            and address.is_loopback
            and (not client or "TLS failed" in str(error))
        ):
            plain = replace(
                address, url=address.url.replace("https", "http", 1), scheme_assumed=False
            )
            return await _locate(plain, cache, settings, stack)
        raise
