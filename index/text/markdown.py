"""Keeps text from being read as Markdown's syntax.

Stored descriptions are CommonMark. What we print or export is *portable*: it also reads the same
in Python-Markdown, which MkDocs uses. That one knows fewer backslash escapes, so it gets entities.
"""

import re
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from .terminal import safe

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Not `_` inside a word, nor `&` that starts no entity. A pattern that starts with a set is quick.
_INLINE = r"[\\`*\[\]<$~_&](?<![^\W_]_(?=[^\W_]))(?<!&(?!#?\w+;))"
_SYNTAX = re.compile(_INLINE)
_PORTABLE_SYNTAX = re.compile(_INLINE + r"|[{|]|(?<=\]):|&(?=#)")
_BLOCK_SYNTAX = re.compile(r"[-+#>=|:]|!(?=!!)|\d+[.)](?= |$)")
_ESCAPABLE_EVERYWHERE = "*[]_{-+#>!.)"
_NOT_PLAIN_IN_HTML = re.compile(r"[^\w ,.;/=+()'-]|_(?<![^\W_]_(?=[^\W_]))")
SENTENCE_END = re.compile(r"(?<=[^.]{3}[.!?])\s+(?=[A-Z])")
_CELL_BREAK = re.compile(r"(?<!\\)<br>(?=.* \|$)", re.M)
_NAMED_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Either dialect would end a code span at one of these, or take it for something else.
_BREAKS_A_CODE_SPAN = re.compile(r"[`|]|\\$|\] ?:|<[!?/]|&#")


def _entity(match: re.Match[str]) -> str:
    last = match[0][-1]
    return _NAMED_ENTITIES.get(last) or f"&#{ord(last)};"


def _escaped(match: re.Match[str], portable: bool = False) -> str:
    """Escapes the last character of the match."""
    head, last = match[0][:-1], match[0][-1]
    if portable and last not in _ESCAPABLE_EVERYWHERE:
        return head + _entity(match)
    return f"{head}\\{last}"


def escape(text: str, portable: bool = True) -> str:
    """Escapes text for the middle of a line."""
    if not portable:
        return _SYNTAX.sub(_escaped, text)
    return _PORTABLE_SYNTAX.sub(lambda match: _escaped(match, True), safe(text))


def escape_line_start(line: str, portable: bool = True) -> str:
    """Keeps an escaped line from starting a list, a heading or any other block."""
    match = _BLOCK_SYNTAX.match(line)
    return _escaped(match, portable) + line[match.end() :] if match else line


def literal(value: object) -> str:
    """Escapes a value so that it may stand anywhere, even in a cell. None shows as `-`."""
    if value is None:
        return "-"
    return escape_line_start(escape(str(value).strip())).replace("://", "&#58;//")


def destination(address: str) -> str:
    return quote(address, safe="/:#?&=%@+,;!$~")


def _fence(code: str, shortest: str) -> str:
    """Returns a run of backticks that is longer than any in the code."""
    return max(re.findall(f"{shortest}+", code), key=len) + "`" if shortest in code else shortest


def code_span(code: str, portable: bool = True) -> str:
    if portable and _BREAKS_A_CODE_SPAN.search(code := safe(code)):
        return _html_code(code)
    fence = _fence(code, "`")
    pad = " " if not code or "`" in (code[0], code[-1]) else ""
    return f"{fence}{pad}{code}{pad}{fence}"


def code_block(code: str, language: str = "", portable: bool = True) -> str:
    code = safe_lines(code) if portable else code
    fence = _fence(code, "```")
    return f"{fence}{language}\n{code}\n{fence}"


def nested_code_block(code: str, language: str) -> str:
    """Writes code as HTML, since Python-Markdown has no fences in a list or a quote."""
    return f"<pre>{_html_code(safe_lines(code), language)}</pre>"


def safe_lines(code: str) -> str:
    return "\n".join(map(safe, code.expandtabs(4).split("\n")))


def html_text(text: str) -> str:
    """Escapes text for the inside of an HTML element, where Markdown still sees its signs."""
    return _NOT_PLAIN_IN_HTML.sub(_entity, text)


def _html_code(code: str, language: str = "") -> str:
    attribute = f' class="language-{language}"' if language else ""
    return f"<code{attribute}>{html_text(code)}</code>"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def as_plain_text(markdown: str) -> str:
    """Returns what a reader would see of the Markdown, with a space between its blocks."""
    blocks = _parser().parse(_CELL_BREAK.sub(" ", markdown))
    tokens = (token for block in blocks for token in (*(block.children or [block]), None))
    return "".join(" " if t is None or t.type.endswith("break") else t.content for t in tokens)


def first_sentence(markdown: str) -> str | None:
    """Returns the first sentence as plain text, or None unless a paragraph comes first."""
    paragraph = markdown.partition("\n\n")[0]
    if paragraph.startswith(("**", "- ", "```", "#", "|", ">")):
        return None
    text = as_plain_text(paragraph) if re.search(r"[\\`*\[&]", paragraph) else paragraph
    return SENTENCE_END.split(" ".join(text.split()), 1)[0] or None
