"""Reads the index pages: the lists of classes, files, namespaces and groups, and the hierarchy."""

import re

from msgspec.structs import replace

from ...domain.facts import Embed, Index, IndexEntry, Kind, MemberIndex
from ...domain.names import (
    DIRECTORY_PAGE,
    MEMBER_ANCHOR,
    file_refid,
    is_factless,
    last_part,
    owner_page,
)
from ...domain.target import Link, Target
from ..links import Links
from .embeds import picture_of
from .markup import (
    Dom,
    HtmlNode,
    brief_of,
    children,
    classes_of,
    next_element,
    read_banner,
    read_title,
    text_of,
)
from .texts import read_guide

_KINDS = {
    "annotated": Kind.CLASS,
    "hierarchy": Kind.CLASS,
    "namespaces": Kind.NAMESPACE,
    "files": Kind.FILE,
    "modules": Kind.GROUP,
    "topics": Kind.GROUP,
    "pages": Kind.GUIDE,
    "examples": Kind.EXAMPLE,
    "concepts": Kind.CONCEPT,
}
INDEX_PAGES = (*_KINDS, "index", "inherits")
_NAMESPACE_ICONS = ("N", "P", "M")  # P: a Java package; M: a Fortran or Slice module
_CONCEPT_ICON = "R"
_MENUS = ("doxygen_crawl", "navtreedata", "menudata")


def read_index(body: bytes, dom: Dom, links: Links) -> Index:
    name = links.stem
    banner = read_banner(body, dom)
    if not banner.project and name != "index":  # a custom header, or before 1.7
        project, _, rest = text_of(dom.css_first("title")).rpartition(": ")
        banner = banner._replace(project=project if rest and rest in read_title(dom) else None)
    index = Index(
        name=name,
        banner=banner,
        roots=links.roots,
        menus=_menus(dom, links),
        tabs=_tabs(dom, links),
    )
    if name == "inherits":
        return replace(index, graphs=_hierarchy_graphs(body, dom, links))
    if name not in _KINDS:
        return replace(index, title=read_title(dom), description=read_guide(dom, links, Kind.GUIDE))
    entries = _tree_entries(dom, links) or _old_table(dom, links) or _old_lists(dom, links)
    intro = dom.css("div.textblock a, div.contents > p > a, div.contents > a, body > p > a")
    return replace(
        index,
        entries=tuple(entries),
        has_graphical_hierarchy=any(links.of(link).page == "inherits" for link in intro),
        missed=_missed_links(dom, links, entries),
    )


def read_member_index(dom: Dom, links: Links) -> MemberIndex:
    targets = (links.target(link.attributes.get("href")) for link in dom.css("li > a.el"))
    pages = (target.page for target in targets if target and MEMBER_ANCHOR.match(target.anchor))
    return MemberIndex(frozenset(map(owner_page, pages)), _tabs(dom, links))


def _tabs(dom: Dom, links: Links) -> frozenset[str]:
    tabs = (links.of(tab).page for tab in dom.css("ul.tablist a, div.tabs a"))
    return frozenset(filter(None, tabs))


def _menus(dom: Dom, links: Links) -> tuple[str, ...]:
    nodes = dom.css('script[src], a[href*="doxygen_crawl"]')
    documents = (
        links.locate(node.attributes.get("src") or node.attributes.get("href") or "")
        for node in nodes
    )
    return tuple(sorted({stem for stem, _ in filter(None, documents) if stem in _MENUS}))


def _missed_links(dom: Dom, links: Links, entries: list[IndexEntry]) -> tuple[str, ...]:
    """Returns the labels of links that no entry has. It looks everywhere, as themes differ."""
    contents = dom.css_first("div.contents") or dom.body
    if not contents:
        return ()
    for prose in contents.css("td.desc, td.indexvalue, div.textblock, #nav-path, address"):
        prose.decompose(recursive=False)
    entry_pages = {file_refid(entry.link.page) for entry in entries if entry.link.page}
    missed = []
    for node in contents.css("a[href]"):
        page, label = links.of(node).page, text_of(node)
        is_lost = page is None and classes_of(node) == ["el"]
        is_content = page and page not in INDEX_PAGES and not is_factless(page)
        if label and (is_lost or (page and is_content and file_refid(page) not in entry_pages)):
            missed.append(label)
    return tuple(missed)


