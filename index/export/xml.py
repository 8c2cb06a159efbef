"""Builds and serialises elements for the XML formats."""

import re

from lxml import etree

XmlElement = etree._Element  # noqa: SLF001  # lxml's documented name for it

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def legal(text: str) -> str:
    """Replaces the characters that XML cannot hold, which lxml would refuse."""
    return text if text.isprintable() else _NOT_XML.sub("\ufffd", text)


def new(tag: str, /, **attributes: str) -> XmlElement:
    return etree.Element(tag, {name: legal(value) for name, value in attributes.items()})


def add(
    parent: XmlElement, tag: str, text: str | None = None, /, **attributes: str | None
) -> XmlElement:
    """Adds a child element, without the attributes that are None or empty."""
    element = etree.SubElement(parent, tag)
    for name, value in attributes.items():
        if value:
            element.set(name, legal(value))
    if text:
        element.text = legal(text)
    return element


def append_text(parent: XmlElement, text: str) -> None:
    if not text:
        return
    if (last := next(reversed(parent), None)) is not None:  # `len` would count every child
        last.tail = (last.tail or "") + legal(text)
    else:
        parent.text = (parent.text or "") + legal(text)


def serialise(root: XmlElement, indented: bool = True) -> str:
    """Returns a document's text. Do not indent prose, to which that would add white space."""
    if indented:
        etree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding="unicode")}\n'
