"""Makes a `Description` of a tree: its CommonMark, its plain words, its sections and its links."""

from collections.abc import Iterator
from itertools import chain

from ..domain.description import UNDESCRIBED, Blocks, Description, Element, Section, Tag, pack
from ..domain.names import tidy
from ..domain.target import Link, Target
from .prose import Markdown

PARAMETER = "parameter"
_WITH_WORDS = frozenset((Tag.PARAGRAPH, Tag.HEADING, Tag.NAME, Tag.CODE_BLOCK, Tag.VERBATIM))
_WITH_FACTS = _WITH_WORDS | {Tag.SECTION, Tag.REFERENCE, Tag.LINK, Tag.IMAGE}


def address_of(target: Target, extension: str) -> str:
    """Returns a target's address, from the site's root."""
    return f"{target.page}{extension}#{target.anchor}".removesuffix("#")


def describe(blocks: Blocks, brief: str | None, extension: str, aside: Blocks = ()) -> Description:
    """Describes the blocks. `aside` has sections that Doxygen added, which are not in the text."""
    if not (blocks or aside):
        return Description(brief=brief) if brief else UNDESCRIBED
    writer = Markdown(lambda target: address_of(target, extension))
    sections: list[Section] = []
    links: dict[Link, None] = {}
    words, images = [], []
    for element in chain.from_iterable(map(Element.walk, (*blocks, *aside))):
        if (tag := element.tag) not in _WITH_FACTS:
            continue
        if tag in _WITH_WORDS:
            words.append(element.text)
        elif tag == Tag.REFERENCE:
            links[Link(element.target, tidy(element.text))] = None
        elif tag == Tag.SECTION:
            sections += _sections(element, writer)
        elif tag == Tag.IMAGE:
            images.append(element.value)
        elif element.anchor:  # a link to another project, through a tag file
            links[Link(None, tidy(element.text), element.value)] = None
    returns = [section.text for section in sections if section.kind == "return"]
    deprecated = [section.text for section in sections if section.kind == "deprecated"]
    return Description(
        brief=brief,
        text=writer.blocks(blocks) or None,
        returns="\n\n".join(returns) or None,
        deprecated="\n\n".join(deprecated).strip() if deprecated else None,
        tree=pack(blocks) if blocks else None,
        words=tidy(" ".join(words)) or None,
        sections=tuple(section for section in sections if section.kind != "return"),
        links=tuple(links),
        images=tuple(images),
    )


def describe_brief(brief: str | None) -> Description:
    """Describes a thing of which only an index speaks."""
    return describe((Element(Tag.BRIEF, (brief,)),) if brief else (), brief, "")


def _sections(section: Element, writer: Markdown) -> Iterator[Section]:
    title, *body = section.elements
    if not body or body[0].tag != Tag.FIELD:
        name = title.text or None if section.value == "paragraph" else None
        yield Section(kind=section.value, name=name, text=writer.blocks(body))
        return
    for field in body:
        names = [part.text for part in field.elements if part.tag == Tag.NAME]
        text = writer.blocks(field.elements[len(names) :])
        for name in names or [""]:
            yield Section(
                kind=section.value, name=name or None, direction=field.value or None, text=text
            )
