"""Wires the stages together: fetch, parse, resolve, store."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from crawler.errors import CrawlError
from crawler.settings import Settings
from crawler.site import open_site
from index.analysis.metrics import add_metrics
from index.collect import Collector, Progress
from index.errors import Error
from index.loose import corpus_of, keep_files, kept_files, read_files
from index.model import Model
from index.resolve import resolve
from index.resolve.corpus import Corpus
from index.store.database import check_destination, writing
from index.store.sites import check_name
from index.store.write import check_source, write_site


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
    check_destination(database)
    name = None if name is None else check_name(name)

    async def run() -> str:
        async with open_site(site, Path(f"{database}.cache"), settings) as tree:
            model = _model_of(await Collector(tree, settings, calls, progress).collect())
            _check_not_empty(model, tree.url or tree.name)
            await asyncio.sleep(0)  # lets a Ctrl-C that came meanwhile take effect
            with writing(database) as db:
                write_site(db, name or tree.name, "crawl", model, force)
                await asyncio.sleep(0)
            return name or tree.name

    try:
        return asyncio.run(run())
    except CrawlError as error:
        raise Error(str(error)) from None


def load(database: Path, files: Iterable[Path], settings: Settings, name: str = "loose") -> str:
    check_destination(database)
    name = check_name(name)
    given = read_files(files, settings)
    with writing(database) as db:
        check_source(db, name, "load")
        model = _model_of(corpus_of(kept_files(db, name) | given, settings))
        keep_files(db, write_site(db, name, "load", model), given)
    return name


def _model_of(corpus: Corpus) -> Model:
    model = resolve(corpus)
    add_metrics(model)
    return model


def _check_not_empty(model: Model, where: str) -> None:
    if not (model.classes or model.files or model.namespaces or model.groups):
        first = next(iter(model.problems.values()), None)
        cause = f"{first.path}: {first.message}" if first else "its indexes are empty"
        raise Error(f"found no class, file or namespace in {where} ({cause})")
