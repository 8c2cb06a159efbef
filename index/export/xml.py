"""What the XML formats share."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str | None) -> Element:
    """Leaves out an attribute that is unknown."""
    element = SubElement(parent, tag, {name: value for name, value in attributes.items() if value})
    element.text = text
    return element


def append_text(parent: Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def serialise(root: Element, indented: bool = True) -> str:
    """Indenting would add white space to prose."""
    if indented:
        indent(root)
    body = _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'
