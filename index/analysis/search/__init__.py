"""The one search: by a name, by a part of one, or by a question in plain words."""

from collections.abc import Sequence
from typing import NamedTuple

from doxygen_to_sqlite.analysis.model import Entity, Site
from doxygen_to_sqlite.analysis.search.by_name import by_name
from doxygen_to_sqlite.analysis.search.by_words import by_words
from doxygen_to_sqlite.analysis.search.hits import Hit, Tier, fold
from doxygen_to_sqlite.analysis.search.snippets import snippet_of
from doxygen_to_sqlite.analysis.search.terms import terms_of
from doxygen_to_sqlite.domain.errors import Error
from doxygen_to_sqlite.domain.names import tidy

_LONGEST = 2000  # characters


class Result(NamedTuple):
    entity: Entity
    others: int  # overloads and overrides that it stands for
    snippet: str | None  # where it matches, if that is not its name or its brief
    is_deprecated: bool


class Results(NamedTuple):
    first: list[Result]
    total: int


def search(sites: Sequence[Site], typed: str, limit: int | None = None) -> Results:
    text = tidy(typed)
    if not text.isprintable() or len(text) > _LONGEST:
        raise Error(f"give the text to search for, in at most {_LONGEST:,} printable characters")
    terms = terms_of(text)
    ranked: list[tuple[Hit, int, Site]] = []
    for site in sites if text else ():
        hits = list(by_name(site.stored, text))
        if not (hits and "::" in text):  # a qualified name is no question
            hits += by_words(site.stored, terms)
        ranked += ((hit, others, site) for hit, others in fold(site.stored, hits))
    if sites[1:]:
        ranked.sort(key=lambda found: found[0])
    results = []
    for hit, others, site in ranked[:limit]:
        entity = site.collection(hit.table)[hit.id]
        snippet = snippet_of(entity, terms) if hit.tier == Tier.WORDS else None
        results.append(Result(entity, others, snippet, hit.is_deprecated))
    return Results(results, len(ranked))
