"""Finds the index pages that an earlier run of Doxygen left behind.

Doxygen never empties its folder, and writes an index only if there is something to list. So after
the last namespace is deleted, the old `namespaces.html` stays, with the pages that it links to.
"""

from collections.abc import Mapping

from ..domain.facts import Index, Kind, PageList, ParsedPage
from ..resolve.corpus import Corpus

_EVERY_PAGE = "doxygen_crawl"  # a menu can hide an index, but this list cannot


def from_another_version(corpus: Corpus) -> set[str]:
    """Finds the indexes whose banner differs from one that the front page and another share."""
    front = corpus.indexes.get("index")
    others = {name: index for name, index in corpus.indexes.items() if index is not front}
    differing = {name for name, index in others.items() if front and _differ(front, index)}
    return differing if len(differing) < len(others) else set()


def _differ(one: Index, other: Index) -> bool:
    a, b = one.banner, other.banner
    pairs = ((a.doxygen_version, b.doxygen_version), (a.version, b.version))
    return any(len(set(pair) - {None}) == 2 for pair in pairs)


def _listed(corpus: Corpus, index: str, kind: Kind) -> dict[str, ParsedPage]:
    """Returns the pages that their own index lists.

    Others may be reached only through leftovers.
    """
    if index not in corpus.indexes:
        return corpus.pages(kind)
    indexed = {entry.link.key for entry in corpus.indexes[index].entries}
    return {refid: page for refid, page in corpus.pages(kind).items() if refid in indexed}


def unsupported(corpus: Corpus) -> dict[str, bool]:
    """Finds the indexes that no other page bears out, each with whether those pages should have."""
    classes, files = _listed(corpus, "annotated", Kind.CLASS), _listed(corpus, "files", Kind.FILE)
    on_files = {entry.link.key for page in files.values() for entry in page.entries}
    suspects = {}
    if index := corpus.indexes.get("hierarchy"):
        derived = (e.link.key for e in index.entries if e.parent is not None)
        pages = [classes[key] for key in derived if key in classes]
        gone = corpus.pages(Kind.CLASS).keys() - classes.keys()
        if not any(
            page.graphs or any(page.lineage) or page.lineage.diagram == () for page in pages
        ):
            suspects["hierarchy"] = bool(pages) or any(e.link.key in gone for e in index.entries)
    if "annotated" in corpus.indexes and on_files.isdisjoint(classes):
        file_entries = corpus.entries("files")
        silent = {entry.link.key for entry in file_entries if not entry.has_page}
        homes = {page.declared_in.key if page.declared_in else None for page in classes.values()}
        suspects["annotated"] = bool(files and classes) and homes.isdisjoint({None, *silent})
    namespaces = corpus.pages(Kind.NAMESPACE)
    if "namespaces" in corpus.indexes and on_files.isdisjoint(namespaces):
        indexed = corpus.entries("annotated")
        if "annotated" in suspects or all(entry.kind != Kind.NAMESPACE for entry in indexed):
            has_all = "files" in corpus.indexes and all(
                e.has_page for e in corpus.indexes["files"].entries
            )
            suspects["namespaces"] = bool(files and namespaces) and has_all
    groups = corpus.pages(Kind.GROUP)
    homes = {m.home for page in corpus.all_pages() if page.kind != Kind.GROUP for m in page.members}
    for name in corpus.indexes.keys() & {"topics", "modules"}:
        if groups and homes.isdisjoint(groups):
            suspects[name] = bool(files) and any(page.members for page in groups.values())
    return suspects


def not_in_menus(
    corpus: Corpus, suspects: Mapping[str, bool], menus: Mapping[str, PageList]
) -> set[str] | None:
    """Finds the indexes that the site's menus show to be left over. None if it has no menu."""
    if _EVERY_PAGE in menus and "index" in menus[_EVERY_PAGE].pages:
        return corpus.indexes.keys() - set(menus[_EVERY_PAGE].pages)
    named = {page for menu in menus.values() for page in menu.pages}
    # A menu in the page shows only the tabs of its own part of the site.
    front = corpus.indexes["index"].tabs if "index" in corpus.indexes else frozenset()
    for name, index in corpus.indexes.items():
        named |= index.tabs if name not in suspects and (name in front or not front) else set()
    if not named:
        return None
    if not any(is_sure and name not in named for name, is_sure in suspects.items()):
        return set()
    return (
        corpus.indexes.keys() - named - {"index", *(["inherits"] if "hierarchy" in named else [])}
    )


def named_in_menus(corpus: Corpus, menus: Mapping[str, PageList]) -> set[str]:
    """Returns every page that a menu leads to, whether that is in a script or in an index page."""
    tabs = (index.tabs for index in corpus.indexes.values())
    return set[str]().union(*tabs, *(menu.pages for menu in menus.values()))
