"""Ranks what has any of the terms in its name or its documentation.

A term counts by how rare it is, as in BM25, and by the best place that has it. FTS5's own `bm25`
cannot count a word and its synonyms as one term, nor see the name of a method's class.
"""

import heapq
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from math import log
from typing import Any

from msgspec.structs import replace

from ...domain.description import unpack
from ...domain.model import DESCRIBED
from ...store.read import StoredSite
from .hits import Hit, Tier, is_special, popularity, prior
from .sections import passages_in, sections_of
from .terms import Term, stem, words_of

MOST = 500
_PLACES = (("words", 0.3), ("brief", 0.7), ("{name name_words}", 1.0))  # the best last
_SYNONYM, _IN_CLASS = 0.6, 0.55
_EACH_SIBLING = 0.85
_SECTIONS_A_GUIDE = 3
_MOST_SPLIT = 1_000_000  # characters, of the guides that match best
_USUAL_PARAGRAPH = 160  # characters
_MOST_IN_TEXTS = 20_000  # a word that is in more texts than this tells nothing
_FOUND = """select group_concat(rowid) from (select rowid from _subjects_fts
    where _subjects_fts match ? and rowid between ? and ? limit ?)"""
_TABLE = " ".join(f"when s.{column} then '{table}'" for table, column in DESCRIBED.items())
_CANDIDATES = f"""select s.id, case {_TABLE} end,
        coalesce({", ".join(f"s.{column}" for column in DESCRIBED.values())}),
        s.kind, s.name, length(s.brief), length(s.words), m.class_id,
        (select id from _subject_rows where class_id = m.class_id),
        exists (select 1 from _sections where subject_id = s.id and kind = 'deprecated'),
        m.from_listing or m.protection in ('private', 'protected'),
        exists (select 1 from overrides where member_id = m.id)
    from json_each(?) j cross join _subjects s on s.id = j.value
    left join members m on m.id = s.member_id where s.site_id = ?"""


def by_words(site: StoredSite, terms: list[Term]) -> Iterator[Hit]:
    sql = "select min(id), max(id), count(*) from _subject_rows where site_id = ?"
    first, last, size = site.db.execute(sql, [site.id]).fetchone() if terms else (0, 0, 0)
    if not size:
        return
    matches = [_Matches(site, term, (first, last), size) for term in terms]
    scores: dict[int, float] = defaultdict(float)
    for term_matches in matches:
        for subject, weight in term_matches.weights.items():
            scores[subject] += weight * term_matches.rarity
    best = heapq.nlargest(MOST, scores, key=scores.__getitem__)
    rows = site.db.execute(_CANDIDATES, [json.dumps(best), site.id]).fetchall()
    classes = {row[2] if row[1] == "classes" else row[7] for row in rows} - {None}
    of_classes = popularity(site, "classes", classes)
    of_members = popularity(site, "members", [row[2] for row in rows if row[1] == "members"])
    weighed = []
    for row in rows:
        _, table, row_id, kind, name, _, _, class_id, _, is_deprecated, is_hidden, overrides = row
        weight = _closeness(row, matches) * prior(kind, is_deprecated, is_hidden)
        if table == "members":
            weight *= of_members.get(row_id, 1) * of_classes.get(class_id, 1) ** 0.5
            weight *= (0.85 if overrides else 1) * (0.6 if is_special(name) else 1)
        elif table == "classes":
            weight *= of_classes.get(row_id, 1)
        weighed.append(
            (Hit(Tier.WORDS, -weight, name, table, row_id, bool(is_deprecated)), class_id)
        )
    guides = sorted((row for row in rows if row[1] == "guides"), key=lambda row: -scores[row[0]])
    for guide, length in zip(guides, accumulate(row[6] or 0 for row in guides), strict=True):
        if length < _MOST_SPLIT:
            weighed += [(hit, None) for hit in _best_sections(site, guide, matches)]
    # One class's getter, setter and their like would otherwise fill the first rows.
    places: dict[int, dict[str, int]] = defaultdict(dict)
    for hit, class_id in sorted(weighed, key=lambda pair: pair[0]):
        place = places[class_id].setdefault(hit.name, len(places[class_id])) if class_id else 0
        yield replace(hit, cost=hit.cost * _EACH_SIBLING ** min(place, 4))


