"""A crawl and a load from end to end: fetch and parse, resolve, store."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from crawler.documents import Tree
from crawler.errors import CrawlError
from crawler.settings import Settings
from crawler.site import open_site
from index.domain.errors import Error
from index.domain.model import Model
from index.ingest.collect import Progress, collect
from index.ingest.loose import check_spoils_nothing, corpus_of, read_files
from index.ingest.replacing import check_is_no_worse, check_source, other_project
from index.resolve import resolve
from index.store.database import check_can_fill, is_older, reading, writing
from index.store.loose import keep_files, kept_files
from index.store.read import StoredSite
from index.store.sites import check_name, site_named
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

    async def run() -> str:
        async with open_site(site, Path(f"{database}.cache"), settings) as tree:
            model = resolve(await collect(tree, settings, calls, progress))
            model.site = replace(model.site, location=tree.location)
            _check_is_not_empty(model, tree)
            await _save(database, name or tree.name, model, force, settings)
            return name or tree.name

    try:
        if not _is_in_event_loop():
            return asyncio.run(run())
        from anyio.from_thread import start_blocking_portal

        with start_blocking_portal() as portal:
            return portal.call(run)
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


async def _save(database: Path, name: str, model: Model, force: bool, settings: Settings) -> None:
    """Writes the site. Each pause lets a Ctrl-C that came meanwhile stop the commit."""
    await asyncio.sleep(0)
    if is_older(database):
        with reading(database) as db:
            _check_may_replace(site_named(db, name), model, force)
    with writing(database) as db:
        old = site_named(db, name)
        _check_may_replace(old, model, force)
        warning = old and other_project(old, model)
        write_site(db, name, "crawl", model)
        await asyncio.sleep(0)
    if warning:
        settings.warn(warning)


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
