"""Reads what a page says of its own subject: its description and its declaration."""

import re

from ...domain.declaration import Declaration
from ...domain.description import Description
from ...domain.facts import Kind
from ...domain.names import tidy
from ...domain.signatures.splitting import arguments_in_title, split_declared, split_template
from ...text.describe import describe
from ..links import Links
from .markup import (
    Dom,
    HtmlNode,
    brief_of,
    classes_of,
    is_more_link,
    next_element,
    previous_element,
    text_of,
    without_more,
)
from .prose import HEADINGS, ProseReader, code_of
from .sentences import Text, read_text, with_brief

_READ = "read"
_NOT_GROUP_TEXT = ("memberdecls", "dynheader", "dyncontent", "textblock")
_ENDS_TEXT = frozenset(("groupheader", "memberdecls"))


def read_own_text(
    dom: Dom, links: Links, is_english: bool, kind: Kind, with_text: bool
) -> tuple[Description, Text, str | None]:
    """Returns the description, the rest of its section, and the `template<…>` that heads it."""
    nodes = _details_section(dom) or (_headless_text(dom) if kind == Kind.GROUP else [])
    first = next((node for node in nodes if node.is_element_node), None)
    template = None
    if first and first.tag in ("h3", "div") and text_of(first).startswith("template<"):
        template = _template_head(first)
        nodes = [node for node in nodes if node.mem_id != first.mem_id]
    text = read_text(nodes * with_text, links, may_override=False, is_english=is_english)
    # Only "More..." proves that the first paragraph is the brief. The index has the others.
    paragraph, blocks, brief = dom.css_first("div.contents > p"), text.blocks, None
    if paragraph and any(map(is_more_link, paragraph.iter())):
        brief = brief_of(without_more(paragraph))
        blocks = with_brief(blocks, ProseReader(links).inside(paragraph)) if with_text else ()
    return describe(blocks, brief, links.extension, text.aside), text, template


def _template_head(head: HtmlNode) -> str:
    """Returns the `template<…>` and `requires …` above the line that names the class."""
    parts = list(head.iter(include_text=True))
    end = max((n for n, part in enumerate(parts) if part.tag == "br"), default=len(parts))
    return "".join(" " if part.tag == "br" else part.text() for part in parts[:end])


def _details_section(dom: Dom) -> list[HtmlNode]:
    """Returns the detailed description, and marks it as read for `unread_text`."""
    mark = dom.css_first("a#details, a[name=details], a[name=_details]")
    heading = next_element(mark) if mark else None
    if mark and not heading and mark.parent:  # before 1.6, it is in a paragraph that was left open
        heading = next_element(mark.parent)
    first = next_element(heading) if heading else None
    nodes: list[HtmlNode] = []
    node = heading.next if heading and heading.tag == "h2" else None
    if first and "textblock" in classes_of(first):
        nodes, node = list(first.iter(include_text=True)), first.next
        first.attrs["class"] = _READ
        # From 1.14 or so, each page in a group follows, with a heading and a block of its own.
        if not ((after := next_element(first)) and "doxsection" in classes_of(after)):
            return nodes
    while node and not (node.is_element_node and _ends_text(node)):
        nodes.append(node)
        if node.tag == "div" and "textblock" in classes_of(node):
            node.attrs["class"] = _READ
        node = node.next
    while nodes and (nodes[-1].tag == "a" or nodes[-1].is_empty_text_node):  # the next one's anchor
        nodes.pop()
    return nodes


def _headless_text(dom: Dom) -> list[HtmlNode]:
    """Returns a group's text when it has no heading, and so lies bare among the tables."""
    contents, nodes = dom.css_first("div.contents"), []
    for node in contents.iter(include_text=True) if contents else ():
        classes = set(classes_of(node)) if node.is_element_node else set()
        if "groupheader" in classes or node.tag == "address":
            break
        is_brief = node.tag == "p" and any(map(is_more_link, node.iter()))
        if "textblock" in classes and _follows_heading(node):  # a page in the group
            node.attrs["class"] = _READ
            nodes.append(node)
        elif not is_brief and classes.isdisjoint(_NOT_GROUP_TEXT):
            nodes.append(node)
    paragraphs = [node for node in nodes if node.is_element_node and text_of(node)]
    return nodes if paragraphs[1:] else []  # one alone is its brief, which the index gives


def _follows_heading(node: HtmlNode) -> bool:
    before = previous_element(node)
    return before is not None and before.tag in HEADINGS


def _ends_text(node: HtmlNode) -> bool:
    if node.tag == "hr":  # in old versions, before a plain heading, the list of files or the footer
        after = next_element(node)
        is_plain = after and after.tag == "h2" and not after.css_first("a[id], a[name]")
        is_files = (
            after and after.tag == "ul" and after.prev and after.prev.text().rstrip()[-1:] == ":"
        )
        return bool(not after or is_plain or is_files or after.tag == "address")
    return node.tag == "address" or not _ENDS_TEXT.isdisjoint(classes_of(node))


def unread_text(dom: Dom) -> str | None:
    """Returns the start of any text that is in no description, and is not Doxygen's own."""
    blocks = dom.css(
        "div.contents > div.textblock > :is(p, dl, ul, ol, table, pre, blockquote, div.fragment),"
        " div.contents > div.memdoc"
    )
    texts = (text_of(block) for block in blocks if not block.css_first('a[href*="_source."]'))
    return next(filter(None, texts), "")[:60] or None


def read_guide(dom: Dom, links: Links, kind: Kind) -> Description:
    contents = dom.css_first("div.contents")
    for hidden in dom.css('a[href*="doxygen_crawl"], dl.reflist'):  # the latter repeats members
        hidden.decompose()
    blocks = ProseReader(links).inside(contents) if contents else ()
    if kind == Kind.EXAMPLE and blocks[1:] and blocks[0] == blocks[1]:  # its brief comes twice
        return describe(with_brief(blocks[1:], blocks[:1]), tidy(blocks[0].text), links.extension)
    return describe(blocks, None, links.extension)


def class_declaration(dom: Dom, title: str, template: str | None) -> Declaration:
    """Reads a class's labels, and its template unless that is only an enclosing class's."""
    parameters, requires = (
        split_template(template) if template and arguments_in_title(title) else (None, None)
    )
    labels = sorted(text_of(label) for label in dom.css("div.headertitle span.mlabel"))
    return Declaration(
        kind="class",
        template_parameters=parameters,
        requires=requires,
        specifiers=", ".join(labels),
    )


def concept_declaration(dom: Dom) -> Declaration:
    fragment = dom.css_first("div.contents > div.fragment")
    code = code_of(fragment).strip() if fragment else ""
    value = re.search(r"\bconcept\s+[\w:]+\s*=(.*)", code, re.S)
    return Declaration(
        kind="concept",
        template_parameters=split_template(code)[0],
        value=value[1].strip().removesuffix(";") if value else None,
    )


def template_in_blocks(dom: Dom, title: str) -> str | None:
    """Finds the `template<…>` of a class with no description, which shows only above members."""
    names = [name for name, _ in split_declared(arguments_in_title(title)[1:-1])]

    def is_own_template(text: str) -> bool:
        declared = [part for part, _ in split_declared(split_template(text)[0] or "")]
        return [re.split(r"\W", part)[-1] for part in declared] == names

    templates = dom.css("div.memproto > div.memtemplate:first-child") if names else ()
    return max(filter(is_own_template, map(text_of, templates)), key=len, default=None)
