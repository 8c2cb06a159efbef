"""Reads the lower part of a page, where each documented member has a block."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from ...domain.declaration import Declaration, Parameter
from ...domain.description import Blocks, Tag
from ...domain.facts import ParsedMember
from ...domain.names import MEMBER_ANCHOR, tidy
from ...domain.signatures.parameters import parameter_from
from ...text.describe import describe
from ..links import Links
from .embeds import read_pictures
from .markup import (
    Dom,
    HtmlNode,
    anchor_of,
    children,
    classes_of,
    first_anchor,
    previous_element,
    text_of,
)
from .prose import ProseReader, code_of
from .sentences import Text, read_text


class MemberBlock(Struct, frozen=True, kw_only=True):
    """Holds what one block adds to its member's row."""

    labels: tuple[str, ...] | None = None
    head: str | None = None  # the type and the qualified name
    title: str | None = None  # from 1.8.12
    proto: HtmlNode | None = None  # the part with the declaration
    parameters: tuple[Parameter, ...] | None = None
    value: str | None = None  # rows lack one of several lines, and from 1.14 or so a long `using`
    text: Text = Text()
    enumerators: tuple[ParsedMember, ...] = ()

    @property
    def is_callable(self) -> bool | None:
        return "()" in self.title if self.title else None

    @property
    def args(self) -> str:
        """Returns what follows the name in the block's declaration."""
        cells = self.proto.css("table.memname td")[1:] if self.proto else []
        return re.sub(r"(?<=[(*&]) | (?=[),])", "", tidy(" ".join(cell.text() for cell in cells)))


NO_BLOCK = MemberBlock()
_PLAIN_TEXT = frozenset(("p", "-text"))


@dataclass
class MemberBlocks:
    by_anchor: dict[str, MemberBlock] = field(default_factory=dict)
    # A graph's stem, whether it is an SVG, and its member's anchor.
    pictures: list[tuple[str, bool, str]] = field(default_factory=list)
    inline_members: list[tuple[str, ParsedMember]] = field(default_factory=list)
    # With INLINE_GROUPED_CLASSES, a class's anchor and its tables.
    inline_classes: list[tuple[str, HtmlNode]] = field(default_factory=list)
    # The blocks inside each such class. With HIDE_SCOPE_NAMES, two classes can share an anchor.
    by_inline_class: dict[str, dict[str, MemberBlock]] = field(default_factory=dict)


def take_details(dom: Dom, links: Links, is_english: bool) -> MemberBlocks:
    """Reads the blocks, and takes them out of the page, so that the rest is the page's own."""
    details = MemberBlocks()
    blocks = [(block, *_anchor_and_title(block)) for block in dom.css("div.memitem")]
    enclosing_class = {
        inner.mem_id: anchor
        for block, anchor, _ in blocks
        if anchor and not MEMBER_ANCHOR.match(anchor)
        for inner in block.css("div.memdoc div.memitem")
    }
    for block, _, _ in blocks:  # first, as one can lie inside another
        block.decompose(recursive=False)
    for block, anchor, title in blocks:
        parts = children(block)
        if anchor and len(parts) > 1:
            detail = _read_block(anchor, title, parts, links, is_english, details)
            first = details.by_anchor.get(anchor)
            details.by_anchor[anchor] = _joined(first, detail) if first else detail
            if class_anchor := enclosing_class.get(block.mem_id):
                details.by_inline_class.setdefault(class_anchor, {}).setdefault(anchor, detail)
    return details


def _joined(first: MemberBlock, second: MemberBlock) -> MemberBlock:
    """Joins the blocks of a declaration and its definition, which share an anchor."""
    if not first.text.blocks:
        return second if second.text.blocks else first
    more = tuple(block for block in second.text.blocks if block not in first.text.blocks)
    return replace(first, text=first.text._replace(blocks=first.text.blocks + more))


def _anchor_and_title(block: HtmlNode) -> tuple[str | None, str | None]:
    """Returns the anchor, and from 1.8.12 the title, that come just before a block."""
    before, title = previous_element(block), None
    if before and before.tag == "h2":
        title, before = before.text(), previous_element(before)
    if before and before.tag == "p":  # left open, in old versions
        before = next(reversed(children(before)), None)
    return anchor_of(before) if before and before.tag == "a" else None, title


def _read_block(
    anchor: str,
    title: str | None,
    parts: list[HtmlNode],
    links: Links,
    is_english: bool,
    into: MemberBlocks,
) -> MemberBlock:
    head, body = parts[:2]
    nodes, value = list(body.iter(include_text=True)), None
    enumerators = list[ParsedMember]()
    if not _PLAIN_TEXT.issuperset([node.tag for node in nodes]):
        nodes, value = _split_initial_value(nodes)
        nodes, enumerators = _take_tables(nodes, anchor, links, into)
        if not MEMBER_ANCHOR.match(anchor) and body.css_first("table.memberdecls"):
            into.inline_classes.append((anchor, body))
            # What follows its text is its members' headings, whose blocks are read apart.
            nodes = list(takewhile(lambda node: not _starts_members(node), nodes))
    labels, name, parameters = _read_head(head)
    return MemberBlock(
        labels=labels,
        head=name,
        title=title,
        proto=head,
        parameters=parameters,
        value=value,
        text=read_text(nodes, links, may_override=not enumerators, is_english=is_english),
        enumerators=tuple(enumerators),
    )


def _starts_members(node: HtmlNode) -> bool:
    return node.is_element_node and not {"groupheader", "memtitle"}.isdisjoint(classes_of(node))


