"""Takes a question apart into the terms that say what it is about."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...domain.names import split_words

_MOST_TERMS = 12
_FILLERS = frozenset(
    """a about am an and any are as at be been by can could did do does each for from has have how
    i if in into is it its me my need of on one onto or our should so some that the their them there
    these this those through to use using via want was way we what when where whether which while
    who why will with would you your""".split()
)
# Words that programmers use for one another. A word can be in several groups.
_SYNONYMS = """
    create make new build construct init generate | delete remove erase destroy free drop clear
    load read open import parse | save write store export dump | add append insert push put attach
    get fetch retrieve obtain query lookup | set change assign modify update
    find search lookup locate
    list enumerate iterate iterator foreach walk traverse loop | copy clone duplicate dup
    check test is has verify | start begin launch run play
    stop end halt finish terminate quit close
    draw render paint display show | convert transform translate | send transmit post upload
    receive recv download fetch | join merge combine concatenate append
    compare diff difference equal
    size length count number | error failure exception | directory folder dir
    picture image bitmap
    text string | colour color | option setting config configuration parameter | position location
    time duration | wait sleep pause | compute calculate measure | reduce shrink simplify
    split divide separate cut | resize scale | reset restore undo revert | information info
"""
_GROUPS = [group.split() for line in _SYNONYMS.splitlines() for group in line.split("|")]
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ers?|ors?|ed|ies|es|(?<!s)s|ly|y|e)$")


class Term(NamedTuple):
    word: str
    synonyms: tuple[str, ...]


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """Stems a word roughly, and only to rank what SQLite's own stemmer has found."""
    root = _ENDING.sub("", word)
    root = root[:-1] if len(root) > 3 and root[-1] == root[-2] else root
    return root.removesuffix("at") if len(root) > 4 else root


def words_of(text: str) -> list[str]:
    """Splits `STLReader` into `stl` and `reader`. Other scripts than Latin are kept whole."""
    runs = re.findall(r"[^\W_]+", text)
    return [word for run in runs for word in (split_words(run) if run.isascii() else [run.lower()])]


def terms_of(text: str) -> list[Term]:
    runs = re.findall(r"[^\W_]+", re.sub(r"'s\b", "", text))
    # `3D` and `utf8` are one word in a description.
    words = [w for run in runs for w in ([run.lower()] if re.search(r"\d", run) else words_of(run))]
    telling = [word for word in words if word not in _FILLERS] or words
    return [Term(word, _synonyms(word)) for word in dict.fromkeys(telling)][:_MOST_TERMS]


def _synonyms(word: str) -> tuple[str, ...]:
    groups = (group for group in _GROUPS if stem(word) in map(stem, group))
    return tuple(
        sorted({other for group in groups for other in group if stem(other) != stem(word)})
    )
