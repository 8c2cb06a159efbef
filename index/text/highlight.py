"""Writes code and formulas as HTML that needs no script.

Each is on one line, with every sign as an entity, so that it is also safe inside Markdown.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from html import unescape
from itertools import groupby
from typing import TYPE_CHECKING

from .markdown import destination, html_text, safe_lines

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from pygments.lexer import Lexer

_LONGEST_CODE, _LONGEST_FORMULA = 100_000, 5000  # characters. What is longer is shown plain
_KEYWORDS = """class const constexpr def default delete enum explicit extern final friend inline
    mutable namespace noexcept operator override private protected public requires static struct
    template typedef typename union using virtual volatile"""
_TYPES = "auto bool char double float int long short signed unsigned void"
_CLASSES = dict.fromkeys(_KEYWORDS.split(), "k") | dict.fromkeys(_TYPES.split(), "kt")
# MathML Core, which is all that every browser draws. Chromium shows <menclose>x</menclose> as x.
_MATH_TAGS = frozenset(
    """math mi mn mo ms mspace mtext mrow mfrac msqrt mroot mstyle merror mpadded mphantom msub msup
    msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd""".split()
)
_NOT_IN_CORE = ("columnlines", "rowlines", "frame", "linebreak", "notation", "bevelled")
_MATH_ATTRIBUTES = frozenset(
    """display mathvariant stretchy fence form accent accentunder columnalign linethickness width
    displaystyle scriptlevel minsize maxsize lspace rspace movablelimits largeop""".split()
)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language or "text", stripnl=False, ensurenl=False)


def _block(inner: str, language: str) -> str:
    return (
        f'<div class="highlight"><pre><code class="language-{language}">{inner}</code></pre></div>'
    )


def _span(style: str, text: str) -> str:
    return f'<span class="{style}">{html_text(text)}</span>' if style else html_text(text)


def highlighted(code: str, language: str) -> str:
    from pygments.token import STANDARD_TYPES

    code = safe_lines(code)
    tokens = _lexer(language if len(code) < _LONGEST_CODE else "").get_tokens(code)
    runs = groupby(tokens, lambda token: STANDARD_TYPES.get(token[0], "").strip("w"))
    spans = (_span("" if s in ("n", "err") else s, "".join(t for _, t in run)) for s, run in runs)
    return _block("".join(spans), language or "text")


def linked_declaration(pieces: Iterable[tuple[str, str | None]], language: str) -> str:
    """Writes pieces of text with their addresses. Pygments would take minutes for a large API."""
    parts = (
        f'<a href="{destination(address).replace("&", "&amp;")}">{html_text(text)}</a>'
        if address
        else _with_keywords(text)
        for text, address in pieces
    )
    return _block("".join(parts), language)


@lru_cache(maxsize=1 << 14)
def _with_keywords(text: str) -> str:
    runs = groupby(re.split(r"(\w+)", safe_lines(text)), lambda word: _CLASSES.get(word, ""))
    return "".join(_span(style, "".join(run)) for style, run in runs)


@lru_cache(maxsize=4096)
def as_mathml(tex: str, is_displayed: bool) -> str | None:
    """Converts TeX, or returns None if it cannot, as with a macro of the site's own."""
    from latex2mathml.converter import convert_to_element

    tex = re.sub(r"\\(begin|end)\{(?:eqnarray|align|gather)\*?\}", r"\\\1{matrix}", tex)
    tex = re.sub(r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\nonumber", "", tex)
    if len(tex) > _LONGEST_FORMULA or re.search(r"\\(?:def|(?:re)?newcommand|newenv)", tex):
        return None  # a definition can expand without end
    try:
        return _serialised(convert_to_element(tex, display="block" if is_displayed else "inline"))
    except Exception:  # its own errors share no base, and it lets others out too
        return None


def _styled(letter: str, variant: str) -> str:
    """Returns the Unicode letter for a style, as Core's only `mathvariant` is normal.

    Raises a KeyError if there is none.
    """
    if not letter.isalnum():
        return letter
    style = variant.upper().replace("BOLD-", "BOLD ").replace("-ITALIC", " ITALIC")
    plain = re.sub(r"^(?:LATIN|GREEK) | LETTER", "", unicodedata.name(letter))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {plain}")
    except KeyError:  # the letters that Unicode had earlier, such as ℝ
        return unicodedata.lookup(f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {plain}")


def _serialised(node: "Element", variant: str = "normal") -> str:
    """Writes a node. The converter escapes nothing, and passes on `\\href` and `\\style`."""
    text = unescape(node.text or "")
    is_lost = any(set(node.get(name, "").split()) - {"none"} for name in _NOT_IN_CORE)
    if node.tag not in _MATH_TAGS or is_lost or re.match(r"\\[a-zA-Z]", text):
        raise ValueError(text)
    if (variant := node.get("mathvariant", variant)) != "normal":
        text = "".join(_styled(letter, variant) for letter in text)
        node.attrib.pop("mathvariant", None)
    kept = ((name, value) for name, value in node.attrib.items() if name in _MATH_ATTRIBUTES)
    attributes = "".join(f' {name}="{html_text(value)}"' for name, value in kept)
    inner = html_text(safe_lines(text)) + "".join(_serialised(part, variant) for part in node)
    return f"<{node.tag}{attributes}>{inner}</{node.tag}>"
