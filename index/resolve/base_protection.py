"""Proves the protection of a base from the tables of inherited members on a class's page."""

from collections import defaultdict

from msgspec.structs import replace

from ..domain.facts import InheritedTable, Kind
from ..domain.graph import Digraph
from ..domain.registry import Model
from .corpus import Corpus

_BY_PLACE = {"pub-": "public", "pri-": "private"}
_BY_FIRST_WORD = {"Public": "public", "Private": "private"}


def prove_protection(corpus: Corpus, model: Model) -> None:
    """Fills the protection of each base that alone leads to an ancestor's public members.

    They stay public only through a public base. With EXTRACT_PRIVATE, a private base's are shown
    too, and only their title and their place tell them apart.
    """
    if all(edge.protection for edge in model.inheritance.values()):
        return
    pages, by_title = corpus.pages(Kind.CLASS), _titles(corpus)
    edges: dict[str, dict[str, str]] = defaultdict(dict)  # by class: each edge's base, as template
    for key, edge in model.inheritance.items():
        edges[edge.derived_id][key] = model.classes[edge.base_id].template_id or edge.base_id
    template_of = {key: model.classes[key].template_id or key for key in edges}
    graph = Digraph((), ((template_of[key], base) for key in edges for base in edges[key].values()))
    for derived, bases in edges.items():
        if derived not in pages or all(model.inheritance[key].protection for key in bases):
            continue
        reach = {key: {base, *graph.reached_from(base)} for key, base in bases.items()}
        for table in pages[derived].lineage.public_tables:
            ways = [key for key in bases if table.ancestor in reach[key]]
            protection = by_title.get(table.title) or _in_english(table)
            if len(ways) == 1 and (protection == "public" or bases[ways[0]] == table.ancestor):
                edge = model.inheritance[ways[0]]
                model.inheritance[ways[0]] = replace(edge, protection=edge.protection or protection)


def _titles(corpus: Corpus) -> dict[str, str]:
    """Learns what each title means, in any language, from where some page has it."""
    meanings = defaultdict(set)
    for page in corpus.pages(Kind.CLASS).values():
        for table in page.lineage.public_tables:
            if table.place.startswith(("pub-", "pro-", "pri-")):
                meanings[table.title].add(_BY_PLACE.get(table.place[:4]))
    return {
        title: only
        for title, protections in meanings.items()
        if len(protections) == 1 and (only := protections.pop())
    }


def _in_english(table: InheritedTable) -> str | None:
    return _BY_FIRST_WORD.get(table.title.removeprefix("Static ").partition(" ")[0])
