"""Reads an author's text into the tree of `domain.description`."""

import re
from collections.abc import Iterable

from ...domain.description import Blocks, Element, Tag, join_texts
from ...domain.names import tidy
from ..links import Links, is_foreign
from .markup import HtmlNode, anchor_of, children, classes_of, first_anchor, text_of

Inline = list[Element | str]

_SPACES = re.compile("  +")
_MATHJAX = re.compile(r"\\\((.+?)\\\)")
_DELIMITERS = re.compile(r"^(?:\\\[|\\\(|\$)\s*|\s*(?:\\\]|\\\)|\$)$")
_HIDDEN_MAIL = re.compile(r"""location\.href\s*=\s*['"]mai""")
_SAFE_ADDRESS = re.compile(r"(?:https?|ftp|mailto):|(?![^/?#]*:)", re.I)
_DEEPEST = 40  # levels of markup. What lies deeper keeps its words, and loses its form
_WIDEST_SPAN = 50
_LAST_SPANNED_COLUMN = 200  # beyond it, row spans could make a table grow with its square
_BOXES = {"checked": "☑ ", "unchecked": "☐ "}
_STYLES = {
    **dict.fromkeys(("em", "i", "var", "cite", "dfn"), Tag.EMPHASIS),
    **dict.fromkeys(("b", "strong"), Tag.STRONG),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), Tag.CODE),
    **dict.fromkeys(("s", "strike", "del"), Tag.STRUCK),
    "sup": Tag.SUPERSCRIPT,
    "sub": Tag.SUBSCRIPT,
}
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(HEADINGS).union(
    "p ul ol dl table pre blockquote hr div center details summary section figure".split()
)
_UNREAD = frozenset(("script", "style", "map", "iframe", "-comment", "noscript"))
_NOT_PROSE = frozenset(("ttc", "dynheader", "dynsummary", "dyncontent", "toc", "memitem"))
# Doxygen's CSS class for a section, and our name for it where that differs.
_FIELD_LISTS = {
    "params": "parameter",
    "tparams": "template parameter",
    "retval": "return value",
    "exception": "exception",
}
# Before 1.7 or so, only its English title tells what a section is.
_OLD_SECTIONS = {
    "Parameters:": "params",
    "Template Parameters:": "tparams",
    "Return values:": "retval",
    "Exceptions:": "exception",
    "Returns:": "return",
    "See also:": "see",
    "Deprecated:": "deprecated",
    "Note:": "note",
    "Warning:": "warning",
}
_SECTION_KINDS = {"user": "paragraph"}


