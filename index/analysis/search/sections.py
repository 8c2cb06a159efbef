"""Splits a guide into its sections, so that each can be found and linked to by itself."""

from collections.abc import Iterator
from typing import NamedTuple

from ...domain.description import Blocks, Element, Tag
from ...domain.names import tidy


class GuideSection(NamedTuple):
    anchor: str
    title: str
    blocks: Blocks


def sections_of(blocks: Blocks) -> Iterator[GuideSection]:
    """Yields what follows each heading that a link can lead to, up to the next."""
    starts = [n for n, block in enumerate(blocks) if block.tag == Tag.HEADING and block.anchor]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        yield GuideSection(blocks[start].anchor, tidy(blocks[start].text), blocks[start + 1 : end])


def passages_in(element: Element) -> Iterator[str]:
    """Yields each paragraph alone, so that two do not run together."""
    if element.tag == Tag.FIELD:  # such as a parameter
        names = [child.text for child in element.elements if child.tag == Tag.NAME]
        rest = [child.text for child in element.elements if child.tag != Tag.NAME]
        yield f"{', '.join(names)}: {' '.join(rest)}"
    elif element.tag in (Tag.CODE_BLOCK, Tag.VERBATIM):
        yield from element.text.splitlines()
    elif any(isinstance(child, str) for child in element.children):
        yield element.text
    else:
        yield from (text for child in element.elements for text in passages_in(child))
