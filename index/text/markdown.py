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


def _entity(found: re.Match[str]) -> str:
    return _NAMED_ENTITIES.get(found[0]) or f"&#{ord(found[0])};"


def _escaped(found: re.Match[str], portable: bool = False) -> str:
    """Escapes the last character of the match."""
    head, last = found[0][:-1], found[0][-1]
    if portable and last not in _ESCAPABLE_EVERYWHERE:
        return head + (_NAMED_ENTITIES.get(last) or f"&#{ord(last)};")
    return f"{head}\\{last}"


def escape(text: str, portable: bool = True) -> str:
    """For the middle of a line."""
    if not portable:
        return _SYNTAX.sub(_escaped, text)
    return _PORTABLE_SYNTAX.sub(lambda found: _escaped(found, True), safe(text))


def escape_line_start(line: str, portable: bool = True) -> str:
    """So that an escaped line does not start a list, a heading or any other block."""
    found = _BLOCK_SYNTAX.match(line)
    return _escaped(found, portable) + line[found.end() :] if found else line


def literal(value: object) -> str:
    """One value that may stand anywhere, as in a table's cell. Unknown shows as `-`."""
    if value is None:
        return "-"
    return escape_line_start(escape(str(value).strip())).replace("://", "&#58;//")


def destination(address: str) -> str:
    return quote(address, safe="/:#?&=%@+,;!$~")


def _fence(code: str, shortest: str) -> str:
    """A run of backticks that is longer than any in the code."""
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
    """Python-Markdown has no fences in a list or a quote, and would run such code as HTML."""
    return f"<pre>{_html_code(safe_lines(code), language)}</pre>"


def safe_lines(code: str) -> str:
    return "\n".join(map(safe, code.expandtabs(4).split("\n")))


def html_text(text: str) -> str:
    """For the inside of an HTML element, where Markdown would still see its own signs."""
    return _NOT_PLAIN_IN_HTML.sub(_entity, text)


def _html_code(code: str, language: str = "") -> str:
    attribute = f' class="language-{language}"' if language else ""
    return f"<code{attribute}>{html_text(code)}</code>"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def as_plain_text(markdown: str) -> str:
    """What a reader would see of it, with a space between its blocks."""
    blocks = _parser().parse(_CELL_BREAK.sub(" ", markdown))
    tokens = (token for block in blocks for token in (*(block.children or [block]), None))
    return "".join(" " if t is None or t.type.endswith("break") else t.content for t in tokens)


def first_sentence(markdown: str) -> str | None:
    """As plain text. None unless it starts with a paragraph."""
    paragraph = markdown.partition("\n\n")[0]
    if paragraph.startswith(("**", "- ", "```", "#", "|", ">")):
        return None
    text = as_plain_text(paragraph) if re.search(r"[\\`*\[&]", paragraph) else paragraph
    return SENTENCE_END.split(" ".join(text.split()), 1)[0] or None
