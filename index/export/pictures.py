"""Gives a site's pictures to the exports, so that a site cannot plant a file or a script."""

import re
from collections.abc import Iterator

import filetype
from lxml import etree

from ..domain.names import picture_extension
from ..store.read import StoredSite

_SVG = "{http://www.w3.org/2000/svg}"
_RUNS_CODE = ("script", "foreignObject", "handler", "listener", "iframe", "discard")
_HARMLESS_ADDRESS = re.compile(r"#|https?://|data:image/(?:png|jpeg|gif|webp)[;,]|[\w./-]*$", re.I)


def pictures_of(site: StoredSite) -> Iterator[tuple[str, bytes | None]]:
    """Yields each picture's path, with content that is safe to publish, or None if it has none."""
    sql = "select path, content from images where site_id = ?"
    for path, content in site.db.execute(sql, [site.id]):
        if (extension := picture_extension(path)) == "svg":
            yield path, _without_scripts(content)
        else:
            yield path, content if extension != "bin" and filetype.is_image(content) else None


def _without_scripts(svg: bytes) -> bytes | None:
    parser = etree.XMLParser(remove_pis=True, remove_comments=True)
    try:
        root = etree.fromstring(svg, parser)
    except etree.XMLSyntaxError:
        return None
    if root.tag != f"{_SVG}svg":
        return None
    for element in list(root.iter()):
        if (parent := element.getparent()) is not None and not _is_drawing(element):
            parent.remove(element)
        for name, value in element.items():
            local = str(name).rpartition("}")[2].lower()
            is_address = local in ("href", "src", "base")
            if local.startswith("on") or (is_address and not _HARMLESS_ADDRESS.match(str(value))):
                del element.attrib[name]
    return etree.tostring(root)


def _is_drawing(element: etree._Element) -> bool:
    """Tells whether an element only draws. An animation can set a handler or an address."""
    tag, animated = str(element.tag), element.get("attributeName", "").strip().lower()
    is_plain = tag.startswith(_SVG) and tag.removeprefix(_SVG) not in _RUNS_CODE
    return is_plain and not (animated.startswith("on") or animated.endswith("href"))
