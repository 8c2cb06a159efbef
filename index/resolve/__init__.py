"""Joins the facts of all documents into one site's rows."""

from urllib.parse import quote

from index.facts import Graph
from index.model import ArtifactRow, Model, SiteRow
from index.resolve.calls import resolve_calls
from index.resolve.class_finder import ClassFinder
from index.resolve.class_members import ClassMembers
from index.resolve.collaborations import resolve_collaborations
from index.resolve.corpus import UNAVAILABLE, Corpus, most_common
from index.resolve.coverage import Coverage
from index.resolve.directory_edges import resolve_directory_edges
from index.resolve.file_finder import FileFinder
from index.resolve.free_members import FreeMembers
from index.resolve.groups import resolve_groups
from index.resolve.includes import resolve_includes
from index.resolve.inheritance import Inheritance
from index.resolve.layout import resolve_layout
from index.resolve.members import Members
from index.resolve.scopes import resolve_scopes

OLD_VERSION = "old version"


def resolve(corpus: Corpus) -> Model:
    model = Model(_site(corpus))
    _record_documents(corpus, model)
    resolve_layout(corpus, model)
    files = FileFinder(model)
    resolve_scopes(corpus, model, files)
    resolve_includes(corpus, model, files)
    unexplained_counts = resolve_directory_edges(corpus, model)
    classes = ClassFinder(corpus, model)
    Inheritance(corpus, model, classes).resolve()
    resolve_collaborations(corpus, model, classes)
    members = Members(corpus, model)
    ClassMembers(corpus, model, members).resolve()
    FreeMembers(corpus, model, members).resolve()
    resolve_groups(corpus, model, members)
    resolve_calls(corpus, model, members)
    Coverage(corpus, model).resolve(unexplained_counts)
    return model


def _site(corpus: Corpus) -> SiteRow:
    banners = [facts.banner for facts in corpus.indexes.values() or corpus.all_pages()]
    return SiteRow(
        corpus.root_url,
        most_common(banner.project for banner in banners),
        most_common(banner.version for banner in banners),
        corpus.doxygen_version,
        corpus.extension,
        complete=not any(failure.problem == UNAVAILABLE for failure in corpus.failures),
    )


def _record_documents(corpus: Corpus, model: Model) -> None:
    for artifact in corpus.artifacts:
        path = artifact.path
        url = corpus.root_url and corpus.root_url + quote(path)
        truncated = isinstance(artifact.facts, Graph) and artifact.facts.truncated
        model.artifacts[path] = ArtifactRow(
            path, url, str(artifact.kind), artifact.size, artifact.sha256, truncated
        )
        if artifact.problem:
            model.report(path, "unreadable", artifact.problem)
    for failure in corpus.failures:
        if failure.problem:
            model.report(failure.path, failure.problem, failure.message)
    if () < corpus.version < (1, 8):
        message = f"Doxygen {corpus.doxygen_version} is older than 1.8; some facts will be missing"
        model.report(f"index{corpus.extension or ''}", OLD_VERSION, message)
