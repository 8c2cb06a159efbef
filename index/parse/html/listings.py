"""Recovers a file's text from its listing."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import msgpack
from msgspec.structs import replace

from ...domain.conditions import defined_macros
from ...domain.errors import Unreadable
from ...domain.facts import Include, Listing
from ...domain.names import file_refid
from ...domain.source_code import SourceFile
from ...domain.target import Target
from ..links import Links
from .includes import read_listed_includes
from .markup import Dom, HtmlNode, classes_of

_MOST_LINES = 1_000_000  # a made-up line number must not fill the memory with blank lines
_OLD_LINE = re.compile(r"(\d{5,}) ?(.*)")

# No-break spaces, the picture of a form feed, and the joiners that newer versions put into text.
_NOT_IN_THE_SOURCE = str.maketrans("\xa0\u240c", "  ", "\u200d")
# A directive whose end is known, and then something that is no comment.
_CODE_AFTER_DIRECTIVE = re.compile(
    r"""\s*\#\s*(?:include\s*(?:<[^>]*>|"[^"]*")|(?:ifn?def|undef)\s+\w++
    |(?:else|endif|pragma\ once)\b)
    (\s++(?!//|/\*)\S.*[;{},])""",
    re.X,
)
Line = tuple[int, str, HtmlNode | None]  # its number, its text and its markup


def read_listing(dom: Dom, links: Links) -> Listing:
    fragment = dom.css_first("div.contents .fragment") or dom.css_first(".fragment")
    if not fragment:
        raise Unreadable("it shows no code")
    lines = _lines(fragment) if fragment.css_first("div.line") else _old_lines(fragment)
    text, maybe_joined = _text(lines)
    source = SourceFile(text)
    return Listing(
        refid=file_refid(links.stem),
        text=text,
        packed_lines=msgpack.encode(list(_declared_at_lines(fragment, links))),
        includes=_includes(source, read_listed_includes(dom, links)),
        class_heads=tuple(source.class_heads()),
        macro_names=tuple(defined_macros(text)),
        maybe_joined=maybe_joined,
    )


def _text(numbered_lines: Iterable[Line]) -> tuple[str, tuple[int, ...]]:
    """Puts each line at its number, and undoes what taking the comments out has broken.

    Doxygen joins what follows a documentation comment to the line before that comment. Also
    returns the numbers of the lines where that may have happened with no seam to show it.
    """
    lines: list[str] = []
    maybe_joined, node = [], None

    def fill_gap(last: int) -> None:
        above, number = lines[-1] if lines else "", len(lines)
        lines.extend(["\\" if above.endswith("\\") else ""] * (last - len(lines)))
        if above.lstrip().startswith("#") or "//" in above:
            if tail := _joined_tail(above, node):
                lines[number - 1], lines[-1] = above.removesuffix(tail).rstrip(), tail
            elif above.endswith((";", "{", "}")):
                maybe_joined.append(number)

    for number, text, markup in numbered_lines:
        if not len(lines) <= number <= _MOST_LINES or not number:
            raise Unreadable("its line numbers are out of order, or too high")
        if number > len(lines) + 1:
            fill_gap(number - 1)
        if number > len(lines):
            lines.append(_as_in_the_source(text))
        else:
            lines[-1] += _as_in_the_source(text)
        node = markup
    fill_gap(len(lines) + 1)
    return "".join(f"{line}\n" for line in lines[: None if lines[-1] else -1]), tuple(maybe_joined)


def _as_in_the_source(line: str) -> str:
    line = line.replace("\n", " ")
    return (line if line.isascii() else line.translate(_NOT_IN_THE_SOURCE)).rstrip()


def _joined_tail(line: str, node: HtmlNode | None) -> str | None:
    """Finds the code that was joined to a directive or to a `//` comment."""
    if match := _CODE_AFTER_DIRECTIVE.fullmatch(line):
        return match[1]
    spans = node.iter(include_text=True) if node else ()
    parts = [(classes_of(span) if span.is_element_node else [], span.text()) for span in spans]
    for place, ((css, text), (next_css, next_text)) in enumerate(pairwise(parts), 1):
        is_comment = css == ["comment"] and text.startswith("//")
        is_directive = (
            css == next_css == ["preprocessor"] and text[-1:].strip() and next_text[:1] == " "
        )
        tail = _as_in_the_source("".join(text for _, text in parts[place:]))
        if (is_comment or is_directive) and tail.strip(" \\") and line.endswith(tail):
            return tail
    return None


def _includes(source: SourceFile, marked_up: tuple[Include, ...]) -> tuple[Include, ...]:
    """Joins the includes in the text with the links that the markup gives them."""
    linked = {include.spelling: include for include in marked_up}
    includes: dict[str, Include] = {}
    for spelling, style, line, is_conditional in sorted(
        source.includes(), key=lambda directive: directive.is_conditional
    ):
        include = linked.get(spelling) or Include(spelling, None, style)
        includes.setdefault(spelling, replace(include, line=line, is_conditional=is_conditional))
    return tuple(sorted(includes.values(), key=lambda include: include.line or 0))


def _lines(fragment: HtmlNode) -> Iterator[Line]:
    number = 0
    # One search gives each line and then its number, which is quicker than one for each line.
    nodes = fragment.css("div.line, span.lineno")
    for line, after in zip(nodes, [*nodes[1:], None], strict=True):
        if line.tag != "div":
            continue
        text = line.text()
        if after and after.tag == "span":
            numeral = after.text()
            if not numeral.strip().isdecimal():
                raise Unreadable("a line's number is not a number")
            # Up to 1.9.1, a no-break space parts the number from the code.
            number, text = int(numeral), text.partition(numeral)[2].removeprefix("\xa0")
        yield number, text, line


def _old_lines(fragment: HtmlNode) -> Iterator[Line]:
    """Reads a listing before 1.8.1: one <pre>, in which each line starts with its number."""
    for line in fragment.text().split("\n"):
        if match := _OLD_LINE.match(line):
            yield int(match[1]), match[2], None
        elif line.strip():
            raise Unreadable("a line has no number")


def _declared_at_lines(fragment: HtmlNode, links: Links) -> Iterator[tuple[Target, int]]:
    """Yields each target that a line's number links to, which is what that line declares."""
    for link in fragment.css("span.lineno > a[href], pre > a[name] + a[href]"):
        number = link.text().strip()
        if number.isdecimal() and (target := links.of(link).target):
            yield target, int(number)