class ProseReader:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._depth = 0

    def inside(self, node: HtmlNode) -> Blocks:
        if self._depth >= _DEEPEST:
            return _paragraph([text_of(node)])
        self._depth += 1
        blocks = self.blocks(node.iter(include_text=True))
        self._depth -= 1
        return blocks

    def blocks(self, nodes: Iterable[HtmlNode]) -> Blocks:
        blocks: list[Element] = []
        run: Inline = []
        for node in nodes:
            if node.is_text_node:
                if run or not node.is_empty_text_node:
                    run += _text(node, is_code=False)
            elif node.tag not in _BLOCKS:
                run += self._inline(node)
            else:
                if run:
                    blocks += _paragraph(run)
                    run = []
                blocks += self._block(node)
        return (*blocks, *_paragraph(run)) if run else tuple(blocks)

    def _block(self, node: HtmlNode) -> Blocks:
        tag = node.tag or ""
        classes = classes_of(node)
        if tag == "p" and not classes:
            return self.inside(node)
        if "formulaDsp" in classes:
            image = node.css_first("img[alt]")
            tex = (image.attributes["alt"] or "") if image else node.text()
            return (Element(Tag.DISPLAYED_FORMULA, (_DELIMITERS.sub("", tex.strip()),)),)
        if tag == "pre" or "fragment" in classes:
            code = code_of(node)
            kind = Tag.VERBATIM if tag == "pre" else Tag.CODE_BLOCK
            return (Element(kind, (code,)),) if code else ()
        if tag in HEADINGS:
            parts = [p for p in self.line(node) if isinstance(p, str) or p.tag != Tag.ANCHOR]
            return (Element(Tag.HEADING, _stripped(parts), tag[1], first_anchor(node) or ""),)
        match tag:
            case "ul" | "ol":
                return self._list(node)
            case "dl":
                return self._sections(node, classes)
            case "table":
                return self._table(node)
            case "blockquote":
                return (Element(Tag.QUOTE, self.inside(node)),)
            case "hr":
                return (Element(Tag.RULE),)
        return self.inside(node) if _NOT_PROSE.isdisjoint(classes) else ()

    def _list(self, node: HtmlNode) -> Blocks:
        is_numbered, items, number = node.tag == "ol", [], _number(node, "start", 1)
        for place, item in enumerate(children(node), 1):
            blocks = self.inside(item) if item.tag == "li" else self._stray(item)
            if box := next(filter(None, map(_BOXES.get, classes_of(item))), None):
                has_line = bool(blocks) and blocks[0].tag == Tag.PARAGRAPH
                rest = blocks[0].children if has_line else ()
                blocks = (*_paragraph([box, *rest]), *blocks[1 if has_line else 0 :])
            number = _number(item, "value", number)
            is_unusual = is_numbered and number != place
            items.append(Element(Tag.ITEM, blocks, str(number) if is_unusual else ""))
            number += 1
        if not is_numbered:
            return (Element(Tag.LIST, tuple(items)),) if items else ()
        return (Element(Tag.NUMBERED_LIST, tuple(items), _numerals(node)),) if items else ()

    def _stray(self, node: HtmlNode) -> Blocks:
        """Reads something in a list that is not in an item, such as another list."""
        self._depth += 1
        blocks = self._block(node) if self._depth < _DEEPEST else self.inside(node)
        self._depth -= 1
        return blocks

    def _table(self, table: HtmlNode) -> Blocks:
        caption_nodes = (part for part in children(table) if part.tag == "caption")
        captions = [block for node in caption_nodes for block in self.inside(node)]
        rows = []
        covered: dict[int, int] = {}  # each column under a row span, and the last row of that
        for number, row in enumerate(_rows(table)):
            cells: list[Element] = []
            for cell in children(row):
                tag = Tag.HEADER_CELL if cell.tag == "th" else Tag.CELL
                while covered.get(len(cells), -1) >= number:
                    cells.append(Element(tag))
                width = max(min(_number(cell, "colspan", 1), _WIDEST_SPAN), 1)
                if len(cells) < _LAST_SPANNED_COLUMN:
                    last = number + _number(cell, "rowspan", 1) - 1
                    covered |= dict.fromkeys(range(len(cells), len(cells) + width), last)
                cells += [Element(tag, self.inside(cell)), *[Element(tag)] * (width - 1)]
            rows += [Element(Tag.ROW, tuple(cells))] if cells else []
        return (*captions, *([Element(Tag.TABLE, tuple(rows))] if rows else []))

    def _sections(self, node: HtmlNode, classes: list[str]) -> Blocks:
        parts = children(node)
        kind = next((word for word in classes if word != "section"), None)
        if not kind and len(parts) == 2 and parts[0].css_first("dt > b"):
            kind = _OLD_SECTIONS.get(text_of(parts[0]))
        if not kind or not parts or parts[0].tag != "dt" or kind in ("reflist", "citelist"):
            terms = (
                Element(Tag.TITLE, self.line(part))
                if part.tag == "dt"
                else Element(Tag.ITEM, self.inside(part))
                for part in parts
            )
            return (Element(Tag.TERMS, tuple(terms)),) if parts else ()
        label = text_of(parts[0]).rstrip(": ：")
        title = Element(Tag.TITLE, (label,) if label else ())
        if kind in _FIELD_LISTS and (table := node.css_first("table")):
            fields = tuple(filter(None, map(self._field, _rows(table))))
            return (Element(Tag.SECTION, (title, *fields), _FIELD_LISTS[kind]),)
        body = (block for part in parts[1:] for block in self.inside(part))
        return (Element(Tag.SECTION, (title, *body), _SECTION_KINDS.get(kind, kind)),)

    def _field(self, row: HtmlNode) -> Element | None:
        *heads, text = children(row) or [row]
        names: list[Element] = []
        direction = ""
        for cell in heads:
            css = classes_of(cell)
            if "paramdir" in css or (not css and re.fullmatch(r"\[[inout, ]+\]", text_of(cell))):
                direction = "".join(word for word in ("in", "out") if word in cell.text())
            elif "paramtype" not in css:
                names += self._names(cell)
        return Element(Tag.FIELD, (*names, *self.inside(text)), direction) if heads else None

    def _names(self, cell: HtmlNode) -> list[Element]:
        """Reads the names that share a text. An exception's name can be a link."""
        parts, text = self.line(cell), text_of(cell)
        if "," not in text or "<" in text:
            return [Element(Tag.NAME, parts)] if text else []
        return [Element(Tag.NAME, (name.strip(),)) for name in text.split(",") if name.strip()]

    def line(self, node: HtmlNode) -> tuple[Element | str, ...]:
        return _stripped(self._spans(node))

    def _spans(self, node: HtmlNode, is_code: bool = False) -> Inline:
        if self._depth >= _DEEPEST:
            return [text_of(node)]
        parts: Inline = []
        self._depth += 1
        for child in node.iter(include_text=True):
            parts += _text(child, is_code) if child.is_text_node else self._inline(child, is_code)
        self._depth -= 1
        return parts

    def _inline(self, node: HtmlNode, is_code: bool = False) -> Inline:
        tag = node.tag or ""
        if tag == "a":
            return self._link(node, is_code)
        if tag == "br":
            return [Element(Tag.BREAK)]
        if tag in ("img", "object"):
            return self._image(node)
        if tag in _UNREAD:
            return []
        # From 1.14 or so, code is a span.
        style = Tag.CODE if tag == "span" and "tt" in classes_of(node) else _STYLES.get(tag)
        parts = self._spans(node, is_code or style == Tag.CODE)
        if tag in _BLOCKS or tag in ("li", "td"):  # astray in a span
            return [" ", *parts, " "]
        return [Element(style, tuple(parts))] if style and parts else parts

    def _link(self, node: HtmlNode, is_code: bool) -> Inline:
        attributes, parts = node.attributes, self._spans(node, is_code)
        href = attributes.get("href")
        if not href:
            anchor = anchor_of(node)
            return [*([Element(Tag.ANCHOR, anchor=anchor)] if anchor else []), *parts]
        if href.startswith("mai'") or _HIDDEN_MAIL.search(attributes.get("onclick") or ""):
            return [Element(Tag.LINK, tuple(parts), f"mailto:{text_of(node)}")]
        is_tagged = is_foreign(attributes.get("class"))
        if not is_tagged and (target := self._links.target(href)):
            return [Element(Tag.REFERENCE, tuple(parts), target.page, target.anchor)]
        if not _SAFE_ADDRESS.match("".join(href.split())):
            return parts
        origin = "tag file" if is_tagged else ""
        return [Element(Tag.LINK, tuple(parts), self._links.from_root(href), origin)]

    def _image(self, node: HtmlNode) -> Inline:
        attributes = node.attributes
        # The text of a Markdown image is its title.
        text = tidy(attributes.get("alt") or attributes.get("title") or node.text())
        if (attributes.get("class") or "").startswith("formula"):
            if not text or "dark-mode-visible" in classes_of(node):  # the light one's twin
                return []
            return [Element(Tag.FORMULA, (_DELIMITERS.sub("", text),))]
        address = attributes.get("src") or attributes.get("data")
        if not address or not _SAFE_ADDRESS.match(address):
            return [text]
        return [Element(Tag.IMAGE, (text,) if text else (), self._links.from_root(address))]