def _best_sections(site: StoredSite, guide: Any, matches: list["_Matches"]) -> list[Hit]:
    """Ranks a guide's sections. A heading counts as a name, and each paragraph as a brief."""
    subject, table, row_id, _, name = guide[:5]
    [(tree,)] = site.db.execute("select tree from _subjects where id = ?", [subject])
    patterns = [re.compile(rf"\b{re.escape(term.stem)}", re.I) for term in matches]

    any_term = re.compile("|".join(pattern.pattern for pattern in patterns), re.I)

    def closeness(title: str, passage: str) -> float:
        in_text = _PLACES[1][1] * min(1, (_USUAL_PARAGRAPH / (len(passage) or 1)) ** 0.3)
        weights = [1.0 if p.search(title) else in_text * bool(p.search(passage)) for p in patterns]
        return _combined(weights, matches)

    hits = []
    for anchor, title, blocks in sections_of(unpack(tree)):
        passages = filter(
            any_term.search, (text for block in blocks for text in passages_in(block))
        )
        weight = max(closeness(title, passage) for passage in ("", *passages))
        hits += [Hit(Tier.WORDS, -weight, name, table, row_id, section=anchor)] * bool(weight)
    return sorted(hits)[:_SECTIONS_A_GUIDE]


def _combined(weights: list[float], matches: list["_Matches"]) -> float:
    """Joins the weights of the terms. A match of all of them counts for more."""
    pairs = [(weight, term.rarity) for weight, term in zip(weights, matches, strict=True)]
    score = sum(weight * rarity for weight, rarity in pairs)
    covered = sum(rarity * min(weight / _IN_CLASS, 1) for weight, rarity in pairs)
    whole = sum(term.rarity for term in matches if term.weights) or 1
    return score / whole * (0.5 + 0.5 * covered / whole)


class _Matches:
    """Holds the subjects that have a term, each with the weight of the best place."""

    def __init__(self, site: StoredSite, term: Term, ids: tuple[int, int], size: int) -> None:
        def having(place: str, words: tuple[str, ...]) -> list[int]:
            query = f"{place}: ({' OR '.join(map(_phrase, words))})"
            values = [query, *ids, _MOST_IN_TEXTS if place == "words" else -1]
            ids_text = site.db.execute(_FOUND, values).fetchone()[0] if words else None
            subjects: list[int] = json.loads(f"[{ids_text or ''}]")
            return [] if len(subjects) == values[-1] else subjects

        self.stem, self.synonyms = stem(term.word), set(map(stem, term.synonyms))
        own = [(weight, having(place, (term.word,))) for place, weight in _PLACES]
        alike = [(w * _SYNONYM, having(place, term.synonyms)) for place, w in _PLACES[1:]]
        self.weights: dict[int, float] = {}
        for weight, subjects in sorted(own + alike, key=lambda pair: pair[0]):
            self.weights.update(dict.fromkeys(subjects, weight))
        # With its synonyms, a rare word for a common idea is not taken to be telling.
        count = (len({s for _, subjects in own for s in subjects}) + len(self.weights)) / 2
        self.rarity = log(1 + (size - count + 0.5) / (count + 0.5)) if count < size else 0.1


def _phrase(word: str) -> str:
    """Writes a word for FTS5, allowing for `utf8` being two words in a name."""
    return f'"{word}" OR "{" ".join(parts)}"' if (parts := words_of(word))[1:] else f'"{word}"'


def _closeness(row: Any, matches: list[_Matches]) -> float:
    """Scores a candidate: higher if it has more of the terms, and its name has little else."""
    subject, table, _, _, name, brief_length, text_length, _, class_subject = row[:9]
    short = name.rpartition("/" if table == "files" else "::")[2]
    stems = [stem(word) for word in words_of(short)] or [""]
    # A long text has most words, by chance.
    by_length = {
        _PLACES[0][1]: min(1, (400 / (text_length or 1)) ** 0.3),
        _PLACES[1][1]: min(1, (80 / (brief_length or 1)) ** 0.3),
    }
    weights, in_name = [], 0.0
    for term in matches:
        weight = term.weights.get(subject, 0)
        in_class = _IN_CLASS * term.weights.get(class_subject, 0)
        weights.append(
            max(weight * by_length.get(weight, 1), in_class) + 0.2 * min(weight, in_class)
        )
        in_name += 1 if term.stem in stems else 0.7 * (not term.synonyms.isdisjoint(stems))
    return _combined(weights, matches) * (1 + 0.5 * min(in_name / len(stems), 1))
