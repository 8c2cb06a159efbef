"""Works out the directories and files, and where each one lies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..domain.description import UNDESCRIBED, Description
from ..domain.facts import FILE_GRAPHS, FOREIGN, Kind, ParsedPage
from ..domain.model import DirectoryRow, FileRow
from ..domain.names import DIRECTORY_PAGE, file_refid, last_part
from ..domain.registry import Model
from ..domain.target import Link, Target
from .corpus import UNNAMED, Corpus


class Sighting(NamedTuple):
    """Holds one document's word on a file or directory. Any part may be unknown."""

    refid: str
    name: str
    parent: str | None = None
    path: str | None = None
    description: Description = UNDESCRIBED
    has_page: bool | None = None


def resolve_layout(corpus: Corpus, model: Model) -> None:
    directories: dict[str, Sighting] = {}
    files: dict[str, Sighting] = {}
    for sighting in _sightings(corpus):
        known = directories if DIRECTORY_PAGE.fullmatch(sighting.refid) else files
        known[sighting.refid] = _merge(known.get(sighting.refid), sighting)
    paths = {refid: _path(sighting, directories) for refid, sighting in directories.items()}
    by_path = {path: refid for refid, path in paths.items() if path}
    for refid, merged in sorted(directories.items()):
        parent = merged.parent if merged.parent in directories and merged.parent != refid else None
        model.directories[refid] = DirectoryRow(
            refid=refid,
            name=last_part(merged.name),
            path=paths[refid],
            parent_id=parent,
            description=merged.description,
            url=corpus.url(refid),
        )
    for refid, merged in sorted(files.items()):
        path = _path(merged, directories)
        parent = merged.parent or by_path.get((path or "").rpartition("/")[0])
        model.files[refid] = FileRow(
            refid=None if refid.startswith(UNNAMED) else refid,
            name=last_part(merged.name),
            path=path,
            directory_id=parent if parent in directories else None,
            origin="site",
            has_page=merged.has_page,
            description=merged.description,
            url=corpus.url(f"{refid}_source" if merged.has_page is False else refid),
        )


def _merge(better: Sighting | None, worse: Sighting) -> Sighting:
    if not better:
        return worse
    # A flat index gives only the end of the path.
    is_flat = not better.parent and (worse.path or "").endswith(f"/{better.path}")
    return Sighting(
        better.refid,
        better.name or worse.name,
        better.parent or worse.parent,
        worse.path if is_flat else better.path or worse.path,
        worse.description | better.description,  # pages come later, and say more than an index
        worse.has_page if better.has_page is None else better.has_page,
    )


def _path(sighting: Sighting, directories: dict[str, Sighting]) -> str | None:
    """Returns the path as shown, or else as it follows from the nearest ancestor that has one."""
    names: list[str] = []
    while not sighting.path:
        names.insert(0, sighting.name)
        if sighting.parent not in directories or len(names) > len(directories):
            return None
        sighting = directories[sighting.parent]
    return "/".join([sighting.path, *names])


def _sightings(corpus: Corpus) -> Iterator[Sighting]:
    """Yields every sighting of a file or a directory, the best source first."""
    yield from _from_index(corpus)
    for kind in (Kind.DIRECTORY, Kind.FILE, Kind.LISTING):
        for page in corpus.pages(kind).values():
            yield from _from_crumbs(page)
    for page in corpus.pages(Kind.DIRECTORY).values():
        for entry in page.entries:
            if entry.kind in (Kind.FILE, Kind.DIRECTORY) and entry.link.page:
                name = last_part(entry.link.label)
                yield Sighting(entry.link.page, name, page.refid, has_page=entry.has_page)
    for sighting in _mentions(corpus):
        gone = corpus.is_gone(sighting.refid)
        if not gone or (corpus.is_loose or f"{sighting.refid}_source" in corpus.path_of):
            yield sighting


def _from_index(corpus: Corpus) -> Iterator[Sighting]:
    entries, paths = corpus.entries("files"), list[str]()
    for entry in entries:
        name = entry.link.label
        paths.append(name if entry.parent is None else f"{paths[entry.parent]}/{last_part(name)}")
        parent = None if entry.parent is None else entries[entry.parent].link.page
        if entry.link.page:
            brief = corpus.described(entry.brief)
            yield Sighting(entry.link.page, name, parent, paths[-1], brief, entry.has_page)


def _from_crumbs(page: ParsedPage) -> Iterator[Sighting]:
    """Yields the directories in a page's breadcrumbs, and then the page's own subject."""
    crumbs = list(page.crumbs)
    name = last_part(crumbs.pop().label if _ends_with_itself(page) else page.file_name)
    parent, path = None, ""
    for crumb in crumbs:
        path += crumb.label
        if crumb.page and DIRECTORY_PAGE.fullmatch(crumb.page):
            yield Sighting(crumb.page, crumb.label, parent, path)
        parent, path = crumb.page, f"{path}/"
    yield Sighting(
        page.refid, name, parent, path + name, page.description, page.kind != Kind.LISTING
    )


def _ends_with_itself(page: ParsedPage) -> bool:
    """Tells whether the last breadcrumb is the page itself, as it is with the tree view."""
    if not page.crumbs:
        return False
    target, label = page.crumbs[-1].page, page.crumbs[-1].label
    if page.kind == Kind.DIRECTORY or target:
        return page.kind == Kind.DIRECTORY or not DIRECTORY_PAGE.fullmatch(target or "")
    return bool(re.search(rf"(?<![\w.]){re.escape(last_part(label))}(?![\w./])", page.title))


def _mentions(corpus: Corpus) -> Iterator[Sighting]:
    """Yields what links say of their targets, which is all that loose files know of others."""
    for drawn in corpus.graphs(Kind.DIRECTORY_GRAPH):
        nodes, parents = drawn.graph.nodes, dict(drawn.graph.parents)
        for number, node in enumerate(nodes):
            parent = nodes[parents[number]].page if number in parents else None
            is_subject = last_part(drawn.path).startswith(f"{node.page}_dep")
            path = drawn.graph.title if is_subject and corpus.is_loose else None
            yield Sighting(node.page or "", node.label, parent, path)
    for relation in corpus.relations:
        for part in {part: None for pair in relation.pairs for side in pair for part in side}:
            if part.page:
                yield Sighting(file_refid(part.page), part.label)
    seen: set[tuple[Link, bool]] = set()
    for drawn in corpus.graphs(*FILE_GRAPHS):
        for number, node in enumerate(drawn.graph.nodes):
            # Other labels in an include graph are spellings.
            is_path = number == drawn.graph.subject or drawn.kind == Kind.INCLUDED_BY_GRAPH
            if node.page and (node, is_path) not in seen:
                seen.add((node, is_path))
                refid = file_refid(node.page)
                path = node.label if is_path and corpus.is_loose else None
                yield Sighting(
                    refid, last_part(node.label), None, path, has_page=refid == node.page
                )
    for page in corpus.all_pages():
        named = [
            Link(Target(i.file), i.spelling)
            for i in page.includes
            if i.file and i.style != "import"
        ]
        named += [entry.link for entry in page.entries if entry.kind == Kind.FILE]
        for link in filter(None, (*named, page.declared_in, *page.generated_from)):
            if link.page and link.page != FOREIGN:
                yield Sighting(link.page, last_part(link.label))
