"""Defines what an author wrote about an entity: a small tree, and the texts made from it."""

import zlib
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby

import msgspec
from msgspec import Struct, field

from .target import Link, Target


class Tag(StrEnum):
    """Says what an element is. The values are stored, so they never change."""

    BRIEF = "brief"  # the first paragraph, if it is the brief
    PARAGRAPH = "p"
    HEADING = "h"  # value: its level
    LIST = "ul"
    NUMBERED_LIST = "ol"  # value: `a`, `A`, `i` or `I`, if its numerals are not digits
    ITEM = "li"  # value: its number, if that is not its place in the list
    TABLE = "table"
    ROW = "tr"
    CELL = "td"
    HEADER_CELL = "th"
    CODE_BLOCK = "listing"
    VERBATIM = "pre"
    QUOTE = "quote"
    RULE = "hr"
    DISPLAYED_FORMULA = "math"
    SECTION = "section"  # value: its kind. A title, then blocks or fields
    TITLE = "title"
    FIELD = "field"  # value: its direction. Names, then blocks
    NAME = "name"
    TERMS = "dl"  # titles and items in turn
    EMPHASIS = "i"
    STRONG = "b"
    CODE = "code"
    STRUCK = "s"
    SUPERSCRIPT = "sup"
    SUBSCRIPT = "sub"
    BREAK = "br"
    FORMULA = "$"
    IMAGE = "img"  # value: its address
    LINK = "a"  # value: its address, outside the site. An `anchor` says that a tag file gave it
    REFERENCE = "ref"  # value: a page of the site
    ANCHOR = "id"


class Element(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    tag: Tag
    children: tuple["Element | str", ...] = ()
    value: str = ""
    anchor: str = ""

    @property
    def text(self) -> str:
        text = ""
        for child in self.children:
            text += child if isinstance(child, str) else child.text
        return text

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def target(self) -> Target:
        return Target(self.value, self.anchor)

    @property
    def anchors(self) -> "list[Element]":
        """Returns the headings and other places inside it that a link can lead to."""
        return [e for e in self.walk() if e.tag in (Tag.HEADING, Tag.ANCHOR) and e.anchor]

    def walk(self) -> Iterator["Element"]:
        """Yields this element and all inside it, in the order of the text."""
        waiting: list[Element | str] = [self]
        while waiting:
            if not isinstance(element := waiting.pop(), str):
                yield element
                waiting += element.children[::-1]


def join_texts(parts: Iterable[Element | str]) -> Iterator[Element | str]:
    """Makes one text of each run of texts."""
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        adjacent = list(run)
        yield from ["".join(map(str, adjacent))] if is_text else adjacent


Blocks = tuple[Element, ...]
Packed = str | bytes  # blocks as JSON, which zlib compresses if it is long
_LONGEST_PLAIN = 500
_DECODER = msgspec.json.Decoder(Blocks)


def pack(blocks: Blocks) -> Packed:
    tree = msgspec.json.encode(blocks)
    return zlib.compress(tree, 3) if len(tree) > _LONGEST_PLAIN else tree.decode()


def unpack(tree: Packed | None) -> Blocks:
    if not tree:
        return ()
    return _DECODER.decode(zlib.decompress(tree) if isinstance(tree, bytes) else tree)


class Section(Struct, frozen=True, gc=False):
    """Holds a marked part of a description, such as a note, or one entry of such a part."""

    kind: str
    text: str = field(name="description")
    name: str | None = None
    direction: str | None = None


class Description(Struct, frozen=True, gc=False):
    """Holds an entity's documentation. schema.sql explains the fields that are columns."""

    brief: str | None = None
    text: str | None = field(default=None, name="description")
    returns: str | None = None
    deprecated: str | None = None
    # These go to tables of their own, and are empty in a row that was read back.
    tree: Packed | None = None
    words: str | None = None  # as plain text, without the brief
    sections: tuple[Section, ...] = ()
    links: tuple[Link, ...] = ()
    images: tuple[str, ...] = ()  # their addresses

    def __or__(self, other: "Description") -> "Description":
        """Returns the description that says more, with this one's brief if it has one."""
        fuller = other if not self.tree or len(other.words or "") > len(self.words or "") else self
        brief = self.brief or other.brief
        return fuller if fuller.brief == brief else msgspec.structs.replace(fuller, brief=brief)


UNDESCRIBED = Description()
