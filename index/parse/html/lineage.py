"""Reads what a class's page says of inheritance in words and in the built-in diagram."""

import re

from ...domain.declaration import protection_from
from ...domain.facts import Box, Relative, Sentence
from ...domain.names import tidy
from ...domain.target import Link
from ..links import Links
from .markup import Dom, HtmlNode, is_more_link

_ROW_HEIGHT = 56
_OPENINGS = {"Inherits ": True, "Inherited by ": False}
_LINK_MARK = "\0"
_SEPARATOR = re.compile(r"[<(]|[>)]|, and |, | and ")


def read_diagram(dom: Dom, links: Links) -> tuple[Box, ...]:
    """Reads the boxes of the built-in diagram. They have an `alt`, which a dot graph's lack."""
    boxes = []
    for area in dom.css('area[alt][href]:not([alt=""])'):
        attributes = area.attributes
        corner = re.match(r"(\d{1,9}),(\d{1,9}),\d+,(\d{1,9})$", attributes.get("coords") or "")
        if corner and int(corner[2]) % _ROW_HEIGHT == 0:
            link = Link(links.target(attributes["href"]), tidy(attributes["alt"] or ""))
            boxes.append(Box(link, int(corner[2]) // _ROW_HEIGHT, int(corner[1])))
    return tuple(boxes)


def read_sentences(paragraphs: list[HtmlNode], links: Links) -> tuple[Sentence, ...]:
    return tuple(filter(None, (_sentence(paragraph, links) for paragraph in paragraphs)))


def _sentence(paragraph: HtmlNode, links: Links) -> Sentence | None:
    relatives: list[Relative] = []
    text = ""
    for node in paragraph.iter(include_text=True):
        if node.is_text_node:
            text += node.text()
        elif node.tag == "a" and not is_more_link(node):
            relatives.append(Relative(links.of(node), "public", False))
            text += _LINK_MARK
        elif node.tag == "code" and (label := re.fullmatch(r"\[([a-z, ]+)\]", tidy(node.text()))):
            words = label[1].split(", ")
            protection, is_virtual = protection_from(words), "virtual" in words
            if text.rstrip().endswith(_LINK_MARK):
                relatives[-1] = Relative(relatives[-1].link, protection, is_virtual)
        else:
            return None
    text, wording = tidy(text), tidy(paragraph.text())
    for opening, lists_bases in _OPENINGS.items():
        if text.startswith(opening) and text.endswith("."):
            names = _split_names(text[len(opening) : -1])
            if any(" " in name.partition("<")[0] and name[:9] != "decltype(" for name in names):
                return None  # prose that happens to start the same way
            unlinked = [name for name in names if name and _LINK_MARK not in name and lists_bases]
            relatives += [Relative(Link(None, name), "public", False) for name in unlinked]
            if any(_LINK_MARK in name[1:] for name in names):
                return None  # a link inside a name is an argument, not a relative
            return Sentence(lists_bases, tuple(relatives), wording)
    return Sentence(None, tuple(relatives), wording) if relatives else None


def _split_names(text: str) -> list[str]:
    """Splits at the commas that are outside brackets."""
    names, depth, start = [], 0, 0
    for separator in _SEPARATOR.finditer(text):
        depth += (separator[0] in "<(") - (separator[0] in ">)")
        if depth == 0 and len(separator[0]) > 1:
            names.append(text[start : separator.start()])
            start = separator.end()
    return [*names, text[start:]]
