"""Takes Doxygen's own sentences off the end of a description, and reads them as facts."""

import re
from typing import NamedTuple

from ...domain.description import Blocks, Element, Tag
from ...domain.facts import NO_MENTIONS, Mentions
from ...domain.names import MEMBER_ANCHOR, file_refid, tidy
from ...domain.target import Link, Target
from ..links import Links
from .markup import HtmlNode, children, classes_of, text_of
from .prose import ProseReader

_OVERRIDES = ("Reimplemented from ", "Implements ")
_OVERRIDDEN = ("Reimplemented in ", "Implemented in ")
_REFERENCES = ("References ", "Referenced by ")
_GRAPHS = frozenset(("dynheader", "dynsummary", "dyncontent"))  # a summary: HTML_DYNAMIC_SECTIONS
_LINE = re.compile(r"l(\d{5,9})")


class Text(NamedTuple):
    """Holds an author's text, and the facts in the sentences that Doxygen put after it."""

    blocks: Blocks = ()
    aside: Blocks = ()  # the list of examples that use the thing
    defined_in: str | None = None
    line: int | None = None
    mentions: Mentions = NO_MENTIONS


def read_text(nodes: list[HtmlNode], links: Links, may_override: bool, is_english: bool) -> Text:
    """Reads a description, taking Doxygen's sentences off its end, last first."""
    reader = ProseReader(links)
    defined_in = line = None
    aside: Blocks = ()
    unsure: Blocks = ()
    overridden: list[Target] = []
    overriders: list[Target] = []
    references: list[tuple[str, tuple[Link, ...]]] = []
    end = len(nodes)
    for number in reversed(range(len(nodes))):
        node = nodes[number]
        if not node.is_element_node:
            if node.is_text_node and not node.is_empty_text_node and node.text().strip():
                break
            continue
        classes = classes_of(node)
        if node.tag == "p":
            words, parts = node.text().lstrip(), children(node)
            if words and not (parts or classes):
                break
            if definition := _definition(node, parts, classes, links):
                defined_in, line = definition
            elif "reference" in classes or (
                is_english and words.startswith(_REFERENCES) and _only_links(node)
            ):
                referenced = tuple(map(links.of, node.css("a[href]")))
                references.insert(0, (_wording(node), referenced))
            elif not words and not node.css_first("img, a"):
                pass
            elif not may_override or (targets := _members_named_by_class(parts, links)) is None:
                break
            elif (opening := tidy(words[:60])).startswith(_OVERRIDES):
                overridden += targets
            elif opening.startswith(_OVERRIDDEN):
                overriders += targets
            elif is_english:
                break
            else:
                unsure = (*reader.blocks([node]), *unsure)
        elif "examples" in classes:
            aside = reader.blocks([node])
        elif "fragment" in classes and _follows_definition(nodes[:number], links):
            pass  # the body that INLINE_SOURCES shows
        elif _GRAPHS.isdisjoint(classes):
            break
        end = number
    mentions = NO_MENTIONS
    if overridden or overriders or unsure or references:
        mentions = Mentions(
            overridden=tuple(overridden),
            overriders=tuple(overriders),
            unsure=unsure,
            references=tuple(references),
        )
    return Text(reader.blocks(nodes[:end]), aside, defined_in, line, mentions)


def _definition(
    paragraph: HtmlNode, parts: list[HtmlNode], classes: list[str], links: Links
) -> tuple[str | None, int | None] | None:
    """Reads the file and the line of "Definition at…". Before 1.8.13 only its links mark it."""
    is_marked = "definition" in classes
    if not is_marked and (classes or len(parts) not in (1, 2)):
        return None
    link_nodes = [part for part in parts if part.tag == "a"]
    for link in link_nodes:
        target = links.of(link).target if link.text().strip().isdecimal() else None
        if target and (numbered := _LINE.fullmatch(target.anchor)):
            return file_refid(target.page), int(numbered[1])
    if is_marked or (link_nodes and text_of(paragraph).startswith("Definition in file ")):
        page = links.of(link_nodes[0]).page if link_nodes else None
        return page and file_refid(page), None
    return None


def _follows_definition(before: list[HtmlNode], links: Links) -> bool:
    last = next((node for node in reversed(before) if node.is_element_node), None)
    return bool(
        last and last.tag == "p" and _definition(last, children(last), classes_of(last), links)
    )


def _only_links(paragraph: HtmlNode) -> bool:
    between = (node.text() for node in paragraph.iter(include_text=True) if node.tag != "a")
    return set(re.findall(r"\w+", " ".join(between))) <= {"References", "Referenced", "by", "and"}


def _wording(paragraph: HtmlNode) -> str:
    """Returns the words before the first name and after the last, which tell sentences apart."""
    parts = list(paragraph.iter(include_text=True))
    ends = (part.text() if part.is_text_node else "" for part in (parts[0], parts[-1]))
    return "…".join(map(tidy, ends))


def _members_named_by_class(parts: list[HtmlNode], links: Links) -> list[Target] | None:
    """Returns the members that a sentence links to, or None unless each link names a class."""
    targets = []
    for node in parts:
        attributes = node.attributes
        if not attributes.get("class") or "title" in attributes or node.tag != "a":
            return None
        if attributes["class"] == "el":
            target = links.target(attributes.get("href"))
            if not target or not MEMBER_ANCHOR.match(target.anchor):
                return None
            targets.append(target)
    return targets if parts else None


def with_brief(blocks: Blocks, brief: Blocks) -> Blocks:
    """Marks the first paragraph as the brief if it repeats it, and else puts the brief first."""
    if not brief:
        return blocks
    if blocks and blocks[0].tag == Tag.PARAGRAPH and tidy(blocks[0].text) == tidy(brief[0].text):
        brief, blocks = (blocks[0], *brief[1:]), blocks[len(brief) :]
    first = Element(Tag.BRIEF, brief[0].children) if brief[0].tag == Tag.PARAGRAPH else brief[0]
    return (first, *brief[1:], *blocks)
