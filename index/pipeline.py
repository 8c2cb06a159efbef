"""Where a crawl and a load start. It imports little, so that the first request leaves early."""

import asyncio
import os
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from crawler.errors import CrawlError
from crawler.settings import Settings
from crawler.site import open_site
from index.errors import Error
from index.site_name import check_name

Progress = Callable[[int, int], None]  # documents done, and known so far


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
    _check_destination(database)

    async def run() -> str:
        # The rest of the program loads while we wait for the host's first answers.
        loading = asyncio.create_task(asyncio.to_thread(import_module, "index.stages"))
        async with open_site(site, Path(f"{database}.cache"), settings) as tree:
            await loading
            from index.stages import collect, save_crawl

            chosen = name or tree.name
            await save_crawl(
                database, chosen, await collect(tree, settings, calls, progress), force
            )
            return chosen

    try:
        return asyncio.run(run())
    except CrawlError as error:
        raise Error(str(error)) from None


def load(database: Path, files: Iterable[Path], settings: Settings, name: str = "loose") -> str:
    from index.stages import save_loose

    name = check_name(name)
    _check_destination(database)
    save_loose(database, name, files, settings)
    return name


def _check_destination(path: Path) -> None:
    """Before a crawl, so that an hour of fetching is not thrown away."""
    folder = path.absolute().parent
    if not folder.is_dir():
        raise Error(f"cannot create {path}: the folder {path.parent} does not exist")
    if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        raise Error(f"cannot write to {path}; check its permissions and its folder's")
    if path.exists():
        from index.store.database import check_is_ours

        check_is_ours(path)
