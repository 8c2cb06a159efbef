"""Says what each link in a member's row stands for: what it takes, returns, holds or names."""

from collections.abc import Iterator
from functools import lru_cache

from ...domain.declaration import Declaration
from ...domain.signatures.parameters import parameter_from
from ...domain.signatures.splitting import ListItem, split_list
from ...domain.target import Link, Target
from ..links import Links
from .markup import HtmlNode
from .rows import Row

_ROLES = {"variable": "holds", "property": "holds", "event": "holds", "typedef": "names"}


def type_links(row: Row, declaration: Declaration, links: Links) -> Iterator[tuple[str, Link]]:
    """Yields each link in the row with its role, which is `value` if it is in no type."""
    kind, cell = declaration.kind, row.right_cell
    if kind == "enum":
        return
    for node in row.cell.iter():
        if _is_link(node):
            link = links.of(node)
            if link.label != row.name or cell:
                yield _ROLES.get(kind, "returns"), link
    own_links = 1 if row.home is not None and kind != "friend" else 0  # a friend's names a class
    parts = list(cell.iter()) if cell else []
    if not cell or len(parts) <= own_links or sum(map(_is_link, parts)) <= own_links:
        return
    text, link_offsets = "", []
    for part in cell.iter(include_text=True):
        if part.tag == "a":
            link_offsets.append((len(text), part))
        text += part.text()
    start = text.find(row.name) + len(row.name)
    for offset, node in link_offsets:
        if offset >= start:
            yield _role(text[start:], offset - start, kind, declaration.value), links.of(node)
        elif kind == "friend" and not declaration.args:
            link = links.of(node)
            if link.target != Target(links.stem, row.anchor):
                yield "names", link


def _is_link(node: HtmlNode) -> bool:
    return node.tag == "a" and "href" in node.attributes


def _is_in_type(text: str, item: ListItem, offset: int) -> bool:
    """Tells whether a link is in a parameter's type. Doxygen also links a name that a class has."""
    if not item.start <= offset < item.equals:
        return False
    name = parameter_from(text[item.start : item.equals], None).name
    return text[offset : item.equals].strip() != name


@lru_cache(maxsize=8192)
def _role(text: str, offset: int, kind: str, value: str | None) -> str:
    """Returns the role of the link at this offset in the text that follows the member's name."""
    role = _ROLES.get(kind, "returns")
    if role == "returns" and text.lstrip().startswith("("):
        items, end = split_list(text, text.find("(") + 1)
        if offset < end:
            return "takes" if any(_is_in_type(text, item, offset) for item in items) else "value"
        return "returns" if "->" in text[end:offset] else "value"
    end = len(text) if kind == "typedef" or not value else len(text.rstrip()) - len(value)
    return role if offset < end and kind != "define" else "value"
