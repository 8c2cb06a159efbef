"""Databases of made-up graphs, written through the real store."""

from doxygen_to_sqlite.domain.coverage import Fact
from doxygen_to_sqlite.domain.metrics import add_metrics
from doxygen_to_sqlite.domain.model import (
    ArtifactRow,
    ClassRow,
    CoverageRow,
    DirectoryRow,
    FileRow,
    IncludeRow,
    InheritanceRow,
    SiteRow,
)
from doxygen_to_sqlite.domain.registry import Model
from doxygen_to_sqlite.resolve.corpus import Corpus
from doxygen_to_sqlite.resolve.directory_edges import resolve_directory_edges
from doxygen_to_sqlite.store.database import writing
from doxygen_to_sqlite.store.write import write_site


def path_of(node):
    return f"d{node % 4}/f{node}.h"


def store_graph(db, graph):
    """Node n is the file `path_of(n)` and the class Cn. An edge includes, and derives."""
    model = Model(SiteRow(page_extension=".html"))
    model.artifacts["page"] = ArtifactRow(path="page", kind="file", size=0, sha256="")
    for fact in Fact:
        model.coverage[fact.value] = CoverageRow(fact=fact.value, status="complete", reason="")
    for node in graph:
        directory, name = path_of(node).split("/")
        model.directories[directory] = DirectoryRow(refid=directory, name=directory, path=directory)
        model.files[f"{node}"] = FileRow(
            refid=f"f{node}",
            name=name,
            path=path_of(node),
            directory_id=directory,
            origin="site",
            has_page=True,
        )
        model.artifacts[f"f{node}"] = ArtifactRow(
            path=f"f{node}.html", kind="file", size=0, sha256=""
        )
        model.classes[f"{node}"] = ClassRow(
            refid=f"c{node}", name=f"C{node}", kind="class", origin="site"
        )
    for a, b in graph.edges:
        model.includes[f"{a} {b}"] = IncludeRow(
            file_id=f"{a}", included_id=f"{b}", artifact_id="page"
        )
        model.inheritance[f"{a} {b}"] = InheritanceRow(
            derived_id=f"{a}", base_id=f"{b}", artifact_id="page"
        )
    resolve_directory_edges(Corpus([]), model)
    add_metrics(model)
    with writing(db) as database:
        write_site(database, "made up", "crawl", model)
    return db
