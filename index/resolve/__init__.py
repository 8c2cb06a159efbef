"""Joins the facts of all documents into one site's rows.

It may import `text` and `domain`, and sees no markup.
"""

from urllib.parse import quote

from ..domain import quirks
from ..domain.coverage import INCOMPLETE, Problem
from ..domain.facts import Graph
from ..domain.metrics import add_metrics
from ..domain.model import ArtifactRow, SiteRow
from ..domain.registry import Model
from .api_coverage import resolve_api_coverage
from .base_protection import prove_protection
from .calls import resolve_calls
from .class_finder import ClassFinder
from .class_heads import write_class_heads
from .collaborations import resolve_collaborations
from .corpus import Corpus, most_common
from .coverage import Coverage
from .cpp20 import resolve_concepts, resolve_modules
from .directory_edges import resolve_directory_edges
from .file_finder import FileFinder
from .groups import resolve_groups
from .guides import resolve_guides
from .images import resolve_images
from .includes import resolve_includes
from .inheritance import BaseResolver
from .layout import resolve_layout
from .listed_bases import ListedBases
from .members import resolve_members
from .members.rows import MemberRegistry
from .scopes import resolve_scopes
from .sources import record_source_coverage, resolve_sources
from .subjects import resolve_subjects


def resolve(corpus: Corpus) -> Model:
    model = Model(_site(corpus))
    _record_documents(corpus, model)
    resolve_layout(corpus, model)
    files = FileFinder(model)
    resolve_scopes(corpus, model, files)
    resolve_includes(corpus, model, files)
    unexplained_counts = resolve_directory_edges(corpus, model)
    classes = ClassFinder(corpus, model)
    BaseResolver(corpus, model, classes).resolve()
    resolve_collaborations(corpus, model, classes)
    members = (
        MemberRegistry(corpus, model)
        if corpus.structure_only
        else _resolve_api(corpus, model, files)
    )
    heads = ListedBases(corpus, model, classes).resolve()
    prove_protection(corpus, model)
    write_class_heads(corpus, model, members)
    resolve_subjects(corpus, model, members)
    coverage = Coverage(corpus, model, members)
    coverage.resolve(unexplained_counts, heads)
    if corpus.structure_only:
        coverage.record_not_asked_for()
    else:
        resolve_api_coverage(model, members, coverage)
        record_source_coverage(corpus, model, coverage, members.unsure_in_listings)
        resolve_images(corpus, model, coverage)
    add_metrics(model)
    return model


def _resolve_api(corpus: Corpus, model: Model, files: FileFinder) -> MemberRegistry:
    """Adds the members, and all else that is no part of the structure."""
    members = resolve_members(corpus, model)
    resolve_calls(corpus, model, members)
    resolve_guides(corpus, model)
    resolve_concepts(corpus, model, files)
    resolve_groups(corpus, model, members)
    resolve_modules(corpus, model, members)
    resolve_sources(corpus, model, members)
    return members


def _site(corpus: Corpus) -> SiteRow:
    banners = [facts.banner for facts in corpus.indexes.values() or corpus.all_pages()]
    return SiteRow(
        url=corpus.root_url,
        project=most_common(banner.project for banner in banners),
        version=most_common(banner.version for banner in banners),
        doxygen_version=corpus.doxygen_version,
        page_extension=corpus.extension,
        complete=not any(failure.problem in INCOMPLETE for failure in corpus.failures),
    )


def _record_documents(corpus: Corpus, model: Model) -> None:
    for artifact in corpus.artifacts:
        path = artifact.path
        url = corpus.root_url and corpus.root_url + quote(path)
        truncated = isinstance(artifact.facts, Graph) and artifact.facts.truncated
        model.artifacts[path] = ArtifactRow(
            path=path,
            url=url,
            kind=artifact.kind.value,
            size=artifact.size,
            sha256=artifact.sha256,
            truncated=truncated,
        )
        if artifact.problem:
            model.report(path, Problem.UNREADABLE, artifact.problem)
    for failure in corpus.failures:
        if failure.problem:
            model.report(failure.path, failure.problem, failure.message)
    for path in sorted(corpus.outdated_dots):
        model.report(path, Problem.LEFTOVER, "its SVG shows another graph, and was used instead")
    if corpus.has(quirks.TOO_OLD):
        message = f"Doxygen {corpus.doxygen_version} is older than 1.8; some facts will be missing"
        model.report(f"index{corpus.extension or ''}", Problem.OLD_VERSION, message)
