"""Keeps text from being read as Markdown's syntax.

Stored descriptions are CommonMark. What we print or export is *portable*: it also reads the same
in Python-Markdown, which MkDocs uses. That one knows fewer backslash escapes, so it gets entities.
"""

import re
from urllib.parse import quote

from doxygen_to_sqlite.text.terminal import safe

# Not `_` inside a word, nor `&` that starts no entity. A pattern that starts with a set is quick.
_INLINE = r"[\\`*\[\]<$~_&](?<![^\W_]_(?=[^\W_]))(?<!&(?!#?\w+;))"
_SYNTAX = re.compile(_INLINE)
_PORTABLE_SYNTAX = re.compile(_INLINE + r"|[{|]|(?<=\]):|&(?=#)")
_BLOCK_SYNTAX = re.compile(r"[-+#>=|:]|!(?=!!)|\d+[.)](?= |$)")
_ESCAPABLE_EVERYWHERE = "*[]_{-+#>!.)"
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
    code = _safe_lines(code) if portable else code
    fence = _fence(code, "```")
    return f"{fence}{language}\n{code}\n{fence}"


def nested_code_block(code: str) -> str:
    """Python-Markdown has no fences in a list or a quote, and would run such code as HTML."""
    return f"<pre>{_html_code(_safe_lines(code))}</pre>"


def _safe_lines(code: str) -> str:
    return "\n".join(map(safe, code.expandtabs(4).split("\n")))


def _html_code(code: str) -> str:
    escaped = re.sub(r"[^\w ,.;/=+()'-]|_(?<![^\W_]_(?=[^\W_]))", _entity, code)
    return f"<code>{escaped}</code>"


def as_plain_text(markdown: str) -> str:
    """What a reader would see of it, with a space between its blocks."""
    from markdown_it import MarkdownIt

    blocks = (
        MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).parse(markdown)
    )
    tokens = (token for block in blocks for token in (*(block.children or [block]), None))
    return "".join(" " if t is None or t.type.endswith("break") else t.content for t in tokens)
