"""Searches by a name, by a part of one, or by a question in plain words.

It may import `analysis.model`, `store`, `text` and `domain`.
"""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from ...domain.errors import WrongUsage
from ...domain.names import tidy
from ..model import Entity, Site
from .by_name import by_chance, by_name
from .by_words import by_words
from .hits import Hit, Tier, fold
from .sections import GuideSection, sections_of
from .snippets import snippet_of
from .terms import terms_of

_LONGEST = 2000  # characters


class Result(NamedTuple):
    entity: Entity
    others: int  # overloads and overrides that it stands for
    snippet: str | None  # where it matches, if that is not its name or its brief
    is_deprecated: bool
    section: GuideSection | None = None


class Results(NamedTuple):
    first: list[Result]
    total: int


Match = tuple[Site, Hit, int]  # with the number of others that it stands for


def search(sites: Sequence[Site], typed: str, limit: int | None = None) -> Results:
    ranked = matches(sites, typed)
    return Results(results_of(ranked[:limit], typed), len(ranked))


def matches(sites: Sequence[Site], typed: str) -> list[Match]:
    """Finds everything that matches, the best first."""
    text = tidy(typed)
    if not text.isprintable() or len(text) > _LONGEST:
        raise WrongUsage(
            f"give the text to search for, in at most {_LONGEST:,} printable characters"
        )
    ranked: list[Match] = []
    for site in sites if text else ():
        hits = list(by_name(site.stored, text))
        if not (hits and "::" in text):  # a qualified name is no question
            hits += by_words(site.stored, terms_of(text))
        best = fold(site.stored, hits, is_qualified="::" in text)
        member_names = {hit.name for hit, _ in best if hit.table == "members"}
        ranked += [(site, hit, others) for hit, others in best]
        ranked += [
            (site, hit, n)
            for hit, n in by_chance(site.stored, text)
            if hit.name not in member_names
        ]
    return sorted(ranked, key=itemgetter(1)) if sites[1:] else ranked


def results_of(found: Sequence[Match], typed: str) -> list[Result]:
    ids: dict[tuple[Site, str], list[int]] = defaultdict(list)
    for site, hit, _ in found:
        ids[site, hit.table].append(hit.id)
    entities = {
        (table, entity.id): entity
        for (site, table), wanted in ids.items()
        for entity in site.collection(table).among(wanted)
    }
    terms, results = terms_of(tidy(typed)), []
    for _, hit, others in found:
        entity = entities[hit.table, hit.id]
        sections = sections_of(entity.blocks if hit.section else ())
        section = next((section for section in sections if section.anchor == hit.section), None)
        snippet = snippet_of(entity, terms, section) if hit.tier == Tier.WORDS else None
        if section:
            snippet = f"In “{section.title}”" + (f": {snippet}" if snippet else "")
        results.append(Result(entity, others, snippet, hit.is_deprecated, section))
    return results
