"""Databases of made-up graphs, written through the real store."""

from index.analysis.metrics import add_metrics
from index.model import (
    ArtifactRow,
    ClassRow,
    DirectoryRow,
    FileRow,
    IncludeRow,
    InheritanceRow,
    Model,
    SiteRow,
)
from index.resolve.corpus import Corpus
from index.resolve.directory_edges import resolve_directory_edges
from index.store.database import writing
from index.store.write import write_site


def path_of(node):
    return f"d{node % 4}/f{node}.h"


def store_graph(db, graph):
    """Node n is the file `path_of(n)` and the class Cn. An edge includes, and derives."""
    model = Model(SiteRow(None, None, None, None, ".html", True))
    model.artifacts["page"] = ArtifactRow("page", None, "file", 0, "", False)
    for node in graph:
        directory, name = path_of(node).split("/")
        model.directories[directory] = DirectoryRow(
            directory, directory, directory, None, None, None
        )
        model.files[f"{node}"] = FileRow(f"f{node}", name, path_of(node), directory, "site", True)
        model.classes[f"{node}"] = ClassRow(f"c{node}", f"C{node}", "class", "site")
    for a, b in graph.edges:
        model.includes[f"{a} {b}"] = IncludeRow(f"{a}", f"{b}", None, False, False, "page")
        model.inheritance[f"{a} {b}"] = InheritanceRow(f"{a}", f"{b}", None, None, False, "page")
    resolve_directory_edges(Corpus([]), model)
    add_metrics(model)
    with writing(db) as database:
        write_site(database, "made up", "crawl", model)
    return db
