"""Wires the stages together: fetch and parse, resolve, store."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from crawler.documents import Tree
from crawler.settings import Settings
from index.analysis.metrics import add_metrics
from index.collect import Collector
from index.errors import Error
from index.loose import check_spoils_nothing, corpus_of, keep_files, kept_files, read_files
from index.model import Model
from index.pipeline import Progress
from index.resolve import resolve
from index.resolve.corpus import Corpus
from index.store.database import writing
from index.store.write import check_source, write_site


async def collect(tree: Tree, settings: Settings, calls: bool, progress: Progress) -> Model:
    model = _model_of(await Collector(tree, settings, calls, progress).collect())
    if not (model.classes or model.files or model.namespaces or model.groups):
        first = next(iter(model.problems.values()), None)
        cause = f"{first.path}: {first.message}" if first else "its indexes are empty"
        raise Error(f"found no class, file or namespace in {tree.url or tree.name} ({cause})")
    return model


async def save_crawl(database: Path, name: str, model: Model, force: bool) -> None:
    """Each pause lets a Ctrl-C that came meanwhile take effect before the commit."""
    await asyncio.sleep(0)
    with writing(database) as db:
        write_site(db, name, "crawl", model, force)
        await asyncio.sleep(0)


def save_loose(database: Path, name: str, files: Iterable[Path], settings: Settings) -> None:
    given = read_files(files, settings)
    with writing(database) as db:
        check_source(db, name, "load")
        kept = kept_files(db, name)
        check_spoils_nothing(kept, given, settings)
        model = _model_of(corpus_of(kept | given, settings))
        keep_files(db, write_site(db, name, "load", model), given)


def _model_of(corpus: Corpus) -> Model:
    model = resolve(corpus)
    add_metrics(model)
    return model
