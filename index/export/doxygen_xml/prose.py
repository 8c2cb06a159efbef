"""Writes a description's tree in Doxygen's markup."""

from collections.abc import Iterator, Sequence
from itertools import count

from ...domain.description import Blocks, Element, Tag, join_texts
from ...text.numerals import numbers_of
from ..xml import XmlElement, add, append_text, legal
from .ids import Ids

_SPANS = {
    Tag.EMPHASIS: "emphasis",
    Tag.STRONG: "bold",
    Tag.CODE: "computeroutput",
    Tag.STRUCK: "strike",
    Tag.SUPERSCRIPT: "superscript",
    Tag.SUBSCRIPT: "subscript",
    Tag.BREAK: "linebreak",
}
_FIELD_LISTS = {
    "parameter": "param",
    "return value": "retval",
    "exception": "exception",
    "template parameter": "templateparam",
}
_SIMPLE = """see return author authors version since date note warning pre post copyright invariant
    remark attention important""".split()
_XREF_KINDS = ("deprecated", "todo", "bug", "test")
_DEEPEST_SECTION = 4


class Prose:
    def __init__(self, ids: Ids) -> None:
        self._ids, self._numbers, self._page = ids, count(1), ""

    def describe(self, parent: XmlElement, blocks: Blocks, brief: str | None, page: str) -> None:
        """Adds the brief and the details. `brief` serves where the site shows nothing more."""
        self._page = page
        blocks = blocks or ((Element(Tag.BRIEF, (brief,)),) if brief else ())
        has_brief = bool(blocks) and blocks[0].tag == Tag.BRIEF
        self.paragraphs(add(parent, "briefdescription"), blocks[:has_brief])
        opened = [(0, add(parent, "detaileddescription"))]
        for block in blocks[has_brief:]:
            if block.tag != Tag.HEADING or not block.anchor:
                self.paragraphs(opened[-1][1], [block])
                continue
            while opened[-1][0] >= int(block.value) or len(opened) > _DEEPEST_SECTION:
                opened.pop()
            section_id = self._ids.inside(page, block.anchor)
            section = add(opened[-1][1], f"sect{len(opened)}", id=section_id)
            self._spans(add(section, "title"), block)
            opened.append((int(block.value), section))

    def paragraphs(self, parent: XmlElement, blocks: Sequence[Element]) -> None:
        for block in blocks:
            paragraph = add(parent, "para")
            paragraph.tail = "\n"
            self._block(paragraph, block)

    def _block(self, parent: XmlElement, block: Element) -> None:
        match block.tag:
            case Tag.HEADING:
                self._spans(add(parent, "heading", level=block.value), block)
            case Tag.LIST | Tag.NUMBERED_LIST:
                self._list(parent, block)
            case Tag.TERMS:
                self._terms(add(parent, "variablelist"), block)
            case Tag.TABLE:
                self._table(parent, block.elements)
            case Tag.CODE_BLOCK:
                _listing(add(parent, "programlisting"), block.text)
            case Tag.VERBATIM:
                add(parent, "verbatim", block.text)
            case Tag.DISPLAYED_FORMULA:
                tex = block.text if block.text.startswith("\\begin") else f"\\[ {block.text} \\]"
                add(parent, "formula", tex, id=str(next(self._numbers)))
            case Tag.QUOTE:
                self.paragraphs(add(parent, "blockquote"), block.elements)
            case Tag.RULE:
                add(parent, "hruler")
            case Tag.SECTION:
                self._section(parent, block)
            case _:
                self._spans(parent, block)

    def _list(self, parent: XmlElement, block: Element) -> None:
        tag = "itemizedlist" if block.tag == Tag.LIST else "orderedlist"
        start = next((item.value for item in block.elements), "")
        items = add(parent, tag, type=block.value or None, start=start or None)
        expected = int(start or 1)
        for item, number in zip(block.elements, numbers_of(block), strict=True):
            value = None if number == expected else str(number)
            self.paragraphs(add(items, "listitem", value=value), item.elements)
            expected = number + 1

    def _terms(self, terms: XmlElement, block: Element) -> None:
        for part in block.elements:
            if part.tag == Tag.TITLE or part is block.children[0]:
                term = add(add(terms, "varlistentry"), "term")
                add(terms, "listitem")
            if part.tag == Tag.TITLE:
                self._spans(term, part)
            else:
                self.paragraphs(terms[-1], part.elements)

    def _table(self, parent: XmlElement, rows: list[Element]) -> None:
        width = max(len(row.children) for row in rows)
        table = add(parent, "table", rows=str(len(rows)), cols=str(width))
        for row in rows:
            line = add(table, "row")
            for cell in (*row.elements, *[Element(Tag.CELL)] * (width - len(row.children))):
                entry = add(line, "entry", thead="yes" if cell.tag == Tag.HEADER_CELL else "no")
                self.paragraphs(entry, cell.elements)

    def _section(self, parent: XmlElement, section: Element) -> None:
        kind, (title, *body) = section.value, section.elements
        if body and body[0].tag == Tag.FIELD:
            fields = add(parent, "parameterlist", kind=_FIELD_LISTS[kind])
            for field in body:
                self._field(add(fields, "parameteritem"), field)
        elif kind in _XREF_KINDS:
            xrefsect = add(parent, "xrefsect", id=f"{kind}_1_{kind}{next(self._numbers):06}")
            add(xrefsect, "xreftitle", title.text)
            self.paragraphs(add(xrefsect, "xrefdescription"), body)
        else:
            simple = add(parent, "simplesect", kind=kind if kind in _SIMPLE else "par")
            if kind not in _SIMPLE:
                add(simple, "title", title.text)
            self.paragraphs(simple, body)

    def _field(self, item: XmlElement, field: Element) -> None:
        names = [part for part in field.elements if part.tag == Tag.NAME]
        name_list = add(item, "parameternamelist")
        for name in names:
            add(name_list, "parametername", name.text, direction=field.value)
        self.paragraphs(add(item, "parameterdescription"), field.elements[len(names) :])

    def _spans(self, parent: XmlElement, holder: Element) -> None:
        for part in join_texts(self._unwrapped(holder)):
            if isinstance(part, str):
                append_text(parent, part)
            elif part.tag == Tag.FORMULA:
                add(parent, "formula", f"${part.text}$", id=str(next(self._numbers)))
            elif part.tag == Tag.ANCHOR:
                add(parent, "anchor", id=self._ids.inside(self._page, part.anchor))
            elif part.tag == Tag.IMAGE:
                add(parent, "image", type="html", name=part.value, alt=part.text, inline="yes")
            else:
                self._spans(self._wrapper(parent, part), part)

    def _unwrapped(self, holder: Element) -> Iterator[Element | str]:
        """Yields the children, with the text of each link that leads nowhere in its place."""
        for part in holder.children:
            if isinstance(part, str) or part.tag != Tag.REFERENCE or self._ids.at(part.target):
                yield part
            else:
                yield from self._unwrapped(part)

    def _wrapper(self, parent: XmlElement, span: Element) -> XmlElement:
        if span.tag == Tag.LINK:
            return add(parent, "ulink", url=span.value)
        if span.tag == Tag.REFERENCE and (reference := self._ids.at(span.target)):
            return add(parent, "ref", refid=reference[0], kindref=reference[1])
        return add(parent, _SPANS[span.tag]) if span.tag in _SPANS else parent


def _listing(listing: XmlElement, code: str) -> None:
    for line in code.split("\n"):
        first, *rest = line.split(" ")
        words = add(add(listing, "codeline"), "highlight", first, **{"class": "normal"})
        for word in rest:
            add(words, "sp").tail = legal(word)