def _tree_entries(dom: Dom, links: Links) -> list[IndexEntry]:
    """Reads an index from 1.8.1 on. A row's id is a path: the parent of row_0_1_ is row_0_."""
    entries: list[IndexEntry] = []
    positions: dict[str, int] = {}
    for row in dom.css("table.directory tr[id^=row_]"):
        cells = children(row)
        row_id = row.id or ""
        parent = positions.get(row_id[: row_id.rfind("_", 0, -1) + 1])
        if cells and (entry := _entry(cells[0], cells[-1] if cells[1:] else None, links, parent)):
            positions[row_id] = len(entries)
            entries.append(entry)
    return entries


def _old_table(dom: Dom, links: Links) -> list[IndexEntry]:
    entries = (_entry(cell, next_element(cell), links, None) for cell in dom.css("td.indexkey"))
    return [entry for entry in entries if entry]


def _old_lists(dom: Dom, links: Links) -> list[IndexEntry]:
    """Reads the nested lists before 1.8.1, where a sub-list is in or after its parent's item."""
    entries: list[IndexEntry] = []
    latest: dict[int, int | None] = {}
    for item in dom.css("div.contents > ul li, div.textblock > ul li, body > ul li"):
        depth, above = 0, item.parent
        while above:
            depth, above = depth + (above.tag == "ul"), above.parent
        entry = _entry(item, None, links, latest.get(depth - 1))
        latest[depth] = len(entries) if entry else None
        entries.extend([entry] if entry else [])
    return entries


def _entry(
    cell: HtmlNode, description: HtmlNode | None, links: Links, parent: int | None
) -> IndexEntry | None:
    kind = _KINDS[links.stem]
    named = listing = None
    icon = ""
    for child in cell.iter():
        tag = child.tag
        if tag == "b" or (tag == "a" and classes_of(child)):
            named = named or child
        elif tag == "a":
            listing = links.of(child).page
        elif tag == "img":  # icons are images up to 1.8.6
            icon = child.attributes.get("alt") or icon
        elif classes_of(child) == ["icona"]:
            icon = text_of(child)
    if not named:
        return None
    link = links.of(named)
    brief = brief_of(description)
    if kind == Kind.FILE:
        return replace(file_entry(link, listing), parent=parent, brief=brief)
    if kind == Kind.GROUP:  # from 1.9.8, modules.html lists C++20 modules
        kind = Kind.MODULE if icon == "M" or last_part(link.page or "")[:7] == "module_" else kind
    elif icon.isalpha() and icon.isupper() and links.stem not in ("hierarchy", "pages"):
        kind = Kind.NAMESPACE if icon in _NAMESPACE_ICONS else Kind.CLASS
    return IndexEntry(
        kind=Kind.CONCEPT if icon == _CONCEPT_ICON else kind, link=link, parent=parent, brief=brief
    )


def file_entry(link: Link, listing: str | None) -> IndexEntry:
    """Makes the entry of a row that names a file or a directory, and may link to a listing."""
    if link.target and DIRECTORY_PAGE.fullmatch(link.target.page):
        return IndexEntry(kind=Kind.DIRECTORY, link=link)
    if listing and link.page in (None, listing):
        return IndexEntry(
            kind=Kind.FILE, link=Link(Target(file_refid(listing)), link.label), has_page=False
        )
    return IndexEntry(kind=Kind.FILE, link=link, has_page=link.target is not None)


def _hierarchy_graphs(body: bytes, dom: Dom, links: Links) -> tuple[Embed, ...]:
    graphs = {}
    for node in dom.css("img, iframe, object"):
        stem, is_svg = picture_of(node, links) or ("", False)
        if stem.startswith("inherit_graph_"):
            map_name = node.attributes.get("usemap")
            graphs[stem] = Embed(stem, Kind.HIERARCHY_GRAPH, is_svg, map_name=map_name)
    # Where dot failed, a comment with no file name stands in the graph's place.
    total = len(graphs) + len(re.findall(rb"<!-- SVG \d+ -->", body))
    if total > len(graphs):
        stems = (f"inherit_graph_{number}" for number in range(total))
        graphs = {stem: Embed(stem, Kind.HIERARCHY_GRAPH, has_svg=False) for stem in stems} | graphs
    return tuple(graphs.values())
