"""Joins include lists, listings, graphs and relation pages into direct includes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ..domain.coverage import Problem
from ..domain.facts import FILE_GRAPHS, FOREIGN, Include, Kind, Listing, Relation
from ..domain.model import IncludeRow, key_of
from ..domain.names import has_includes, last_part
from ..domain.registry import Model
from ..domain.target import Link
from .corpus import Corpus
from .directory_edges import relation_ends
from .file_finder import FileFinder

Shown = dict[str, dict[str, str]]  # includer, included, evidence


def resolve_includes(corpus: Corpus, model: Model, finder: FileFinder) -> None:
    drawn_by_file = _shown_pairs(corpus, model, finder)
    # A page with no list may come from SHOW_INCLUDE_FILES=NO, so the graphs speak for it.
    pages = {refid: page for refid, page in corpus.pages(Kind.FILE).items() if page.includes}
    lists = corpus.pages(Kind.LISTING) | pages
    for file in sorted({*lists, *drawn_by_file, *(corpus.listings.keys() & model.files.keys())}):
        page, drawn = lists.get(file), drawn_by_file.get(file, {})
        rows = []
        if page:
            evidence, is_listing = corpus.evidence(page), page.kind == Kind.LISTING
            rows = _rows(file, page.includes, evidence, is_listing, drawn, model, finder)
        if file in corpus.listings and (page or has_includes(model.files[file].name)):
            rows = _with_listing(rows, *corpus.listings[file], drawn, model, finder)
        accounted_for = {row.included_id for row in rows}
        accounted_for.update(
            finder.linked(include.file) for include in (page.includes if page else ())
        )
        for included, evidence in drawn.items():
            if included in accounted_for:
                continue
            is_external = included.startswith("<")
            if page and page.kind == Kind.FILE and not is_external:
                names = (model.files[key].name for key in (file, included))
                message = "shows {} including {}, but that file's page does not".format(*names)
                model.report(evidence, Problem.DISAGREEMENT, message)
            elif not (page and is_external):  # the graph may spell it another way than the list
                target = finder.external(included[1:-1]) if is_external else included
                rows.append(IncludeRow(file_id=file, included_id=target, artifact_id=evidence))
        if file.startswith("<"):
            finder.external(file[1:-1])
        for row in rows:
            model.includes[key_of(file, row.included_id, row.spelling)] = row


def _with_listing(
    rows: list[IncludeRow[str]],
    path: str,
    listing: Listing,
    drawn: dict[str, str],
    model: Model,
    finder: FileFinder,
) -> list[IncludeRow[str]]:
    """Gives each row its line, and adds the includes that a page leaves out, as in `\\cond`."""
    lines = {include.spelling: include.line for include in listing.includes}
    spellings, targets = {row.spelling for row in rows}, {row.included_id for row in rows} - {None}
    hidden = [i for i in listing.includes if not i.is_conditional and i.spelling not in spellings]
    added = _rows(listing.refid, hidden, path, True, drawn, model, finder)
    return [
        replace(row, line=lines.get(row.spelling or ""))
        for row in (*rows, *(row for row in added if row.included_id not in targets))
    ]


def _rows(
    file: str,
    includes: Sequence[Include],
    evidence: str,
    is_listing: bool,
    drawn: dict[str, str],
    model: Model,
    finder: FileFinder,
) -> list[IncludeRow[str]]:
    """Makes a row of each include that a page or a listing has."""
    linked = {finder.linked(include.file) for include in includes}
    unclaimed = [key for key in drawn if key not in linked and not key.startswith("<")]
    rows = []
    for include in includes:
        included, inferred = _target(file, include, drawn, unclaimed, model, finder)
        beside = finder.beside(file, include)
        is_relative = include.spelling.startswith(("./", "../"))
        if included and is_relative and beside not in (None, included):
            wrong, right = (model.files[key or ""].label for key in (included, beside))
            message = f'links "{include.spelling}" to {wrong}, but it names {right}, which was kept'
            model.report(evidence, Problem.DISAGREEMENT, message)
            included, inferred = beside, True
        from_listing = is_listing and included not in drawn
        rows.append(
            IncludeRow(
                file_id=file,
                included_id=included,
                spelling=include.spelling,
                inferred=inferred,
                from_listing=from_listing,
                artifact_id=evidence,
            )
        )
    return rows


def _target(
    file: str,
    include: Include,
    drawn: dict[str, str],
    unclaimed: list[str],
    model: Model,
    finder: FileFinder,
) -> tuple[str | None, bool]:
    """Returns the included file, and whether we had to infer it."""
    if linked := finder.linked(include.file):
        return linked, False
    if include.file == FOREIGN:
        return finder.external(include.spelling, include.outside), False
    candidates = finder.candidates(file, include)
    # A graph links what the list does not: an ambiguous name, or a file with only a listing.
    namesakes = [key for key in unclaimed if model.files[key].name == last_part(include.spelling)]
    confirmed = [key for key in namesakes if key in candidates] or (
        namesakes if include.style == '"' or candidates else []
    )
    if len(confirmed) == 1:
        return confirmed[0], False
    if include.style == "<" and len(candidates) == 1 and f"<{include.spelling}>" in drawn:
        # Drawn without a link, so Doxygen found another file of that name.
        candidates = [key for key in candidates if model.files[key].origin != "site"]
    if not candidates:
        return finder.external(include.spelling), False
    return (candidates[0] if len(candidates) == 1 else None), True


def _shown_pairs(corpus: Corpus, model: Model, finder: FileFinder) -> Shown:
    """Collects the includes in graphs and relation pages. An external file is not yet a row."""
    from_relations: Shown = defaultdict(dict)
    for relation in corpus.relations:
        for file, included in _relation_pairs(relation, model, finder):
            from_relations[file].setdefault(included, corpus.path_of[relation.refid])
    pairs_by_file: Shown = defaultdict(dict)
    keys: dict[tuple[Link, Kind], str | None] = {}
    for drawn in sorted(corpus.graphs(*FILE_GRAPHS), key=lambda drawn: drawn.rank):
        for node in drawn.graph.nodes:
            if (node, drawn.kind) not in keys:
                # Only the project's own files include others, and there the label is a path.
                keys[node, drawn.kind] = (
                    finder.of_project(node)
                    if drawn.kind == Kind.INCLUDED_BY_GRAPH
                    else finder.linked(node.page) or f"<{node.label}>"
                )
        files = [keys[node, drawn.kind] for node in drawn.graph.nodes]
        for edge in drawn.graph.edges:
            source, target = files[edge.source], files[edge.target]
            if source and target:
                pairs_by_file[source].setdefault(target, drawn.path)
    for file, pairs in from_relations.items():
        for included, evidence in pairs.items():
            if not pairs_by_file[file].get(included, "").endswith(".dot"):
                pairs_by_file[file][included] = evidence
    return pairs_by_file


def _relation_pairs(
    relation: Relation, model: Model, finder: FileFinder
) -> Iterator[tuple[str, str]]:
    ends = relation_ends(relation, model)
    for pair in relation.pairs:
        file, included = (
            _relation_file(side, end, model, finder) for side, end in zip(pair, ends, strict=True)
        )
        if file and included:
            yield file, included


def _relation_file(
    side: tuple[Link, ...], top: str | None, model: Model, finder: FileFinder
) -> str | None:
    """Finds the file that one side of a relation page's row names, below the directory `top`."""
    if side[-1].page:
        return finder.linked(side[-1].page)
    parent, below = (side[-2].page, side[-1:]) if side[1:] and side[-2].page else (top, side)
    directory = model.directories.get(parent or "")
    if not directory or not directory.path:
        return None
    path = "/".join([directory.path, *(part.label for part in below)])
    return finder.at(path) or finder.undocumented(path)
