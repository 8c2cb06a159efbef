"""Picks the sentence that shows why something was found."""

import re
from textwrap import shorten

from ...domain.names import tidy
from ...text.markdown import SENTENCE_END
from ..model import Entity
from .sections import GuideSection, passages_in
from .terms import Term, stem, words_of

_WIDEST = 160


def snippet_of(entity: Entity, terms: list[Term], section: GuideSection | None) -> str | None:
    """Returns the best sentence, or None if the name and the brief show as much."""

    def stems_in(text: str) -> set[str]:
        return {stem(word) for word in (*words_of(text), *text.lower().split())}

    in_heading = stems_in(section.title if section else f"{entity.name} {entity.brief or ''}")
    missing = {
        stem(t.word) for t in terms if in_heading.isdisjoint(map(stem, (t.word, *t.synonyms)))
    }
    if not missing or (2 * len(missing) <= len(terms) and entity.brief):
        return None
    texts = (text for block in (section or entity).blocks for text in passages_in(block))
    sentences = [sentence for text in texts for sentence in SENTENCE_END.split(tidy(text))]
    best = max(sentences, key=lambda sentence: len(missing & stems_in(sentence)), default="")
    places = [token.start() for token in re.finditer(r"\S+", best) if missing & stems_in(token[0])]
    if not places:
        return None
    start = best.find(" ", places[0] - _WIDEST // 2) + 1 if places[0] > _WIDEST * 0.7 else 0
    return "…" * bool(start) + shorten(best[start:], _WIDEST, placeholder="…")
