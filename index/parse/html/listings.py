"""Recovers a file's text from its listing."""

import re
from collections.abc import Iterator

from msgspec import msgpack
from msgspec.structs import replace

from ...domain.errors import Unreadable
from ...domain.facts import Include, Listing
from ...domain.names import file_refid
from ...domain.source_code import SourceFile
from ...domain.target import Target
from ..links import Links
from .includes import read_listed_includes
from .markup import Dom, HtmlNode

_MOST_LINES = 1_000_000  # a made-up line number must not fill the memory with blank lines
_OLD_LINE = re.compile(r"(\d{5,}) ?(.*)")

Line = tuple[int, str]


def read_listing(dom: Dom, links: Links) -> Listing:
    fragment = dom.css_first("div.contents .fragment") or dom.css_first(".fragment")
    if not fragment:
        raise Unreadable("it shows no code")
    lines: list[str] = []
    for number, text in _lines(fragment) if fragment.css_first("div.line") else _old(fragment):
        if not len(lines) <= number <= _MOST_LINES or not number:
            raise Unreadable("its line numbers are out of order, or too high")
        lines += [""] * (number - len(lines))  # where Doxygen took a comment out
        lines[-1] += text.replace("\xa0", " ").replace("\n", " ").rstrip()
    text = "".join(f"{line}\n" for line in lines)
    source = SourceFile(text)
    return Listing(
        refid=file_refid(links.stem),
        text=text,
        packed_lines=msgpack.encode(list(_declared(fragment, links))),
        includes=_includes(source, read_listed_includes(dom, links)),
        class_heads=tuple(source.class_heads()),
    )


def _includes(source: SourceFile, marked_up: tuple[Include, ...]) -> tuple[Include, ...]:
    """Joins the includes in the text with the links that the markup gives them."""
    linked = {include.spelling: include for include in marked_up}
    found: dict[str, Include] = {}
    for spelling, style, line, is_conditional in sorted(
        source.includes(), key=lambda directive: directive.is_conditional
    ):
        include = linked.get(spelling) or Include(spelling, None, style)
        found.setdefault(spelling, replace(include, line=line, is_conditional=is_conditional))
    return tuple(sorted(found.values(), key=lambda include: include.line or 0))


def _lines(fragment: HtmlNode) -> Iterator[Line]:
    number = 0
    # One search gives each line and then its number, which is quicker than one for each line.
    nodes = fragment.css("div.line, span.lineno")
    for line, after in zip(nodes, [*nodes[1:], None], strict=True):
        if line.tag != "div":
            continue
        text = line.text()
        if after and after.tag == "span":
            shown = after.text()
            if not shown.strip().isdecimal():
                raise Unreadable("a line's number is not a number")
            # Up to 1.9.1, a no-break space parts the number from the code.
            number, text = int(shown), text.partition(shown)[2].removeprefix("\xa0")
        yield number, text


def _old(fragment: HtmlNode) -> Iterator[Line]:
    """Before 1.8.1, a listing is one <pre>, in which each line starts with its number."""
    for line in fragment.text().split("\n"):
        if found := _OLD_LINE.match(line):
            yield int(found[1]), found[2]
        elif line.strip():
            raise Unreadable("a line has no number")


def _declared(fragment: HtmlNode, links: Links) -> Iterator[tuple[Target, int]]:
    """A line's number links to what is declared there."""
    for link in fragment.css("span.lineno > a[href], pre > a[name] + a[href]"):
        number = link.text().strip()
        if number.isdecimal() and (target := links.of(link).target):
            yield target, int(number)
