"""Runs the export that a format names, and says what the result lacks."""

from itertools import chain
from pathlib import Path

from ..analysis.caveats import caveats
from ..analysis.model import Site
from ..domain.coverage import Fact
from ..store.graphs import GRAPH_QUERIES
from ..text.terminal import count
from .doxygen_xml import export_xml
from .folder import export_folder
from .graphs import choose_graph, to_dot, to_graphml
from .headers import export_headers
from .inventory import to_inventory
from .manual.docset import export_docset
from .manual.markdown import export_markdown
from .manual.mkdocs import export_mkdocs
from .tagfile import TagFile

_FOLDER_WRITERS = {
    "xml": export_xml,
    "markdown": export_markdown,
    "mkdocs": export_mkdocs,
    "docset": export_docset,
}


def to_file(
    site: Site, format_: str, graph: str, around: str | None, depth: int | None
) -> tuple[bytes, list[str]]:
    """Returns the content of a format that is one file, and notes for the user."""
    if format_ in ("tagfile", "inventory"):
        body = TagFile(site).write().encode() if format_ == "tagfile" else to_inventory(site)
        return body, caveats(site.stored, [Fact.MEMBERS])[0]
    text = (to_dot if format_ == "dot" else to_graphml)(choose_graph(site, graph, around, depth))
    return text.encode(), list(chain(*caveats(site.stored, [GRAPH_QUERIES[graph].fact])))


def to_folder(site: Site, format_: str, path: Path, force: bool) -> list[str]:
    """Writes a format that is a folder, and returns notes for the user."""
    facts, missing, wanted = [Fact.MEMBERS, Fact.DESCRIPTIONS], [], "a picture"
    with export_folder(path, format_, force) as folder:
        if format_ == "headers":
            facts, missing, wanted = [Fact.SOURCES], export_headers(site, folder), "C or C++ source"
        else:
            _FOLDER_WRITERS[format_](site, folder)
        notes = [f"Wrote {count(len(folder.names), 'file')} to {path}."]
    notes += chain(*caveats(site.stored, facts))
    edges = site.stored.inheritance.values() if format_ == "xml" else ()
    if unknown := sum(edge.protection is None and not edge.from_listing for edge in edges):
        bases = count(unknown, "base")
        notes.append(f"The protection of {bases} is unknown, but the XML must say public.")
    for name in folder.left_out:
        notes.append(f"Left out, as its name or content is not that of {wanted}: {name}")
    return notes + [f"Missing, as the site has no listing of it: {name}" for name in missing]