def _number(node: HtmlNode, attribute: str, default: int) -> int:
    text = (node.attributes.get(attribute) or "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _numerals(numbered: HtmlNode) -> str:
    """Returns the numerals that the author chose, if they are not Doxygen's for that level."""
    level, above = 0, numbered.parent
    while above and above.tag in ("li", "ol", "ul", "p"):
        level, above = level + (above.tag == "ol"), above.parent
    chosen = numbered.attributes.get("type")
    return chosen if chosen in ("a", "A", "i", "I") and chosen != "1aiA"[level % 4] else ""


def _text(node: HtmlNode, is_code: bool) -> Inline:
    text = tidy(f"[{node.text_content}]")[1:-1].replace("\u200d", "")  # the ends keep their spaces
    if is_code or "\\(" not in text:
        return [text]
    pieces = enumerate(_MATHJAX.split(text))
    return [Element(Tag.FORMULA, (piece.strip(),)) if n % 2 else piece for n, piece in pieces]


def code_of(fragment: HtmlNode) -> str:
    """Returns the text of a code block, without its line numbers and tooltips."""
    for number in fragment.css("span.lineno"):
        after = number.next
        if after and after.is_text_node and after.text().startswith("\xa0"):
            after.replace_with(after.text()[1:])
        number.decompose()
    lines = [line.text() for line in fragment.css("div.line")] or fragment.text().split("\n")
    return "\n".join(line.replace("\xa0", " ").rstrip() for line in lines).strip("\n")


def _rows(table: HtmlNode) -> list[HtmlNode]:
    """Returns a table's own rows, and not those of a table inside it."""
    return [row for part in children(table) for row in children(part) if row.tag == "tr"]


def _paragraph(run: Inline) -> Blocks:
    parts = _stripped(run)
    return (Element(Tag.PARAGRAPH, parts),) if parts else ()


def _stripped(run: Inline) -> tuple[Element | str, ...]:
    """Joins neighbouring texts, and drops spaces and line breaks from both ends."""
    if len(run) == 1 and isinstance(run[0], str):
        return (text,) if (text := run[0].strip()) else ()
    parts = [_SPACES.sub(" ", p) if isinstance(p, str) else p for p in join_texts(run)]
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while parts:
            part = parts[end]
            if isinstance(part, str) and part.strip():
                parts[end] = strip(part)
            if part.strip() if isinstance(part, str) else part.tag != Tag.BREAK:
                break
            del parts[end]
    return tuple(parts)