def _take_tables(
    nodes: list[HtmlNode], anchor: str, links: Links, into: MemberBlocks
) -> tuple[list[HtmlNode], list[ParsedMember]]:
    """Returns a block's prose and enumerators, and adds its fields and graphs to `into`."""
    prose, enumerators = [], list[ParsedMember]()
    for node in nodes:
        classes = classes_of(node) if node.tag in ("table", "div") else ()
        if "fieldtable" in classes:
            fields = (_inline_field(cell, links) for cell in node.css("td.fieldtype"))
            into.inline_members.extend((anchor, member) for member in fields if member)
            names = node.css("td.fieldname:first-child")
            enumerators += filter(None, (_enumerator(cell, links) for cell in names))
        elif node.tag == "dl" and (names := _old_enumerators(node)):
            enumerators += filter(None, (_enumerator(cell, links) for cell in names))
        elif "memberdecls" not in classes:
            prose.append(node)
            if "dyncontent" in classes:
                into.pictures += [(*picture, anchor) for picture in read_pictures(node, links)]
    return prose, enumerators


def _old_enumerators(section: HtmlNode) -> list[HtmlNode]:
    """Returns the cells that name enumerators in the plain table of versions before 1.8.3."""
    marks = section.css("dd > table td:first-child > em > a.anchor")
    return [mark.parent.parent for mark in marks if mark.parent and mark.parent.parent]


def _split_initial_value(nodes: list[HtmlNode]) -> tuple[list[HtmlNode], str | None]:
    """Splits off "Initial value:", which in any language is bold words and then code."""
    filled = (
        n for n, node in enumerate(nodes) if not (node.is_empty_text_node or node.is_comment_node)
    )
    first, second = next(filled, 0), next(filled, 0)
    has_label = second and (nodes[first].tag, nodes[second].tag) == ("b", "div")
    if not has_label or "fragment" not in classes_of(nodes[second]):
        return nodes, None
    return nodes[second + 1 :], code_of(nodes[second]).strip()


def _read_head(head: HtmlNode) -> tuple[tuple[str, ...], str, tuple[Parameter, ...] | None]:
    """Returns the labels, the text before the parameters, and any list of parameters."""
    labels, name, type_ = list[str](), "", ""
    parameters: list[Parameter] | None = None
    for cell in head.css("span.mlabel, td > code, td.memname, td.paramtype, td.paramname"):
        css, text = next(iter(classes_of(cell)), None), text_of(cell)
        if cell.tag == "code":  # before 1.8.1, the labels are a list in square brackets
            labels += text.strip("[]").split(", ") if text.startswith("[") else ()
        elif css == "mlabel":
            labels.append(text)
        elif css == "memname":
            name = text
        elif css == "paramtype":
            type_ = text
        else:
            parameters = parameters or []
            own_name = text_of(cell.css_first("em")) if text else ""
            if parameter := _parameter(type_, own_name, text):
                parameters.append(parameter)
            type_ = ""
    return tuple(labels), name, None if parameters is None else tuple(parameters)


@lru_cache(maxsize=4096)
def _parameter(type_: str, name: str, text: str) -> Parameter | None:
    suffix = text.removeprefix(name).partition("=")[0].rstrip(" ,")
    if (type_ + suffix).count(")") > (type_ + suffix).count("("):  # the list's end
        suffix = suffix[: suffix.rindex(")")] if "(" in type_ or suffix[:1] == "[" else ""
    if "(" in name or "[" in name:  # some versions put all that follows the type in the name
        return parameter_from(f"{type_} {name}{suffix}", None)
    if name == "...":
        type_, name = f"{type_}...", ""
    if type_.startswith("(") and type_.endswith(")"):  # Objective-C
        type_ = type_[1:-1]
    whole = tidy(type_ + suffix.strip())
    if not name and whole in ("", "void"):
        return None
    return Parameter(name=name or None, type=whole or None)


def _enumerator(cell: HtmlNode, links: Links) -> ParsedMember | None:
    anchor = first_anchor(cell)
    if not anchor or not cell.parent:
        return None
    cells = children(cell.parent)
    blocks = ProseReader(links).inside(cells[-1]) if cells[1:] else ()
    return ParsedMember(
        anchor=anchor,
        name=text_of(cell),
        home="",
        declaration=Declaration(
            kind="enumvalue", value=text_of(cells[1]) or None if cells[2:] else None
        ),
        description=describe(blocks, None, links.extension),
    )


def _opening_paragraph(blocks: Blocks) -> str | None:
    """Returns the first paragraph as a brief, with its formulas as MathJax sites write them."""
    parts = blocks[0].children if blocks and blocks[0].tag == Tag.PARAGRAPH else ()
    texts = (
        part
        if isinstance(part, str)
        else rf"\({part.text}\)"
        if part.tag == Tag.FORMULA
        else part.text
        for part in parts
    )
    return tidy("".join(texts)) or None


def _inline_field(type_cell: HtmlNode, links: Links) -> ParsedMember | None:
    """Reads a field of a struct that INLINE_SIMPLE_STRUCTS shows as a table."""
    cells = children(type_cell.parent) if type_cell.parent else []
    anchor = first_anchor(type_cell)
    if len(cells) != 3 or not anchor or "fieldname" not in classes_of(cells[1]):
        return None
    declarator, _, width = text_of(cells[1]).partition(":")
    name, args = re.split(r"(?=[\[(]|$)", declarator, maxsplit=1)
    blocks = ProseReader(links).inside(cells[2])
    return ParsedMember(
        anchor=anchor,
        name=tidy(name),
        home="",
        declaration=Declaration(
            kind="variable",
            protection="public",
            type=text_of(type_cell) or None,
            args=args or None,
            specifiers=f": {width.strip()}" if width else None,
        ),
        description=describe(blocks, _opening_paragraph(blocks), links.extension),
        type_links=tuple(("holds", links.of(link)) for link in type_cell.css("a[href]")),
    )
